"""Why this query: the formula with its numbers, and the slow mode."""
