"""The kinds of plot that the stage can hold, and which of them it shows.

Lessons and commands name them with no Qt, so this list is apart from `ui/stage/plots/`.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from balaf_gui.explain.canvas import Space
from balaf_gui.explain.frames import ASKED_WINDOW
from balaf_gui.explain.session import Snapshot
from balaf_gui.learners.pool_spec import PoolSpec


class Scope(Enum):
    MAP = auto()
    """It is one of each learner's maps."""
    LEARNER = auto()
    """It stands in each learner's row, beside the maps."""
    STAGE = auto()
    """There is one for the whole stage, and it stands with the curves."""


class PlotKind(NamedTuple):
    name: str
    titles: tuple[str, ...]
    """The wordings run from the longest to the shortest."""
    scope: Scope
    applies: Callable[[Snapshot], bool] = lambda snapshot: True
    """It says whether the plot has a meaning here. That must not change as the run goes on."""
    is_usual: Callable[[Snapshot], bool] = lambda snapshot: True
    """It says whether the plot is on stage until the user chooses."""
    starts_empty: bool = False
    """It has nothing to show before the first query."""
    width: float = 1.0
    """In a learner's row, it is as wide as this many maps."""

    @property
    def caption(self) -> str:
        return self.titles[0].partition(",")[0]


def _is_alone(snapshot: Snapshot) -> bool:
    return not snapshot.has_crowd


def _has_stream(snapshot: Snapshot) -> bool:
    return not all(isinstance(each, PoolSpec) for each in snapshot.scenario.learners)


KINDS = {
    kind.name: kind
    for kind in (
        PlotKind("belief", ("What it believes", "Belief"), Scope.MAP),
        PlotKind("abstention", ("Where it expects ⊥", "Expects ⊥"), Scope.MAP, is_usual=_is_alone),
        PlotKind("score", ("What it wants to ask", "Wants to ask"), Scope.MAP, is_usual=_is_alone),
        PlotKind(
            "who-knows",
            ("Who knows what, by where it expects ⊥", "Who knows what"),
            Scope.LEARNER,
            applies=lambda snapshot: snapshot.has_crowd,
            width=1.3,
        ),
        PlotKind(
            "whom",
            ("Whom it would ask", "Whom to ask"),
            Scope.LEARNER,
            applies=lambda snapshot: snapshot.has_crowd,
        ),
        PlotKind(
            "funnel",
            ("Where it is still unsure, query by query", "Still unsure, by query", "Still unsure"),
            Scope.LEARNER,
            applies=lambda snapshot: snapshot.canvas.space is Space.LINE,
            starts_empty=True,
            width=1.75,
        ),
        PlotKind(
            "predictors",
            ("What predicts ⊥, by correlation", "What predicts ⊥", "Predicts ⊥"),
            Scope.LEARNER,
            applies=lambda snapshot: not snapshot.canvas.data.is_generated,
            is_usual=lambda snapshot: False,
        ),
        PlotKind(
            "criterion",
            (
                "Belief against expected ⊥, item by item",
                "Belief against expected ⊥",
                "Belief against ⊥",
            ),
            Scope.LEARNER,
            is_usual=lambda snapshot: False,
        ),
        PlotKind(
            "items",
            ("What it asked about, and the replies", "What it asked about", "Asked"),
            Scope.LEARNER,
            applies=lambda snapshot: snapshot.canvas.space is not Space.PLANE,
            is_usual=lambda snapshot: False,
            width=1.3,
        ),
        PlotKind(
            "errors",
            ("Each hypothesis's errors, so far", "Errors"),
            Scope.LEARNER,
            applies=lambda snapshot: snapshot.canvas.space is Space.LINE and _has_stream(snapshot),
            is_usual=lambda snapshot: False,
        ),
        PlotKind(
            "asked",
            (f"Share asked about, of the latest {ASKED_WINDOW} items", "Share asked"),
            Scope.STAGE,
            applies=_has_stream,
            is_usual=lambda snapshot: False,
        ),
        PlotKind(
            "accuracy",
            ("Test accuracy, query by query", "Test accuracy"),
            Scope.STAGE,
            is_usual=lambda snapshot: snapshot.canvas.data.has_labels,
            starts_empty=True,
        ),
        PlotKind(
            "wasted",
            ("Wasted queries (⊥), query by query", "Wasted queries (⊥)", "Wasted (⊥)"),
            Scope.STAGE,
            is_usual=lambda snapshot: snapshot.can_waste,
            starts_empty=True,
        ),
    )
}
PLOTS = tuple(KINDS)
MAP_KINDS = tuple(name for name in PLOTS if KINDS[name].scope is Scope.MAP)
COLUMNS = tuple(name for name in PLOTS if KINDS[name].scope is not Scope.STAGE)
CURVE_KINDS = ("accuracy", "wasted")


def chosen_plots(
    snapshot: Snapshot, choice: Sequence[str] | None, *, with_score: bool = True
) -> tuple[str, ...]:
    """Return those of a choice that apply, or the usual ones if that leaves none."""
    kinds = [kind for kind in KINDS.values() if kind.applies(snapshot)]
    chosen = tuple(kind.name for kind in kinds if kind.name in (choice or ()))
    usual = (kind.name for kind in kinds if kind.is_usual(snapshot))
    return chosen or tuple(name for name in usual if with_score or name != "score")


def plots_with_room(chosen: tuple[str, ...], *, has_begun: bool) -> tuple[str, ...]:
    """Until the run has begun, plots that are still empty leave their room to the others."""
    return tuple(name for name in chosen if has_begun or not KINDS[name].starts_empty) or chosen


class Plot(NamedTuple):
    """A plot is enlarged or exported by its name: "belief", or "belief.0" for one learner's."""

    kind: str
    learner: int | None = None
    """None stands for every learner on stage."""

    @classmethod
    def named(cls, name: str | None) -> "Plot | None":
        kind, dot, number = (name or "").partition(".")
        if not dot:
            return cls(kind) if kind in PLOTS else None
        is_index = number.isdecimal() and len(number) < 4
        return cls(kind, int(number)) if kind in COLUMNS and is_index else None

    def applies(self, snapshot: Snapshot) -> bool:
        staged = [k for k, frame in enumerate(snapshot.frames) if frame.picture]
        return KINDS[self.kind].applies(snapshot) and self.learner in (None, *staged)
