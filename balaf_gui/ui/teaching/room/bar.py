"""A line above the stage, with the address for those who come late, and the count so far."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from balaf_gui.app.application import Application
from balaf_gui.core.words import counted
from balaf_gui.ui.widgets.controls import button, label, row


class RoomBar(QFrame):
    def __init__(self, app: Application) -> None:
        super().__init__()
        self._app, host = app, app.room
        self.setProperty("role", "card")
        self.address, self.counts = label(role="heading"), label(wrap=True)
        self.address.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.lobby = button("", lambda: app.dialog_wanted.emit("room.open"), "link")
        self.classroom = button("Class view", lambda: app.dialog_wanted.emit("room.class"), "link")
        self.aside = button("", lambda: host.put_aside(host.doubted), "link")
        line = row(
            self.address, self.counts, self.aside, self.classroom, self.lobby, on=self, gap=14
        )
        line.setContentsMargins(10, 4, 8, 4)
        line.setStretch(1, 1)
        for signal in (host.turned, host.counted, app.player.drawn):
            signal.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        host, kept = self._app.room, self._app.editor.recording_file
        self.setVisible(host.room is not None or host.is_dealing)
        if self.isHidden():
            return
        parts = []
        if host.room:
            parts.append(f"{len(host.room.roster.members):,} joined")
            parts += ["locked"] * host.room.roster.is_locked
        if host.is_dealing:  # Counting them in the recording would hold up the cards.
            labelling = self._app.labelling.labelling
            parts.append(counted(labelling.edge if labelling else 0, "answer"))
        doubted = len(host.doubted)
        self.aside.setText(f"{doubted:,} doubted: set their answers aside")
        self.aside.setVisible(bool(doubted))
        if host.room and host.room.fault:
            parts.append(f"Answers are refused: {host.room.fault}")
        self.counts.setText(" · ".join(parts))
        address = host.listener.addresses[0].removeprefix("http://") if host.listener else ""
        self.address.setText(f"Join at {address}" if address else "The room is closed")
        self.lobby.setText("QR code" if address else "Open to the room")
        saved = kept.recording if kept and kept.kept_in else None
        # `is_room` comes first, since `labellers` reads every entry.
        self.classroom.setVisible(bool(saved and (saved.is_room or saved.labellers)))
