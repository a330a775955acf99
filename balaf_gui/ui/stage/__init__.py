"""The plots of a run, their layout and their controls."""
