"""Tools that work on the maps."""
