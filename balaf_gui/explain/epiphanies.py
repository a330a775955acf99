"""A person's run just before and just after each of their epiphanies."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from balaf_gui.core.arrays import Points
from balaf_gui.core.events import Query, Relabel
from balaf_gui.core.progress import Progress
from balaf_gui.engine.metrics import accuracy
from balaf_gui.engine.run import Run
from balaf_gui.explain.frames import Frame, by_reply, fit_display_rates, points_of, with_rates
from balaf_gui.explain.layers import Layers, RateSource
from balaf_gui.explain.learners import layers_of
from balaf_gui.explain.session import Session, View


class RunMoment(NamedTuple):
    frame: Frame
    accuracy: float
    clear_accuracy: float
    """This leaves out the items that are scored by rulings. With no labels, both are NaN."""


@dataclass(frozen=True, eq=False)
class OwnEpiphany:
    name: str
    query: int
    """It came after this many queries."""
    labels: dict[int, int]
    """These are the labels that it gave at once, to fetched items too."""
    wait: int
    """This many queries had got ⊥ on its items, counting those added to it later."""
    before: RunMoment
    after: RunMoment


def own_epiphanies(session: Session, learner: int, progress: Progress) -> list[OwnEpiphany]:
    """Go through the learner's events once more, and look at it on both sides of each epiphany."""
    whole = session.histories[learner].run
    if not whole.relabels:
        return []
    run, found = Run.of(session.experiment, learner), []
    for event in whole.events[len(run.events) :]:
        progress("Going over your epiphanies", len(run.events) / len(whole.events))
        if not isinstance(event, Relabel) or event.is_addition or not session.replay.epiphanies:
            run.apply(event)
            continue
        frame = session.snapshot(View(len(run.queries), (learner,))).frames[learner]
        before = _moment(session, run, frame)
        run.apply(event)
        if labels := dict((*event.labels, *event.unasked)):  # A fork may force an empty one.
            wait = sum(len(own.labels) for _, own in whole.relabels if own.number == event.number)
            name, after = session.replay.epiphanies[event.number], _moment(session, run, frame)
            found.append(OwnEpiphany(name, len(run.queries), labels, wait, before, after))
    return found


def _moment(session: Session, run: Run, frame: Frame) -> RunMoment:
    data, grid, standing = run.data, session.canvas.grid, run.standing()
    unasked = [Query(*pair) for _, relabel in run.relabels for pair in relabel.unasked]
    kernel = session.experiment.scenario.model.rate_kernel(data.pool.points)
    rates = fit_display_rates(kernel, data, [*standing, *unasked])
    assert frame.picture is not None

    def layers(points: Points) -> Layers:
        return with_rates(layers_of(run.learner, points), rates, points, RateSource.LEARNED)

    at_items = layers(points_of(data, frame.picture.items.tolist()))
    on_grid = layers(grid.points) if grid else None
    picture = replace(frame.picture, at_items=at_items, on_grid=on_grid, upcoming=None)
    frame = replace(
        frame,
        picture=picture,
        standing=tuple(standing),
        by_standing=by_reply(standing),
        turning_points=(),
    )
    return RunMoment(frame, run.accuracies[-1], accuracy(run.learner.classifier, data))
