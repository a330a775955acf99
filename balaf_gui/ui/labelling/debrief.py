"""The debrief: one sentence and one map, with the rest of the story behind tabs."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from balaf_gui.explain.canvas import Space
from balaf_gui.explain.debrief import Debrief
from balaf_gui.explain.story import headline, story
from balaf_gui.ui.charts.colouring import ABSTENTION
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.charts.map_base import MapData
from balaf_gui.ui.labelling.crowd_votes import CrowdVotesView
from balaf_gui.ui.stage.plots.predictors import paint_weights
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import PaintedWidget, column, label, row
from balaf_gui.ui.widgets.tabs import TabbedPages


class DebriefView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The debrief")
        self.debrief: Debrief | None = None
        self.headline = label(role="title", wrap=True)
        self.story = label(role="sentence", wrap=True)
        self.map = OwnMap("Where the learner expects you not to know")
        self.crowd, self.weights = CrowdVotesView(), PaintedWidget()
        self.weights.setAccessibleName("What predicts your “I don't know”")
        signs = column(label("What predicts your “I don't know”", "heading"), self.weights)
        signs.setStretch(1, 1)
        both = row(column(self.story, None), signs, on=(details := QWidget()), gap=28)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        self.pages = pages = TabbedPages(
            {"Your map": self.map, "How the crowd answered": self.crowd, "In detail": details}
        )
        column(self.headline, row(pages.bar, None), pages, on=self, gap=8).setStretch(2, 1)
        self.display(None)

    def display(self, debrief: Debrief | None) -> None:
        self.debrief = self.map.debrief = debrief
        self.pages.turn(0)
        self.map.refresh()
        self.headline.setText(headline(debrief) if debrief else "")
        self.pages.tabs[1].setVisible(bool(debrief and debrief.crowd))
        self.pages.tabs[2].setVisible(bool(debrief and debrief.answers))
        if debrief and debrief.answers:
            data = debrief.snapshot.canvas.data.raw
            self.story.setText("\n\n".join(story(debrief)))
            self.weights.display(partial(paint_weights, data=data, weights=debrief.weights))
            self.crowd.display(debrief)


class OwnMap(FigureView):
    debrief: Debrief | None = None

    def compose(self, figure: Figure, area: QRectF) -> None:
        if self.debrief is None:
            return
        canvas, frame = self.debrief.snapshot.canvas, self.debrief.frame
        if not (self.debrief.answers and frame.picture):
            figure.remark(area, "Answer a few questions first.", 14)
            return
        margin = max(area.width() - 1.75 * area.height(), 0) // 2
        area = area.adjusted(margin, 0, -margin, 0)
        line = QRectF(margin, 0, area.width(), 18)
        title = "Where the learner now expects your “I don't know”"
        figure.write(line, title, theme.font(14, bold=True), theme.current().ink)
        note = "× is where you said it, and a star is an epiphany, which removes its ×."
        if canvas.space is Space.PROJECTION:
            note += f" Smoothed over the items, {canvas.placing}."
        figure.write(line.translated(0, 18), note, theme.font(12))
        shown = MapData(canvas, frame, frame.picture, None)
        figure.map(area.adjusted(0, 40, 0, 0), shown, ABSTENTION)
