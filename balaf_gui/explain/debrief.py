"""What a person's answers say about them."""

from dataclasses import dataclass
from itertools import starmap
from statistics import median
from typing import NamedTuple

from scipy.special import betaincinv

from balaf_gui.core.arrays import Floats
from balaf_gui.core.events import ABSTAIN, Query
from balaf_gui.core.progress import Progress, silent
from balaf_gui.explain.crowd_votes import ItemVotes, crowd_votes
from balaf_gui.explain.frames import Frame, replies_of
from balaf_gui.explain.predictors import towards_abstention
from balaf_gui.explain.session import Session, Snapshot, View
from balaf_gui.models.prior import Replies


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class OwnEpiphany(NamedTuple):
    name: str
    query: int
    """It came after this many queries."""
    wait: int
    """This many queries had got ⊥ on its items, counting those added to it later."""


@dataclass(frozen=True, eq=False)
class Debrief:
    snapshot: Snapshot
    frame: Frame
    answers: int
    abstentions: int
    """These are counted as they were first given, before any epiphany."""
    epiphanies: int
    seconds: tuple[float | None, float | None]
    """These are the median times to give a class and to give ⊥."""
    beta: Estimate | None
    weights: Floats | None
    """Each raw feature has a weight towards ⊥ as first given, once there is a ⊥ and a class."""
    moments: list[OwnEpiphany]
    """These are the epiphanies that this learner heard of."""
    crowd: list[ItemVotes]


def epiphany_chance(epiphanies: int, abstentions: int) -> Estimate | None:
    """Estimate β, taking each ⊥ for one chance of an epiphany, with Jeffreys's 95% interval."""
    if not abstentions:
        return None
    epiphanies = min(epiphanies, abstentions)  # A group of fetched items needs no ⊥ of its own.
    low, high = betaincinv(epiphanies + 0.5, abstentions - epiphanies + 0.5, (0.025, 0.975))
    return Estimate(
        epiphanies / abstentions,
        float(low) if epiphanies else 0.0,
        float(high) if epiphanies < abstentions else 1.0,
    )


def standing_replies(session: Session, learner: int, query: int) -> Replies:
    """Return all of a person's answers, or else what this learner had been told by this query."""
    queries = [Query(*answer) for answer in session.replay.replies.items()]
    queries = queries or session.histories[learner].run.standing(query)
    return replies_of(session.experiment.data.raw, queries)


def debrief(session: Session, learner: int, progress: Progress = silent) -> Debrief:
    data, replay = session.experiment.data, session.replay
    at_the_end = View(session.experiment.scenario.most_queries, (learner,))
    snapshot = session.snapshot(at_the_end, progress)
    times: tuple[list[float], list[float]] = ([], [])
    for item, reply in replay.first_replies.items():
        times[reply is ABSTAIN].append(replay.seconds[item])
    first = replies_of(data.raw, [*starmap(Query, replay.first_replies.items())])
    return Debrief(
        snapshot,
        snapshot.frames[learner],
        len(replay.answers),
        len(times[1]),
        len(replay.epiphanies),
        (median(times[0]) if times[0] else None, median(times[1]) if times[1] else None),
        epiphany_chance(len(replay.epiphanies), len(times[1])),
        towards_abstention(data.raw, first),
        _own_epiphanies(session, learner),
        crowd_votes(data, replay.first_replies),
    )


def _own_epiphanies(session: Session, learner: int) -> list[OwnEpiphany]:
    relabels, names = session.histories[learner].run.relabels, session.replay.epiphanies
    found = []
    for index, event in relabels if names else ():
        if not event.is_addition and (event.labels or event.unasked):  # A fork may force none.
            wait = sum(len(own.labels) for _, own in relabels if own.number == event.number)
            found.append(OwnEpiphany(names[event.number], index + 1, wait))
    return found
