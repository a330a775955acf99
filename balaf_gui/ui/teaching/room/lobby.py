"""The lobby: a QR code, the address, who has joined, and what to try if nobody does."""

from time import monotonic

import numpy as np
from PySide6.QtCore import QRect, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QDialog,
    QListWidget,
    QMessageBox,
    QPushButton,
    QRadioButton,
    QSizePolicy,
    QWidget,
)

from balaf_gui.app.application import Application
from balaf_gui.app.room.room import NOBODY_CAME, PLAIN_HTTP
from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import isolated
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import (
    button,
    column,
    label,
    row,
    scrolling,
    sized,
    tick_box,
    toggle,
)
from balaf_gui.ui.widgets.messages import Alert
from balaf_gui.ui.widgets.painting import image

PATIENCE = 30


class QrCode(QWidget):
    """Black on white in either theme, and in whole pixels, since cameras read that best."""

    def __init__(self, address: str) -> None:
        import segno

        super().__init__()
        self.setAccessibleName(f"A QR code of {address}")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        is_dark = np.array(list(segno.make_qr(address).matrix_iter(border=4)), dtype=bool)
        self._image = image(np.where(is_dark, 0xFF000000, 0xFFFFFFFF).astype(np.uint32))

    def paintEvent(self, event: QPaintEvent) -> None:
        modules = self._image.width()
        side = modules * max(min(self.width(), self.height()) // modules, 1)
        area = QRect(0, 0, side, side)
        area.moveCenter(self.rect().center())
        with QPainter(self) as painter:
            painter.drawImage(area, self._image)


class Lobby(QDialog):
    def __init__(self, app: Application, parent: QWidget) -> None:
        super().__init__(parent)
        self._app, host, view = app, app.room, app.view
        assert host.listener is not None
        self._addresses = addresses = host.listener.addresses
        self.setWindowTitle("The room")
        self.address = label(addresses[0].removeprefix("http://"))
        self.address.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.address.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.address.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.count = label(role="title")
        self.dots = label(role="title", wrap=True)
        self.people = QListWidget()
        self.dots.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.dots.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.people.setAccessibleName("Who has joined")
        self.remove = button("Remove, with their answers…", self._remove)
        self.remove.setEnabled(False)
        self.people.currentRowChanged.connect(lambda at: self.remove.setEnabled(at >= 0))
        self.one_card = QRadioButton("Everyone answers one card")
        self.own_cards = QRadioButton("Each gets their own cards")
        self.own_cards.toggled.connect(self._choose)
        self.activity = label(role="quiet", wrap=True)
        self.locked = tick_box("Lock the room", "Nobody new can join")
        self.locked.toggled.connect(host.lock)
        self.names = tick_box("Show names", "Also to remove somebody")
        self.names.toggled.connect(lambda on: view.change(names=on))
        self.trouble = toggle("Can nobody connect?", role="link")
        self.advice = label(_advice(list(addresses)), wrap=True)
        self.advice.hide()
        self.trouble.toggled.connect(self.advice.setVisible)
        self.alert = Alert()
        self.begin = button("To the stage", self.hide, "primary")
        self._lay_out()
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._advise)
        self._timer.start()
        self.refresh()

    def refresh(self) -> None:
        app, room = self._app, self._app.room.room
        if room is None:
            return
        has_names, joined = app.view.state.names, len(room.roster.members)
        self.count.setText(f"{joined:,} joined" if joined else "Scan to join")
        self.dots.setText("● " * joined)  # People see themselves arrive, with no names.
        self.dots.setVisible(not has_names)
        for part in (self.people, self.remove):
            part.setVisible(has_names)
        names = room.names if has_names else []
        listed = [self.people.item(n).text() for n in range(self.people.count())]
        if listed != names[: len(listed)]:
            self.people.clear()
        self.people.addItems(names[self.people.count() :])
        chosen = self.own_cards if app.room.own_cards else self.one_card
        with QSignalBlocker(self.own_cards), QSignalBlocker(self.locked):
            chosen.setChecked(True)
            self.locked.setChecked(room.roster.is_locked)
        self.names.setChecked(has_names)
        for way in (self.one_card, self.own_cards):
            way.setVisible(app.editor.is_labelling)
        self.activity.setText(_activity(app))

    def resizeEvent(self, event: QResizeEvent) -> None:
        width = painting.width_of(self.address.text(), theme.font(100, bold=True))
        pixels = min(int(94 * self.address.width() / width), self.height() // 14)
        self.address.setStyleSheet(f"font-size: {max(pixels, 12)}px; font-weight: 600;")

    def hideEvent(self, event: QHideEvent) -> None:
        if window := self.parentWidget():
            window.activateWindow()

    def _lay_out(self) -> None:
        body = QWidget()
        side = column(
            self.count, self.dots, self.people, self.remove,
            row(self.names, self.locked, None, gap=16),
            self.one_card, self.own_cards, self.activity, self.alert, row(self.trouble, None),
            self.advice, label(PLAIN_HTTP, "small", wrap=True),
            on=body, gap=8,
        )  # fmt: skip
        side.setContentsMargins(14, 12, 14, 12)
        for part in (self.dots, self.people):
            side.setStretchFactor(part, 1)
        ending = row(button("Close the room", self._app.room.close), None, self.begin)
        right = QWidget()
        column(scrolling(body), ending, on=sized(right, width=330), gap=10)
        whole = row(column(QrCode(self._addresses[0]), self.address), right, on=self, gap=20)
        whole.setContentsMargins(16, 16, 16, 16)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.begin.setDefault(True)
        self.begin.setFocus()

    def _advise(self) -> None:
        host = self._app.room
        is_empty = host.room is not None and not host.room.roster.members
        if not is_empty or monotonic() - host.opened_at > PATIENCE:
            self._timer.stop()
            self.trouble.setChecked(is_empty or self.trouble.isChecked())

    def _choose(self, own_cards: bool) -> None:
        try:
            self.alert.hide()
            self._app.room.choose(own_cards=own_cards)
        except BalafError as error:
            self.alert.display(error)

    def _remove(self) -> None:
        name, question = self.people.currentItem().text(), QMessageBox(self)
        question.setWindowTitle("BALAF")
        question.setTextFormat(Qt.TextFormat.PlainText)
        question.setText(f"Remove “{isolated(name)}” and all their answers? This cannot be undone.")
        question.addButton(QMessageBox.StandardButton.Cancel)
        question.addButton(QMessageBox.StandardButton.Discard).setText("Remove")
        answer = question.exec()
        question.deleteLater()
        try:
            if answer == QMessageBox.StandardButton.Discard:
                self._app.room.remove(name)
        except BalafError as error:
            self.alert.display(error)


def _activity(app: Application) -> str:
    if app.view.state.lesson and not app.editor.is_labelling:
        return "When a scene asks for a prediction, its question goes to the phones."
    if not app.editor.is_labelling:
        return "The phones wait. Open a lesson, or a scenario in which you are the oracle."
    if app.room.own_cards:
        budget = app.editor.document.scenario.budget
        return f"Each answers up to {budget:,}, chosen by what they have known so far."
    return "The majority is the reply. A split counts as “I don't know”."


def _advice(addresses: list[str]) -> str:
    lines = list(NOBODY_CAME)
    if addresses[0].startswith("http://127."):
        lines.insert(0, "This address works only on this computer. Is it on a network?")
    lines += [f"This computer is also at {other}" for other in addresses[1:]]
    return "\n".join(f"• {line}" for line in lines)
