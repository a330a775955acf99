"""Frames: read-only pictures of one run after some query, computed on demand."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.events import ABSTAIN, Query, Reply, Stop
from balaf_gui.core.layers import Abstention, Layers, Source, Span, Workings
from balaf_gui.core.progress import Progress
from balaf_gui.core.protocols import Learner
from balaf_gui.engine.canvas import Canvas, Space
from balaf_gui.engine.history import History
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.logistic import Logistic, fit_all

ONLOOKER_MEMORY = 200
"""An onlooker fits r̃ to this many of the latest replies."""
LATEST = 300
"""This many of the latest asked items can be pointed at even if they have no dot."""


class Reading(NamedTuple):
    """A learner's numbers for one item."""

    layers: Layers
    row: int


@dataclass(frozen=True, eq=False)
class Picture:
    """What the learner thinks."""

    on_grid: Layers | None
    items: Ints
    """Those with a dot, followed by the latest asked items that have none."""
    positions: Floats
    at_items: Layers
    when_asked: Reading | None
    """For the last query, the numbers from before its reply."""
    upcoming: tuple[float, float] | None
    funnel: tuple[tuple[Span, ...], ...]
    """On the line, the disagreement region after each query, from query 0."""
    workings: Workings | None


@dataclass(frozen=True, eq=False)
class Frame:
    queries: tuple[Query, ...]
    positions: Floats
    """(queries, 2)."""
    by_reply: dict[Reply, Ints]
    """For each reply that was given, the indices of its queries."""
    epiphanies: dict[int, int]
    """For each region that had one, the index of its query."""
    accuracies: Floats
    wasted: Ints
    """Both of these have an entry for each query, from query 0."""
    stop: Stop | None
    picture: Picture | None


class Framer:
    """Makes the frames of one history."""

    def __init__(self, history: History, canvas: Canvas, onlooker: Kernel) -> None:
        self._history = history
        self._canvas = canvas
        self._onlooker = onlooker
        self._positions: list[tuple[float, float]] = []
        self._funnel: list[tuple[Span, ...]] = []

    def frame(self, query: int, progress: Progress, *, with_picture: bool) -> Frame:
        """After this many queries, or at the end of a run that stopped sooner."""
        history, run = self._history, self._history.run
        history.extend(query + 1, progress)  # One more tells what it asks next, or that it stops.
        query = min(query, len(history))
        queries = tuple(run.queries[:query])
        unplaced = run.queries[len(self._positions) : query + 1]
        self._positions += [self._canvas.position(each.item) for each in unplaced]
        by_reply: dict[Reply, list[int]] = {}
        for index, each in enumerate(queries):
            by_reply.setdefault(each.reply, []).append(index)
        return Frame(
            queries,
            np.array(self._positions[:query]).reshape(query, 2),
            {reply: np.array(indices) for reply, indices in by_reply.items()},
            {q.epiphany: index for index, q in enumerate(queries) if q.epiphany is not None},
            np.array(run.accuracies[: query + 1]),
            np.cumsum([0, *(each.reply is ABSTAIN for each in queries)]),
            run.stop if query == len(history) else None,
            self._picture(queries, progress) if with_picture else None,
        )

    def _picture(self, queries: tuple[Query, ...], progress: Progress) -> Picture:
        canvas, history, query = self._canvas, self._history, len(queries)
        funnel = self._funnel_to(query, progress) if canvas.space is Space.LINE else ()
        items, positions, points = self._items(queries)
        when_asked = None
        if queries:
            row = int(np.flatnonzero(items == queries[-1].item)[0])
            when_asked = Reading(history.learner_asking(query).layers(points), row)
        learner = history.learner_at(query)
        if query == len(history) and history.run.stop:  # Items may have gone by since.
            learner = history.run.learner
            funnel = (*funnel[:-1], self._spans(learner)) if funnel else ()
        at_items = learner.layers(points)
        on_grid = learner.layers(canvas.grid.points) if canvas.grid else None
        if at_items.abstention is None:
            onlooker = self._onlook(queries[-ONLOOKER_MEMORY:])
            at_items = _with_onlooker(at_items, onlooker, points)
            if on_grid and canvas.grid:
                on_grid = _with_onlooker(on_grid, onlooker, canvas.grid.points)
        upcoming = self._positions[query] if query < len(history) else None
        return Picture(
            on_grid, items, positions, at_items, when_asked, upcoming, funnel, learner.workings()
        )

    def _items(self, queries: tuple[Query, ...]) -> tuple[Ints, Floats, Points]:
        canvas, pool = self._canvas, self._canvas.data.pool.points
        latest = np.arange(max(len(queries) - LATEST, 0), len(queries))
        asked = np.array([query.item for query in queries[-LATEST:]], dtype=np.intp)
        is_stray = ~np.isin(asked, canvas.drawn)
        if not is_stray.any():
            return canvas.drawn, canvas.pool[canvas.drawn], canvas.drawn_points
        items = np.concatenate([canvas.drawn, asked[is_stray]])
        positions = np.vstack(
            [canvas.pool[canvas.drawn], [self._positions[index] for index in latest[is_stray]]]
        )
        if canvas.data.is_generated:
            return items, positions, canvas.data.embed(positions[:, : pool.dimension])
        return items, positions, pool.take(items)

    def _onlook(self, queries: tuple[Query, ...]) -> Logistic:
        """The r̃ that BALAF would have learned from these replies."""
        data = self._canvas.data
        items = np.array([query.item for query in queries], dtype=np.intp)
        if items.max(initial=0) < len(data.pool):
            points = data.pool.points.take(items)
        else:
            points = Points(np.array([data.features.point(item) for item in items.tolist()]))
        abstained = np.array([query.reply is ABSTAIN for query in queries], dtype=np.intp)
        return fit_all(self._onlooker, points, abstained, 2)

    def _funnel_to(self, query: int, progress: Progress) -> tuple[tuple[Span, ...], ...]:
        while len(self._funnel) <= query:
            progress("Running", len(self._funnel) / (query + 1))
            self._funnel.append(self._spans(self._history.learner_at(len(self._funnel))))
        return tuple(self._funnel[: query + 1])

    def _spans(self, learner: Learner) -> tuple[Span, ...]:
        assert self._canvas.grid is not None
        region = learner.layers(self._canvas.grid.points).disagreement
        if region.spans is None:
            return self._canvas.spans(region.depth)
        # Exact spans are in feature units, which are an affine image of the drawn ones.
        drawn = np.array(self._canvas.x_range)
        features = self._canvas.data.embed(drawn[:, None]).matrix[:, 0]
        ends = np.interp(region.spans, features, drawn)
        return tuple((low, high) for low, high in ends.tolist())


def _with_onlooker(layers: Layers, onlooker: Logistic, points: Points) -> Layers:
    return replace(
        layers, abstention=Abstention(onlooker.probabilities(points)[:, 1], Source.ONLOOKER)
    )
