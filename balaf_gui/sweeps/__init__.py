"""Many paired trials over a grid of settings: plan, execute, keep, summarise."""
