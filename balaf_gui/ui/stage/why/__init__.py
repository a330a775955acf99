"""Why this query: the formula with its numbers."""
