"""The tour for a newcomer."""
