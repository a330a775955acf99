"""Scenarios: their schema, their TOML files, and the parts that are built from them."""
