"""The tour's large picture, which plays by itself and takes the visitor's tastes."""

from PySide6.QtCore import QEasingCurve, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from balaf_gui.app.tasting import BANANAS, TASTES
from balaf_gui.app.tour import Tour
from balaf_gui.ui.teaching.presenting.stills import paint_still
from balaf_gui.ui.teaching.tour import shelf

_MOVE_MILLISECONDS = 380


def paint_step(
    painter: QPainter, width: int, tour: Tour, cursor: int | None = None, moved: float = 1.0
) -> None:
    if tour.run:
        paint_still(painter, QRectF(0, 0, width, shelf.HEIGHT), tour.run)
    elif len(tour.lanes) == 1:
        shelf.paint_funnel(painter, width, tour.lanes[0], tour.length or TASTES, cursor, moved)
    else:
        shelf.paint_race(painter, width, tour.lanes, tour.played, moved)


class TourPicture(QWidget):
    def __init__(self, tour: Tour) -> None:
        super().__init__()
        self._tour = tour
        self.banana = BANANAS // 3
        self._motion = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._motion.setDuration(_MOVE_MILLISECONDS)
        self._motion.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._motion.valueChanged.connect(lambda _: self.update())
        self.setMouseTracking(True)
        self.setAccessibleName("The tour's picture")

    def refresh(self, *, animates: bool) -> None:
        self._motion.stop()
        if animates and any(lane.tastes for lane in self._tour.lanes):
            self._motion.start()
        self.update()

    def pick(self, banana: int) -> None:
        self.banana = min(max(banana, 0), BANANAS - 1)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (banana := self._banana_under(event)) is None:
            self.unsetCursor()
        else:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.pick(banana)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        banana = self._banana_under(event)
        if banana is not None and event.button() == Qt.MouseButton.LeftButton:
            self.pick(banana)
            self._tour.taste(banana)

    def paintEvent(self, event: QPaintEvent) -> None:
        tour, is_moving = self._tour, self._motion.state() is QVariantAnimation.State.Running
        moved = float(self._motion.currentValue()) if is_moving else 1.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self._scaling())
            paint_step(
                painter, shelf.WIDTH, tour, self.banana if tour.awaits_a_taste else None, moved
            )

    def _banana_under(self, event: QMouseEvent) -> int | None:
        point = self._scaling().inverted()[0].map(event.position())
        return shelf.banana_at(point) if self._tour.awaits_a_taste else None

    def _scaling(self) -> QTransform:
        scale = min(self.width() / shelf.WIDTH, self.height() / shelf.HEIGHT)
        spare = self.width() - scale * shelf.WIDTH, self.height() - scale * shelf.HEIGHT
        return QTransform(scale, 0, 0, scale, spare[0] // 2, spare[1] // 2)
