"""What a learner shows of itself at a set of points. Views draw these and know no learner."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from balaf_gui.core.arrays import Bools, Floats
from balaf_gui.core.events import Reply

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Belief:
    probabilities: Floats
    """(points, classes). For a version space: 0 or 1 where it agrees, ½ where it does not."""
    scores: Floats
    """(points, classes). The largest is the prediction."""
    is_probability: bool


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


class Source(Enum):
    LEARNED = auto()
    KNOWN = auto()
    ONLOOKER = auto()
    """Fitted to the replies for the picture. The learner has no r̃."""


@dataclass(frozen=True, eq=False)
class Abstention:
    rate: Floats
    source: Source


@dataclass(frozen=True, eq=False)
class Score:
    values: Floats
    symbol: str
    least_wanted: float
    most_wanted: float
    """The fixed range of the score. A criterion that is minimised has the smaller value here."""
    note: str = ""
    """For a learner that draws at random: from what."""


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
class Workings:
    """What a stream learner shows of itself apart from the maps."""

    seen: int
    recent: tuple[Seen, ...]
    summary: str = ""
    terms: tuple[Term, ...] = ()
    """They add up to Δ_t."""
    errors: Errors | None = None
    weights: Floats | None = None
