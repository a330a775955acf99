"""Frames: read-only pictures of one run after some query, computed on demand."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from balaf_gui.core.arrays import Floats, Ints, Points, Span, top_shares
from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, SOLE_LABELLER, Ask, Given, Query, Reply, Stop
from balaf_gui.core.measures import Metric
from balaf_gui.core.progress import Progress
from balaf_gui.core.protocols import Learner
from balaf_gui.engine.history import History
from balaf_gui.engine.turning_points import TurningPoint, known_regions, turning_points
from balaf_gui.explain.canvas import Canvas, Space
from balaf_gui.explain.layers import Abstention, Diagnostics, Layers, RateSource, Seen
from balaf_gui.explain.learners import layers_of
from balaf_gui.explain.who_knows import WhoKnows, WhoKnowsBuilder
from balaf_gui.learners.pool import pool_learner
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.logistic import Expansion, Logistic, fit_all
from balaf_gui.models.prior import Replies

DISPLAY_MEMORY = 200
"""For a learner with no r̃, the map of r̃ is fitted to this many of the latest replies."""
RECENT = 80
"""This many of the latest items of a stream are shown going by."""
LATEST = 300
"""This many of the latest asked items can be pointed at even if they have no dot."""
ASKED_WINDOW = 200
_MAX_RANKED = 200_000
"""A larger pool is not scored a second time just to name a runner-up."""


class Reading(NamedTuple):
    layers: Layers
    row: int


Choice = tuple[tuple[int, Reading], ...]
"""A choice is a query's item and then any runner-up, as the learner saw them in choosing."""


@dataclass(frozen=True, eq=False)
class Picture:
    on_grid: Layers | None
    items: Ints
    """The items with a dot come first, followed by the latest asked items that have none."""
    positions: Floats
    at_items: Layers
    upcoming: tuple[float, float] | None
    funnel: tuple[tuple[Span, ...], ...]
    """On the line, this is the disagreement region after each query, from query 0."""
    diagnostics: Diagnostics | None
    last_choice: Choice
    next_choice: Choice
    who_knows: WhoKnows | None = None
    """This is None unless the labellers have names."""
    rate_since: float = 0.0
    """Among several labellers, this is the last one's r̃ at their item, now that they replied."""
    batch: tuple[tuple[float, float], ...] = ()
    """The items of its batch that still wait for a reply are here."""


@dataclass(frozen=True, eq=False)
class Frame:
    queries: tuple[Query, ...]
    positions: Floats
    """The shape is (queries, 2)."""
    by_reply: dict[Reply, Ints]
    """Each reply that was given has the indices of its queries."""
    standing: tuple[Query, ...]
    by_standing: dict[Reply, Ints]
    """These two have the labels that a person's epiphanies have given since."""
    epiphanies: dict[int, int]
    """Each region whose epiphany still stands has the index of that query."""
    turning_points: tuple[TurningPoint, ...]
    """These are all epiphanies so far, and the doubts that ended any."""
    upcoming: Query | None
    accuracies: Floats
    """This is `metric` or, with no labels to test on, the share of labels that it foresaw."""
    wasted: Ints
    """Both of these have an entry for each query, from query 0."""
    stop: Stop | None
    picture: Picture | None
    shown: dict[int, Floats]
    """For each query that showed items in place of a question, this is where they are."""
    given: dict[int, Floats]
    """For each class, this is where the labels are that it had before the first query."""
    metric: Metric
    seen: list[int]
    """This many items of a stream had gone by at each query, from query 0."""
    costs: Floats
    """This much of the budget was spent after each query, from query 0."""

    @property
    def share_asked(self) -> Floats:
        """At each query, it had asked about this share of the latest `ASKED_WINDOW` items."""
        seen = np.maximum(self.seen, np.arange(len(self.seen)))
        earlier = np.searchsorted(seen, np.maximum(seen - ASKED_WINDOW, 0), side="right") - 1
        asked, passed = np.arange(len(seen)) - earlier, np.minimum(seen, ASKED_WINDOW)
        return np.asarray(np.where(passed > 0, asked / np.maximum(passed, 1), 1.0))


class FrameBuilder:
    def __init__(self, history: History, canvas: Canvas, display_rates: Kernel) -> None:
        self.history = history
        self.withheld: Collection[int] = ()
        """The items of a spot check are never asked, so they are no runners-up."""
        self._canvas = canvas
        self._positions: list[tuple[float, float]] = []
        self._shown: dict[int, Floats] = {}
        given = [pair for e in history.run.events[:1] if isinstance(e, Given) for pair in e.labels]
        labels = dict.fromkeys(y for _, y in given)
        self._given = {y: canvas.pool[[i for i, own in given if own == y]] for y in labels}
        self._foreseen: list[tuple[float, int]] = [(0.0, 0)]
        self._funnel: list[tuple[Span, ...]] = []
        self._imputed: dict[tuple[int, int], list[Seen]] = {}
        self._runners_up: dict[tuple[int, ...], Ask | None] = {}
        self._fit_rates = partial(fit_display_rates, display_rates, canvas.data)
        self._who_knows = WhoKnowsBuilder(self._fit_rates)

    def frame(self, query: int, progress: Progress, *, with_picture: bool) -> Frame:
        """Make the frame after this many queries, or at the end of a run that stopped sooner."""
        history, run = self.history, self.history.run
        history.extend(query + 1, progress)  # One more tells what it asks next, or that it stops.
        query = min(query, len(history))
        queries = tuple(run.queries[:query])
        unplaced = run.queries[len(self._positions) : query + 1]
        for index, each in enumerate(unplaced, len(self._positions)):
            if each.shown:
                self._shown[index] = np.array([*map(self._canvas.position, each.shown)])
        self._positions += [self._canvas.position(each.item) for each in unplaced]
        standing = tuple(run.standing(query)) if run.relabels else queries
        turns = turning_points(queries, run.relabels)
        waste = np.array([0, *(each.reply is ABSTAIN for each in queries)])
        for index, relabel in run.relabels:
            if index < query:
                waste[index + 1] -= len(relabel.labels)
        as_given, has_labels = by_reply(queries), run.data.has_labels
        return Frame(
            queries,
            np.array(self._positions[:query]).reshape(query, 2),
            as_given,
            standing,
            as_given if standing is queries else by_reply(standing),
            known_regions(turns),
            turns,
            run.queries[query] if query < len(history) else None,
            np.array(run.curve[: query + 1]) if has_labels else self._foresight(query),
            np.cumsum(waste),
            run.stop if query == len(history) else None,
            self._picture(standing, progress) if with_picture else None,
            {index: each for index, each in self._shown.items() if index < query},
            self._given,
            run.metric,
            history.seen[: query + 1],
            np.array(run.costs[: query + 1]),
        )

    def _foresight(self, query: int) -> Floats:
        """Each label is tested on the model from before it. A tie earns what a guess would."""
        history, data = self.history, self._canvas.data
        for item, reply, *_ in history.run.queries[len(self._foreseen) - 1 : query]:
            right, labels = self._foreseen[-1]
            if reply is not ABSTAIN:
                classifier = history.classifier_asking(len(self._foreseen))
                shares = top_shares(classifier.scores(data.points_of([item])))
                right, labels = right + shares[0, reply], labels + 1
            self._foreseen.append((right, labels))
        chance = 1 / len(data.classes)
        return np.array([right / n if n else chance for right, n in self._foreseen[: query + 1]])

    def _picture(self, queries: tuple[Query, ...], progress: Progress) -> Picture:
        canvas, history, query = self._canvas, self.history, len(queries)
        funnel = self._funnel_to(query, progress) if canvas.space is Space.LINE else ()
        items, positions, points = self._items(queries)
        last_choice: Choice = ()
        if queries:
            asker = history.learner_asking(query)
            before = layers_of(asker, points, queries[-1].labeller)
            last_choice = self._choice(query, asker, items, before)
        learner = history.learner_at(query)
        if query == len(history) and history.run.stop:  # Items may have gone by since.
            learner = history.run.learner
            funnel = (*funnel[:-1], self._spans(learner)) if funnel else ()
        labeller = self._labeller_after(query)
        at_items = layers_of(learner, points, labeller)
        on_grid = layers_of(learner, canvas.grid.points, labeller) if canvas.grid else None
        if at_items.abstention is None:
            rates = self._fit_rates([each for each in queries if each.labeller == labeller])
            at_items = _with_display_rates(at_items, rates.probabilities(points)[:, 1])
            on_grid = on_grid and _with_display_rates(on_grid, rates_on_grid(rates, canvas))
        upcoming = self._positions[query] if query < len(history) else None
        if upcoming is None and history.run.questions:
            upcoming = canvas.position(history.run.questions[0].item)
        mapped = canvas.grid.points if canvas.grid else points
        return Picture(
            on_grid,
            items,
            positions,
            at_items,
            upcoming,
            funnel,
            at_items.diagnostics and self._with_recent(query, at_items.diagnostics),
            last_choice,
            self._next_choice(query, learner, items, at_items),
            self._who_knows.of(learner, queries, mapped, on_grid or at_items) if labeller else None,
            self._rate_since(learner, queries[-1]) if labeller and queries else 0.0,
            tuple(canvas.position(question.item) for question in learner.waiting),
        )

    def _rate_since(self, learner: Learner, query: Query) -> float:
        inner, point = pool_learner(learner), self._canvas.data.points_of([query.item])
        return float(inner.rates(point, query.labeller)[0]) if inner else 0.0

    def _labeller_after(self, query: int) -> str:
        """Return who is asked after this query or, at the end, who was asked last."""
        queries = self.history.run.queries
        return queries[min(query, len(queries) - 1)].labeller if queries else SOLE_LABELLER

    def _with_recent(self, query: int, diagnostics: Diagnostics) -> Diagnostics:
        """Add the latest items of the stream, each with its reply or its imputed label."""
        history, end = self.history, diagnostics.seen
        recent: list[Seen] = []
        for count in range(query, -1, -1):
            start = max(history.seen[count], diagnostics.seen - RECENT)
            recent[:0] = self._passed(count, start, end)
            if not count or len(recent) >= RECENT:
                break
            asked, end = history.run.queries[count - 1], start - 1
            recent.insert(0, (asked.item, asked.reply, True))
        return replace(diagnostics, recent=tuple(recent))

    def _passed(self, query: int, start: int, end: int) -> list[Seen]:
        """Return these items of the stream, with what the learner predicted after this query."""
        if start < end and (start, end) not in self._imputed:
            items, points, stream = [], [], self._canvas.data.features.stream
            block = stream(start)
            for position in range(start, end):
                if position - block.start >= block.length:
                    block = stream(position)
                items.append(block.items[position - block.start])
                points.append(block.points[position - block.start])
            scores = self.history.learner_at(query).classifier.scores(Points(np.array(points)))
            labels = scores.argmax(axis=1).tolist()
            self._imputed[start, end] = list(zip(items, labels, repeat(False)))
        return self._imputed.get((start, end), [])

    def _next_choice(self, query: int, learner: Learner, items: Ints, at_items: Layers) -> Choice:
        if query == len(self.history):
            return ()
        item, _, labeller, *_ = self.history.run.queries[query]
        if not learner.may_ask(Ask(item, labeller)):  # It lets part of the stream go by first.
            learner, items = self.history.learner_asking(query + 1), np.array([item])
            at_items = layers_of(learner, self._canvas.data.points_of([item]), labeller)
        return self._choice(query + 1, learner, items, at_items)

    def _choice(self, query: int, learner: Learner, items: Ints, at_items: Layers) -> Choice:
        data, queries = self._canvas.data, self.history.run.queries
        asked, key = queries[query - 1], (query, *self.withheld)
        if key not in self._runners_up:
            is_ranked = len(data.pool) <= _MAX_RANKED and not at_items.score.note
            self._runners_up[key] = _runner_up(learner, asked, self.withheld) if is_ranked else None

        def reading(item: int, labeller: str) -> Reading:
            if labeller == at_items.labeller and len(rows := np.flatnonzero(items == item)):
                return Reading(at_items, int(rows[0]))
            return Reading(layers_of(learner, data.points_of([item]), labeller), 0)

        both = asked, self._runners_up[key]
        return tuple((each.item, reading(each.item, each.labeller)) for each in both if each)

    def _items(self, queries: tuple[Query, ...]) -> tuple[Ints, Floats, Points]:
        canvas, pool = self._canvas, self._canvas.data.pool.points
        latest = np.arange(max(len(queries) - LATEST, 0), len(queries))
        asked = np.array([query.item for query in queries[-LATEST:]], dtype=np.intp)
        is_stray = ~np.isin(asked, canvas.drawn)
        if not is_stray.any():
            return canvas.drawn, canvas.pool[canvas.drawn], canvas.drawn_points
        items = np.concatenate([canvas.drawn, asked[is_stray]])
        strays = [self._positions[index] for index in latest[is_stray]]
        positions = np.vstack([canvas.pool[canvas.drawn], strays])
        if canvas.data.is_generated:
            return items, positions, canvas.data.embed(positions[:, : pool.dimension])
        return items, positions, pool.take(items)

    def _funnel_to(self, query: int, progress: Progress) -> tuple[tuple[Span, ...], ...]:
        while len(self._funnel) <= query:
            progress("Running", len(self._funnel) / (query + 1))
            self._funnel.append(self._spans(self.history.learner_at(len(self._funnel))))
        return tuple(self._funnel[: query + 1])

    def _spans(self, learner: Learner) -> tuple[Span, ...]:
        assert self._canvas.grid is not None
        region = layers_of(learner, self._canvas.grid.points).disagreement
        if region.spans is None:
            return self._canvas.spans(region.depth)
        # Exact spans are in feature units, which are an affine image of the drawn ones.
        drawn = np.array(self._canvas.x_range)
        features = self._canvas.data.embed(drawn[:, None]).matrix[:, 0]
        ends = np.interp(region.spans, features, drawn)
        return tuple((low, high) for low, high in ends.tolist())


def _runner_up(learner: Learner, query: Query, withheld: Collection[int]) -> Ask | None:
    """Return what a learner that ranks the items would ask next, were this question still open."""
    labeller = SOLE_LABELLER if learner.ranks_pairs else query.labeller
    move = learner.propose(labeller, [Ask(query.item, query.labeller), *map(Ask, withheld)])
    return move if isinstance(move, Ask) else None


def replies_of(data: Dataset, queries: Sequence[Query]) -> Replies:
    queries = [query for query in queries if not query.shown]
    abstained = np.array([query.reply is ABSTAIN for query in queries], dtype=bool)
    return Replies(data.points_of([query.item for query in queries]), abstained)


def fit_display_rates(kernel: Kernel, data: Dataset, queries: Sequence[Query]) -> Logistic:
    """Fit the r̃ that BALAF would have learned from the latest of these replies."""
    points, abstained = replies_of(data, queries[-DISPLAY_MEMORY:])
    return fit_all(kernel, points, abstained.astype(np.intp), 2)


def by_reply(queries: Sequence[Query]) -> dict[Reply, Ints]:
    found: dict[Reply, list[int]] = {}
    for index, query in enumerate(queries):
        if not query.shown:
            found.setdefault(query.reply, []).append(index)
    return {reply: np.array(indices) for reply, indices in found.items()}


def rates_on_grid(rates: Logistic, canvas: Canvas) -> Floats:
    """Evaluate a model of r̃ on the grid. There an RBF kernel is a product of one for each axis."""
    assert canvas.grid is not None
    points = canvas.grid.points
    if isinstance(rates, Expansion) and rates.kernel.gamma and canvas.grid_axes:
        across, up = (
            np.exp(-rates.kernel.gamma * (axis[:, None] - anchors) ** 2)
            for axis, anchors in zip(canvas.grid_axes, rates.anchors.dense().T, strict=True)
        )
        weights = rates.kernel.variance * rates.coefficients[:, 0]
        return np.asarray(expit((up * weights) @ across.T + weights.sum()).ravel())
    return rates.probabilities(points)[:, 1]


def _with_display_rates(layers: Layers, rates: Floats) -> Layers:
    return replace(layers, abstention=Abstention(rates, RateSource.DISPLAY_ONLY))
