"""This dialog brings a table into a scenario."""
