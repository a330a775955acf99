"""The buttons for the tools, and under them how to use the one that is held."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from balaf_gui.datasets.plane import Plane
from balaf_gui.ui.player import Player
from balaf_gui.ui.tools.map_tools import BLIND, ERASER, MapTools, Tool
from balaf_gui.ui.widgets import button, combo, label, row, sized

KEYS = {Tool.ASK: "Q", Tool.REGIONS: "R", Tool.PAINT: "P"}
_HINTS = {
    Tool.ASK: "Click an item to ask about it. The other learners make a query for each of yours.",
    Tool.REGIONS: "Drag a region or its edge. Drag elsewhere to draw a new one.",
    Tool.PAINT: "Drag on a map to paint.",
}
_BY_KEYS = "Shift and the arrows move a cursor, and Shift+Enter presses or lets go."
_BRUSHES = {"Fine brush": 0.025, "Medium brush": 0.05, "Broad brush": 0.1}


class ToolBar(QWidget):
    def __init__(self, map_tools: MapTools, player: Player, what_if: Callable[[], None]) -> None:
        super().__init__()
        self._map_tools, self._player = map_tools, player
        self.buttons = {
            tool: button(tool.value, partial(map_tools.take, tool), "tool") for tool in Tool
        }
        for tool, each in self.buttons.items():
            each.setCheckable(True)
            each.setToolTip(f"{_HINTS[tool]} ({KEYS[tool]})")
        self.what_if = button("What if…", what_if, "tool")
        self.what_if.setToolTip("Fork the run at this query (W)")
        row(*self.buttons.values(), self.what_if, on=self, gap=2)
        self.hint = label(role="small", wrap=True)
        self.paints, self.brushes = sized(combo(), width=170), sized(combo(), width=140)
        self.paints.setAccessibleName("Paint")
        self.brushes.setAccessibleName("Brush")
        self.brushes.addItems(list(_BRUSHES))
        self.brushes.setCurrentIndex(1)
        for choice in (self.paints, self.brushes):
            choice.activated.connect(self._choose)
        self.options = QWidget()
        row(self.hint, self.paints, self.brushes, on=self.options).setStretch(0, 1)
        map_tools.changed.connect(self._refresh)
        player.drawn.connect(self._refresh)
        self._refresh()

    def _choose(self) -> None:
        self._map_tools.paint = self.paints.currentData()
        self._map_tools.brush = _BRUSHES[self.brushes.currentText()]

    def _refresh(self) -> None:
        held, snapshot = self._map_tools.tool, self._player.snapshot
        for tool, each in self.buttons.items():
            each.setChecked(tool is held)
            each.setVisible(self._map_tools.can_use(tool))
        self.options.setVisible(held is not None)
        if held is None or snapshot is None:
            return
        self.hint.setText(f"{_HINTS[held]} {_BY_KEYS}")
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
