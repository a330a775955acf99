"""The debrief: the story of a person's answers, and what the learner thinks of them."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.canvas import Space
from balaf_gui.explain.debrief import Debrief
from balaf_gui.explain.story import story
from balaf_gui.explain.styles import LineStyle
from balaf_gui.ui.charts.colouring import ABSTENTION
from balaf_gui.ui.charts.scales import Axis, paint_rules, round_ticks
from balaf_gui.ui.labelling.before_after import BeforeAndAfter, paint_map
from balaf_gui.ui.labelling.crowd_votes import CrowdVotesView
from balaf_gui.ui.stage.plots.predictors import paint_weights
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import column, label, row, toggle, zoomed_painter

_TILE = 78
_GAP = 22
_TITLE = 40


def figures(debrief: Debrief) -> list[tuple[str, str, str]]:
    """Return each tile's title, its figure and what that rests on."""
    labels, unknown = ("–" if time is None else f"{time:.1f} s" for time in debrief.seconds)
    count, beta = debrief.abstentions, debrief.beta
    epiphanies = f"{debrief.epiphanies} epiphan{'y' if debrief.epiphanies == 1 else 'ies'}"
    basis = "It needs at least one ⊥."
    if beta:
        basis = f"95%: {beta.low:.2f} to {beta.high:.2f} · {epiphanies} in {count} ⊥"
    return [
        (
            "You didn't know",
            f"{count / debrief.answers:.0%}",
            f"{count} of {debrief.answers} items",
        ),
        ("Time to give a class", labels, "the median"),
        ("Time to say ⊥", unknown, "the median"),
        ("Your epiphany chance β", f"{beta.value:.2f}" if beta else "–", basis),
    ]


class DebriefView(QWidget):
    """The story stays on top, and one of the pictures is below it."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The debrief")
        self.debrief: Debrief | None = None
        self.story = label(role="sentence", wrap=True)
        self.maps, self.portrait, self.crowd = BeforeAndAfter(), Portrait(), CrowdVotesView()
        self._pages = QStackedWidget()
        self.tabs: dict[QWidget, QPushButton] = {}
        for page, title in (
            (self.crowd, "How the crowd answered"),
            (self.maps, "Before and after your epiphany"),
            (self.portrait, "What the learner thinks of you"),
        ):
            self._pages.addWidget(page)
            self.tabs[page] = toggle(title, partial(self.turn, page))
        tabs = row(*self.tabs.values(), None, gap=0)
        column(self.story, tabs, self._pages, on=self, gap=8).setStretch(2, 1)
        self.display(None)

    def display(self, debrief: Debrief | None) -> None:
        self.debrief = self.portrait.debrief = debrief
        self.story.setText("\n".join(story(debrief)) if debrief else "")
        pages: list[QWidget] = []
        if debrief and debrief.answers:
            self.setAccessibleDescription(". ".join(map(", ".join, figures(debrief))))
            for part, content in ((self.crowd, debrief.crowd), (self.maps, debrief.moments)):
                if content:
                    part.display(debrief)
                    pages.append(part)
        pages.append(self.portrait)
        for page, tab in self.tabs.items():
            tab.setVisible(page in pages)
        self.turn(pages[0])
        self.portrait.update()

    def turn(self, page: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        for own, tab in self.tabs.items():
            tab.setChecked(own is page)


class Portrait(QWidget):
    """This shows what the learner thinks of the person."""

    debrief: Debrief | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        debrief = self.debrief
        if debrief is None:
            return
        with zoomed_painter(self) as (painter, area):
            if not debrief.answers:
                painting.write_wrapped(
                    painter, area, "Answer a few questions first.", theme.font(14)
                )
                return
            _paint_tiles(painter, QRectF(0, 0, area.width(), _TILE), debrief)
            room = area.adjusted(0, _TILE + 14, 0, 0)
            unit, left = (room.width() - 2 * _GAP) / 100, 0.0
            room.setHeight(min(room.height(), 48 * unit))
            for share, paint in ((37, _paint_map), (26, _paint_signs), (37, _paint_curves)):
                part = QRectF(round(left), room.top(), round(share * unit), room.height())
                paint(painter, part, debrief)
                left += share * unit + _GAP


def _titled(painter: QPainter, area: QRectF, title: str, *notes: str) -> QRectF:
    colours, line = theme.current(), QRectF(area.left(), area.top(), area.width(), 18)
    painting.write(painter, line, title, theme.font(14, bold=True), colours.ink)
    note = painting.first_fitting(notes, theme.font(12), area.width())
    painting.write(painter, line.translated(0, 18), note, theme.font(12), colours.quiet)
    return area.adjusted(0, _TITLE, 0, 0)


def _paint_tiles(painter: QPainter, area: QRectF, debrief: Debrief) -> None:
    colours, left = theme.current(), 0.0
    for share, (title, figure, basis) in zip((0.2, 0.21, 0.19, 0.4), figures(debrief), strict=True):
        tile = QRectF(left, 0, share * (area.width() - 30), area.height())
        left = tile.right() + 10
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.panel))
        painter.drawRoundedRect(tile, 8, 8)
        for top, words, font, colour in (
            (4, title, theme.font(12), colours.quiet),
            (28, figure, theme.font(24, bold=True), colours.ink),
            (52, basis, theme.font(12), colours.quiet),
        ):
            line = QRectF(tile.left() + 12, top, tile.width() - 16, 22)
            painting.write(painter, line, words, font, colour)


def _paint_map(painter: QPainter, area: QRectF, debrief: Debrief) -> None:
    canvas, frame = debrief.snapshot.canvas, debrief.frame
    notes: tuple[str, ...] = ("From the answers that stand. × is ⊥.",)
    if canvas.space is Space.PROJECTION:
        notes = (f"Smoothed over the items, {canvas.placing}. × is ⊥.", "Smoothed. × is ⊥.")
    room = _titled(painter, area, "Where it expects your ⊥", *notes)
    paint_map(painter, room, canvas, frame, ABSTENTION)


def _paint_signs(painter: QPainter, area: QRectF, debrief: Debrief) -> None:
    notes = "Linear weights, before any epiphany", "Linear weights"
    room = _titled(painter, area, "What predicts your ⊥", *notes)
    paint_weights(painter, room, debrief.snapshot.canvas.data.raw, debrief.weights)


def _paint_curves(painter: QPainter, area: QRectF, debrief: Debrief) -> None:
    colours, small, font = theme.current(), theme.font(11), theme.font(12)
    metric = MEASURES[debrief.frame.metric].title
    titles = (
        "You beside simulated oracles",
        f"{metric} by query: the same learner, one run each",
        f"{metric} by query, one run each",
    )
    if not debrief.rivals:
        titles = (
            "Hard cases that it foresaw",
            "This is not its accuracy. For that, see “Is it working?”",
            "Not its accuracy: see “Is it working?”",
        )
    room = _titled(painter, area, *titles)
    curves = {"You": debrief.frame.accuracies, **debrief.rivals}
    plot = room.adjusted(38, 4, -6, -24 - 18 * len(curves))
    up = Axis(min(10 * np.floor(10 * min(map(np.min, curves.values()))), 50) - 2, 102)
    across = Axis(0, max(len(debrief.frame.queries), 1))
    paint_rules(painter, plot, up, round_ticks((up.low, up.high), plot.height() / 34, 1, "%"))
    for value, words in round_ticks((0, across.high), plot.width() / 50, 1):
        x = plot.left() + plot.width() * float(across.share(value))
        place = QRectF(x - 20, plot.bottom(), 40, 18)
        painting.write(painter, place, words, small, colours.quiet, painting.CENTRED)
    for index, (name, values) in reversed(list(enumerate(curves.items()))):
        xs = plot.left() + plot.width() * across.share(np.arange(len(values), dtype=float))
        ys = plot.bottom() - plot.height() * up.share(100 * values)
        stroke = painting.learner_pen(LineStyle(index))
        if index:  # An oracle, which must not wear a learner's colour.
            stroke.setColor(colours.abstain)
        painter.strokePath(painting.polyline(xs, ys), stroke)
        for query in debrief.frame.epiphanies.values() if index == 0 else ():
            symbols.star(painter, xs[query + 1], ys[query + 1], 15)
        line = QRectF(room.left() + 24, plot.bottom() + 22 + 18 * index, room.width() - 24, 18)
        painter.setPen(stroke)
        painter.drawLine(QLineF(0, 0, 18, 0).translated(room.left(), line.center().y()))
        painting.write(painter, line.adjusted(0, 0, -44, 0), name, font, colours.ink)
        painting.write(painter, line, f"{values[-1]:.1%}", font, colours.ink, painting.RIGHT)
