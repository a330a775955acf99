"""Learners from other packages. `CustomLearner` is public: docs/python.md describes it."""

import hashlib
import inspect
import warnings
from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.errors import BalafError
from balaf_gui.core.spec import keyword
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.learners.pool_spec import BalafSpec

ENTRY_POINTS = "balaf.learners"


class CustomLearner(BalafSpec):
    """A pool learner with BALAF's two models and a score of its own."""

    score_range: ClassVar[tuple[float, float]] = (0.0, 1.0)
    """The least and the largest score, for the colour bar."""

    @abstractmethod
    def score(self, p: Floats, r: Floats) -> Floats:
        """From p(y|x), (items, classes), and r̃(x), (items). The largest is asked."""

    def learner(self, context: LearnerContext) -> PoolLearner:
        return ScoredLearner(context, self)

    def checked_score(self, p: Floats, r: Floats) -> Floats:
        scores = np.asarray(self.score(p.copy(), r.copy()), dtype=float)
        if scores.shape != r.shape or not np.isfinite(scores).all():
            raise BalafError(f"the score of {self.title} must be one finite number for each item.")
        return scores


class ScoredLearner(PoolLearner):
    def __init__(self, context: LearnerContext, spec: CustomLearner) -> None:
        super().__init__(context, spec.checked_score)
        self.spec = spec


def installed() -> Iterator[type[CustomLearner]]:
    """A broken one is left out, with a warning: it must not keep the rest from running."""
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINTS):
        try:
            kind = entry.load()
            if not issubclass(kind, CustomLearner) or inspect.isabstract(kind):
                raise TypeError("it must be a subclass of CustomLearner, with a score")
            kind.kind, kind.title = keyword(entry.name), getattr(kind, "title", entry.name)
            kind.revision = _revision(kind, entry.dist.version if entry.dist else "")
        except Exception as error:
            warnings.warn(f'The learner "{entry.name}" is left out: {error!r}', stacklevel=1)
        else:
            yield kind


def _revision(kind: type, version: str) -> str:
    """A researcher edits a score without raising the version, so its file counts too."""
    try:
        source = Path(inspect.getfile(kind)).read_bytes()
    except (OSError, TypeError):
        source = b""
    return f"{version} {hashlib.sha256(source).hexdigest()}"
