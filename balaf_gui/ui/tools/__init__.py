"""Hands on the picture: asking, dragging and painting, and forking a run."""
