"""What a lecturer uses in front of a class, and the handout."""
