"""A user's table is read in steps: file → records → grid of strings → roles → features.

What the scenario leaves out is detected. A file that could be read in two ways is refused with its
line and column, and whatever is changed or left out gets a notice.
"""
