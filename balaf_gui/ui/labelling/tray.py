"""The items that a person could not label, and the list of all their answers."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QMouseEvent, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStackedWidget,
    QWidget,
)

from balaf_gui.app.labelling import LabellingSession
from balaf_gui.app.player import Player
from balaf_gui.app.room.host import RoomHost
from balaf_gui.core.events import reply_name
from balaf_gui.explain.labelling import LabellingState
from balaf_gui.explain.narration import mention
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui import theme
from balaf_gui.ui.labelling.panel import DONT_KNOW, reply_icon
from balaf_gui.ui.plots.colouring import ink_image
from balaf_gui.ui.widgets import button, column, combo, label, row, scrolling, sized

_ITEMS = Qt.ItemDataRole.UserRole
Check = Qt.CheckState


def _words(snapshot: Snapshot, item: int) -> str:
    return mention(snapshot, item).removeprefix("“").removesuffix("”")


def _thumbnail(snapshot: Snapshot, item: int) -> QPixmap | None:
    ink = snapshot.card(item).image
    if ink is None:
        return None
    mode = Qt.TransformationMode(ink.shape[1] > 40)
    picture = QPixmap.fromImage(ink_image(ink))
    return picture.scaled(96, 96, Qt.AspectRatioMode.KeepAspectRatio, mode)


def _list(made: QListWidget, name: str) -> QListWidget:
    made.setAccessibleName(name)
    made.setWordWrap(True)
    made.setTextElideMode(Qt.TextElideMode.ElideNone)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


class Ticks(QListWidget):
    """A click anywhere on a line ticks it."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if line := self.itemAt(event.position().toPoint()):
            is_ticked = line.checkState() == Check.Checked
            line.setCheckState(Check.Unchecked if is_ticked else Check.Checked)


class Tray(QFrame):
    def __init__(self, player: Player, session: LabellingSession, host: RoomHost) -> None:
        super().__init__()
        self.setObjectName("side")
        sized(self, least=180)
        self._player, self._session, self._host = player, session, host
        self.chosen: set[int] = set()
        self._listed: object = None
        self.unknown = _list(Ticks(), "The items that you did not know")
        self.unknown.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.unknown.itemChanged.connect(self._tick)
        self.help = label(role="small", wrap=True)
        self.name = QLineEdit(maxLength=60, placeholderText="Name the group")
        self.name.setAccessibleName("The name of the group")
        self.name.returnPressed.connect(self._relabel)
        self.label = combo()
        self.label.setAccessibleName("Their class")
        self.know = button("Now I know", self._relabel, "primary")
        self.vote = button("Let the room vote", self._put_to_vote)
        host.turned.connect(self._enable)
        self.name.textChanged.connect(self._enable)
        self.label.currentIndexChanged.connect(self._enable)
        tray = QWidget()
        column(self.help, self.unknown, self.name, self.vote, self.label, self.know, on=tray)
        self.answers = _list(QListWidget(), "Your answers")
        self.answers.itemActivated.connect(self._review)
        self.answers.itemClicked.connect(self._review)
        answers = QWidget()
        column(label("Click an answer to change it.", "small"), self.answers, on=answers)
        self._pages = QStackedWidget()
        self._pages.addWidget(tray)
        self._pages.addWidget(answers)
        self.tabs = [button("", partial(self.turn, page), "tab") for page in (0, 1)]
        box = column(row(*self.tabs, gap=0), self._pages, on=self, gap=8)
        box.setContentsMargins(12, 8, 12, 12)
        for tab in self.tabs:
            tab.setCheckable(True)
        self.turn(0)
        session.changed.connect(self._refresh)
        self._refresh()

    def turn(self, page: int) -> None:
        self._pages.setCurrentIndex(page)
        for index, tab in enumerate(self.tabs):
            tab.setChecked(index == page)

    def take_keys(self) -> None:
        self.turn(0)
        self.unknown.setFocus()

    def _refresh(self) -> None:
        snapshot, labelling = self._player.snapshot, self._session.labelling
        listed = labelling, theme.current(), theme.zoom()
        if snapshot is None or labelling is None or self._listed == listed:
            return
        self._listed = listed
        self.unknown.setIconSize(QSize(48, 48) * theme.zoom())
        classes = snapshot.canvas.data.classes
        unknown = {item for group in labelling.tray for item in group}
        self.chosen &= unknown
        self.tabs[0].setText(f"Tray {len(unknown)}")
        self.tabs[1].setText(f"Answers {len(labelling.replay.answers)}")
        self.help.setText(
            "Had an epiphany? Tick the items that you now understand."
            if unknown
            else "What you answer with “I don't know” gathers here, similar items together."
        )
        options = ["Their class…", *classes, "It differs by item…"]
        if options != [self.label.itemText(n) for n in range(self.label.count())]:
            self.label.clear()
            self.label.addItems(options)
        self._fill_tray(snapshot, labelling.tray)
        self.answers.clear()
        for number, (item, reply) in reversed(list(enumerate(labelling.replay.answers.items(), 1))):
            words = f"{number}. {reply_name(reply, classes, DONT_KNOW)}: {_words(snapshot, item)}"
            line = QListWidgetItem(reply_icon(reply), words, self.answers)
            line.setData(_ITEMS, item)

    def _fill_tray(self, snapshot: Snapshot, tray: tuple[tuple[int, ...], ...]) -> None:
        groups = [(f"{len(group)} alike", group) for group in tray if len(group) > 1]
        if single := tuple(group[0] for group in tray if len(group) == 1):
            groups.append(("Others" if groups else "", single))
        order = list(snapshot.labelling.replay.answers) if snapshot.labelling else []
        with QSignalBlocker(self.unknown):
            self.unknown.clear()
            for title, group in groups:
                if title:
                    heading = QListWidgetItem(title, self.unknown)
                    heading.setFont(theme.font(theme.zoomed(13), bold=True))
                    heading.setBackground(QColor(theme.current().hover))
                    heading.setData(_ITEMS, group)
                for item in group:
                    line = QListWidgetItem(_words(snapshot, item), self.unknown)
                    line.setData(_ITEMS, (item,))
                    if picture := _thumbnail(snapshot, item):
                        line.setIcon(QIcon(picture))
                        line.setText(f"answer {order.index(item) + 1}")
        self._show_ticks()

    def _tick(self, line: QListWidgetItem) -> None:
        items = set(line.data(_ITEMS))
        is_ticked = line.checkState() == Check.Checked
        self.chosen = self.chosen | items if is_ticked else self.chosen - items
        self._show_ticks()

    def _show_ticks(self) -> None:
        with QSignalBlocker(self.unknown):
            for line in map(self.unknown.item, range(self.unknown.count())):
                is_ticked = self.chosen.issuperset(line.data(_ITEMS))
                line.setCheckState(Check.Checked if is_ticked else Check.Unchecked)
        self._enable()

    def _enable(self) -> None:
        self.know.setEnabled(bool(self.chosen) and self.label.currentIndex() > 0)
        self.vote.setVisible(self._host.room is not None)
        for part in (self.name, self.label, self.vote):
            part.setEnabled(bool(self.chosen))

    def _review(self, line: QListWidgetItem) -> None:
        self._session.review(line.data(_ITEMS))

    def _put_to_vote(self) -> None:
        if labelling := self._session.labelling:
            items = tuple(item for item in labelling.replay.answers if item in self.chosen)
            self._host.put_to_vote(self._group_name(labelling), items)
            self.name.clear()
            self.name.clearFocus()

    def _group_name(self, labelling: LabellingState) -> str:
        return self.name.text().strip() or f"group {len(labelling.replay.epiphanies) + 1}"

    def _relabel(self) -> None:
        snapshot, labelling = self._player.snapshot, self._session.labelling
        if not (snapshot and labelling and self.know.isEnabled()):
            return
        items = [item for item in labelling.replay.answers if item in self.chosen]
        labels = dict.fromkeys(items, self.label.currentIndex() - 1)
        if self.label.currentIndex() > len(snapshot.canvas.data.classes):
            dialog = OneByOne(snapshot, items, self)
            labels = dialog.labels() if dialog.exec() else {}
            dialog.deleteLater()
        if labels and self._session.relabel(self._group_name(labelling), labels):
            self.name.clear()
            if focused := self.focusWidget():
                focused.clearFocus()
            self.label.setCurrentIndex(0)


class OneByOne(QDialog):
    """This dialog asks for each item's class, in a group that the boundary runs through."""

    def __init__(self, snapshot: Snapshot, items: list[int], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Now I know")
        self.choices: dict[int, QComboBox] = {}
        body = QWidget()
        lines = column(on=body)
        lines.setContentsMargins(10, 10, 10, 10)
        for item in items:
            self.choices[item] = choice = combo()
            choice.setAccessibleName(f"The class of {_words(snapshot, item)}")
            choice.addItems(["Still unsure", *snapshot.canvas.data.classes])
            choice.setFixedWidth(160)
            shown = label(_words(snapshot, item), wrap=True)
            if picture := _thumbnail(snapshot, item):
                shown.setPixmap(picture)
            lines.addLayout(row(shown, choice))
        lines.addStretch(1)
        self.done_ = button("Now I know", self.accept, "primary")
        self.done_.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), self.done_)
        column(scrolling(body), buttons, on=self).setContentsMargins(12, 12, 12, 12)
        self.resize(520, 440)

    def labels(self) -> dict[int, int]:
        chosen = {item: choice.currentIndex() for item, choice in self.choices.items()}
        return {item: index - 1 for item, index in chosen.items() if index}
