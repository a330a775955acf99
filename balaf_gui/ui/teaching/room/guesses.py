"""The room's guesses, drawn against the result once a scene is revealed."""

from collections import Counter
from statistics import median

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.app.room.prediction import Prediction
from balaf_gui.lessons.schema import Scene
from balaf_gui.ui.labelling.bars import CountedBar, paint_bars
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import sized, zoomed_painter

_BINS = 25


class Guesses(QWidget):
    def __init__(self, app: Application) -> None:
        super().__init__()
        self._app = app
        self.setAccessibleName("The room's guesses")
        sized(self, least=220)
        app.room.turned.connect(self._refresh)
        app.player.drawn.connect(self._refresh)
        app.view.watch(self._refresh, "has_played", "backdrop")
        self.hide()

    def _refresh(self) -> None:
        prediction = self._app.room.prediction
        self.setVisible(bool(prediction and prediction.is_revealed and prediction.guesses))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        prediction = self._app.room.prediction
        if not (prediction and prediction.guesses):
            return
        with zoomed_painter(self) as (painter, whole):
            top = QRectF(14, 8, whole.width() - 28, 24)
            title = f"The room guessed ({len(prediction.guesses):,})"
            painting.write(painter, top, title, theme.font(15, bold=True), theme.current().ink)
            paint = (
                self._taps if prediction.map else _numbers if prediction.scene.number else _choices
            )
            result = LiveNumbers(self._app.player.snapshot, self._app.view.state).result
            scene = prediction.scene.model_copy(update={"result": result})
            words = paint(painter, whole.adjusted(14, 64, -14, -10), prediction, scene)
            painting.write(painter, top.translated(0, 24), words, theme.font(13))

    def _taps(self, painter: QPainter, area: QRectF, prediction: Prediction, scene: Scene) -> str:
        phone_map, player, colours = prediction.map, self._app.player, theme.current()
        assert phone_map is not None
        area.setHeight(min(area.height(), area.width() / phone_map.aspect))
        area.setWidth(area.height() * phone_map.aspect)

        def pixels(place: list[float]) -> tuple[float, float]:
            return area.left() + place[0] * area.width(), area.bottom() - place[1] * area.height()

        painter.fillRect(area, QColor(colours.panel))
        for dot in phone_map.dots:
            symbols.dot(painter, *pixels(dot), 1.5, colours.faint)
        step, shade = scene.step, QColor(colours.score)
        shade.setAlphaF(0.55)
        for tap in np.array(prediction.guesses).tolist():
            symbols.dot(painter, *pixels(tap), 6, shade)
        queries = player.snapshot.frames[player.focus].queries[:step] if player.snapshot else ()
        for query in queries:
            symbols.mark(painter, query.reply, *pixels(phone_map.place(query.item)), 9)
        if len(queries) < step:
            return "Each shaded spot is a tap."
        symbols.ring(painter, *pixels(phone_map.place(queries[-1].item)), 12)
        return f"The ring is query {step:,}."


def _choices(painter: QPainter, area: QRectF, prediction: Prediction, scene: Scene) -> str:
    counts, colours = Counter(prediction.guesses), theme.current()
    bars = [
        CountedBar(f"✓ {choice}", counts[choice], colours.score, True)
        if choice == scene.result
        else CountedBar(choice, counts[choice], colours.faint, False)
        for choice in scene.choices
    ]
    paint_bars(painter, area, bars)
    return (
        "" if scene.result is None else f"{counts[scene.result] / counts.total():.0%} were right."
    )


def _numbers(painter: QPainter, area: QRectF, prediction: Prediction, scene: Scene) -> str:
    """Each guess is a dot, stacked above its place on the scale."""
    (low, high), result, colours = scene.number, scene.result, theme.current()
    guesses = np.array(prediction.guesses, dtype=float)
    counts, width = np.histogram(guesses, _BINS, (low, high))[0], area.width() / _BINS
    height = min(max(width * counts.max() + 12, 110), area.height() - 48)
    rise, floor = min(width, height / counts.max()), area.top() + 24 + height
    for index, count in enumerate(counts.tolist()):
        for level in range(count):
            x, y = area.left() + (index + 0.5) * width, floor - (level + 0.5) * rise - 2
            symbols.dot(painter, x, y, 0.44 * width, colours.accent)
    painter.setPen(painting.pen(colours.quiet))
    painter.drawLine(QPointF(area.left(), floor), QPointF(area.right(), floor))
    scale = QRectF(area.left(), floor + 2, area.width(), 20)
    for value, align in (
        (low, painting.LEFT), ((low + high) / 2, painting.CENTRED), (high, painting.RIGHT)
    ):  # fmt: skip
        painting.write(painter, scale, f"{value:,.6g}", theme.font(13), "", align)
    if isinstance(result, float):
        x = area.left() + area.width() * (result - low) / (high - low)
        painter.setPen(painting.pen(colours.ink, 2.2))
        painter.drawLine(QPointF(x, area.top()), QPointF(x, floor))
        is_left = x < area.center().x()
        beside = QRectF(
            x + 6 if is_left else x - 6 - area.width() / 2, area.top(), area.width() / 2, 20
        )
        align, font = painting.LEFT if is_left else painting.RIGHT, theme.font(15, bold=True)
        painting.write(painter, beside, f"Result: {result:,.6g}", font, colours.ink, align)
    return f"The median guess is {median(guesses.tolist()):,.4g}."
