"""A person as the oracle: the card to answer, the tray, and the debrief."""
