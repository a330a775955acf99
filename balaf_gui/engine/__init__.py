"""The one loop, with its history, frames and metrics."""
