"""Importing a table."""
