"""The page "Is it working?", for data with no labels to test on."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSlider, QWidget

from balaf_gui.app.application import Application
from balaf_gui.core.words import counted, isolated
from balaf_gui.datasets.tables.grid import shortened
from balaf_gui.explain.outlook import Outlook
from balaf_gui.explain.session import Snapshot
from balaf_gui.explain.spot_check import ROUND
from balaf_gui.ui.charts.item_labels import first_words
from balaf_gui.ui.labelling.panel import reply_icon
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import button, column, frame, label, row, sized
from balaf_gui.ui.widgets.item import ItemList
from balaf_gui.ui.widgets.keys import native_words

_LISTED = 30


class OutlookPage(QWidget):
    def __init__(self, app: Application, export: Callable[[], None]) -> None:
        super().__init__()
        self._app = app
        self.outlook: Outlook | None = None
        self._of: object = None
        self._standing: Mapping[int, int] = {}
        self.verdict, self.basis = label(role="title", wrap=True), label(role="quiet", wrap=True)
        self.advice, self.reason = label(role="title", wrap=True), label(role="quiet", wrap=True)
        self.check = button("", app.labelling.begin_check, "primary")
        self.surest, self.least_sure = ItemList("Surest"), ItemList("Least sure")
        self.how_many = sized(QSlider(Qt.Orientation.Horizontal), width=180)
        self.how_many.setAccessibleName("How many predictions to accept")
        self.how_many.valueChanged.connect(self._offer)
        self.accept, self.accepted = button("", self._accept), label(role="quiet", wrap=True)
        self.unknown = label(role="quiet", wrap=True)
        page = QGridLayout(self)
        page.setContentsMargins(14, 2, 14, 10)
        page.setSpacing(10)
        page.addWidget(_tile(self.verdict, self.basis, self.check), 0, 0)
        page.addWidget(_tile(self.advice, self.reason, self.unknown), 0, 1)
        titles = "Surest predictions", "Least sure: click one to label it"
        for side, view in enumerate((self.surest, self.least_sure)):
            page.addLayout(column(label(titles[side], "heading"), view), 1, side)
            page.setColumnStretch(side, 1)
            view.chosen.connect(app.labelling.pick)
        page.setRowStretch(1, 1)
        save = button("Export labels and predictions…", export)
        bottom = row(self.how_many, self.accept, self.accepted, save, gap=10)
        bottom.setStretch(2, 1)
        page.addLayout(bottom, 2, 0, 1, 2)
        app.player.drawn.connect(self._ask)

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def _ask(self) -> None:
        player, session = self._app.player, self._app.labelling
        if not (self.isVisible() and session.is_unlabelled and (snapshot := player.snapshot)):
            return
        learner = player.focus
        of = snapshot.labelling, learner, theme.current()
        if of != self._of and not player.is_busy:
            self._of = of
            self.accept.setEnabled(False)
            player.send(
                lambda session, _: Outlook.of(session, learner),
                lambda outlook: self._display(snapshot, outlook) if self._of is of else None,
            )

    def _display(self, snapshot: Snapshot, outlook: Outlook) -> None:
        assert snapshot.labelling is not None
        self.outlook = outlook
        self.check.setEnabled(len(outlook.items) > 0)
        for part, words in zip((self.advice, self.reason), outlook.advice, strict=True):
            part.setText(native_words(words))
        unknown = f"You would probably not know {counted(outlook.unknown, 'item')}"
        self.unknown.setText(f"{unknown}, which Accept leaves out." if outlook.unknown else "")
        items = outlook.items.tolist()
        for view, own in ((self.surest, items), (self.least_sure, items[::-1])):
            view.clear()
            for item in own[:_LISTED]:
                predicted, card = int(outlook.pool.labels[item]), snapshot.card(item)
                words = isolated(snapshot.canvas.data.classes[predicted])
                if outlook.pool.is_probability:
                    words += f" {outlook.pool.chances[item]:.0%}"
                if card.image is None:
                    words += f" · {isolated(shortened(first_words(card), 70))}"
                view.add(item, words, card, reply_icon(predicted))
        self._standing = snapshot.labelling.replay.unasked.accepted
        self.how_many.setRange(0, len(items))
        self.how_many.setValue(len(self._standing) or len(items))
        self._offer()

    def _offer(self) -> None:
        """The headline is about the predictions that the button would accept."""
        outlook, count = self.outlook, self.how_many.value()
        assert outlook is not None
        check = outlook.spot_check(count)
        self.verdict.setText(check.verdict)
        self.basis.setText(check.basis)
        self.check.setText(f"Spot-check {ROUND} {'more' if outlook.checks else 'random'} items")
        marked = f"{counted(len(self._standing), 'prediction')} accepted. "
        if self._standing == outlook.surest(count):
            marked += "Exports mark them as predicted."
        else:
            marked += "They differ from those above. Accept again."
        self.accepted.setText(marked if self._standing else "")
        which = "all" if count == len(outlook.items) else "the surest"
        words = f"Accept {which} {count:,}" if count else "Accept none"
        if count and outlook.pool.is_probability:
            words += f", from {outlook.pool.chances[outlook.items[count - 1]]:.0%} sure"
        self.accept.setText(words)
        self.accept.setEnabled(bool(outlook.labelled.any()))

    def _accept(self) -> None:
        if self.outlook:
            self._app.labelling.accept(self.outlook.surest(self.how_many.value()))


def _tile(*parts: QWidget) -> QFrame:
    tile = frame("card")
    column(*parts, None, on=tile).setContentsMargins(14, 10, 14, 10)
    return tile
