"""What every other layer shares: protocols, events, errors and randomness."""
