"""All that is on stage, as one item: a row of maps for each learner, the curves and the legend.

Its items are made once and reused, so no discarded plot is left for a garbage collector.
"""

import atexit
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakSet

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsWidget
from shiboken6 import Shiboken

from balaf_gui.app.backdrop import Backdrop
from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.app.view import ViewState
from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.plots import COLUMNS, CURVE_KINDS, KINDS, MAP_KINDS, PLOTS, Plot
from balaf_gui.explain.session import Snapshot
from balaf_gui.explain.targets import Spot
from balaf_gui.ui.charts import legend
from balaf_gui.ui.charts.axes import PlotAxes
from balaf_gui.ui.stage import callouts, charts, headline, layout
from balaf_gui.ui.stage.plot_item import PlotData, PlotItem
from balaf_gui.ui.stage.row import LearnerRow
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.painting import PaintedItem, put

MARGIN = 14
_FORESEEN = ("Hard cases foreseen, which is not its accuracy", "Foreseen: not its accuracy")
_boards: "WeakSet[Board]" = WeakSet()


@atexit.register
def _destroy_views() -> None:
    """Delete the views before PySide's clean-up, which can crash on a board in a scene."""
    for board in list(_boards):
        if Shiboken.isValid(board) and (scene := board.scene()):
            for view in scene.views():
                Shiboken.delete(view)


class Board(QGraphicsWidget):
    def __init__(self, *, on_slide: bool = False) -> None:
        super().__init__()
        _boards.add(self)
        self.snapshot: Snapshot | None = None
        self._on_slide = on_slide
        self.entries: list[legend.LegendEntry] = []
        self.legend = PaintedItem(
            lambda painter, area: legend.paint(painter, area, self.entries), self
        )
        self._titles = {name: PaintedItem(partial(self._paint_title, name), self) for name in PLOTS}
        self.curves = [charts.accuracy_chart(), charts.wasted_chart()]
        for chart in self.curves:
            chart.setParentItem(self)
        self._charts: dict[str, charts.QueryChart | PlotItem] = {}
        self._charts |= zip(CURVE_KINDS, self.curves, strict=True)
        self._followed: PlotData | None = None
        self.key = PaintedItem(self._paint_key, self)
        self._rows: list[LearnerRow] = []
        self.rows: list[LearnerRow] = []
        """These are the rows in use. Spare ones stay hidden in `_rows`."""
        self._arranged: object = None
        self._words: list[str] = []
        self._last_query = 0
        self._backdrop, self._view = Backdrop(), ViewState()
        self._callouts = PaintedItem(
            lambda painter, _: callouts.paint(painter, self.placed_callouts()), self
        )
        self._callouts.setZValue(1)
        self._learners: tuple[int, ...] = ()
        self.hide()

    def display(
        self, snapshot: Snapshot | None, view: ViewState, only: Sequence[int] | None = None
    ) -> None:
        """Show every learner, or only these. Follow it with `arrange` and `set_last_query`."""
        self.snapshot, self._backdrop, self._view = snapshot, view.backdrop, view
        self._callouts.setVisible(bool(view.callouts))
        self._callouts.update()
        self.setVisible(snapshot is not None)
        if snapshot is None:
            return
        self._learners = tuple(only or snapshot.listed)
        staged = [learner for learner in self._learners if snapshot.frames[learner].picture]
        self._rows += [LearnerRow(self) for _ in range(len(staged) - len(self._rows))]
        self.rows = self._rows[: len(staged)]
        for row in self._rows[len(staged) :]:
            row.hide()
        for row, learner in zip(self.rows, staged, strict=True):
            is_followed = learner == view.focus and len(staged) > 1 and not self._on_slide
            is_followed &= "figures" in view.layers
            row.display(PlotData(snapshot, learner, view), followed=is_followed)
        followed = view.focus if view.focus in staged else (*staged, 0)[0]
        self._followed = PlotData(snapshot, followed, view)
        for chart in self._charts.values():
            if isinstance(chart, PlotItem):
                chart.display(self._followed)
        self.key.update()
        self._last_query = 0

    def set_last_query(self, last_query: int) -> None:
        """Set where the query axes end."""
        if self.snapshot and last_query != self._last_query:
            self._last_query = last_query
            for chart in self.curves:
                chart.display(self.snapshot, last_query, self._learners, self._backdrop)
            for row in self.rows:
                if row.map_data and row.funnel.isVisible():
                    row.funnel.display(row.map_data, last_query)

    def set_backdrop(self, backdrop: Backdrop) -> None:
        """Repaint only the curves, their key, and a scene's numbers."""
        self._backdrop, self._view = backdrop, replace(self._view, backdrop=backdrop)
        if self.snapshot and self._view.scene:
            self._callouts.update()
            for row in self.rows:
                row.show_numbers(PlotData(self.snapshot, row.learner, self._view))
        if self.snapshot and self._last_query:
            for chart in self.curves:
                chart.display(self.snapshot, self._last_query, self._learners, backdrop)
            self.key.update()

    def restyle(self) -> None:
        self._arranged = None

    def arrange(self, size: QSizeF, plots: tuple[str, ...], alone: Plot | None) -> None:
        """Lay out one plot alone or, if that is None or does not apply, these plots."""
        snapshot = self.snapshot
        if snapshot is None or self._followed is None:
            return
        alone = alone if alone and alone.applies(snapshot) else None
        plots = (alone.kind,) if alone else plots
        shown = replace(snapshot, frames=tuple(snapshot.frames[k] for k in self._learners))
        layers, scene = self._view.layers, self._view.scene
        found = legend.entries(
            shown, plots, layers, alone=alone is not None, on_slide=self._on_slide
        )
        has_key = "figures" in layers and not (scene and scene.figure)
        tall = partial(headline.height, scene) if scene and scene.figure else None
        trim = layout.Trim(tall, has_key, has_scales="legend" in layers)
        learners, staged = len(shown.frames), [row.learner for row in self.rows]
        ribbon = any(frame.picture and frame.picture.diagnostics for frame in shown.frames)
        ribbon &= "figures" in layers
        words, look = [entry.words for entry in found], (trim[1:], scene)
        key = size, plots, alone, ribbon, learners, staged, snapshot.canvas, snapshot.truth, look
        if (key, snapshot.scenario) == self._arranged:
            if words != self._words:  # What a run adds to the legend must not move the maps.
                self._words, area = words, self.legend.rect()
                lines = int(area.height() / legend.LINE_HEIGHT)
                self.entries = legend.fitted(found, area.width(), lines)
                self.legend.update()
            return
        self._arranged, self._words, self._last_query = (key, snapshot.scenario), words, 0
        room = QRectF(MARGIN, 0, int(size.width()) - 2 * MARGIN, int(size.height()) - 4)
        lines = int(room.height() / (75 if self._on_slide or alone else 125))
        self.entries = legend.fitted(found, room.width(), max(lines, 1))
        height = legend.height(self.entries, room.width())
        put(self.legend, QRectF(room.left(), 0, room.width(), height))
        room.setTop(height + 4)
        if alone and alone.kind in COLUMNS:
            wanted = [alone.learner in (None, learner) for learner in staged]
            places = layout.columns_alone(room, alone.kind, wanted, trim)
        else:
            places = layout.arrange(room, plots, len(staged), learners, ribbon=ribbon, trim=trim)
        for row, place in zip(self.rows, places.rows, strict=True):
            row.place(place)
        for kind in places.charts.keys() - self._charts.keys():
            self._charts[kind] = chart = PlotItem(kind, self)
            chart.display(self._followed)
        put(self.key, places.key)
        self._callouts.setGeometry(QRectF(QPointF(), size))
        for curves in self.curves:
            curves.names_curves = not has_key
        for items, areas in ((self._titles, places.titles), (self._charts, places.charts)):
            for kind, item in items.items():
                put(item, areas.get(kind, layout.NOWHERE))
        if shown_in := self.scene():  # Otherwise parts of the old layout stay in the gaps.
            shown_in.update()

    def axes(self) -> list[PlotAxes]:
        """List the plots that are in sight."""
        own = [each for row in self.rows if row.isVisible() for each in row.axes()]
        shown = ((kind, chart) for kind, chart in self._charts.items() if chart.isVisible())
        return [*own, *(chart.axes(kind, None) for kind, chart in shown)]

    def callout_at(self, point: QPointF) -> int | None:
        """Return the index, in its scene, of the callout whose words are at a point."""
        scene, hit = (
            self._view.scene,
            [each for each in self.placed_callouts() if each.box.contains(point)],
        )
        return scene.callouts.index(hit[-1].callout) if scene and hit else None

    def placed_callouts(self) -> list[callouts.PlacedCallout]:
        def on_map(axes: PlotAxes, spot: Spot) -> QPointF | None:
            if axes.kind not in MAP_KINDS or spot.position is None:
                return None
            row = next(row for row in self.rows if row.learner == axes.learner)
            return row.pixel_of(axes.kind, spot.position, spot.reply)

        numbers = LiveNumbers(self.snapshot, self._view)
        return callouts.place(self._view.callouts, self.axes(), numbers, on_map)

    def plot_at(self, point: QPointF) -> str | None:
        """Name the plot at a point. A column's title stands for the plots of every learner."""
        named = [*self._titles.items(), *self._charts.items()]
        for row in self.rows:
            named += [(f"{kind}.{row.learner}", item) for kind, item in row.plots.items()]
        return next((name for name, item in named if painting.holds(item, point)), None)

    def _paint_title(self, kind: str, painter: QPainter, area: QRectF) -> None:
        wordings = KINDS[kind].titles
        if kind == "accuracy" and self.snapshot and not self.snapshot.canvas.data.has_labels:
            wordings = _FORESEEN
        elif kind == "accuracy" and self.snapshot:
            title = MEASURES[self.snapshot.scenario.metric].title
            wordings = f"{title}, query by query", title
        font = theme.font(13, bold=True)
        words = painting.first_fitting(wordings, font, area.width())
        painting.write(painter, area, words, font)

    def _paint_key(self, painter: QPainter, area: QRectF) -> None:
        if self.snapshot:
            charts.paint_key(painter, area, self.snapshot, self._learners, self._backdrop)
