"""The form's page for callouts. A click on the stage places one."""

from math import floor, log10
from operator import sub
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPointF, QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QMouseEvent
from PySide6.QtWidgets import QListWidget

from balaf_gui.app.authoring import LessonAuthor
from balaf_gui.core.errors import Place
from balaf_gui.lessons import offers
from balaf_gui.ui.stage.stage import Stage
from balaf_gui.ui.teaching.authoring.inputs import SceneTab
from balaf_gui.ui.widgets.controls import button, capitalised, label, sized, toggle

_STYLES = {"arrow": "An arrow", "label": "Words in place", "spotlight": "A spotlight"}
_MOMENTS = {"answer": "With the answer", "question": "With the question", "always": "Throughout"}


class CalloutsTab(SceneTab):
    def __init__(self, author: LessonAuthor, stage: Stage) -> None:
        super().__init__(author)
        self._stage = stage
        self.add = toggle(
            "Add a callout", lambda: self._arm(self.add.isChecked(), False), "primary"
        )
        self.aim = toggle("Point it elsewhere", lambda: self._arm(False, self.aim.isChecked()), "")
        self.help = label(role="small", wrap=True)
        self.list = sized(QListWidget(), height=110)
        self.list.setAccessibleName("Callouts")
        self.list.currentRowChanged.connect(self._choose)
        for part in (self.add, self.help, self.list):
            self.body.addWidget(part)
        self.add_text("text", "Its words", "A few words, or a {wasted}")
        self.add_choice("target", "It points at", self._targets, self._follow)
        self.add_choice("style", "Its style", lambda: _STYLES)
        self.add_choice("when", "It is shown", lambda: _MOMENTS)
        self.add_choice("layer", "It waits for", self._layers)
        self.delete = button("Delete this callout", author.delete_callout, "link")
        self.body.addWidget(self.aim)
        self.body.addWidget(self.delete)
        self.body.addStretch(1)
        stage.viewport().installEventFilter(self)

    def place(self, key: str) -> Place:
        return ("callouts", self.author.callout or 0, key)

    def refresh(self) -> None:
        super().refresh()
        scene, chosen = self.author.scene, self.author.callout
        words = [each.text or "(no words)" for each in scene.callouts]
        with QSignalBlocker(self.list):
            if words != [self.list.item(at).text() for at in range(self.list.count())]:
                self.list.clear()
                self.list.addItems(words)
            self.list.setCurrentRow(-1 if chosen is None else chosen)
        self.list.setVisible(bool(words))
        for part in (*self.rows.values(), self.aim, self.delete):
            part.setVisible(chosen is not None)
        self.rows["layer"].setVisible(chosen is not None and bool(scene.build))
        self.help.setText(
            "Now click in a plot."
            if self._is_armed
            else "A callout writes into a plot. Its words find a place that is free."
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress
        if not (is_press and self._is_armed and watched is self._stage.viewport()):
            return super().eventFilter(watched, event)
        assert isinstance(event, QMouseEvent)
        if keys := self._keys_at(event.position()):
            if self.add.isChecked():
                self.author.add_callout({"text": "Look here", **keys})
            else:
                self.author.change({self.place(k): v for k, v in (keys | {"target": None}).items()})
            self._arm(False, False)
            self.inputs["text"].setFocus()
            self.inputs["text"].selectAll()
        return True

    def hideEvent(self, event: QHideEvent) -> None:
        self._arm(False, False)

    @property
    def _is_armed(self) -> bool:
        return self.add.isChecked() or (self.aim.isChecked() and self.aim.isVisible())

    def _arm(self, adds: bool, aims: bool) -> None:
        self.add.setChecked(adds)
        self.aim.setChecked(aims)
        shape = Qt.CursorShape.CrossCursor if adds or aims else Qt.CursorShape.ArrowCursor
        self._stage.viewport().setCursor(shape)
        if self.isVisible():
            self.refresh()

    def _keys_at(self, point: QPointF) -> dict[str, object] | None:
        """A place is rounded to about a pixel, so that the file stays readable."""
        if (found := self._stage.place_at(point)) is None:
            return None
        name, at = found
        axes = next(each for each in self._stage.board.plots if each.name == name)
        spans = map(sub, axes.place(axes.area.topRight()), axes.place(axes.area.bottomLeft()))
        digits = (3 - floor(log10(span)) for span in spans)
        return {"plot": name, "at": tuple(map(round, map(float, at), digits))}

    def _targets(self) -> dict[Any, str]:
        shown, own = self._stage.snapshot, self.author.value(self.place("target"))
        found: dict[Any, str] = {own: own or "a fixed place"}
        if shown:
            regions = len(shown.truth.spots) if shown.truth else 0
            found |= offers.targets(len(shown.frames), len(shown.canvas.data.classes), regions)
        return {name: capitalised(words) for name, words in found.items()}

    def _follow(self, target: str | None) -> None:
        if target:
            self.author.change({self.place("target"): target, self.place("at"): None})

    def _layers(self) -> dict[Any, str]:
        build = enumerate(self.author.scene.build, 1)
        return {None: "No click"} | {name: f"Click {click}" for click, name in build}

    def _choose(self, number: int) -> None:
        self.author.select_callout(None if number < 0 else number)
