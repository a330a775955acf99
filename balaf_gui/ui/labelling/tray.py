"""The items that a person could not label, their groups, and the list of all their answers."""

from functools import cached_property

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QMouseEvent, QPixmap
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QWidget

from balaf_gui.app.application import Application
from balaf_gui.core.events import ABSTAIN, reply_name
from balaf_gui.core.words import isolated
from balaf_gui.explain.labelling import LabellingState
from balaf_gui.explain.narration import mention
from balaf_gui.explain.session import Snapshot
from balaf_gui.explain.tray import worth_a_look
from balaf_gui.ui.labelling.bars import DONT_KNOW
from balaf_gui.ui.labelling.panel import reply_icon
from balaf_gui.ui.labelling.side_by_side import MORE, SideBySide
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import button, column, combo, label, refill, sized
from balaf_gui.ui.widgets.painting import ink_image
from balaf_gui.ui.widgets.tabs import TabbedPages

_ITEMS = Qt.ItemDataRole.UserRole
Check = Qt.CheckState


def _list(made: QListWidget, name: str) -> QListWidget:
    made.setAccessibleName(name)
    made.setWordWrap(True)
    made.setTextElideMode(Qt.TextElideMode.ElideNone)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


def _few_words(snapshot: Snapshot, item: int) -> str:
    return mention(snapshot, item).removeprefix("“").removesuffix("”")


class Ticks(QListWidget):
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if line := self.itemAt(event.position().toPoint()):
            is_ticked = line.checkState() == Check.Checked
            line.setCheckState(Check.Unchecked if is_ticked else Check.Checked)


class Tray(QFrame):
    def __init__(self, app: Application) -> None:
        super().__init__()
        self.setObjectName("side")
        sized(self, least=180)
        self._app, self._player, self._session = app, app.player, app.labelling
        self.chosen: set[int] = set()
        self._listed: object = None
        self.unknown = _list(Ticks(), "The items that you did not know")
        self.unknown.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.unknown.itemChanged.connect(self._tick)
        self.help = label(role="small", wrap=True)
        self.suggestion = label(role="recall", wrap=True)
        self._suggested: tuple[int, ...] = ()
        self.more = button(MORE, self._fetch)
        self.rule = button("Now I know…", self._rule, "primary")
        self.groups, self._ruled = combo(), QWidget()
        self.groups.setAccessibleName("Your groups")
        self.take_back = button("Take back this ruling", self._take_back, "link")
        self.take_back.setToolTip("Its items return to the tray, and you can rule on them again")
        column(label("Your groups", "strong"), self.groups, self.take_back, on=self._ruled, gap=3)
        parts = self.help, self.suggestion, self.more, self.unknown, self.rule, self._ruled
        column(*parts, on=(tray := QWidget()))
        self.answers = _list(QListWidget(), "Your answers")
        self.answers.itemActivated.connect(self._review)
        self.answers.itemClicked.connect(self._review)
        answers = QWidget()
        column(label("Click an answer to change it.", "small"), self.answers, on=answers)
        self.pages = TabbedPages({"Tray": tray, "Answers": answers})
        column(self.pages.bar, self.pages, on=self, gap=8).setContentsMargins(12, 8, 12, 12)
        app.labelling.changed.connect(self._refresh)
        self._refresh()

    @cached_property
    def side_by_side(self) -> SideBySide:
        return SideBySide(self._app, self)

    def take_keys(self) -> None:
        self.pages.turn(0)
        self.unknown.setFocus()

    def _refresh(self) -> None:
        snapshot, labelling = self._player.snapshot, self._session.labelling
        self.setEnabled(labelling is not None)  # While a file opens, it lists the last one's items.
        listed = labelling, theme.current(), theme.zoom()
        if snapshot is None or labelling is None or self._listed == listed:
            return
        self._listed = listed
        self.unknown.setIconSize(QSize(48, 48) * theme.zoom())
        classes = snapshot.canvas.data.classes
        unknown = {item for group in labelling.tray for item in group}
        self.chosen &= unknown
        self.pages.tabs[0].setText(f"Tray {len(unknown)}")
        self.pages.tabs[1].setText(f"Answers {len(labelling.replay.answers)}")
        self.help.setText(
            "Tick items to see more like them, or to say that you now understand them."
            if unknown
            else "What you answer with “I don't know” gathers here, similar items together."
        )
        self._suggested = worth_a_look(labelling.tray, labelling.replay.tray)
        self.suggestion.setText(
            f"You didn't know {len(self._suggested)} similar items. "
            "Seeing more of them may help you decide, and costs no query."
        )
        self.suggestion.setVisible(bool(self._suggested))
        self.help.setVisible(not self._suggested)
        self._fill_tray(snapshot, labelling)
        self._fill_groups(labelling, classes)
        self.answers.clear()
        for number, (item, reply) in reversed(list(enumerate(labelling.replay.answers.items(), 1))):
            said = reply_name(reply, classes, DONT_KNOW)
            words = f"{number}. {said}: {_few_words(snapshot, item)}"
            line = QListWidgetItem(reply_icon(reply), words, self.answers)
            line.setData(_ITEMS, item)

    def _fill_groups(self, labelling: LabellingState, classes: tuple[str, ...]) -> None:
        lines = []
        for group in reversed(labelling.replay.groups):
            ruled = "it differs" if group.label is None else isolated(classes[group.label])
            lines.append(f"★ {isolated(group.name)}: {ruled} ({len(group.labels)})")
        refill(self.groups, lines)
        self._ruled.setVisible(bool(lines))

    def _fill_tray(self, snapshot: Snapshot, labelling: LabellingState) -> None:
        tray = labelling.tray
        groups = [(f"{len(group)} alike", group) for group in tray if len(group) > 1]
        if single := tuple(group[0] for group in tray if len(group) == 1):
            groups.append(("Others" if groups else "", single))
        order = {item: number for number, item in enumerate(labelling.replay.answers, 1)}
        with QSignalBlocker(self.unknown):
            self.unknown.clear()
            for title, group in groups:
                if title:
                    heading = QListWidgetItem(title, self.unknown)
                    heading.setFont(theme.font(theme.zoomed(13), bold=True))
                    heading.setBackground(QColor(theme.current().hover))
                    heading.setData(_ITEMS, group)
                for item in group:
                    line = QListWidgetItem(_few_words(snapshot, item), self.unknown)
                    line.setData(_ITEMS, (item,))
                    if (ink := snapshot.card(item).image) is not None:
                        picture = ink_image(ink).scaled(96, 96, Qt.AspectRatioMode.KeepAspectRatio)
                        line.setIcon(QIcon(QPixmap.fromImage(picture)))
                        line.setText(f"answer {order[item]}" if item in order else "fetched")
                    elif item not in order:
                        line.setText(f"{line.text()} (fetched)")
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
        self.more.setEnabled(bool(self.chosen or self._suggested))
        self.rule.setEnabled(self.unknown.count() > 0)

    def _rule(self) -> None:
        """With nothing ticked, the whole tray is shown."""
        if labelling := self._session.labelling:
            waiting = [item for pile in labelling.tray for item in pile]
            self.side_by_side.show_items(sorted(self.chosen) or waiting, self.chosen)

    def _fetch(self) -> None:
        like = sorted(self.chosen) or self._suggested
        self.side_by_side.show_items(like, like)
        self.side_by_side.fetch()

    def _take_back(self) -> None:
        """The items are shown ticked and named, so that a flip needs only the new class."""
        if labelling := self._session.labelling:
            group = labelling.replay.groups[-1 - self.groups.currentIndex()]
            if self._session.assign(group, dict.fromkeys(group.labels, ABSTAIN)):
                self.side_by_side.show_items([*group.labels], group.labels, group.name)

    def _review(self, line: QListWidgetItem) -> None:
        self._session.review(line.data(_ITEMS))
