"""The chart, the maps, their marks and their export."""
