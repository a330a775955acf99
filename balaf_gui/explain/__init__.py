"""All that is said or shown about a run: frames, maps, formulas, pseudocode and narration."""
