"""The dialog that brings a table into a scenario."""
