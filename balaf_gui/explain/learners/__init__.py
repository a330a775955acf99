"""What is shown of each learner: its layers, formula and pseudocode. None of it affects a run."""

from balaf_gui.explain.learners import crowd, epical, oracular, plug_ins, pool  # noqa: F401 (they register)
from balaf_gui.explain.learners.base import diagnostics_of, layers_of

__all__ = ["diagnostics_of", "layers_of"]
