"""The debrief: the story of a person's answers, and what the learner thinks of them."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.canvas import Space
from balaf_gui.explain.debrief import Debrief
from balaf_gui.explain.story import headline, story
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

_GAP = 22
_TITLE = 40


class DebriefView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The debrief")
        self.debrief: Debrief | None = None
        self.headline, self.story = (
            label(role="title", wrap=True),
            label(role="sentence", wrap=True),
        )
        self.crowd, self.maps = CrowdVotesView(), BeforeAndAfter()
        self.map = Portrait("Where the learner expects you not to know", _draw_map)
        self.portrait = Portrait(
            "What predicts your ⊥, and your accuracy", _draw_signs, _draw_curves
        )
        self._details = QWidget()
        column(self.story, self.portrait, on=self._details, gap=12).setStretch(1, 1)
        pages = {
            "Your map": self.map,
            "Before and after your epiphany": self.maps,
            "How the crowd answered": self.crowd,
            "In detail": self._details,
        }
        self.pages = TabbedPages(pages)
        column(self.headline, row(self.pages.bar, None), self.pages, on=self, gap=8).setStretch(
            2, 1
        )
        self.display(None)

    def display(self, debrief: Debrief | None) -> None:
        self.debrief = self.map.debrief = self.portrait.debrief = debrief
        self.headline.setText(headline(debrief) if debrief else "")
        self.story.setText("\n".join(story(debrief)) if debrief else "")
        pages: list[QWidget] = [self.map, self._details]
        if debrief and debrief.answers:
            for part, content in ((self.crowd, debrief.crowd), (self.maps, debrief.moments)):
                if content:
                    part.display(debrief)
                    pages.append(part)
        for at, tab in enumerate(self.pages.tabs):
            tab.setVisible(self.pages.widget(at) in pages)
        self.pages.turn(0)
        self.map.refresh()


class Portrait(FigureView):
    def __init__(self, name: str, *parts: Callable[[Figure, QRectF, Debrief], None]) -> None:
        super().__init__(name)
        self.debrief: Debrief | None = None
        self._parts = parts

    def compose(self, figure: Figure, area: QRectF) -> None:
        if self.debrief and not self.debrief.answers:
            figure.remark(area, "Answer a few questions first.", 14)
        elif self.debrief:
            step = (area.width() + _GAP) // len(self._parts)
            for index, draw in enumerate(self._parts):
                draw(figure, QRectF(index * step, 0, step - _GAP, area.height()), self.debrief)


def _titled(figure: Figure, area: QRectF, title: str, *notes: str) -> QRectF:
    line, font = QRectF(area.left(), area.top(), area.width(), 18), theme.font(12)
    figure.write(line, title, theme.font(14, bold=True), theme.current().ink)
    figure.write(line.translated(0, 18), painting.first_fitting(notes, font, area.width()), font)
    return area.adjusted(0, _TITLE, 0, 0)


def _draw_map(figure: Figure, area: QRectF, debrief: Debrief) -> None:
    canvas, frame = debrief.snapshot.canvas, debrief.frame
    notes: tuple[str, ...] = ("From the answers that stand. × is ⊥.",)
    if canvas.space is Space.PROJECTION:
        notes = (f"Smoothed over the items, {canvas.placing}. × is ⊥.", "Smoothed. × is ⊥.")
    margin = max(area.width() - 1.75 * area.height(), 0) // 2
    area = area.adjusted(margin, 0, -margin, 0)
    body = _titled(figure, area, "Pink is where it now expects your “I don't know”", *notes)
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
