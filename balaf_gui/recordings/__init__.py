"""Recordings: the file that holds a run, and keeping a person's answers safe in one."""
