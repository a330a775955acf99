"""The bar along the bottom: what just happened, the play controls and the timeline."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy

from balaf_gui.engine.narration import sentence
from balaf_gui.ui import theme
from balaf_gui.ui.panels.timeline import Timeline
from balaf_gui.ui.player import SPEEDS, Player
from balaf_gui.ui.widgets import column, icon_button, label, row


class Transport(QFrame):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self.setObjectName("transport")
        self._player = player
        self.sentence = label(role="sentence", wrap=True)
        self.sentence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.play = icon_button("play", "Play or pause (Space)", player.toggle, 24)
        self.play.setProperty("role", "play")
        self.play.setFixedSize(44, 44)
        self.speed = QComboBox()
        self.speed.setAccessibleName("Speed")
        self.speed.setToolTip("Speed, in queries a second")
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.addItems([f"{speed} / s" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(player.speed))
        self.speed.currentIndexChanged.connect(lambda index: player.set_speed(SPEEDS[index]))
        self.timeline = Timeline()
        self.timeline.scrubbed.connect(player.seek)
        self.timeline.chosen.connect(player.set_focus)
        self.counter = label(role="strong")
        self.counter.setMinimumWidth(128)
        self.counter.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        buttons = row(
            icon_button("start", "Back to the start (Home)", lambda: player.seek(0), 22),
            icon_button("back", "Step back (←)", lambda: player.step(-1), 22),
            self.play,
            icon_button("forward", "Step (→)", lambda: player.step(1), 22),
            icon_button("end", "Run to the end (End)", lambda: player.seek(player.horizon), 22),
            gap=2,
        )
        controls = row(buttons, self.speed, self.timeline, self.counter, gap=10)
        column(self.sentence, controls, on=self, gap=4).setContentsMargins(14, 7, 14, 6)
        player.moved.connect(self._refresh)
        player.drawn.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        player, snapshot = self._player, self._player.snapshot
        self.play.setIcon(theme.icon("pause" if player.is_playing else "play", "#ffffff"))
        self.timeline.display(snapshot, player.query, player.horizon, player.focus)
        self.counter.setText(f"Query {snapshot.query:,} of {player.horizon:,}" if snapshot else "")
        words = " "
        if snapshot and player.focus < len(snapshot.frames):
            words = sentence(snapshot, player.focus)
            if len(snapshot.frames) > 1 and snapshot.query:
                words = f"{snapshot.scenario.captions[player.focus]} · {words}"
        self.sentence.setText(words)
