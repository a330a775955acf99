"""A small map of r̃ for each labeller, with that person's replies on it, and who is right."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import starmap
from math import ceil

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from balaf_gui.core.events import WAITING
from balaf_gui.core.words import counted, isolated
from balaf_gui.explain.animation import STILL
from balaf_gui.explain.layers import RateSource
from balaf_gui.explain.who_knows import LabellerRates, Reliability, WhoKnows
from balaf_gui.models.reliability import DOUBTED_BELOW
from balaf_gui.ui.charts.chart_data import ChartData, Marks, RuleLine, Scale
from balaf_gui.ui.charts.colouring import ABSTENTION
from balaf_gui.ui.charts.figure import FOOTER, Figure
from balaf_gui.ui.charts.map_base import MapData
from balaf_gui.ui.charts.panel import Panel
from balaf_gui.ui.stage.plot_data import PlotData
from balaf_gui.ui.widgets import painting, symbols, theme

KEY = ("replies",)
_GAP, _NAME = 4, 15
_ASPECT = 1.5
_SOURCES = {
    RateSource.KNOWN: ["known in advance"],
    RateSource.DISPLAY_ONLY: ["not used by this learner", "not used"],
}
_COLOURS = (5, 2, 4, 6, 8, 9)
"""These are among the later colours of the classes, which little data reaches."""


def colour_of(slot: int) -> str:
    return theme.current().of_class(_COLOURS[slot])


def draw(figure: Figure, area: QRectF, data: PlotData) -> None:
    if (who := data.picture.who_knows) is None:
        figure.remark(area, "Nobody has been asked yet.", 12)
        return
    if who.reliabilities:
        side = min(0.42 * area.width(), 340)
        _draw_reliabilities(figure, area.adjusted(area.width() - side, 0, 0, 0), who.reliabilities)
        area = area.adjusted(0, 0, -side - 2 * _GAP, 0)
    for slot, cell in enumerate(_cells(area.adjusted(0, 0, 0, -FOOTER), len(who.shown))):
        each, head = who.shown[slot], QRectF(cell.left(), cell.top(), cell.width(), _NAME)
        figure.draw(head, _paint_name, each.name, len(each.asked), slot)
        own = figure.map(cell.adjusted(0, _NAME, 0, 0), _of_one(data.map_data, each), ABSTENTION, 0)
    footer = area.adjusted(0, area.height() - FOOTER, 0, 0)
    figure.colour_bar(footer, own.scale._replace(symbols=_wordings(who)))


def _draw_reliabilities(figure: Figure, area: QRectF, people: Sequence[Reliability]) -> None:
    """Give each person a dot with its interval. The doubted lie left of the dashed line."""
    people, colours = sorted(people, key=lambda each: each.mean), theme.current()
    is_named = 16 * len(people) < area.height() - 40
    names = {float(row): isolated(each.name) for row, each in enumerate(people)}

    def intervals(painter: QPainter, panel: Panel) -> None:
        painter.setPen(painting.pen(colours.faint, 3 if is_named else 1))
        for row, each in enumerate(people):
            left, right = panel.pixels(100 * np.array(each.interval), [row, row]).tolist()
            painter.drawLine(QLineF(*left, *right))

    def mark(row: int, each: Reliability) -> Marks:
        low, high = each.interval
        words = f"{names[row]}{', doubted' * each.is_doubted}: {each.mean:.0%} right"
        words += f"\n{low:.0%} to {high:.0%}, from {counted(each.labels, 'label')}"
        colour = colours.error if each.is_doubted else colours.ink
        dot = symbols.each(symbols.dot, 4 if is_named else 2, colour)
        return Marks.at(each.name, (100 * each.mean, row), dot)._replace(words=lambda _: words)

    dashed = painting.pen(colours.quiet, 1.0, (3, 3))
    chart = ChartData(
        Scale("Who is right: estimated share", (-2, 102), "%", ticks=(0, 50, 100)),
        Scale("", (-0.7, len(people) + 0.2), ticks=[*names] if is_named else (), names=names),
        marks=[*starmap(mark, enumerate(people))],
        rules=[RuleLine("x", 100 * DOUBTED_BELOW, dashed)],
        regions=intervals,
    )
    if area.width() < 280:
        chart = chart._replace(x=chart.x._replace(title="Right labels"))
    plot = figure.chart(area, chart).plot.geometry().translated(area.topLeft())
    corner = QRectF(plot.left() + 4, plot.top(), 0.62 * plot.width() - 4, 14)
    figure.write(corner, "doubted", theme.font(11), colours.error, painting.RIGHT)
    doubted = [isolated(each.name) for each in people if each.is_doubted and not is_named]
    if len(doubted) > (most := max(int(plot.height() / 28), 2)):
        doubted[most - 1 :] = [f"{len(doubted) - most + 1} more"]
    for name in doubted:
        corner = corner.translated(0, 14)
        figure.write(corner, name, theme.font(11), colours.error, painting.RIGHT)


def _wordings(who: WhoKnows) -> tuple[str, ...]:
    notes, shown = _SOURCES.get(who.shown[0].abstention.source, []), len(who.shown)
    if who.labellers > shown:
        notes = [f"the {shown} most asked of {who.labellers:,}", f"{shown} of {who.labellers:,}"]
    return (*(f"r̃(x), {note}" for note in notes), "r̃(x), chance of ⊥", "r̃(x)")


def _cells(room: QRectF, count: int) -> list[QRectF]:
    """Divide the room into the grid that gives the largest maps."""

    def size(columns: int) -> tuple[int, int]:
        width = (room.width() + _GAP) / columns - _GAP
        return max(int(width), 8), max(int(room.height() / ceil(count / columns)), _NAME + 8)

    def merit(columns: int) -> float:
        width, height = size(columns)
        return min(width, (height - _NAME) * _ASPECT)

    columns = max(range(1, count + 1), key=merit)
    width, height = size(columns)
    height = min(height, width + _NAME)
    return [
        QRectF(slot % columns * (width + _GAP), slot // columns * height, width, height)
        for slot in range(count)
    ]


def _paint_name(painter: QPainter, cell: QRectF, name: str, count: int, slot: int) -> None:
    line = QRectF(cell.left() + 12, cell.top(), cell.width() - 12, _NAME)
    symbols.dot(painter, cell.left() + 5, line.center().y(), 4, colour_of(slot))
    font = theme.font(11)
    width = painting.write(painter, line, name, font, theme.current().ink)
    line.setLeft(line.left() + width + 6)
    words = painting.first_fitting((f"asked {count:,}", f"{count:,}", ""), font, line.width())
    painting.write(painter, line, words, font, align=painting.RIGHT)


def _of_one(map_data: MapData, labeller: LabellerRates) -> MapData:
    """Return the map's data as if only this labeller had been asked."""
    frame, picture, asked = map_data.frame, map_data.picture, labeller.asked
    layers = picture.on_grid or picture.at_items
    layers = replace(layers, abstention=labeller.abstention, labeller=labeller.name)
    is_last = len(frame.queries) - 1 in asked
    frame = replace(
        frame,
        by_standing={
            reply: np.intersect1d(indices, asked) for reply, indices in frame.by_standing.items()
        },
        turning_points=tuple(point for point in frame.turning_points if point.where in asked),
        given={},
        stop=frame.stop if is_last else WAITING,  # A run that has stopped has no ring.
    )
    picture = replace(picture, on_grid=layers)
    return map_data._replace(frame=frame, picture=picture, motion=STILL, is_small=True)
