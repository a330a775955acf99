"""Sweeps, explorations and policy trees."""
