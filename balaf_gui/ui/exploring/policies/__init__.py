"""Greedy and optimal policy trees on a tiny pool."""
