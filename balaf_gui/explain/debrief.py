"""What a person's answers say about them."""

from dataclasses import dataclass, replace
from itertools import starmap
from statistics import median
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import NO_CLASS
from balaf_gui.core.events import ABSTAIN, Query
from balaf_gui.core.progress import Progress, silent
from balaf_gui.engine.run import Run
from balaf_gui.explain.crowd_votes import ItemVotes, crowd_votes
from balaf_gui.explain.epiphanies import OwnEpiphany, own_epiphanies
from balaf_gui.explain.frames import Frame, fit_display_rates, points_of, replies_of, with_rates
from balaf_gui.explain.layers import RateSource
from balaf_gui.explain.predictors import towards_abstention
from balaf_gui.explain.session import Session, Snapshot, View
from balaf_gui.models.prior import Replies
from balaf_gui.oracles.difficulty import Easy, Hard
from balaf_gui.oracles.perfect import Perfect
from balaf_gui.oracles.unrelated import Unrelated

_MIN_SHARE = 0.2


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Debrief:
    snapshot: Snapshot
    frame: Frame
    """Its picture has the r̃ of all the answers, whichever learner asked for them."""
    answers: int
    abstentions: int
    """These are counted as they were first given, before any epiphany."""
    epiphanies: int
    seconds: tuple[float | None, float | None]
    """These are the median times to give a class and to give ⊥."""
    beta: Estimate | None
    weights: Floats | None
    """Each raw feature has a weight towards ⊥ as first given, once there is a ⊥ and a class."""
    rivals: dict[str, Floats]
    """The same learner has an accuracy curve under each simulated oracle."""
    moments: list[OwnEpiphany]
    """These are the epiphanies that this learner heard of."""
    crowd: list[ItemVotes]


def epiphany_chance(epiphanies: int, abstentions: int) -> Estimate | None:
    """Estimate β, taking each ⊥ for one chance of an epiphany, with Jeffreys's 95% interval."""
    if not abstentions:
        return None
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
    experiment, replay = session.experiment, session.replay
    data, scenario = experiment.data, experiment.scenario
    snapshot = session.snapshot(View(scenario.budget, (learner,)), progress)
    frame, grid = snapshot.frames[learner], snapshot.canvas.grid
    queries = [Query(*answer) for answer in replay.replies.items()]
    rates = fit_display_rates(scenario.model.rate_kernel(data.pool.points), data, queries)

    assert frame.picture is not None
    picture, learned = frame.picture, RateSource.LEARNED
    points = points_of(data, picture.items.tolist())
    if (on_grid := picture.on_grid) and grid:
        on_grid = with_rates(on_grid, rates, grid.points, learned)
    at_items = with_rates(picture.at_items, rates, points, learned)
    picture = replace(picture, on_grid=on_grid, at_items=at_items)
    times: tuple[list[float], list[float]] = ([], [])
    for item, reply in replay.first_replies.items():
        times[reply is ABSTAIN].append(replay.seconds[item])
    return Debrief(
        snapshot,
        replace(frame, picture=picture),
        len(replay.answers),
        len(times[1]),
        len(replay.epiphanies),
        (median(times[0]) if times[0] else None, median(times[1]) if times[1] else None),
        epiphany_chance(len(replay.epiphanies), len(times[1])),
        towards_abstention(
            data.raw, replies_of(data.raw, [*starmap(Query, replay.first_replies.items())])
        ),
        _rivals(session, learner, len(frame.queries), progress) if data.has_labels else {},
        own_epiphanies(session, learner, progress),
        crowd_votes(data, replay.first_replies),
    )


def _rivals(session: Session, learner: int, queries: int, progress: Progress) -> dict[str, Floats]:
    """The easy and hard oracles abstain about as often as the person did on items with a class."""
    experiment, data = session.experiment, session.experiment.data
    on_classes = [
        reply is ABSTAIN
        for item, reply in session.replay.first_replies.items()
        if (block := data.block_of(item)).labels[item - block.first] != NO_CLASS
    ]
    share = round(min(max(sum(on_classes) / max(len(on_classes), 1), _MIN_SHARE), 0.9), 2)
    skips_some = np.any(data.pool.labels == NO_CLASS)
    oracles = {
        Unrelated.title if skips_some else Perfect.title: Perfect(),
        f"Skips the easiest {share:.0%}": Easy(fraction=share),
        f"Skips the hardest {share:.0%}": Hard(fraction=share),
    }
    curves, metric = {}, experiment.scenario.metric
    for name, spec in oracles.items():
        progress("Asking simulated oracles", None)
        oracle = spec.build(data.raw, experiment.scenario.seed)
        run = Run(experiment.learners[learner].copy(), oracle, data, queries, metric=metric)
        run.apply(experiment.given)
        run.finish(progress)
        curves[name] = np.array(run.curve)
    return curves
