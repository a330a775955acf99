"""What a learner makes of the items that nobody has labelled, and whether that still changes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats, Ints
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.engine.history import History
from balaf_gui.explain.frames import points_of
from balaf_gui.explain.learners import layers_of
from balaf_gui.explain.session import Session

STRETCH = 10
"""Predictions are compared across this many labels."""
SETTLED = 0.02
"""Answers have stopped helping once a stretch changes at most this share of the predictions."""
_STRETCHES = 5


class Drift(NamedTuple):
    labels: int
    """The stretch ended with this many labels from queries."""
    changed: float


@dataclass(frozen=True, eq=False)
class Outlook:
    items: Ints
    """These have no answer from anybody. The surest prediction comes first."""
    predicted: Ints
    chances: Floats | None
    """A version space has none."""
    labelled: Ints
    """It counts the labels of each class, with those of the spot check."""
    drifts: tuple[Drift, ...]

    @classmethod
    def of(cls, session: Session, learner: int) -> "Outlook":
        data, history = session.experiment.data, session.histories[learner]
        answers = all_answers(session)
        rest = [item for item in range(len(data.pool)) if item not in answers]
        labels = np.array([y for y in answers.values() if y is not ABSTAIN], dtype=np.intp)
        labelled = np.bincount(labels, minlength=len(data.classes))
        if not rest:
            return cls(labels[:0], labels[:0], None, labelled, ())
        belief = layers_of(history.learner_at(len(history)), points_of(data, rest)).belief
        predicted = belief.scores.argmax(axis=1)
        chances = belief.probabilities[np.arange(len(rest)), predicted]
        order = np.argsort(-chances, kind="stable")
        shown = chances[order] if belief.is_probability else None
        return cls(np.array(rest)[order], predicted[order], shown, labelled, _drifts(history, rest))

    @property
    def advice(self) -> tuple[str, str]:
        """Say whether more answers are likely to help, and why."""
        if not len(self.items):
            return "Every item has your answer", "Nothing is left to predict."
        if not self.drifts:
            return "Too early to tell if answers help", f"Give a class to {STRETCH} of its queries."
        changed = self.drifts[-1].changed
        fact = f"Your last {STRETCH} labels changed {changed:.1%} of its predictions"
        if not self.labelled.all():
            return "A class has no label yet", f"{fact}. Search for an example (Ctrl+F)."
        if changed <= SETTLED:
            return "More answers have stopped helping", f"{fact}, so they gained no more than that."
        return "More answers may still help", f"{fact}. At {SETTLED:.0%} or less, you could stop."


def all_answers(session: Session) -> dict[int, Reply]:
    """Gather what people have said of each item, whether asked or not."""
    replay, given = session.replay, dict(session.experiment.given.labels)
    return {**replay.unasked.checks, **given, **replay.unasked.labels, **replay.replies}


def _drifts(history: History, rest: list[int]) -> tuple[Drift, ...]:
    """A ⊥ changes no prediction, so a stretch counts labels and not queries."""
    points, queries = points_of(history.run.data, rest), history.run.queries
    before = [n for n, query in enumerate(queries) if query.reply is not ABSTAIN]
    counts = range(len(before), -1, -STRETCH)[: _STRETCHES + 1][::-1]
    ends = [*before, len(queries)]
    then = [history.learner_at(ends[n]).classifier.scores(points).argmax(axis=1) for n in counts]
    pairs = zip(counts[1:], then, then[1:], strict=False)
    return tuple(Drift(count, float(np.mean(old != new))) for count, old, new in pairs)
