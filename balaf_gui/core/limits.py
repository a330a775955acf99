"""How large things may be. Past these, input is refused before anything is allocated for it."""

from typing import Final

MAX_FILE_BYTES: Final = 200_000_000
"""This limits a table, after unpacking if it is a workbook."""
MAX_ROWS: Final = 200_000
"""This limits the rows of a table with its test file, or the files in a folder."""
MAX_COLUMNS: Final = 5_000
MAX_CELLS: Final = 25_000_000
"""This limits a table, and a dense matrix of features."""
MAX_FEATURES: Final = 100_000
MAX_CLASSES: Final = 20
MAX_BUDGET: Final = 1_000_000
MAX_GROUPS: Final = 32
"""An oracle has at most so many regions."""
MAX_PEOPLE: Final = 500
"""So many may join a room."""
MAX_PIXELS: Final = 170_000_000
MAX_PICTURE_BYTES: Final = 1_000_000_000
MAX_KERNEL_ANSWERS: Final = 5_000
"""A model in dual form solves a system of this size at each query."""
MAX_KERNEL_CELLS: Final = 250_000_000
"""Such models keep a number for each answer and item. This many, 2 GB, serve a whole scenario."""
