"""The bar along the bottom: what just happened, the play controls and the timeline."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy, QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.player import SPEEDS
from balaf_gui.core.words import isolated
from balaf_gui.explain.narration import sentence
from balaf_gui.ui.stage.timeline import Timeline
from balaf_gui.ui.stage.tools.bar import ToolBar
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import column, icon_button, label, row, sized, toggle
from balaf_gui.ui.widgets.keys import native_words
from balaf_gui.ui.widgets.terms import TermLabel


class Transport(QFrame):
    def __init__(self, app: Application, tools: ToolBar) -> None:
        super().__init__()
        self.setObjectName("transport")
        player, slow, view = app.player, app.slow, app.view
        self._player, self._slow, self._view, self.tools = player, slow, view, tools
        self.sentence = TermLabel("sentence")
        self.sentence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.play = icon_button("play", "Play or pause (Space)", slow.toggle, 24)
        self.play.setProperty("role", "play")
        sized(self.play, width=44, height=44)
        self.speed = QComboBox()
        self.speed.setAccessibleName("Speed")
        self.speed.setToolTip("Speed, in queries a second")
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.addItems([f"{speed} / s" for speed in SPEEDS])
        self.speed.currentIndexChanged.connect(lambda index: view.change(speed=SPEEDS[index]))
        self.timeline = Timeline()
        self.timeline.scrubbed.connect(player.seek)
        self.timeline.chosen.connect(player.set_focus)
        self.counter = label(role="strong")
        self.counter.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        buttons = row(
            icon_button(
                "start", native_words("Back to the start (Home)"), lambda: player.seek(0), 22
            ),
            icon_button("back", "Step back (←)", lambda: slow.step(-1), 22),
            self.play,
            icon_button("forward", "Step (→)", lambda: slow.step(1), 22),
            icon_button(
                "end", native_words("Run to the end (End)"), lambda: player.seek(player.horizon), 22
            ),
            gap=2,
        )
        self.slow = toggle("Slow", lambda: view.change(slow=not slow.is_on), "tool")
        self.slow.setToolTip("Walk through each query: score, ask, reply, update (S)")
        self._controls = QWidget()
        row(buttons, self.speed, self.slow, self.timeline, self.counter, on=self._controls, gap=10)
        top = row(self.sentence, tools)
        top.setStretch(0, 1)
        box = column(top, tools.options, self._controls, on=self, gap=4)
        box.setContentsMargins(14, 6, 14, 6)
        for signal in (slow.changed, player.moved, player.drawn):
            signal.connect(self._refresh)
        view.watch(self._show_parts, "scene", "controls", "is_revealed", "tool", "speed", "slow")
        view.watch(self._show_parts, "layers")
        self._told: object = None
        self._show_parts()
        self._refresh()

    @property
    def is_empty(self) -> bool:
        is_bare = self.sentence.isHidden() and self.tools.isHidden()
        return is_bare and "timeline" not in self._view.state.controls

    def _show_parts(self) -> None:
        """Before a reveal the timeline would give the answer away. Hidden, it keeps its room."""
        state, policy = self._view.state, self._controls.sizePolicy()
        policy.setRetainSizeWhenHidden("timeline" in state.controls)
        self._controls.setSizePolicy(policy)
        self._controls.setVisible("timeline" in state.controls and state.is_revealed)
        self.sentence.setVisible("figures" in state.layers or state.slow)
        self.tools.setVisible("tools" in state.controls or state.tool is not None)
        self.speed.setCurrentIndex(SPEEDS.index(state.speed))

    def _refresh(self) -> None:
        player, snapshot = self._player, self._player.snapshot
        icon = theme.icon("pause" if self._slow.is_playing else "play", "#ffffff")
        if icon.cacheKey() != self.play.icon().cacheKey():
            self.play.setIcon(icon)
        self.slow.setChecked(self._slow.is_on)
        self.timeline.display(snapshot, player.query, player.horizon, player.focus)
        if self._told == (told := (snapshot, player.horizon, player.focus, self._slow.phase)):
            return
        self._told = told
        is_answering = snapshot and snapshot.labelling  # The card has the next query's number.
        count = "{:,} of {:,} answered" if is_answering else "Query {:,} of {:,}"
        self.counter.setText(count.format(snapshot.query, player.horizon) if snapshot else "")
        # A label of no fixed size would lay the whole window out again at each step.
        widest = re.sub(r"\d", "4", count.format(player.horizon, player.horizon))
        width = round(painting.width_of(widest, theme.font(bold=True))) + 8
        sized(self.counter, width=max(width, 128), height=44)
        words = "\N{NO-BREAK SPACE}"
        if snapshot and player.focus < len(snapshot.frames):
            words = self._slow.sentence or sentence(snapshot, player.focus)
            if len(snapshot.listed) > 1 and snapshot.query:
                words = f"{isolated(snapshot.scenario.captions[player.focus])} · {words}"
        self.sentence.set_plain(words)
