"""The window. The only layer that uses Qt."""
