"""Plots against the query number: accuracy, wasted queries, and the funnel of the line."""

from collections.abc import Callable, Sequence
from itertools import groupby, pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import QGraphicsSceneResizeEvent

from balaf_gui.app.backdrop import Backdrop
from balaf_gui.core.arrays import Floats, Span
from balaf_gui.core.measures import MEASURES, under
from balaf_gui.explain.frames import Frame
from balaf_gui.explain.session import Snapshot
from balaf_gui.explain.styles import line_styles
from balaf_gui.ui.charts import regions, things
from balaf_gui.ui.charts.axes import PlotAxes
from balaf_gui.ui.charts.map_base import MapData
from balaf_gui.ui.charts.scales import Axis, round_ticks
from balaf_gui.ui.stage.backdrop import ChartBackdrop, KeyNote, key_notes
from balaf_gui.ui.stage.layout import KEY_LINE, TITLE
from balaf_gui.ui.widgets import painting, symbols, theme

_MAX_DRAWN_POINTS = 600
_MAX_SHOWN = 100
_TITLED_HEIGHT = 220
"""A lower chart has no room for a title under its axis. Its own title has to do."""


def query_axis_end(query: int, horizon: int) -> int:
    """End the axis with the run, unless that would squeeze what has happened into a corner."""
    end = 50 if horizon > 100 else horizon
    while end < query:
        end *= 2
    return max(min(end, horizon), 1)


class QueryChart(painting.PaintedItem):
    """This chart has the query number across. `decorate` paints inside its axes, in pixels."""

    least_step = 1.0
    """The ticks of the y axis are at least this far apart."""

    def __init__(self, suffix: str = "") -> None:
        super().__init__(self._paint_axes)
        self._suffix = suffix
        self._ranges: tuple[Span, Span] = ((0, 1), (0, 1))
        self.overlay = painting.PaintedItem(self.decorate, self)

    def decorate(self, painter: QPainter, area: QRectF) -> None:
        """Paint the chart's contents. A bare chart has none."""

    def resizeEvent(self, event: QGraphicsSceneResizeEvent) -> None:
        below = 36 if self.rect().height() >= _TITLED_HEIGHT else 20
        self.overlay.setGeometry(self.rect().adjusted(38, 5, -10, -below))

    def axes(self, kind: str, learner: int | None) -> PlotAxes:
        return PlotAxes(
            kind, learner, self.overlay.geometry().translated(self.pos()), *self._ranges
        )

    def set_ranges(self, last_query: int, values: Span) -> None:
        ranges = ((0.0, last_query * 1.015), values)
        if ranges != self._ranges:
            self._ranges = ranges
            self.update()
        self.overlay.update()

    def pixels(self, queries: Floats, values: Floats) -> Floats:
        (_, right), (bottom, top) = self._ranges
        area = self.overlay.rect()
        return np.column_stack(
            [queries / right * area.width(), (top - values) / (top - bottom) * area.height()]
        )

    def _paint_axes(self, painter: QPainter, area: QRectF) -> None:
        plot, queries, font = self.overlay.geometry(), self._ranges[0], theme.font(11)
        left, bottom, lines = plot.left() - 0.5, plot.bottom() + 0.5, QPainterPath()
        lines.addPolygon(
            [QPointF(left, plot.top()), QPointF(left, bottom), QPointF(plot.right(), bottom)]
        )
        for query, words in round_ticks(queries, plot.width() / 55, 1):
            x = round(plot.left() + plot.width() * query / queries[1]) - 0.5
            lines.addPolygon([QPointF(x, bottom), QPointF(x, bottom + 3)])
            centre = min(x, area.right() - painting.width_of(words, font) / 2)
            place = QRectF(centre - 40, bottom + 3, 80, 15)
            painting.write(painter, place, words, font, align=painting.CENTRED)
        if area.height() >= _TITLED_HEIGHT:
            title = QRectF(plot.left(), bottom + 18, plot.width(), 16)
            painting.write(
                painter, title, "questions asked →", theme.font(12), "", painting.CENTRED
            )
        self.paint_values(painter, lines)
        painter.strokePath(lines, painting.pen(theme.current().faint))

    def paint_values(self, painter: QPainter, lines: QPainterPath) -> None:
        """Label the y axis, and add its ticks to these lines."""
        plot, values, font = self.overlay.geometry(), self._ranges[1], theme.font(11)
        left, most = plot.left() - 0.5, min(plot.height() / 26, 7)
        for value, words in round_ticks(values, most, self.least_step, self._suffix):
            y = round(plot.bottom() - plot.height() * float(Axis(*values).share(value))) + 0.5
            lines.addPolygon([QPointF(left - 3, y), QPointF(left, y)])
            place = QRectF(left - 105, y - 8, 100, 16)
            painting.write(painter, place, words, font, align=painting.RIGHT)


class LearnerCurves(QueryChart):
    """This chart has a curve for each learner, with its epiphanies and its fork."""

    def __init__(
        self,
        measure: str,
        values: Callable[[Frame], Floats],
        extent: Callable[[Snapshot, int], Span],
        suffix: str = "",
        *,
        rises_early: bool = False,
    ) -> None:
        super().__init__(suffix)
        self._values, self._extent, self._rises_early = values, extent, rises_early
        self._snapshot: Snapshot | None = None
        self._learners: Sequence[int] = ()
        self._measure = measure
        self.names_curves = False
        """With no key beside it, each curve has its learner's name at its end."""

    def display(
        self, snapshot: Snapshot, last_query: int, learners: Sequence[int], backdrop: Backdrop
    ) -> None:
        self._snapshot, self._learners = snapshot, learners
        self.backdrop = ChartBackdrop(backdrop, self._measure, snapshot, learners)
        extent = self.backdrop.widen(self._extent(snapshot, last_query))
        self.set_ranges(max(last_query, self.backdrop.last_query), extent)

    def decorate(self, painter: QPainter, area: QRectF) -> None:
        if self._snapshot is None:
            return
        self.backdrop.paint(painter, self.pixels)
        self._paint_forks(painter, area, self._snapshot)
        styles = line_styles(self._snapshot.scenario)
        frames = [(styles[index], self._snapshot.frames[index]) for index in self._learners]
        drawn = []
        for style, frame in frames:
            values = self._values(frame)
            kept = np.unique(
                np.linspace(0, len(values) - 1, min(len(values), _MAX_DRAWN_POINTS)).round()
            )
            points = self.pixels(kept, values[kept.astype(np.intp)])
            painting.curve(painter, points, painting.learner_pen(style))
            drawn.append(points)
        self.backdrop.paint_labels(painter, area, self.pixels, drawn)
        for style, frame in frames:
            values = self._values(frame)
            shown = np.array(
                [len(values) - 1, *(point.query + 1 for point in frame.turning_points)]
            )
            head, *stars = self.pixels(shown.astype(float), values[shown]).tolist()
            symbols.dot(painter, head[0], head[1], 3, theme.current().learners[style])
            for (x, y), point in zip(stars, frame.turning_points, strict=True):
                symbols.turning_point(painter, x, y, 15, knows=point.knows)
        if self.names_curves and len(drawn) > 1 and self._snapshot.query:
            self._paint_names(painter, area, self._snapshot, [points[-1] for points in drawn])

    def _paint_names(
        self, painter: QPainter, area: QRectF, snapshot: Snapshot, ends: Sequence[Floats]
    ) -> None:
        font, colours, free = theme.font(14, bold=True), theme.current(), 0.0
        for learner, (x, y) in sorted(
            zip(self._learners, ends, strict=True), key=lambda e: e[1][1]
        ):
            name = snapshot.scenario.captions[learner]
            width = min(painting.width_of(name, font), area.width() / 2) + 6
            top = min(max(y - 22 if y > 22 else y + 5, free), area.height() - 18)
            place, free = QRectF(max(x - width, 0), top, width, 18), top + 18
            painter.fillRect(place, theme.translucent(colours.paper, 0.75))
            colour = colours.learners[line_styles(snapshot.scenario)[learner]]
            painting.write(painter, place, name, font, colour, painting.CENTRED)

    def _paint_forks(self, painter: QPainter, area: QRectF, snapshot: Snapshot) -> None:
        """Each label stands at the edge that the curves keep away from, if there is room."""
        font, colour, end = theme.font(11), theme.current().quiet, self._ranges[0][1]
        forks = {fork.at for k in self._learners if (fork := snapshot.scenario.learners[k].fork)}
        top, free = area.height() - 15 if self._rises_early else 0, 0.0
        for at in sorted(at for at in forks if at <= end):
            x, words = at / end * area.width(), f"fork at {at:,}"
            painter.setPen(painting.pen(colour, 1.0, (2.0, 2.0)))
            painter.drawLine(QPointF(x, 0), QPointF(x, area.height()))
            width = painting.width_of(words, font)
            left = x + 4 if x + 4 + width <= area.width() else x - 4 - width
            if left >= free:
                painting.write(painter, QRectF(left, top, width, 14), words, font, colour)
                free = left + width + 4


def paint_key(
    painter: QPainter, area: QRectF, snapshot: Snapshot, learners: Sequence[int], backdrop: Backdrop
) -> None:
    """Paint the key that names each curve's learner, with its AUAC here and over the seeds."""
    font, bold, colours = theme.font(12), theme.font(13, bold=True), theme.current()
    heading = QRectF(0, 0, area.width(), TITLE)
    painting.write(painter, heading, "Learner", bold)
    has_labels = snapshot.canvas.data.has_labels
    metric = snapshot.scenario.metric
    noun, area_title = MEASURES[metric].noun.removeprefix("test "), under(metric, "auac").title
    measure = area_title if has_labels else "Spot check"
    notes = key_notes(backdrop, snapshot, learners)
    spread = backdrop.spread if area.width() >= 185 else None
    beside = 38 if spread else 0
    painting.write(painter, heading.adjusted(0, 0, -beside, 0), measure, bold, align=painting.RIGHT)
    if spread:
        painting.write(painter, heading, "mean", font, align=painting.RIGHT)
    names, most = snapshot.scenario.captions, max(int((area.height() - TITLE) / 13), 1)
    step = min(KEY_LINE, (area.height() - TITLE) / min(len(learners), most))
    step = min(step, max((area.height() - TITLE - 2 - 14 * len(notes)) / len(learners), 13))
    below = QRectF(0, TITLE + len(learners) * step + 2, area.width(), 14)
    if len(learners) > most:
        rest = QRectF(24, TITLE + (most - 1) * step, area.width() - 24, step)
        painting.write(painter, rest, f"{len(learners) - most + 1} more", font)
        learners = learners[: most - 1]
    for place, index in enumerate(learners):
        line = QRectF(24, TITLE + place * step, area.width() - 24, step)
        painting.line_sample(painter, 0, line.center().y(), line_styles(snapshot.scenario)[index])
        own = line.adjusted(0, 0, -beside, 0)
        painting.write(painter, own.adjusted(0, 0, -30, 0), names[index], font, colours.ink)
        figure = f"{snapshot.auac(index):.1f}" if has_labels else _checked(snapshot, index)
        painting.write(painter, own, figure, font, colours.ink, painting.RIGHT)
        if spread:
            mean = f"{spread.mean('auac', index, snapshot.query):.1f}"
            painting.write(painter, line, mean, font, colours.ink, painting.RIGHT)
    wordings: tuple[str, ...] = (
        f"{measure}: the mean {noun} up to this query",
        f"{measure}: mean {noun} so far",
        f"{measure}: mean {noun}",
    )
    if not has_labels:
        wordings = ("For its accuracy, see “Is it working?”", "See “Is it working?”")
    for choices, is_strong in (*notes, KeyNote(wordings)):
        if below.bottom() <= area.height() + 1:
            small = theme.font(11, bold=is_strong)
            words = painting.first_fitting(choices, small, area.width())
            painting.write(painter, below, words, small, colours.ink if is_strong else "")
            below.translate(0, 14)


def _checked(snapshot: Snapshot, learner: int) -> str:
    """A spot check is of the learner as it is now, and says nothing of an earlier query."""
    labelling = snapshot.labelling
    if labelling is None or snapshot.query < labelling.edge:
        return "–"
    right, judged, _ = labelling.spot_checks[learner]
    return f"{right}/{judged}" if judged else "–"


def accuracy_chart() -> LearnerCurves:
    def extent(snapshot: Snapshot, last_query: int) -> Span:
        lowest = min(float(frame.accuracies.min()) for frame in snapshot.frames)
        chance = 1 / len(snapshot.canvas.data.classes)
        return max(10 * np.floor(10 * min(lowest, chance - 0.1) + 1e-9), 0), 104

    return LearnerCurves(
        "accuracy", lambda frame: 100 * frame.accuracies, extent, "%", rises_early=True
    )


def wasted_chart() -> LearnerCurves:
    def extent(snapshot: Snapshot, last_query: int) -> Span:
        most, top = max(int(frame.wasted.max()) for frame in snapshot.frames), float(last_query)
        while top / 2 >= max(most, 25):
            top /= 2
        return -0.03 * top, 1.04 * top

    return LearnerCurves("wasted", lambda frame: frame.wasted.astype(float), extent)


class Funnel(QueryChart):
    """This chart shows the line's disagreement region and the asked items, query by query."""

    least_step = 1e-12
    _map_data: MapData | None = None

    def display(self, map_data: MapData, last_query: int) -> None:
        if self._map_data and self._map_data.canvas is not map_data.canvas:
            self.update()
        self._map_data = map_data
        low, high = map_data.view.viewport.ranges(map_data.canvas)[0]
        self.set_ranges(last_query, (low - 0.02 * (high - low), high + 0.02 * (high - low)))

    def paint_values(self, painter: QPainter, lines: QPainterPath) -> None:
        if self._map_data is None or not things.has_things(data := self._map_data.canvas.data):
            super().paint_values(painter, lines)
            return
        plot = self.overlay.geometry()
        upwards = QLineF(18, plot.bottom(), 18, plot.top())
        things.paint_along(painter, data, upwards, self._ranges[1], 42)

    def decorate(self, painter: QPainter, area: QRectF) -> None:
        if self._map_data is None:
            return
        layers = self._map_data.view.layers
        canvas, frame, picture, truth, *_ = self._map_data
        end = self._ranges[0][1]
        region, start = QPainterPath(), 0
        for spans, same in groupby(picture.funnel if "region" in layers else ()):
            length = len(list(same))
            for span in spans:
                region.addPath(self._box(start, start + length, span))
            start += length
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillPath(region, theme.translucent(theme.current().ink, 0.13))
        regions.fill_hatched(painter, region, picture.at_items.disagreement)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if truth:
            for index, spot in enumerate(truth.spots):
                if spot.labeller:  # In a crowd, each labeller's own map has their regions.
                    continue
                turns = (point.query + 1 for point in frame.turning_points if point.region == index)
                spells = list(enumerate(pairwise([-1, *turns, 2 * end])))
                for span in canvas.spans(spot.depth) if spot.depth is not None else ():
                    for number, spell in spells:
                        regions.paint_spot(painter, self._box(*spell, span), known=number % 2 == 1)
            for x in regions.true_crossings(canvas, truth):
                ends = self.pixels(np.array([0, end]), np.array([x, x]))
                painter.strokePath(painting.polyline(ends[:, 0], ends[:, 1]), regions.truth_pen())
        if "marks" not in layers:
            return
        asked = self.pixels(np.arange(1.0, len(frame.queries) + 1), frame.positions[:, 0])
        step = area.width() / end
        size = 10 if step > 5 and area.height() > 200 else 7 if step > 2.5 else 5
        for reply, indices in frame.by_reply.items():
            symbols.marks(painter, reply, asked[indices], size)
        for index, shown in list(frame.shown.items())[-_MAX_SHOWN:]:
            places = self.pixels(np.full(len(shown), index + 1.0), shown[:, 0])
            symbols.shown_marks(painter, places, size / 4)
        for point in frame.turning_points:
            x, y = self.pixels(np.array([point.query + 1.0]), frame.positions[[point.where], 0])[0]
            symbols.turning_point(painter, x, y, 17, knows=point.knows)

    def _box(self, start: float, end: float, span: Span) -> QPainterPath:
        (left, bottom), (right, top) = self.pixels(np.array([start, end]), np.array(span)).tolist()
        path = QPainterPath()
        path.addRect(left, top, right - left, max(bottom - top, 1))
        return path
