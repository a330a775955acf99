"""Items of the tray in full and side by side. This is where a person rules on them."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QWidget

from balaf_gui.app.application import Application
from balaf_gui.core.words import isolated
from balaf_gui.engine.replay import RuledGroup
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.labelling.card import CardView, Examples
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import (
    button,
    column,
    combo,
    discard,
    label,
    refill,
    row,
    scrolling,
    sized,
    tick_box,
)

MORE = "Show me more like this"
_ACROSS = 4
_SHORT = 160


class ItemTile(QWidget):
    def __init__(self, snapshot: Snapshot, item: int) -> None:
        super().__init__()
        was_asked = snapshot.labelling and item in snapshot.labelling.replay.answers
        self.tick = tick_box("You didn't know" if was_asked else "A similar item")
        self.card = CardView(is_small=True)
        self.card.display(snapshot, item)
        self.card.text.viewport().setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        column(self.tick, self.card, on=self, gap=3).setStretch(1, 1)
        card = snapshot.card(item)
        sized(self, height=250 if len(card.text) > _SHORT or len(card.cells) > 6 else 165)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.tick.toggle()


class SideBySide(QDialog):
    def __init__(self, app: Application, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Side by side")
        self._player, self._session, self._host = app.player, app.labelling, app.room
        self.tiles: dict[int, ItemTile] = {}
        self.heading, self.examples = label(role="heading", wrap=True), Examples()
        self._grid = QGridLayout()
        for index in range(_ACROSS):
            self._grid.setColumnStretch(index, 1)
        column(self._grid, None, on=(body := QWidget())).setContentsMargins(8, 8, 8, 8)
        area = scrolling(body)
        bar, self._has_fetched = area.verticalScrollBar(), False
        bar.rangeChanged.connect(lambda _, end: bar.setValue(end if self._has_fetched else 0))
        self.name = QLineEdit(maxLength=60, placeholderText="Name the group")
        self.name.setAccessibleName("The name of the group")
        self.label = sized(combo("Their class"), least=170)
        self.label.setPlaceholderText("Their class…")
        self.label.currentIndexChanged.connect(self._enable)
        self._choices: list[tuple[int, RuledGroup | None]] = []
        """Each entry of `label` has a class, and perhaps a group that the items would join."""
        self.more, self.vote = button(MORE, self.fetch), button("Let the room vote", self._vote)
        self.know = button("Now I know", self._rule, "primary")
        self.know.setDefault(True)
        close = button("Close", self.reject)
        footer = row(self.more, None, self.name, self.vote, self.label, self.know, close)
        box = column(self.heading, self.examples, area, footer, on=self, gap=8)
        box.setContentsMargins(14, 12, 14, 12)
        box.setStretchFactor(area, 1)
        box.setStretchFactor(self.examples, 1)
        self.resize(theme.zoomed(1020), theme.zoomed(590))
        app.labelling.changed.connect(self._refresh)

    def show_items(self, items: Sequence[int], ticked: Collection[int], name: str = "") -> None:
        while self.tiles:
            discard(self.tiles.popitem()[1])
        self._has_fetched = False
        self.name.setText(name)
        self.label.setCurrentIndex(-1)
        self.vote.setVisible(self._host.room is not None)
        self._add(items, ticked)
        self.open()
        self._refresh()
        self.label.setFocus()

    def fetch(self) -> None:
        found = self._session.fetch(self._ticked or list(self.tiles))
        self._has_fetched = True
        self._add(found, found)

    @property
    def _ticked(self) -> list[int]:
        return [item for item, tile in self.tiles.items() if tile.tick.isChecked()]

    @property
    def _group_name(self) -> str:
        labelling = self._session.labelling
        count = len(labelling.replay.groups) if labelling else 0
        return self.name.text().strip() or f"group {count + 1}"

    def _add(self, items: Sequence[int], ticked: Collection[int]) -> None:
        assert self._player.snapshot is not None
        for item in items:
            tile = self.tiles[item] = ItemTile(self._player.snapshot, item)
            tile.tick.setChecked(item in ticked)
            tile.tick.toggled.connect(self._enable)
            self._grid.addWidget(tile, *divmod(len(self.tiles) - 1, _ACROSS))
        self._enable()

    def _refresh(self) -> None:
        data, labelling = self._player.data, self._session.labelling
        if not self.isVisible() or (labelling and not self._player.is_current):
            return
        if not (data and labelling and self.tiles.keys() <= labelling.replay.tray.keys()):
            self.reject()
            return
        question = data.question or "Which class are these?"
        self.heading.setText(f"{question} Tick those that belong together, and choose their class.")
        self.examples.show_for(data, self.height(), labelling.evidence)
        joins = [(each.label, each) for each in labelling.replay.groups if each.label is not None]
        self._choices = [*((label_, None) for label_ in range(len(data.classes))), *joins]
        additions = (f"Add to “{isolated(group.name)}”" for _, group in joins)
        refill(self.label, [*data.classes, *additions])

    def _enable(self) -> None:
        self.vote.setEnabled(bool(self._ticked))
        self.know.setEnabled(bool(self._ticked) and self.label.currentIndex() >= 0)

    def _rule(self) -> None:
        label_, group = self._choices[self.label.currentIndex()]
        labels, session = dict.fromkeys(self._ticked, label_), self._session
        if session.assign(group, labels) if group else session.relabel(self._group_name, labels):
            self.accept()

    def _vote(self) -> None:
        self._host.put_to_vote(self._group_name, tuple(self._ticked))
        self.accept()
