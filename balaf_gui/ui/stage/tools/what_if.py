"""Forking the followed learner's run at the shown query."""

from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QFormLayout, QWidget

from balaf_gui.app.editor import Editor
from balaf_gui.app.player import Player
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import reply_name
from balaf_gui.core.spec import parameters
from balaf_gui.core.words import isolated
from balaf_gui.explain.narration import mention
from balaf_gui.explain.session import Snapshot
from balaf_gui.learners import LEARNERS
from balaf_gui.learners.by_hand import ByHand
from balaf_gui.oracles.epiphany import Epiphany
from balaf_gui.scenario.schema import MAX_LEARNERS
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import button, column, combo, label, row


def fork(editor: Editor, player: Player, parent: QWidget) -> None:
    """Ask what is to differ, and put both futures on stage."""
    player.pause()
    if editor.recording and editor.recording.is_room:
        raise BalafError("a room's answers cannot be forked: nobody is there to answer afresh.")
    if player.snapshot is None or not player.is_current:
        return
    learner, count = player.focus, len(player.snapshot.frames)
    dialog = WhatIf(player.snapshot, learner, parent)
    table = dialog.table() if dialog.exec() else None
    dialog.deleteLater()
    if table:
        editor.edit((("learners", count), table))
        player.put_on_stage(learner, count)


class WhatIf(QDialog):
    def __init__(self, snapshot: Snapshot, learner: int, parent: QWidget) -> None:
        frame, scenario = snapshot.frames[learner], snapshot.scenario
        if not frame.queries:
            raise BalafError("there is nothing to fork yet. Step to a query first.")
        if len(scenario.learners) >= MAX_LEARNERS:
            raise BalafError(f"a fork is a learner, and {MAX_LEARNERS} are the most. Remove one.")
        super().__init__(parent)
        self.setWindowTitle("What if?")
        self._scenario, self._learner, self._at = scenario, learner, len(frame.queries)
        last, spec = frame.queries[-1], scenario.learners[learner]
        classes = snapshot.canvas.data.classes
        self.reply, self.epiphany, self.kind = combo(), combo(), combo()
        self.beta = QDoubleSpinBox(decimals=4, maximum=1, singleStep=0.05)
        given = reply_name(last.reply, classes)
        self.reply.addItem(f"stays “{given}”")
        for name in (*classes, "⊥"):
            if name != given:
                self.reply.addItem(f"was “{isolated(name)}”", name)
        self.epiphany.addItem("none")
        blind = [k for k in range(len(snapshot.region_names)) if k not in frame.epiphanies]
        for region in blind:
            name, owner = isolated(snapshot.region_names[region]), snapshot.owner_of(region)
            self.epiphany.addItem(f"now, {owner and f'for {isolated(owner)} '}on {name}", [region])
        if len(blind) > 1:
            self.epiphany.addItem("now, on every region", blind)
        for kind in LEARNERS.values():
            can_go_on = kind.reads_a_stream == spec.reads_a_stream and kind is not ByHand
            if kind is type(spec) or can_go_on:
                self.kind.addItem(kind.title, kind.kind)
        self.kind.setCurrentIndex(self.kind.findData(spec.kind))
        self.beta.setValue(getattr(scenario.oracle, "beta", 0))
        self._beta = self.beta.value()
        form = QFormLayout()
        for name, field, applies in (
            ("The last reply", self.reply, True),
            ("An epiphany", self.epiphany, bool(blind)),
            ("β from here on", self.beta, isinstance(scenario.oracle, Epiphany)),
            ("The learner from here on", self.kind, True),
        ):
            field.setAccessibleName(name)
            form.addRow(name, field)
            form.setRowVisible(field, applies)
        about = (
            f"{isolated(scenario.captions[learner])} asked about "
            f"{mention(snapshot, last.item)} in query "
            f"{self._at:,}. Change something, and both futures run side by side."
        )
        self.fork = button("Fork", self.accept, "primary")
        self.fork.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), self.fork)
        box = column(label(about, wrap=True), form, buttons, on=self, gap=12)
        box.setContentsMargins(16, 14, 16, 14)
        self.setMinimumWidth(theme.zoomed(440))

    def table(self) -> dict[str, object]:
        """Return the new learner's table, for the scenario."""
        spec, kind = self._scenario.learners[self._learner], LEARNERS[self.kind.currentData()]
        own, new = parameters(type(spec)), parameters(kind)
        stated = spec.model_dump(mode="json", exclude_defaults=True, exclude={"name", "fork"})
        fork = {
            "of": self._learner,
            "at": self._at,
            "reply": self.reply.currentData(),
            "epiphanies": self.epiphany.currentData(),
            "beta": None if self.beta.value() == self._beta else self.beta.value(),
        }
        return {
            "kind": kind.kind,
            **{key: value for key, value in stated.items() if new.get(key) == own[key]},
            "fork": {key: value for key, value in fork.items() if value is not None},
        }
