"""The debrief: the story of a person's answers, and what the learner thinks of them."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.canvas import Space
from balaf_gui.explain.debrief import Debrief
from balaf_gui.explain.story import story
from balaf_gui.explain.styles import LineStyle
from balaf_gui.ui.charts import legend
from balaf_gui.ui.charts.chart_data import ChartData, Marks, Scale, Series
from balaf_gui.ui.charts.colouring import ABSTENTION
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.labelling.before_after import BeforeAndAfter, draw_map
from balaf_gui.ui.labelling.crowd_votes import CrowdVotesView
from balaf_gui.ui.stage.plots.predictors import paint_weights
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import column, label, row
from balaf_gui.ui.widgets.tabs import TabbedPages

_TILE = 78
_GAP = 22
_TITLE = 40


def figures(debrief: Debrief) -> list[tuple[str, str, str]]:
    """Return each tile's title, its number and a note on where that comes from."""
    labels, unknown = ("–" if time is None else f"{time:.1f} s" for time in debrief.seconds)
    count, beta = debrief.abstentions, debrief.beta
    epiphanies = f"{debrief.epiphanies} epiphan{'y' if debrief.epiphanies == 1 else 'ies'}"
    basis = "It needs at least one ⊥."
    if beta:
        basis = f"95%: {beta.low:.2f} to {beta.high:.2f} · {epiphanies} in {count} ⊥"
    share = f"{count / debrief.answers:.0%}"
    return [
        ("You didn't know", share, f"{count} of {debrief.answers} items"),
        ("Time to give a class", labels, "the median"),
        ("Time to say ⊥", unknown, "the median"),
        ("Your epiphany chance β", f"{beta.value:.2f}" if beta else "–", basis),
    ]


class DebriefView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The debrief")
        self.debrief: Debrief | None = None
        self.story = label(role="sentence", wrap=True)
        self.crowd, self.maps = CrowdVotesView(), BeforeAndAfter()
        self.portrait = Portrait("What the learner thinks of you")
        pages = {
            "How the crowd answered": self.crowd,
            "Before and after your epiphany": self.maps,
            "What the learner thinks of you": self.portrait,
        }
        self.pages = TabbedPages(pages)
        column(self.story, row(self.pages.bar, None), self.pages, on=self, gap=8).setStretch(2, 1)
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
        for at, tab in enumerate(self.pages.tabs):
            tab.setVisible(self.pages.widget(at) in pages)
        self.pages.turn(self.pages.indexOf(pages[0]))
        self.portrait.refresh()


class Portrait(FigureView):
    debrief: Debrief | None = None

    def compose(self, figure: Figure, area: QRectF) -> None:
        if (debrief := self.debrief) is None:
            return
        if not debrief.answers:
            figure.remark(area, "Answer a few questions first.", 14)
            return
        figure.draw(QRectF(0, 0, area.width(), _TILE), partial(_paint_tiles, debrief=debrief))
        unit, left = (area.width() - 2 * _GAP) / 100, 0.0
        height = min(area.height() - _TILE - 14, 48 * unit)
        for share, draw in ((37, _draw_map), (26, _draw_signs), (37, _draw_curves)):
            draw(figure, QRectF(round(left), _TILE + 14, round(share * unit), height), debrief)
            left += share * unit + _GAP


def _titled(figure: Figure, area: QRectF, title: str, *notes: str) -> QRectF:
    line, font = QRectF(area.left(), area.top(), area.width(), 18), theme.font(12)
    figure.write(line, title, theme.font(14, bold=True), theme.current().ink)
    figure.write(line.translated(0, 18), painting.first_fitting(notes, font, area.width()), font)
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


def _draw_map(figure: Figure, area: QRectF, debrief: Debrief) -> None:
    canvas, frame = debrief.snapshot.canvas, debrief.frame
    notes: tuple[str, ...] = ("From the answers that stand. × is ⊥.",)
    if canvas.space is Space.PROJECTION:
        notes = (f"Smoothed over the items, {canvas.placing}. × is ⊥.", "Smoothed. × is ⊥.")
    body = _titled(figure, area, "Where it expects your ⊥", *notes)
    draw_map(figure, body, canvas, frame, ABSTENTION)


def _draw_signs(figure: Figure, area: QRectF, debrief: Debrief) -> None:
    notes = "Linear weights, before any epiphany", "Linear weights"
    body = _titled(figure, area, "What predicts your ⊥", *notes)
    data = debrief.snapshot.canvas.data.raw
    figure.draw(body, partial(paint_weights, data=data, weights=debrief.weights))


def _draw_curves(figure: Figure, area: QRectF, debrief: Debrief) -> None:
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
    body = _titled(figure, area, *titles)
    curves = {"You": debrief.frame.accuracies, **debrief.rivals}
    series, key = [], []
    for index, (name, values) in enumerate(curves.items()):
        stroke = painting.learner_pen(LineStyle(index))
        if index:  # An oracle must not have a learner's colour.
            stroke.setColor(theme.current().abstain)
        series.append(Series(name, np.arange(len(values), dtype=float), 100 * values, stroke))
        key.append(legend.line_entry(f"{name}: {values[-1]:.1%}", stroke))
    at = np.array([*debrief.frame.epiphanies.values()], dtype=np.intp) + 1
    stars = Marks("", at.astype(float), 100 * curves["You"][at], symbols.each(symbols.star, 15))
    lowest = 10 * np.floor(10 * min(map(np.min, curves.values())))
    up = Scale(metric, (min(lowest, 50) - 2, 102), "%")
    across = Scale("Queries", (0, max(len(debrief.frame.queries), 1)), step=1, log=False)
    figure.chart(figure.legend(body, key), ChartData(across, up, series[::-1], [stars], titled="x"))
