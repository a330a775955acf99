"""The items that a person could not label, their groups, and the list of all their answers."""

from collections.abc import Sequence
from functools import cached_property

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.labelling import DONT_KNOW
from balaf_gui.core.events import ABSTAIN, reply_name
from balaf_gui.core.words import isolated
from balaf_gui.explain.labelling import LabellingState
from balaf_gui.explain.narration import mention
from balaf_gui.explain.session import Snapshot
from balaf_gui.explain.tray import worth_a_look
from balaf_gui.ui.labelling.panel import reply_icon
from balaf_gui.ui.labelling.side_by_side import MORE, SideBySide
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import button, column, combo, label, refill, sized
from balaf_gui.ui.widgets.item import ItemList
from balaf_gui.ui.widgets.tabs import TabbedPages


def _few_words(snapshot: Snapshot, item: int) -> str:
    return mention(snapshot, item).removeprefix("“").removesuffix("”")


class Tray(QFrame):
    def __init__(self, app: Application) -> None:
        super().__init__()
        self.setObjectName("side")
        sized(self, least=180)
        self._app, self._player, self._session = app, app.player, app.labelling
        self._listed: object = None
        self.unknown = ItemList("The items that you did not know")
        self.unknown.chosen.connect(self._rule)
        self.help = label(role="small", wrap=True)
        self.suggestion = label(role="recall", wrap=True)
        self._suggested: tuple[int, ...] = ()
        self.more = button(MORE, self._fetch)
        self.rule = button("Now I know…", self._rule, "primary")
        self.groups, self._ruled = combo("Your groups"), QWidget()
        self.take_back = button("Take back this ruling", self._take_back, "link")
        self.take_back.setToolTip("Its items return to the tray, and you can rule on them again")
        column(label("Your groups", "strong"), self.groups, self.take_back, on=self._ruled, gap=3)
        parts = self.help, self.suggestion, self.more, self.unknown, self.rule, self._ruled
        column(*parts, on=(tray := QWidget()))
        self.answers = ItemList("Your answers")
        self.answers.chosen.connect(app.labelling.review)
        answers = QWidget()
        column(label("Click an answer to change it.", "small"), self.answers, on=answers)
        self.pages = TabbedPages({"Tray": tray, "Answers": answers})
        column(self.pages.bar, self.pages, on=self, gap=8).setContentsMargins(12, 8, 12, 12)
        for part in (self.suggestion, self.more, self._ruled):
            part.hide()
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
        classes = snapshot.canvas.data.classes
        unknown = sum(map(len, labelling.tray))
        self.pages.tabs[0].setText(f"Tray {unknown}")
        self.pages.tabs[1].setText(f"Answers {len(labelling.replay.answers)}")
        self.help.setText(
            "Click an item or a pile to see more like it, or to say that you now know."
            if unknown
            else "What you answer with “I don't know” gathers here, similar items together."
        )
        self._suggested = worth_a_look(labelling.tray, labelling.replay.tray)
        self.suggestion.setText(
            f"You didn't know {len(self._suggested)} similar items. "
            "Seeing more of them may help you decide, and costs no query."
        )
        self.suggestion.setVisible(bool(self._suggested))
        self.more.setVisible(bool(self._suggested))
        self.rule.setEnabled(unknown > 0)
        self.help.setVisible(not self._suggested)
        self._fill_tray(snapshot, labelling)
        self._fill_groups(labelling, classes)
        self.answers.clear()
        for number, (item, reply) in reversed(list(enumerate(labelling.replay.answers.items(), 1))):
            said = reply_name(reply, classes, DONT_KNOW)
            words = f"{number}. {said}: {_few_words(snapshot, item)}"
            self.answers.add(item, words, icon=reply_icon(reply))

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
        self.unknown.clear()
        for title, group in groups:
            if title:
                heading = self.unknown.add(group, title)
                heading.setFont(theme.font(theme.zoomed(13), bold=True))
                heading.setBackground(QColor(theme.current().hover))
            for item in group:
                card, words = snapshot.card(item), _few_words(snapshot, item)
                if card.image is not None:
                    words = f"answer {order[item]}" if item in order else "fetched"
                elif item not in order:
                    words += " (fetched)"
                self.unknown.add((item,), words, card)

    def _rule(self, chosen: Sequence[int] = ()) -> None:
        """The whole tray is shown, with the chosen items first and ticked."""
        if labelling := self._session.labelling:
            others = (item for pile in labelling.tray for item in pile if item not in chosen)
            self.side_by_side.show_items([*chosen, *others], chosen)

    def _fetch(self) -> None:
        self.side_by_side.show_items(self._suggested, self._suggested)
        self.side_by_side.fetch()

    def _take_back(self) -> None:
        """The items are shown ticked and named, so that a flip needs only the new class."""
        if labelling := self._session.labelling:
            group = labelling.replay.groups[-1 - self.groups.currentIndex()]
            if self._session.assign(group, dict.fromkeys(group.labels, ABSTAIN)):
                self.side_by_side.show_items([*group.labels], group.labels, group.name)
