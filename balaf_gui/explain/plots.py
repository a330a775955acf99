"""The kinds of plot that the stage can hold, and which of them it shows.

Lessons and commands name them with no Qt, so this list is apart from `ui/stage/plots/`.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from balaf_gui.explain.canvas import Space
from balaf_gui.explain.frames import ASKED_WINDOW, Frame
from balaf_gui.explain.layers import RateSource
from balaf_gui.explain.session import Snapshot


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
    about: str
    """One sentence says what the plot shows, for its tooltip and for a screen reader."""
    applies: Callable[[Snapshot], bool] = lambda snapshot: True
    """It says whether the plot has a meaning here. That must not change as the run goes on."""
    is_usual: Callable[[Snapshot], bool] = lambda snapshot: True
    """It says whether the plot is on stage until the user chooses."""
    width: float = 1.0
    """In a learner's row, it is as wide as this many maps."""

    @property
    def caption(self) -> str:
        return self.titles[0].partition(",")[0]


def _is_alone(snapshot: Snapshot) -> bool:
    return not snapshot.has_crowd


def _uses_rates(frame: Frame) -> bool:
    own = frame.picture.at_items.abstention if frame.picture else None
    return own is not None and own.source is not RateSource.DISPLAY_ONLY


def _has_rates(snapshot: Snapshot) -> bool:
    return _is_alone(snapshot) and snapshot.can_waste and any(map(_uses_rates, snapshot.frames))


def _has_stream(snapshot: Snapshot) -> bool:
    return any(each.reads_a_stream for each in snapshot.scenario.learners)


KINDS = {
    kind.name: kind
    for kind in (
        PlotKind(
            "belief",
            ("What it believes", "Belief"),
            Scope.MAP,
            "The colour is the class that the learner would predict there.",
        ),
        PlotKind(
            "abstention",
            ("Where it expects “I don't know”", "Where it expects ⊥", "Expects ⊥"),
            Scope.MAP,
            "The darker the pink, the likelier the learner thinks an “I don't know” is.",
            is_usual=_has_rates,
        ),
        PlotKind(
            "score",
            ("What it wants to ask", "Wants to ask"),
            Scope.MAP,
            "The stronger the colour, the more the learner wants to ask there.",
            is_usual=lambda snapshot: False,
        ),
        PlotKind(
            "who-knows",
            ("Who knows what, by where it expects ⊥", "Who knows what"),
            Scope.LEARNER,
            "Each labeller has a map, which is pink where they are expected not to know.",
            applies=lambda snapshot: snapshot.has_crowd,
            width=1.3,
        ),
        PlotKind(
            "whom",
            ("Whom it would ask", "Whom to ask"),
            Scope.LEARNER,
            "The colour is the labeller that the learner would ask there.",
            applies=lambda snapshot: snapshot.has_crowd,
        ),
        PlotKind(
            "funnel",
            ("Where it is still unsure, query by query", "Still unsure, by query", "Still unsure"),
            Scope.LEARNER,
            "The shaded stretch is still in doubt, and narrows as the queries go on.",
            applies=lambda snapshot: snapshot.canvas.space is Space.LINE,
            width=1.75,
        ),
        PlotKind(
            "predictors",
            ("What predicts ⊥, by correlation", "What predicts ⊥", "Predicts ⊥"),
            Scope.LEARNER,
            "A longer bar is a feature that goes more with “I don't know”, or with a class.",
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
            "Each dot is an item, and the shading is how much the learner wants to ask it.",
            is_usual=lambda snapshot: False,
        ),
        PlotKind(
            "items",
            ("What it asked about, and the replies", "What it asked about", "Asked"),
            Scope.LEARNER,
            "These are the latest asked items, each with its reply.",
            applies=lambda snapshot: snapshot.canvas.space is not Space.PLANE,
            is_usual=lambda snapshot: False,
            width=1.3,
        ),
        PlotKind(
            "errors",
            ("Each hypothesis's errors, so far", "Errors"),
            Scope.LEARNER,
            "Hypotheses whose error is under the cut-off are kept.",
            applies=lambda snapshot: snapshot.canvas.space is Space.LINE and _has_stream(snapshot),
            is_usual=lambda snapshot: False,
        ),
        PlotKind(
            "asked",
            (f"Share asked about, of the latest {ASKED_WINDOW} items", "Share asked"),
            Scope.STAGE,
            "A falling curve is a learner that lets more of the stream go by.",
            applies=_has_stream,
            is_usual=lambda snapshot: False,
        ),
        PlotKind(
            "accuracy",
            ("Test accuracy, query by query", "Test accuracy"),
            Scope.STAGE,
            "A curve that rises sooner is a learner that needs fewer queries.",
            is_usual=lambda snapshot: snapshot.canvas.data.has_labels,
        ),
        PlotKind(
            "wasted",
            ("Wasted queries (⊥), query by query", "Wasted queries (⊥)", "Wasted (⊥)"),
            Scope.STAGE,
            "Each curve counts the queries that got “I don't know”.",
            is_usual=lambda snapshot: snapshot.can_waste and not snapshot.labelling,
        ),
    )
}
PLOTS = tuple(KINDS)
MAP_KINDS = tuple(name for name in PLOTS if KINDS[name].scope is Scope.MAP)
COLUMNS = tuple(name for name in PLOTS if KINDS[name].scope is not Scope.STAGE)
CURVE_KINDS = ("accuracy", "wasted")


MAX_MAPS = 4
_MAX_PROJECTIONS = 2
"""A map of real data has names and pictures to read, so it needs more space."""


def chosen_plots(
    snapshot: Snapshot, choice: Sequence[str] | None, extras: Sequence[str] = ()
) -> tuple[str, ...]:
    """Return those of a choice that apply or, if that leaves none, the usual ones and extras."""
    kinds = [kind for kind in KINDS.values() if kind.applies(snapshot)]
    chosen = tuple(kind.name for kind in kinds if kind.name in (choice or ()))
    extras = extras if _is_alone(snapshot) else ()
    return chosen or tuple(k.name for k in kinds if k.is_usual(snapshot) or k.name in extras)


def usual_rows(
    snapshot: Snapshot, kinds: Sequence[str], learners: Sequence[int], followed: int
) -> dict[int, list[str]]:
    """Give as many learners as fit the plots that they use. The followed one is among them."""
    most = _MAX_PROJECTIONS if snapshot.canvas.space is Space.PROJECTION else MAX_MAPS
    rows: dict[int, list[str]] = {}
    for learner in learners:
        unused = () if _uses_rates(snapshot.frames[learner]) else ("abstention",)
        own = [kind for kind in kinds if kind in COLUMNS and kind not in unused]
        if sum(map(len, rows.values())) + len(own) > most:
            if followed in rows:
                break
            rows = {}
        rows[learner] = own
    return rows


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
