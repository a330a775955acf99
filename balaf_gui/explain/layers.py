"""What a learner shows of itself at a set of points. Views draw these and know no learner."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from balaf_gui.core.arrays import Bools, Floats, Span
from balaf_gui.core.events import Reply


@dataclass(frozen=True, eq=False)
class Belief:
    probabilities: Floats
    """(points, classes). For a version space: 0 or 1 where it agrees, ½ where it does not."""
    scores: Floats
    """(points, classes). The largest is the prediction."""
    is_probability: bool
    draws: Floats | None = None
    """Scores of models drawn from a posterior, (draws, points, classes)."""


@dataclass(frozen=True, eq=False)
class Disagreement:
    depth: Floats
    """Positive inside the region, and continuous, so that its zero contour is the edge."""
    name: str
    is_exact: bool
    """A version space's region, and not a stand-in for one."""
    mass: float | None = None
    spans: tuple[Span, ...] | None = None
    """The region itself, where it is known exactly on a line."""


class RateSource(Enum):
    LEARNED = auto()
    KNOWN = auto()
    DISPLAY_ONLY = auto()
    """Fitted to the replies for the picture. The learner has no r̃."""


@dataclass(frozen=True, eq=False)
class Abstention:
    rate: Floats
    source: RateSource
    deviation: Floats | None = None
    """The posterior standard deviation of the rate, if it has a posterior."""


class Quantity(NamedTuple):
    """A number that a `Formula` calls $name."""

    name: str
    symbol: str
    value: float | Floats | Callable[[int], float]
    """One for all points, or one for each. A function of the row is called only when shown, on
    any thread, so it must not read the learner. An int is shown whole."""
    meaning: str = ""
    worked: str = ""
    """How it follows from the other quantities."""

    def at(self, row: int) -> float:
        value = self.value
        if callable(value):
            return value(row)
        return value if isinstance(value, int | float) else float(value[row])


class Formula(NamedTuple):
    r"""How a learner chooses. The markup is x^2, x_{ab}, \frac{a}{b}, √{a} and line breaks.

    [a ≤ b] is 1 if that holds, and else 0.
    """

    written: str
    worked: str = ""
    """The score from $r (r̃), $squares (Σp²), $top (max p) and the score's own quantities."""
    words: str = ""
    source: str = ""
    asks_if: tuple[str, str] | None = None
    """The names of two quantities: it asks where the first is at most the second."""


class Phase(IntEnum):
    SCORE = 0
    ASK = 1
    REPLY = 2
    UPDATE = 3


class Instruction(NamedTuple):
    """A line of pseudocode, in the markup of `Formula`."""

    phase: Phase
    text: str
    if_label: bool | None = None
    """True if only a label leads here, and False if only ⊥ does."""


@dataclass(frozen=True, eq=False)
class Score:
    values: Floats
    symbol: str
    least_wanted: float
    most_wanted: float
    """The fixed range of the score. A criterion that is minimised has the smaller value here."""
    note: str = ""
    """For a learner that draws at random: from what."""
    formula: Formula | None = None
    quantities: tuple[Quantity, ...] = ()
    surface: Callable[[Floats, Floats], Floats] | None = None
    """The score from p (points, classes) and r̃ (points), if it depends on nothing else."""
    pseudocode: tuple[Instruction, ...] = ()
    is_crowded: bool = True
    """Most points score nearly as well as the best."""


@dataclass(frozen=True, eq=False)
class Layers:
    belief: Belief
    disagreement: Disagreement
    abstention: Abstention | None
    score: Score


Seen = tuple[int, Reply, bool]
"""An item of the stream, its label or ⊥, and whether that was asked for and not imputed."""


class Term(NamedTuple):
    cause: str
    formula: str
    value: float


class Errors(NamedTuple):
    """Each hypothesis on a line: where it starts to say 1, its error, and whether it is in V."""

    places: Floats
    errors: Floats
    alive: Bools
    cutoff: float


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """What a stream learner shows of itself apart from the maps."""

    seen: int
    summary: str = ""
    terms: tuple[Term, ...] = ()
    """They add up to Δ_t."""
    errors: Errors | None = None
    weights: Floats | None = None
    recent: tuple[Seen, ...] = ()
