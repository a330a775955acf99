"""Sweeps in the window, and their figures."""
