"""A student's work on a lesson's exercises, and how it is marked."""
