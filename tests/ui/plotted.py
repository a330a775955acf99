"""What the window's charts and maps really plot, and where."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication

from balaf_gui.ui.charts.chart import Chart


def plot(app, name):
    return next((each for each in app.stage.board.plots if each.name == name), None)


def charts(view):
    return list(view.figure.parts(Chart))


def at(chart, x, y):
    """Return the place of a value in the view."""
    return chart.plot.mapToScene(QPointF(*chart.plot.pixels([x], [y])[0]))


def hits(view):
    """Map each key that a click can pick to its place in the view."""
    return {
        key: at(chart, x, y).toPoint()
        for chart in charts(view)
        for each in (*chart.shown.series, *chart.shown.marks)
        for key, x, y in zip(each.keys or (), each.xs, each.ys if each.keys else (), strict=False)
    }


def labels(axis):
    """Map each tick label that is drawn to its place in the view."""
    with QPainter(_unseen := QImage(1, 1, QImage.Format.Format_RGB32)) as painter:
        found = axis.generateDrawSpecs(painter)[2]
    return {words: axis.mapToScene(place.center()) for place, _, words in found}


def wheel(widget, point, notches):
    keys, turn = Qt.KeyboardModifier.NoModifier, QPoint(0, round(120 * notches))
    rest = QPoint(), turn, Qt.MouseButton.NoButton, keys, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(widget, QWheelEvent(point, widget.mapToGlobal(point), *rest))
