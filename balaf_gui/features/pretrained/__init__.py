"""Pretrained encoders are an extra. Their files hold weights and graphs, and never code."""
