"""The room's guesses, drawn against the result once a scene is revealed."""

from collections import Counter
from statistics import median

import numpy as np
from PySide6.QtCore import QRectF

from balaf_gui.app.application import Application
from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.app.room.prediction import Prediction
from balaf_gui.lessons.schema import Scene
from balaf_gui.ui.charts.chart_data import ChartData, Marks, RuleLine, Scale
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.labelling.bars import CountedBar, paint_bars
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import sized

_BINS = 25


class Guesses(FigureView):
    def __init__(self, app: Application) -> None:
        super().__init__("The room's guesses")
        self._app = app
        sized(self, least=220)
        app.room.turned.connect(self._refresh)
        app.player.drawn.connect(self._refresh)
        app.view.watch(self._refresh, "has_played", "backdrop")
        self.hide()

    def _refresh(self) -> None:
        prediction = self._app.room.prediction
        self.setVisible(bool(prediction and prediction.is_revealed and prediction.guesses))
        self.refresh()

    def compose(self, figure: Figure, area: QRectF) -> None:
        prediction = self._app.room.prediction
        if not (prediction and prediction.guesses):
            return
        top = QRectF(14, 8, area.width() - 28, 24)
        title = f"The room guessed ({len(prediction.guesses):,})"
        figure.write(top, title, theme.font(15, bold=True), theme.current().ink)
        draw = self._taps if prediction.map else _numbers if prediction.scene.number else _choices
        result = LiveNumbers(self._app.player.snapshot, self._app.view.state).result
        scene = prediction.scene.model_copy(update={"result": result})
        words = draw(figure, area.adjusted(14, 64, -14, -10), prediction, scene)
        figure.write(top.translated(0, 24), words, theme.font(13))

    def _taps(self, figure: Figure, area: QRectF, prediction: Prediction, scene: Scene) -> str:
        phone_map, player, colours = prediction.map, self._app.player, theme.current()
        assert phone_map is not None
        area.setHeight(min(area.height(), area.width() / phone_map.aspect))
        area.setWidth(area.height() * phone_map.aspect)
        snapshot = player.snapshot
        queries = snapshot.frames[player.focus].queries[: scene.step] if snapshot else ()
        is_known = 0 < scene.step <= len(queries)
        spot = symbols.each(symbols.dot, 6, theme.translucent(colours.score, 0.55))
        marks = [Marks.at("", phone_map.dots, symbols.each(symbols.dot, 1.5, colours.faint))]
        marks.append(Marks.at("tap", prediction.guesses, spot))
        for query in queries:
            place = phone_map.place(query.item)
            marks.append(Marks.at("", place, symbols.of_reply(query.reply, 9)))
        if is_known:
            marks.append(Marks.at("", place, symbols.each(symbols.ring, 12)))
        side = Scale(span=(0, 1), ticks=())
        ground = np.full((2, 2), painting.packed(colours.panel), np.uint32)
        figure.chart(area, ChartData(side, side, marks=marks, field=ground))
        return f"The ring is query {scene.step:,}." if is_known else "Each shaded spot is a tap."


def _choices(figure: Figure, area: QRectF, prediction: Prediction, scene: Scene) -> str:
    counts, colours = Counter(prediction.guesses), theme.current()
    bars = [
        CountedBar(f"✓ {choice}", counts[choice], colours.score, True)
        if choice == scene.result
        else CountedBar(choice, counts[choice], colours.faint, False)
        for choice in scene.choices
    ]
    figure.draw(area, paint_bars, bars)
    return (
        "" if scene.result is None else f"{counts[scene.result] / counts.total():.0%} were right."
    )


def _numbers(figure: Figure, area: QRectF, prediction: Prediction, scene: Scene) -> str:
    (low, high), result, colours = scene.number, scene.result, theme.current()
    guesses = np.array(prediction.guesses, dtype=float)
    counts, edges = np.histogram(guesses, _BINS, (low, high))
    width = (area.width() - 26) / _BINS
    area.setHeight(min(max(width * counts.max() + 12, 110) + 48, area.height()))
    xs = np.repeat((edges[1:] + edges[:-1]) / 2, counts)
    levels = np.concatenate([*map(np.arange, counts)])
    dots = Marks("guess", xs, levels + 0.6, symbols.each(symbols.dot, 0.44 * width, colours.accent))
    up = Scale(span=(0, max((area.height() - 22) / width, 1.25 * counts.max())), ticks=())
    chart = ChartData(Scale("About", (low, high)), up, marks=[dots], titled="", text_size=13)
    if isinstance(result, float):
        rule = RuleLine("x", result, painting.pen(colours.ink, 2.2), f"Result: {result:,.6g}", 15)
        chart = chart._replace(rules=[rule])
    figure.chart(area, chart)
    return f"The median guess is {median(guesses.tolist()):,.4g}."
