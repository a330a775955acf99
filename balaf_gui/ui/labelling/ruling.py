"""The controls with which a person rules on some items."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit, QWidget

from balaf_gui.app.labelling import LabellingSession
from balaf_gui.app.player import Player
from balaf_gui.core.words import isolated
from balaf_gui.engine.replay import RuledGroup
from balaf_gui.explain.narration import mention
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.widgets.controls import button, column, combo, label, refill, row, scrolling
from balaf_gui.ui.widgets.painting import ink_image

MORE = "Show me more like this"
MAX_NAME = 60


def few_words(snapshot: Snapshot, item: int) -> str:
    return mention(snapshot, item).removeprefix("“").removesuffix("”")


def thumbnail(snapshot: Snapshot, item: int) -> QPixmap | None:
    ink = snapshot.card(item).image
    if ink is None:
        return None
    mode = Qt.TransformationMode(ink.shape[1] > 40)
    picture = QPixmap.fromImage(ink_image(ink))
    return picture.scaled(96, 96, Qt.AspectRatioMode.KeepAspectRatio, mode)


class RulingForm:
    """Inputs for a group's name and class. The owner lays them out, and calls `offer`."""

    def __init__(
        self, player: Player, session: LabellingSession, done: Callable[[], object]
    ) -> None:
        self._player, self._session, self._done = player, session, done
        self._items: Sequence[int] = ()
        self._source: RuledGroup | None = None
        self._classes: tuple[str, ...] = ()
        self._groups: tuple[RuledGroup, ...] = ()
        self.name = QLineEdit(maxLength=MAX_NAME, placeholderText="Name the group")
        self.name.setAccessibleName("The name of the group")
        self.name.returnPressed.connect(self._rule)
        self.label = combo()
        self.label.setAccessibleName("Their class")
        self.label.currentIndexChanged.connect(lambda: self._enable())
        self.know = button("Now I know", self._rule, "primary")

    @property
    def group_name(self) -> str:
        last = max((group.number for group in self._groups), default=-1)
        return self.name.text().strip() or f"group {last + 2}"

    def offer(self, items: Sequence[int], source: RuledGroup | None = None) -> None:
        """With a source, the new group is split from that one, which is not an epiphany."""
        data, labelling = self._player.data, self._session.labelling
        if data is None or labelling is None:
            return
        self._items, self._source = items, source
        self._classes, self._groups = data.classes, labelling.replay.groups
        options = ["Their class…", *data.classes, "It differs by item…"]
        options += [f"Add to “{isolated(group.name)}”" for group in self._groups]
        refill(self.label, options)
        self._enable()

    def aim_at(self, group: RuledGroup) -> None:
        numbers = [each.number for each in self._groups]
        self.label.setCurrentIndex(len(self._classes) + 2 + numbers.index(group.number))

    @property
    def _target(self) -> RuledGroup | None:
        index = self.label.currentIndex() - len(self._classes) - 2
        return self._groups[index] if index >= 0 else None

    def _enable(self) -> None:
        self.know.setText("Add" if self._target else "Split off" if self._source else "Now I know")
        self.know.setEnabled(bool(self._items) and self.label.currentIndex() > 0)
        self.label.setEnabled(bool(self._items))
        self.name.setEnabled(bool(self._items) and self._target is None)

    def _rule(self) -> None:
        snapshot, target, name = self._player.snapshot, self._target, self.group_name
        if not (snapshot and self.know.isEnabled()):
            return
        shared = target.label if target else self.label.currentIndex() - 1
        if shared is not None and shared < len(self._classes):
            labels = dict.fromkeys(self._items, shared)
        else:
            dialog = OneByOne(snapshot, self._items, self.know.window())
            labels = dialog.labels() if dialog.exec() else {}
            dialog.deleteLater()
        if not labels:
            return
        if group := target or self._source:
            is_done = self._session.assign(group, labels, split_as="" if target else name)
        else:
            is_done = self._session.relabel(name, labels)
        if is_done:
            self.name.clear()
            self.label.setCurrentIndex(0)
            self._done()


class OneByOne(QDialog):
    def __init__(self, snapshot: Snapshot, items: Sequence[int], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Now I know")
        self.choices: dict[int, QComboBox] = {}
        body = QWidget()
        lines = column(on=body)
        lines.setContentsMargins(10, 10, 10, 10)
        for item in items:
            self.choices[item] = choice = combo()
            choice.setAccessibleName(f"The class of {few_words(snapshot, item)}")
            choice.addItems(["Still unsure", *snapshot.canvas.data.classes])
            choice.setFixedWidth(160)
            shown = label(few_words(snapshot, item), wrap=True)
            if picture := thumbnail(snapshot, item):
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
