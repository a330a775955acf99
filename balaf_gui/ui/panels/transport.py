"""The bar along the bottom: what just happened, the play controls and the timeline."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy, QWidget

from balaf_gui.core.words import isolated
from balaf_gui.explain.narration import sentence
from balaf_gui.ui import theme
from balaf_gui.ui.panels.timeline import Timeline
from balaf_gui.ui.player import SPEEDS, Player
from balaf_gui.ui.tools.bar import ToolBar
from balaf_gui.ui.why.slow import SlowMode
from balaf_gui.ui.widgets import button, column, icon_button, label, row, sized


class Transport(QFrame):
    def __init__(self, player: Player, slow: SlowMode, tools: ToolBar) -> None:
        super().__init__()
        self.setObjectName("transport")
        self._player, self._slow, self.tools = player, slow, tools
        self.sentence = label(role="sentence", wrap=True)
        self.sentence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.play = icon_button("play", "Play or pause (Space)", slow.toggle, 24)
        self.play.setProperty("role", "play")
        sized(self.play, width=44, height=44)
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
        sized(self.counter, least=128)
        self.counter.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        buttons = row(
            icon_button("start", "Back to the start (Home)", lambda: player.seek(0), 22),
            icon_button("back", "Step back (←)", lambda: slow.step(-1), 22),
            self.play,
            icon_button("forward", "Step (→)", lambda: slow.step(1), 22),
            icon_button("end", "Run to the end (End)", lambda: player.seek(player.horizon), 22),
            gap=2,
        )
        self.slow = button("Slow", lambda: slow.set_on(not slow.is_on), "tool")
        self.slow.setCheckable(True)
        self.slow.setToolTip("Walk through each query: score, ask, reply, update (S)")
        self._controls = QWidget()
        row(buttons, self.speed, self.slow, self.timeline, self.counter, on=self._controls, gap=10)
        top = row(self.sentence, tools)
        top.setStretch(0, 1)
        box = column(top, tools.options, self._controls, on=self, gap=4)
        box.setContentsMargins(14, 6, 14, 6)
        slow.changed.connect(self._refresh)
        player.moved.connect(self._refresh)
        player.drawn.connect(self._refresh)
        self._refresh()

    def show_parts(self, *, timeline: bool, concealed: bool, tools: bool) -> None:
        """A concealed timeline keeps its room, so that the stage stays put when it appears."""
        policy = self._controls.sizePolicy()
        policy.setRetainSizeWhenHidden(timeline)
        self._controls.setSizePolicy(policy)
        self._controls.setVisible(timeline and not concealed)
        self.tools.setVisible(tools)

    def _refresh(self) -> None:
        player, snapshot = self._player, self._player.snapshot
        self.play.setIcon(theme.icon("pause" if self._slow.is_playing else "play", "#ffffff"))
        self.slow.setChecked(self._slow.is_on)
        self.timeline.display(snapshot, player.query, player.horizon, player.focus)
        self.counter.setText(f"Query {snapshot.query:,} of {player.horizon:,}" if snapshot else "")
        words = " "
        if snapshot and player.focus < len(snapshot.frames):
            words = self._slow.sentence or sentence(snapshot, player.focus)
            if len(snapshot.listed) > 1 and snapshot.query:
                words = f"{isolated(snapshot.scenario.captions[player.focus])} · {words}"
        self.sentence.setText(words)
