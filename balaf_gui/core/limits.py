"""How large things may be. Past these, input is refused before anything is allocated for it."""

from typing import Final

MOST_FILE_BYTES: Final = 200_000_000
"""Of a table, after unpacking if it is a workbook."""
MOST_ROWS: Final = 200_000
"""Of a table with its test file, or files in a folder."""
MOST_COLUMNS: Final = 5_000
MOST_CELLS: Final = 25_000_000
"""Of a table, and of a dense matrix of features."""
MOST_FEATURES: Final = 100_000
MOST_CLASSES: Final = 20
MOST_KERNEL_ANSWERS: Final = 5_000
"""A model in dual form solves a system of this size at each query."""
MOST_KERNEL_CELLS: Final = 50_000_000
"""Answers × pool: such a model keeps a number for each pair."""
