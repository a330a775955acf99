"""Forms, made from the specs."""
