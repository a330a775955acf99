"""The oracle's seat: the card to answer, the tray, and the debrief."""
