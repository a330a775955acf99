"""Items are turned into vectors here. A fit sees the pool alone, and none of its labels."""
