"""The tiny-pool explorer: greedy and optimal policy trees."""
