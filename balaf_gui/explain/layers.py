"""What a learner shows of itself at a set of points. Views draw these and know no learner."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from balaf_gui.core.arrays import Bools, Floats, Span
from balaf_gui.core.events import SOLE_LABELLER, Reply


@dataclass(frozen=True, eq=False)
class Belief:
    probabilities: Floats
    """The shape is (points, classes). A version space gives 0 or 1 where it agrees, and else ½."""
    scores: Floats
    """The shape is (points, classes). The largest is the prediction."""
    is_probability: bool
    draws: Floats | None = None
    """These are the scores of models drawn from a posterior, shaped (draws, points, classes)."""


@dataclass(frozen=True, eq=False)
class Disagreement:
    depth: Floats
    """The depth is positive inside the region, and continuous: its zero contour is the edge."""
    name: str
    is_exact: bool
    """This is true of a version space's region, and not of a stand-in for one."""
    mass: float | None = None
    spans: tuple[Span, ...] | None = None
    """These are the region's intervals, where it is known exactly on a line."""


class RateSource(Enum):
    LEARNED = auto()
    KNOWN = auto()
    DISPLAY_ONLY = auto()
    """The learner has no r̃, so one is fitted to the replies for the picture."""


@dataclass(frozen=True, eq=False)
class Abstention:
    rate: Floats
    source: RateSource
    deviation: Floats | None = None


class Quantity(NamedTuple):
    """A quantity is a number that a `Formula` calls $name."""

    name: str
    symbol: str
    value: float | Floats | Callable[[int], float]
    """There is one value for all points, or one for each. A function of the row is called only when
    shown, on any thread, so it must not read the learner. An int is shown whole."""
    meaning: str = ""
    worked: str = ""
    """This shows how it follows from the other quantities."""

    def at(self, row: int) -> float:
        value = self.value
        if callable(value):
            return value(row)
        return value if isinstance(value, int | float) else float(value[row])


class Formula(NamedTuple):
    r"""This says how a learner chooses, in the markup x^2, x_{ab}, \frac{a}{b}, √{a} and newlines.

    [a ≤ b] is 1 if that holds, and else 0.
    """

    written: str
    worked: str = ""
    """This gives the score from $r (r̃), $squares (Σp²), $top (max p) and its own quantities."""
    words: str = ""
    source: str = ""
    asks_if: tuple[str, str] | None = None
    """These name two quantities: it asks where the first is at most the second."""


class Phase(IntEnum):
    SCORE = 0
    ASK = 1
    REPLY = 2
    UPDATE = 3


class Instruction(NamedTuple):
    """An instruction is a line of pseudocode, in the markup of `Formula`."""

    phase: Phase
    text: str
    if_label: bool | None = None
    """This is True if only a label leads here, and False if only ⊥ does."""


@dataclass(frozen=True, eq=False)
class Score:
    values: Floats
    symbol: str = "score"
    least_wanted: float = 0.0
    most_wanted: float = 1.0
    """These two fix the score's range. A criterion that is minimised has the smaller value here."""
    note: str = ""
    """A learner that draws at random says here what it draws from."""
    formula: Formula | None = None
    quantities: tuple[Quantity, ...] = ()
    surface: Callable[[Floats, Floats], Floats] | None = None
    """This gives the score from p (points, classes) and r̃ (points), if nothing else counts."""
    pseudocode: tuple[Instruction, ...] = ()
    is_crowded: bool = True
    """Most points score nearly as well as the best."""


Seen = tuple[int, Reply, bool]
"""This is an item of the stream, its label or ⊥, and whether that was asked for or imputed."""


class Term(NamedTuple):
    cause: str
    formula: str
    value: float


class Errors(NamedTuple):
    """Each hypothesis on a line has a place where it starts to say 1, an error, and may be in V."""

    places: Floats
    errors: Floats
    alive: Bools
    cutoff: float


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """This is what a stream learner shows of itself apart from the maps."""

    seen: int
    summary: str = ""
    terms: tuple[Term, ...] = ()
    """The terms add up to Δ_t."""
    errors: Errors | None = None
    weights: Floats | None = None
    recent: tuple[Seen, ...] = ()


@dataclass(frozen=True, eq=False)
class Layers:
    belief: Belief
    disagreement: Disagreement
    abstention: Abstention | None
    score: Score
    diagnostics: Diagnostics | None = None
    labeller: str = SOLE_LABELLER
    """Where there are several, r̃ and the score are those for this one."""
    claim: Callable[[str], Floats] | None = None
    """If it chooses whom to ask, each point goes to the labeller for whom this is largest."""
