"""All that is on stage: a row of plots for each learner, the curves, the keys and the callouts."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial, reduce
from itertools import chain
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from balaf_gui.app.backdrop import Backdrop
from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.app.view import ViewState
from balaf_gui.explain.animation import STILL, Motion
from balaf_gui.explain.plots import COLUMNS, KINDS, MAP_KINDS, Plot, usual_rows
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.charts import legend
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.legend import LegendEntry
from balaf_gui.ui.stage import callouts, header, headline, layout, marks_key
from balaf_gui.ui.stage.learners_key import paint_key
from balaf_gui.ui.stage.placed_plot import PlacedPlot
from balaf_gui.ui.stage.plot_data import PlotData, declared
from balaf_gui.ui.stage.ribbon import paint_ribbon
from balaf_gui.ui.widgets import painting, theme

MARGIN = 14


class StageContent(NamedTuple):
    snapshot: Snapshot
    view: ViewState
    kinds: tuple[str, ...]
    alone: Plot | None
    """This plot has the board to itself."""
    last_query: int
    learners: tuple[int, ...]
    motions: Mapping[int, Motion] = {}


class Board:
    def __init__(self, *, on_slide: bool = False) -> None:
        self._on_slide = on_slide
        self.places = layout.Places({}, [], {}, layout.NOWHERE)
        self.rows: dict[int, layout.RowPlace] = {}
        self.plots: list[PlacedPlot] = []
        self.callouts: list[callouts.PlacedCallout] = []
        self.entries: list[LegendEntry] = []
        self.legend_area = QRectF()
        self._arranged: object = None

    def compose(self, figure: Figure, area: QRectF, content: StageContent) -> None:
        snapshot, view, kinds, alone, last_query, learners, motions = content
        figure.text_size = 14 if view.scene else 0
        staged = [learner for learner in learners if snapshot.frames[learner].picture]
        has_key = "figures" in view.layers and not (view.scene and view.scene.figure)
        followed = view.focus if view.focus in staged else (*staged, 0)[0]
        kinds = (alone.kind,) if alone else kinds
        rows = {learner: [kind for kind in kinds if kind in COLUMNS] for learner in staged}
        if not (alone or view.plots or view.explains):
            rows = usual_rows(snapshot, kinds, staged, followed)
        self._arrange(area, content._replace(kinds=kinds), rows, has_key)
        figure.legend(self.legend_area, self.entries)
        bold = theme.font(13, bold=True)
        for name, place in self.places.titles.items():
            kind = name.partition(".")[0]
            titles = declared(kind, "titles")
            wordings = titles(snapshot) if titles else KINDS[kind].titles
            figure.write(place, painting.first_fitting(wordings, bold, place.width()), bold)
        data = PlotData(snapshot, followed, view, learners, last_query, has_key=has_key)
        plain = replace(view, backdrop=Backdrop())  # A new band must not repaint the maps.
        self.plots = []
        for learner, row in self.rows.items():
            own = data._replace(learner=learner, footer=row.footer)
            if view.scene and view.scene.figure:
                headline.draw(figure, row.header, LiveNumbers(snapshot, view), learner)
            else:
                is_followed = learner == view.focus and len(staged) > 1 and not self._on_slide
                header.draw(figure, row.header, own, is_followed and "figures" in view.layers)
            if diagnostics := own.picture.diagnostics:
                figure.draw(
                    row.ribbon, paint_ribbon, diagnostics, snapshot.canvas.data, key=own[:2]
                )
            for kind, place in row.plots.items():
                motion = motions.get(learner, STILL) if kind in MAP_KINDS else STILL
                self._place(figure, place, kind, learner, own._replace(view=plain, motion=motion))
        for kind, place in self.places.charts.items():
            self._place(figure, place, kind, None, data)
        figure.draw(self.places.key, paint_key, snapshot, learners, view.backdrop)
        self.callouts = placed = callouts.place(
            view.callouts, self.plots, LiveNumbers(snapshot, view), area
        )
        if placed:
            figure.draw(area, lambda painter, _: callouts.paint(painter, placed))

    def plot_at(self, point: QPointF) -> str | None:
        """Name the plot at a point. A column's title stands for the plots of every learner."""
        areas = self.places.titles.items(), ((p.name, p.figure.geometry()) for p in self.plots)
        return next((name for name, area in chain(*areas) if area.contains(point)), None)

    def learner_at(self, point: QPointF) -> int | None:
        areas = {
            k: reduce(QRectF.united, row.plots.values(), row.header) for k, row in self.rows.items()
        }
        return next((learner for learner, area in areas.items() if area.contains(point)), None)

    def _place(
        self, figure: Figure, area: QRectF, kind: str, learner: int | None, data: PlotData
    ) -> None:
        name = kind if learner is None else f"{kind}.{learner}"
        inner = figure.figure(name, area, lambda *where: declared(kind, "draw")(*where, data), data)
        self.plots.append(PlacedPlot(kind, learner, inner, data))

    def _arrange(
        self, area: QRectF, content: StageContent, staged: dict[int, list[str]], has_key: bool
    ) -> None:
        snapshot, view, kinds, alone, _, learners, _ = content
        frames = ((k in staged, snapshot.frames[k]) for k in learners)
        shown = replace(
            snapshot, frames=tuple(f if is_on else replace(f, picture=None) for is_on, f in frames)
        )
        layers, scene = view.layers, view.scene
        found = marks_key.entries(shown, kinds, layers, alone=bool(alone), on_slide=self._on_slide)
        ribbon = "figures" in layers and any(
            f.picture and f.picture.diagnostics for f in shown.frames
        )
        run = snapshot.canvas, snapshot.truth, snapshot.scenario, learners, staged
        if (key := (area, kinds, alone, ribbon, layers, scene, run)) == self._arranged:
            # What a run adds to the legend must not move the maps.
            lines = int(self.legend_area.height() / legend.LINE_HEIGHT)
            self.entries = marks_key.fitted(found, self.legend_area.width(), lines)
            return
        self._arranged = key
        rest = QRectF(MARGIN, 0, int(area.width()) - 2 * MARGIN, int(area.height()) - 4)
        lines = int(rest.height() / (75 if self._on_slide or alone else 125))
        self.entries = marks_key.fitted(found, rest.width(), max(lines, 1))
        self.legend_area = QRectF(
            MARGIN, 0, rest.width(), legend.height(self.entries, rest.width())
        )
        rest.setTop(self.legend_area.height() + 4)
        tall = partial(headline.height, scene) if scene and scene.figure else None
        trim = layout.Trim(tall, has_key, has_scales="legend" in layers)
        if alone and alone.kind in COLUMNS:
            wanted = [alone.learner in (None, learner) for learner in staged]
            self.places = layout.columns_alone(rest, alone.kind, wanted, trim)
        elif len({len(own) for own in staged.values()}) > 1:
            self.places = layout.in_one_line(rest, staged, kinds, len(learners), ribbon=ribbon)
        else:
            counts, used = (len(staged), len(learners)), {*chain(*staged.values())}
            kinds = tuple(kind for kind in kinds if kind in used or kind not in COLUMNS)
            self.places = layout.arrange(rest, kinds, *counts, ribbon=ribbon, trim=trim)
        rows = zip(staged, self.places.rows, strict=True)
        self.rows = {learner: row for learner, row in rows if not row.header.isEmpty()}
