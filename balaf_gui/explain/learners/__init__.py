"""What is shown of each learner: its layers, formula and pseudocode. None of it affects a run."""

from balaf_gui.explain.learners import (  # noqa: F401 (they register)
    crowd,
    epical,
    lookahead,
    oracular,
    plug_ins,
    pool,
)
from balaf_gui.explain.learners.base import layers_of

__all__ = ["layers_of"]
