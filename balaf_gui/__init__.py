"""BALAF: active learning when the labeller may say "I don't know"."""
