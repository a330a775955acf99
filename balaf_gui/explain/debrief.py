"""What a person's answers say about them."""

from dataclasses import dataclass, replace
from statistics import median
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.data import NO_CLASS, Dataset
from balaf_gui.core.events import ABSTAIN, Query
from balaf_gui.core.progress import Progress, silent
from balaf_gui.engine.run import Run
from balaf_gui.explain.frames import Frame, fit_display_rates, points_of, replies_of
from balaf_gui.explain.layers import Abstention, Layers, RateSource
from balaf_gui.explain.session import Session, Snapshot, View
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.logistic import Weights, fit_all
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
    """Before any epiphany."""
    epiphanies: int
    seconds: tuple[float | None, float | None]
    """The median time to give a class, and to give ⊥."""
    beta: Estimate | None
    weights: Floats | None
    """Of each feature, towards ⊥. None until both ⊥ and a class stand."""
    rivals: dict[str, Floats]
    """The accuracy curve of the same learner under each simulated oracle."""


def epiphany_chance(epiphanies: int, abstentions: int) -> Estimate | None:
    """β, taking each ⊥ for one chance of an epiphany, with Jeffreys's 95% interval."""
    if not abstentions:
        return None
    low, high = betaincinv(epiphanies + 0.5, abstentions - epiphanies + 0.5, (0.025, 0.975))
    return Estimate(
        epiphanies / abstentions,
        float(low) if epiphanies else 0.0,
        float(high) if epiphanies < abstentions else 1.0,
    )


def standing_replies(session: Session, learner: int, query: int) -> Replies:
    """All of a person's answers, or else what this learner had been told by this query."""
    queries = [Query(*answer) for answer in session.replay.answers.items()]
    return replies_of(
        session.experiment.data, queries or session.histories[learner].run.standing(query)
    )


def debrief(session: Session, learner: int, progress: Progress = silent) -> Debrief:
    experiment, replay = session.experiment, session.replay
    data, scenario = experiment.data, experiment.scenario
    snapshot = session.snapshot(View(scenario.budget, (learner,)), progress)
    frame, grid = snapshot.frames[learner], snapshot.canvas.grid
    queries = [Query(*answer) for answer in replay.answers.items()]
    rates = fit_display_rates(scenario.model.rate_kernel(data.pool.points), data, queries)

    def with_rates(layers: Layers, points: Points) -> Layers:
        return replace(
            layers, abstention=Abstention(rates.probabilities(points)[:, 1], RateSource.LEARNED)
        )

    assert frame.picture is not None
    on_grid = frame.picture.on_grid
    picture = replace(
        frame.picture,
        on_grid=with_rates(on_grid, grid.points) if on_grid and grid else None,
        at_items=with_rates(frame.picture.at_items, points_of(data, frame.picture.items.tolist())),
    )
    times: tuple[list[float], list[float]] = ([], [])
    for item, reply in replay.first_replies.items():
        times[reply is ABSTAIN].append(replay.seconds[item])
    return Debrief(
        snapshot,
        replace(frame, picture=picture),
        len(queries),
        len(times[1]),
        len(replay.epiphanies),
        (median(times[0]) if times[0] else None, median(times[1]) if times[1] else None),
        epiphany_chance(len(replay.epiphanies), len(times[1])),
        _towards_abstention(data, replies_of(data, queries)),
        _rivals(session, learner, len(frame.queries), progress) if data.has_labels else {},
    )


def _towards_abstention(data: Dataset, replies: Replies) -> Floats | None:
    """A linear model, whatever the learner's: it has a weight for each feature. Dense features are
    scaled first, so that the weights can be compared."""
    points, abstained = replies
    if abstained.all() or not abstained.any():
        return None
    if not points.is_sparse:
        spread = 1.0 if data.image_shape else data.pool.points.matrix.std(axis=0)
        points = Points((points.matrix - points.matrix.mean(axis=0)) / np.maximum(spread, 1e-100))
    model = fit_all(Kernel(0.5), points, abstained.astype(np.intp), 2)
    assert isinstance(model, Weights)
    return model.weights[:-1, 0]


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
    curves = {}
    for name, spec in oracles.items():
        progress("Asking simulated oracles", None)
        oracle = spec.build(data, experiment.scenario.seed)
        run = Run(experiment.learners[learner].copy(), oracle, data, queries)
        run.apply(experiment.given)
        run.finish(progress)
        curves[name] = np.array(run.accuracies)
    return curves
