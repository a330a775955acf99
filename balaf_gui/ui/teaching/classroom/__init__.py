"""The class view: a folder of students' recordings, seen together."""
