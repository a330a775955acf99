"""The stage: maps and curves. They draw frames, and never ask which learner made them."""
