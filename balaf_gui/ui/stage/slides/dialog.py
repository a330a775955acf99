"""What to export, at what size and in which format, beside a preview."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from balaf_gui.explain.plots import KINDS
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.charts.export import SMALL, WIDE, Drawing, Size, image
from balaf_gui.ui.stage.slides.offscreen import Choice
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import button, column, label, row

SIZES = {
    WIDE: "16:9",
    SMALL: "16:9",
    (3840, 2160): "16:9",
    (1600, 1200): "4:3",
    (1200, 1200): "1:1",
}
_FORMATS = {
    ".png": "PNG",
    ".svg": "SVG (vector)",
    ".pdf": "PDF (vector)",
    ".gif": "GIF",
    ".mp4": "MP4 video",
}


class ExportDialog(QDialog):
    def __init__(
        self,
        title: str,
        endings: Sequence[str],
        size: Size,
        draw: Callable[[Choice], Drawing],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._draw = draw
        self._fields = row(gap=10)
        self.plots, self.learners = self._field("Plot"), self._field("Learner")
        self.sizes, self.endings = self._field("Size"), self._field("Format")
        for each, use in SIZES.items():
            self.sizes.addItem(f"{each[0]} × {each[1]} ({use})")
        self.sizes.setCurrentIndex(list(SIZES).index(size))
        for ending in endings:
            self.endings.addItem(_FORMATS[ending], ending)
        self.preview = label()
        self.preview.setAccessibleName("Preview")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        room = parent.size().boundedTo(parent.screen().availableSize())
        height = min(0.55 * room.height(), 0.45 * room.width())
        self.preview.setMinimumSize(round(height * 16 / 9), round(height))
        self.note = label(role="quiet", wrap=True)
        self.save = button("Save…", self.accept, "primary")
        self.save.setDefault(True)
        self.buttons = row(self.note, button("Cancel", self.reject), self.save)
        self.buttons.setStretch(0, 1)
        box = column(self._fields, self.preview, self.buttons, on=self, gap=12)
        box.setContentsMargins(16, 14, 16, 14)
        box.setSizeConstraint(box.SizeConstraint.SetFixedSize)

    def offer(self, snapshot: Snapshot | None, choice: Choice) -> None:
        """With no snapshot there is only one thing to draw."""
        if snapshot is None:
            for box in (self.plots, self.learners):
                (box.parentWidget() or box).hide()
        else:
            self.plots.addItem("The whole stage")
            for kind in KINDS.values():
                if kind.applies(snapshot):
                    self.plots.addItem(kind.caption, kind.name)
            self.plots.setCurrentIndex(max(self.plots.findData(choice.kind), 0))
            self.learners.addItem("All")
            for learner, caption in enumerate(snapshot.scenario.captions):
                if snapshot.frames[learner].picture:
                    self.learners.addItem(caption, learner)
            if choice.learners:
                self.learners.setCurrentIndex(self.learners.findData(choice.learners[0]))
        for box in (self.plots, self.learners, self.sizes):
            box.currentIndexChanged.connect(self._refresh)
        self._refresh()

    @property
    def choice(self) -> Choice:
        learner = self.learners.currentData()
        return Choice(self.plots.currentData(), None if learner is None else (learner,))

    @property
    def chosen_size(self) -> Size:
        return list(SIZES)[self.sizes.currentIndex()]

    def _field(self, name: str) -> QComboBox:
        box, whole = QComboBox(minimumContentsLength=16), QWidget()
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setAccessibleName(name)
        column(label(name, "quiet"), box, on=whole, gap=3)
        self._fields.addWidget(whole)
        return box

    def _refresh(self) -> None:
        ratio = self.devicePixelRatioF()
        picture = image(self._draw(self.choice), self.chosen_size).scaled(
            self.preview.minimumSize() * ratio,
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        with QPainter(picture) as painter:
            painter.setPen(theme.current().faint)
            painter.drawRect(picture.rect().adjusted(0, 0, -1, -1))
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(picture))
