"""Reading a user's table: file → records → grid of strings → roles → features.

What is left out of the scenario is detected. What could be read in two ways is refused with its
line and column, and whatever is changed or left out is reported.
"""
