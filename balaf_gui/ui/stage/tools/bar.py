"""The buttons for the tools, and under them how to use the one that is held."""

from functools import partial

from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.commands import TOOL_KEYS
from balaf_gui.app.view import BLIND, ERASER, Tool
from balaf_gui.datasets.plane import Plane
from balaf_gui.ui.widgets.controls import button, combo, label, row, sized, toggle
from balaf_gui.ui.widgets.keys import native_words

_HINTS = {
    Tool.ASK: "Click an item to ask about it. The other learners make a query for each of yours.",
    Tool.REGIONS: "Drag a region or its edge. Drag elsewhere to draw a new one.",
    Tool.PAINT: "Drag on a map to paint.",
}
_BY_KEYS = "Shift and the arrows move a cursor, and Shift+Enter presses or lets go."
_BRUSHES = {"Fine brush": 0.025, "Medium brush": 0.05, "Broad brush": 0.1}


class ToolBar(QWidget):
    def __init__(self, app: Application) -> None:
        super().__init__()
        self._app = app
        self.buttons = {tool: toggle(tool.value, partial(app.take, tool), "tool") for tool in Tool}
        for tool, each in self.buttons.items():
            each.setToolTip(f"{_HINTS[tool]} ({TOOL_KEYS[tool]})")
        self.what_if = button("What if…", partial(app.dialog_wanted.emit, "tool.what-if"), "tool")
        self.what_if.setToolTip("Fork the run at this query (W)")
        row(*self.buttons.values(), self.what_if, on=self, gap=2)
        self.hint = label(role="small", wrap=True)
        self.paints = sized(combo("Paint"), width=170)
        self.brushes = sized(combo("Brush"), width=140)
        self.brushes.addItems(list(_BRUSHES))
        self.brushes.setCurrentIndex(1)
        for choice in (self.paints, self.brushes):
            choice.activated.connect(self._choose)
        self.options = QWidget()
        row(self.hint, self.paints, self.brushes, on=self.options).setStretch(0, 1)
        app.view.watch(self._refresh, "tool")
        app.player.drawn.connect(self._refresh)
        self._refresh()

    def _choose(self) -> None:
        brush = _BRUSHES[self.brushes.currentText()]
        self._app.view.change(paint=self.paints.currentData(), brush=brush)

    def _refresh(self) -> None:
        held, snapshot = self._app.view.state.tool, self._app.player.snapshot
        for tool, each in self.buttons.items():
            each.setChecked(tool is held)
            each.setVisible(self._app.can_use(tool))
        self.options.setVisible(held is not None)
        if held is None or snapshot is None:
            return
        self.hint.setText(f"{_HINTS[held]} {native_words(_BY_KEYS)}")
        paints = {"A blind region (⊥)": BLIND}
        if isinstance(snapshot.scenario.dataset, Plane):
            paints |= {f"Items of class {name}": name for name in "ABC"}
            paints["Unrelated items"] = "unrelated"
        paints["Eraser"] = ERASER
        if self.paints.count() != len(paints):
            self.paints.clear()
            for words, paint in paints.items():
                self.paints.addItem(words, paint)
            self._choose()
        for choice in (self.paints, self.brushes):
            choice.setVisible(held is Tool.PAINT)
