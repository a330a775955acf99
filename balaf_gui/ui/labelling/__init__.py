"""Answering cards, and the debrief."""
