"""Items in full and side by side: some from the tray to rule on, or a group to edit."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QWidget

from balaf_gui.app.labelling import LabellingSession
from balaf_gui.app.player import Player
from balaf_gui.core.events import ABSTAIN
from balaf_gui.core.words import counted, isolated
from balaf_gui.engine.replay import RuledGroup
from balaf_gui.explain.labelling import LabellingState
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.labelling.card import CardView, Examples
from balaf_gui.ui.labelling.ruling import MAX_NAME, MORE, RulingForm
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import (
    button,
    column,
    combo,
    discard,
    label,
    menu_text,
    row,
    scrolling,
    sized,
    tick_box,
)

_ACROSS = 4
_SHORT = 160


class ItemTile(QWidget):
    def __init__(self, snapshot: Snapshot, item: int) -> None:
        super().__init__()
        self.tick, self.card = tick_box(""), CardView(is_small=True)
        self.card.display(snapshot, item)
        self.card.text.viewport().setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        column(self.tick, self.card, on=self, gap=3).setStretch(1, 1)
        card = snapshot.card(item)
        sized(self, height=250 if len(card.text) > _SHORT or len(card.cells) > 6 else 165)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.tick.toggle()


class SideBySide(QDialog):
    def __init__(self, player: Player, session: LabellingSession, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Side by side")
        self._player, self._session = player, session
        self._number: int | None = None
        self._from_tray: list[int] = []
        self._chosen: set[int] = set()
        self._has_fetched = False
        self.tiles: dict[int, ItemTile] = {}
        self.heading, self.examples = label(role="heading", wrap=True), Examples()
        self.name = QLineEdit(maxLength=MAX_NAME)
        self.name.setAccessibleName("The group's new name")
        self.name.returnPressed.connect(self._rename)
        self.flip = combo()
        self.flip.setAccessibleName("The class of the whole group")
        self.flip.activated.connect(self._flip)
        self._header = QWidget()
        rename, all_are = button("Rename", self._rename), label("All of them are")
        row(self.name, rename, None, all_are, sized(self.flip, least=170), on=self._header)
        body = QWidget()
        self._grid = QGridLayout()
        for index in range(_ACROSS):
            self._grid.setColumnStretch(index, 1)
        column(self._grid, None, on=body).setContentsMargins(8, 8, 8, 8)
        self._area = scrolling(body)
        bar = self._area.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, end: bar.setValue(end if self._has_fetched else 0))
        self.form = form = RulingForm(player, session, self._ruled)
        self.more = button(MORE, self.fetch)
        self.back = button("Back to the tray", self._take_back)
        ruling = form.name, sized(form.label, least=170), form.know
        footer = row(self.more, self.back, None, *ruling, button("Close", self.reject))
        box = column(self.heading, self._header, self.examples, self._area, footer, on=self, gap=8)
        box.setContentsMargins(14, 12, 14, 12)
        box.setStretchFactor(self._area, 1)
        self.resize(theme.zoomed(1020), theme.zoomed(590))
        session.changed.connect(lambda: self._refresh() if self.isVisible() else None)

    def show_items(self, items: Sequence[int], chosen: set[int]) -> None:
        self._open(None, items, chosen)

    def show_group(self, group: RuledGroup) -> None:
        self.name.setText(group.name)
        self._open(group.number, (), set())

    def fetch(self) -> None:
        group = self._group
        if found := self._session.fetch(self._ticked or list(self.tiles)):
            self._from_tray += found
            self._has_fetched = True
            self._chosen |= set(found)
            if group:
                self.form.aim_at(group)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter goes to the field that has the focus, and presses no button."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    @property
    def _group(self) -> RuledGroup | None:
        groups = labelling.replay.groups if (labelling := self._session.labelling) else ()
        return next((group for group in groups if group.number == self._number), None)

    @property
    def _ticked(self) -> list[int]:
        return [item for item in self.tiles if item in self._chosen]

    def _open(self, number: int | None, items: Sequence[int], chosen: set[int]) -> None:
        self._number, self._from_tray, self._chosen = number, list(items), set(chosen)
        self._has_fetched = False
        while self.tiles:
            discard(self.tiles.popitem()[1])
        self.form.label.setCurrentIndex(0)
        self.open()
        self._refresh()
        self.more.setFocus()

    def _refresh(self) -> None:
        snapshot, labelling, group = self._player.snapshot, self._session.labelling, self._group
        waiting = [item for item in self._from_tray if labelling and item in labelling.replay.tray]
        if not (snapshot and labelling and (waiting or group)):
            self.reject()
            return
        data, members = snapshot.canvas.data, group.labels if group else {}
        self._lay_out(snapshot, [*members, *dict.fromkeys(waiting)])
        for item, tile in self.tiles.items():
            said = f"“{isolated(data.classes[members[item]])}”" if item in members else ""
            tile.tick.setText(menu_text(_origin(labelling, item, said)))
        self._header.setVisible(group is not None)
        self.back.setVisible(group is not None)
        self.examples.show_for(data, self.height(), labelling.evidence)
        self.heading.setText(
            f"Your group “{isolated(group.name)}” has {counted(len(members), 'item')}. "
            "Tick some to split them off or move them."
            if group
            else f"{data.question or 'Which class are these?'} Tick those that belong together."
        )
        if group:
            self.flip.clear()
            self.flip.addItems(data.classes)
            self.flip.setPlaceholderText("of several classes")
            self.flip.setCurrentIndex(-1 if group.label is None else group.label)
        self._show_ticks()

    def _lay_out(self, snapshot: Snapshot, items: list[int]) -> None:
        old, self.tiles = self.tiles, {}
        for index, item in enumerate(items):
            if (tile := old.pop(item, None)) is None:
                tile = ItemTile(snapshot, item)
                tile.tick.toggled.connect(partial(self._tick, item))
            self._grid.removeWidget(tile)
            self._grid.addWidget(tile, *divmod(index, _ACROSS))
            self.tiles[item] = tile
        for tile in old.values():
            discard(tile)

    def _tick(self, item: int, is_ticked: bool) -> None:
        self._chosen = self._chosen | {item} if is_ticked else self._chosen - {item}
        self._show_ticks()

    def _show_ticks(self) -> None:
        for item, tile in self.tiles.items():
            with QSignalBlocker(tile.tick):
                tile.tick.setChecked(item in self._chosen)
        group = self._group
        self.form.offer(self._ticked, group)
        self.back.setEnabled(bool(group and self._chosen & group.labels.keys()))

    def _ruled(self) -> None:
        self._chosen = set()
        if self._number is None:
            self.accept()

    def _rename(self) -> None:
        if (group := self._group) and self.name.text().strip() not in ("", group.name):
            self._session.assign(group._replace(name=self.name.text().strip()), {})

    def _flip(self, label_: int) -> None:
        if (group := self._group) and label_ != group.label:
            self._session.assign(group, dict.fromkeys(group.labels, label_))

    def _take_back(self) -> None:
        if group := self._group:
            members = (item for item in self._ticked if item in group.labels)
            self._session.assign(group, dict.fromkeys(members, ABSTAIN))


def _origin(labelling: LabellingState, item: int, said: str) -> str:
    if item in labelling.replay.answers:
        return said or "You didn't know"
    return f"{said} · fetched" if said else "Fetched, at no query's cost"
