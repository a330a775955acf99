"""The lobby: a QR code, the address, who has joined, and what to try if nobody does."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import (
    QDialog,
    QListWidget,
    QListWidgetItem,
    QMessageBox,
    QPushButton,
    QRadioButton,
    QSizePolicy,
    QWidget,
)

from balaf_gui.app.application import Application
from balaf_gui.app.room.prediction import save_votes
from balaf_gui.app.room.room import NOBODY_CAME, PLAIN_HTTP, Listener
from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import isolated, pseudonym
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import (
    button,
    column,
    combo,
    label,
    refill,
    row,
    scrolling,
    sized,
    tick_box,
    toggle,
)
from balaf_gui.ui.widgets.item import ImageView
from balaf_gui.ui.widgets.messages import Alert, ask

PATIENCE = 30


class Lobby(QDialog):
    def __init__(
        self, app: Application, parent: QWidget, choose: Callable[[str, str], Path | None]
    ) -> None:
        super().__init__(parent)
        self._app, self._choose_file, host, view = app, choose, app.room, app.view
        self.setWindowTitle("The room")
        self.code, self.address = ImageView(), label()
        self.code.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.networks = combo("The network to listen on")
        self.networks.textActivated.connect(self._move)
        self.address.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.address.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.address.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.count = label(role="title")
        self.people = QListWidget()
        self.people.setAccessibleName("Who has joined")
        self.aside = button("", self._put_aside)
        self.remove = button("Remove…", self._remove)
        self.people.currentRowChanged.connect(self._offer)
        self.save = button("Save the votes…", self._save_votes)
        self.one_card = QRadioButton("Everyone answers one card")
        self.own_cards = QRadioButton("Each gets their own cards")
        self.own_cards.toggled.connect(self._choose)
        self.activity = label(role="quiet", wrap=True)
        self.locked = tick_box("Lock the room", "Nobody new can join")
        self.locked.toggled.connect(host.lock)
        self.names = tick_box("Show names", "Point at a person to see their personal code")
        self.names.toggled.connect(lambda on: view.change(names=on))
        self.trouble = toggle("Can nobody connect?", role="link")
        self.advice = label(wrap=True)
        self.advice.hide()
        self.trouble.toggled.connect(self.advice.setVisible)
        self.alert = Alert()
        self.begin = button("To the stage", self.hide, "primary")
        self._lay_out()
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._list_networks)
        self._timer.start()
        self._patience = QTimer(self, singleShot=True, interval=1000 * PATIENCE)
        self._patience.timeout.connect(self._advise)
        host.turned.connect(self.refresh)
        host.counted.connect(self.refresh)
        view.watch(self.refresh, "names")

    def open_room(self) -> None:
        try:
            self._app.room.open()
        except BalafError as error:
            self._app.player.failed.emit(error)
            return
        self.resize((self.parentWidget() or self).size() * 0.9)
        self._show_address()
        self.show()
        self._list_networks()
        self.refresh()
        self.activateWindow()
        self._patience.start()

    @property
    def _listener(self) -> Listener:
        assert self._app.room.listener is not None
        return self._app.room.listener

    def refresh(self) -> None:
        app, room = self._app, self._app.room.room
        if room is None or self.isHidden():
            self.hide()
            return
        has_names, joined = app.view.state.names, len(room.roster.members)
        self.count.setText(f"{joined:,} joined" if joined else "Scan to join")
        people, states = room.people, dict.fromkeys(app.room.doubted, " · doubted")
        states |= dict.fromkeys(room.set_aside, " · set aside")
        codes = {member.name: f"Code: {member.code}" for member in room.roster.members.values()}
        if self.people.count() > len(people):
            self.people.clear()
        for at, name in enumerate(sorted(people, key=people.__getitem__)):
            line = self.people.item(at) or QListWidgetItem(self.people)
            shown = f"{isolated(name)} · " * has_names + pseudonym(people[name] - 1)
            line.setText(shown + states.get(name, ""))
            line.setToolTip(codes.get(name, "") * has_names)
            line.setData(Qt.ItemDataRole.UserRole, name)
        self._offer()
        self.save.setVisible(any(member.guesses for member in room.roster.members.values()))
        chosen = self.own_cards if app.room.own_cards else self.one_card
        with QSignalBlocker(self.own_cards), QSignalBlocker(self.locked):
            chosen.setChecked(True)
            self.locked.setChecked(room.roster.is_locked)
        self.names.setChecked(has_names)
        for way in (self.one_card, self.own_cards):
            way.setVisible(app.editor.is_labelling)
        self.activity.setText(_activity(app))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_address()

    def _fit_address(self) -> None:
        width = painting.width_of(self.address.text(), theme.font(100, bold=True))
        pixels = min(int(94 * self.address.width() / width), self.height() // 14)
        self.address.setStyleSheet(f"font-size: {max(pixels, 12)}px; font-weight: 600;")

    def hideEvent(self, event: QHideEvent) -> None:
        if window := self.parentWidget():
            window.activateWindow()

    def _lay_out(self) -> None:
        body = QWidget()
        side = column(
            self.count, self.people, row(self.aside, self.remove),
            row(self.names, self.locked, None, gap=16),
            self.one_card, self.own_cards, self.activity, self.alert, self.save, self.networks,
            row(self.trouble, None), self.advice, label(PLAIN_HTTP, "small", wrap=True),
            on=body, gap=8,
        )  # fmt: skip
        side.setContentsMargins(14, 12, 14, 12)
        side.setStretchFactor(self.people, 1)
        ending = row(button("Close the room", self._app.room.close), None, self.begin)
        right = QWidget()
        column(scrolling(body), ending, on=sized(right, width=330), gap=10)
        whole = row(column(self.code, self.address), right, on=self, gap=20)
        whole.setContentsMargins(16, 16, 16, 16)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.begin.setDefault(True)
        self.begin.setFocus()

    def _advise(self) -> None:
        if (room := self._app.room.room) and not room.roster.members:
            self.trouble.setChecked(True)

    def _list_networks(self) -> None:
        """A hotspot may be joined while the lobby is open, and the old network may be gone."""
        if self.isHidden():
            return
        now, networks = urlsplit(self._listener.addresses[0]).hostname, self._listener.networks
        hosts = {now: networks.get(now or "", "not connected")} | networks
        refill(self.networks, [f"{host} ({name})" for host, name in hosts.items()])
        self.networks.setVisible(len(hosts) > 1)

    def _show_address(self) -> None:
        """The QR code is black on white in either theme, since cameras read that best."""
        import segno

        address = self._listener.addresses[0]
        self.code.display(np.array([*segno.make_qr(address).matrix_iter(scale=16, border=4)]))
        self.code.setAccessibleName(f"A QR code of {address}")
        self.address.setText(address.removeprefix("http://"))
        self.advice.setText(_advice(address))
        self._fit_address()
        self._list_networks()

    def _move(self, entry: str) -> None:
        self._try(lambda: self._listener.move(entry.partition(" ")[0]))
        self.networks.clear()
        self._show_address()
        self._app.room.turned.emit()

    @property
    def _picked(self) -> str:
        line = self.people.currentItem()
        return line.data(Qt.ItemDataRole.UserRole) if line else ""

    def _offer(self) -> None:
        room = self._app.room.room
        is_aside = room is not None and self._picked in room.set_aside
        self.aside.setText("Bring answers back" if is_aside else "Set answers aside")
        self.aside.setEnabled(bool(self._picked) and self._app.editor.is_labelling)
        self.remove.setEnabled(bool(self._picked))

    def _put_aside(self) -> None:
        host, name = self._app.room, self._picked
        is_aside = host.room is not None and name not in host.room.set_aside
        self._try(lambda: host.put_aside([name], is_aside=is_aside))

    def _choose(self, own_cards: bool) -> None:
        host = self._app.room
        words = (
            "The learner starts again, with a new recording. Everyone stays in the room, and the "
            "answers so far stay in their own file."
        )
        if not host.begins_afresh(own_cards=own_cards) or self._confirm(words, "Start again"):
            self._try(lambda: host.choose(own_cards=own_cards))
        self.refresh()

    def _remove(self) -> None:
        name, shown = self._picked, self.people.currentItem().text()
        words = f"Remove “{shown}” and all their answers? This cannot be undone."
        if self._confirm(words, "Remove"):
            self._try(lambda: self._app.room.remove(name))

    def _save_votes(self) -> None:
        roster = self._app.room.roster
        if roster and (path := self._choose_file("Save the votes", "-votes.csv")):
            self._try(lambda: save_votes(roster, path))

    def _confirm(self, words: str, action: str) -> bool:
        answer = ask(self, words, Cancel="Cancel", Discard=action)
        return answer == QMessageBox.StandardButton.Discard

    def _try(self, action: Callable[[], object]) -> None:
        try:
            self.alert.hide()
            action()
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


def _advice(address: str) -> str:
    lines = list(NOBODY_CAME)
    if address.startswith("http://127."):
        lines.insert(0, "This address works only on this computer. Is it on a network?")
    return "\n".join(f"• {line}" for line in lines)
