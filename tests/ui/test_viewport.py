import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from balaf_gui.explain.viewport import MAX_ZOOM, Viewport
from balaf_gui.ui.charts import export
from balaf_gui.ui.stage.slides.offscreen import Choice, stage_drawing

Key, Left = Qt.Key, Qt.MouseButton.LeftButton


def wheel(app, point, notches):
    event = QWheelEvent(
        point,
        point,
        QPoint(),
        QPoint(0, 120 * notches),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(app.stage.viewport(), event)


def pixel(app, x, y, column=0):
    area = app.stage.maps_shown()[column].area
    (left, right), (bottom, top) = app.window.view.state.viewport.ranges(app.player.snapshot.canvas)
    across, down = (x - left) / (right - left), (top - y) / (top - bottom)
    return area.topLeft() + QPointF(across * area.width(), down * area.height())


def drag(app, start, end):
    viewport = app.stage.viewport()
    app.qtbot.mousePress(viewport, Left, pos=start.toPoint())
    app.qtbot.mouseMove(viewport, end.toPoint())
    app.qtbot.mouseRelease(viewport, Left, pos=end.toPoint())
    app.settle()


def test_a_viewport_stays_on_the_canvas():
    assert Viewport().zoomed(4, 1, 0).panned(9, -9) == Viewport(0.75, 0, 4)
    assert Viewport().zoomed(1e9).zoom == MAX_ZOOM
    assert Viewport(0.3, 0.4, 2).zoomed(0.1) == Viewport().panned(1, 1) == Viewport()


def test_the_item_under_the_wheel_stays_there_and_follows_a_drag_in_every_map(show):
    app = show()
    canvas, view = app.player.snapshot.canvas, app.window.view
    item = int(np.hypot(*(canvas.pool - canvas.pool.mean(axis=0)).T).argmin())
    point = pixel(app, *canvas.position(item))
    wheel(app, point, 8)
    assert view.state.viewport.zoom == pytest.approx(4)
    assert app.stage.item_at(point) == item
    drag(app, point, point + QPointF(20, -10))
    shown = app.stage.maps_shown()
    for each in shown:
        moved = point + QPointF(20, -10) + each.area.topLeft() - shown[0].area.topLeft()
        assert app.stage.item_at(moved) == item
    app.press(Key.Key_Escape)
    assert view.state.viewport == Viewport()


def test_keys_zoom_and_pan_and_an_export_follows(show):
    app = show("05")

    def exported():
        return export.image(
            stage_drawing(app.window.view.state, app.player.snapshot, Choice("belief")), (640, 360)
        )

    whole = exported()
    app.press(Key.Key_Plus, Key.Key_Plus)
    app.press(Key.Key_Right, modifier=Qt.KeyboardModifier.AltModifier)
    assert app.window.view.state.viewport == pytest.approx((0.35, 0.25, 2))
    assert exported() != whole
    app.press(Key.Key_Minus, Key.Key_Minus)
    assert exported() == whole


def test_a_tool_works_in_the_part_that_is_in_sight(show):
    app = show("05")
    app.window.view.change(viewport=Viewport(0.4, 0, 4))
    app.press(Key.Key_R)
    drag(app, pixel(app, 0.5, 0.5), pixel(app, 0.55, 0.5))
    (region,) = app.scenario.oracle.regions
    assert (region.low, region.high) == pytest.approx((0.45, 0.65), abs=0.005)
