"""The class view: the marks and the recordings of a class, seen together."""
