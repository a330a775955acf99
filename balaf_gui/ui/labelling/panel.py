"""The card, and a button and a key for each answer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QIcon, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QInputDialog,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from balaf_gui.app.application import Application
from balaf_gui.app.labelling import CLASS_KEYS, DONT_KNOW, ShownCard, answer_keys
from balaf_gui.core.events import ABSTAIN, Reply, Stopped, reply_name
from balaf_gui.core.limits import MAX_BUDGET, MAX_CLASSES
from balaf_gui.core.words import counted, isolated
from balaf_gui.explain.labelling import LabellingState
from balaf_gui.explain.narration import wrong_rulings
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.labelling.card import CardView, Examples
from balaf_gui.ui.labelling.keyboard import KeyFilter
from balaf_gui.ui.labelling.tally import Tally
from balaf_gui.ui.widgets import symbols, theme
from balaf_gui.ui.widgets.controls import button, column, discard, label, menu_text, row, sized, tip
from balaf_gui.ui.widgets.item import truth_of
from balaf_gui.ui.widgets.keys import native_words
from balaf_gui.ui.widgets.painting import pixmap


def reply_icon(reply: Reply) -> QIcon:
    return QIcon(pixmap(QSizeF(40, 40), 1, lambda p: symbols.mark(p, reply, 20, 20, 28)))


class LabellingPanel(QFrame):
    def __init__(self, app: Application, debrief: Callable[[], None]) -> None:
        super().__init__()
        sized(self, least=250)
        editor, session = app.editor, app.labelling
        self._editor, self._player, self._session = editor, app.player, session
        self._held = KeyFilter(self, self._press_key)
        self.heading = label(role="quiet", wrap=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.question = label(role="title", wrap=True)
        self.examples, self.card = Examples(), CardView()
        self.truth = label(role="strong", wrap=True)
        self.epiphany = label(role="question", wrap=True)
        self.ending = label(role="sentence", wrap=True)
        self.to_debrief = button("Go to the debrief", debrief, "primary")
        self._end = QWidget()
        self.go_on = button("Label more", self._raise_budget)
        column(None, self.ending, self.go_on, self.to_debrief, None, None, on=self._end, gap=14)
        self._choices = QWidget()
        self._grid = QGridLayout(self._choices)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self.buttons: dict[Reply, QPushButton] = {}
        self._keys: dict[Reply, str] = {}
        self._laid_out: object = None
        self.undo = button("Undo", editor.undo, "link")
        self.undo.setToolTip(native_words("Take back the last answer (Backspace)"))
        self.back = button("Back to the question (Esc)", session.resume, "link")
        self.more = button("+ Add a class", self._add_class, "link")
        self.kept = label(role="small")
        self._host, self.tally = app.room, Tally(app)
        want = app.dialog_wanted.emit
        self.invite = button("Open to the room", partial(want, "room.open"), "link")
        self.export = button("Export the labels…", partial(want, "export.labels"), "link")
        links = row(
            self.undo, self.back, self.more, self.invite, self.export, None, self.kept, gap=12
        )
        box = column(
            self.epiphany, self.heading, self.progress, self.question, self.examples, self.card,
            self._end, self.truth, self._choices, self.tally, links,
            on=self,
        )  # fmt: skip
        box.setContentsMargins(14, 6, 14, 8)
        for part in (self.examples, self.card, self._end):
            box.setStretchFactor(part, 1)
        for key in f"0{CLASS_KEYS}":
            self._bind(key, partial(self._press_key, key))
        self._bind("Backspace", editor.undo)
        session.changed.connect(self.refresh)
        app.room.turned.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.window().windowHandle().installEventFilter(self._held)

    def refresh(self) -> None:
        snapshot, session = self._player.snapshot, self._session
        labelling, shown = session.labelling, session.shown
        if snapshot is None or labelling is None:
            return
        data, is_review = snapshot.canvas.data, bool(shown and shown.event != "query")
        poll = None if is_review else self._host.poll
        self.question.setText(data.question or "Which class is this?")
        if poll and poll.group is not None:
            count = counted(len(poll.items), "item")
            heading = f"A vote on {count} from the tray, such as this one"
            shown = ShownCard(poll.items[0], None, None, heading)
            self.question.setText(f"Which class is “{isolated(poll.group)}”?")
        self._lay_out(data.classes)
        for part in (self.card, self.heading, self.question):
            part.setVisible(shown is not None)
        self._choices.setVisible(shown is not None and poll is None)
        self._choices.setEnabled(bool(shown and shown.event))
        self.tally.setVisible(shown is not None and poll is not None)
        self.tally.refresh()
        self.invite.setVisible(self._host.room is None and data.has_labels and not is_review)
        self.export.setVisible(not (data.has_labels or is_review))
        self.progress.setRange(0, max(snapshot.horizon, 1))
        self.progress.setValue(labelling.edge)
        self._end.setVisible(shown is None)
        self.examples.show_for(data, self.window().height(), labelling.evidence)
        self.truth.setVisible(bool(shown and snapshot.truth))
        self.more.setVisible(not data.has_labels and len(data.classes) < MAX_CLASSES)
        self.back.setVisible(is_review)
        self.back.setText("Back to the question (Esc)" if labelling.question else "Leave it (Esc)")
        self.undo.setVisible(not is_review)
        self.undo.setEnabled(self._editor.can_undo)
        name = None if is_review else session.new_epiphany
        self.epiphany.setVisible(name is not None)
        if name is not None:
            news = f"★ You had an epiphany! You now know “{isolated(name)}”."
            self.epiphany.setText(news + wrong_rulings(snapshot))
        path = file.kept_in if (file := self._editor.recording_file) else None
        self.kept.setText("All saved" if path else "")
        self.kept.setToolTip(tip(str(path)) if path else "")
        if shown is None:
            self.ending.setText(_ending(snapshot, labelling))
            is_spent = any(f.stop and f.stop.kind == Stopped.BUDGET for f in snapshot.frames)
            self.go_on.setVisible(is_spent and not data.has_labels)
            return
        self.heading.setText(shown.heading)
        self.card.display(snapshot, shown.item)
        if snapshot.truth:
            facts = truth_of(snapshot, shown.item)[1:]
            self.truth.setText("The truth. " + " ".join(f"{a}: {b}." for a, b in facts))
        for reply, each in self.buttons.items():
            each.setChecked(reply == shown.answer)

    def _raise_budget(self) -> None:
        self._editor.edit((("budget",), min(2 * self._editor.document.scenario.budget, MAX_BUDGET)))

    def _bind(self, key: str, action: Callable[[], object]) -> None:
        shortcut = QShortcut(QKeySequence(key), self)
        shortcut.setAutoRepeat(False)  # A held key must not answer a run of cards.
        shortcut.activated.connect(lambda: self._held.is_repeat or action())

    def _press_key(self, pressed: str) -> None:
        """A digit that is no class's key answers with the class at that position."""
        replies = {key: reply for reply, key in self._keys.items()}
        self._press(replies.get(pressed, "123456789".find(pressed)))

    def _press(self, reply: Reply) -> None:
        poll = self._host.poll
        if (each := self.buttons.get(reply)) and not (poll and poll.group is not None):
            each.setChecked(False)
            self._session.answer(reply)

    def _add_class(self) -> None:
        name, _ = QInputDialog.getText(self, "Add a class", "Its name")
        data = self._player.data
        if data and name.strip() and name.strip() not in data.classes:
            self._editor.edit((("dataset", "classes"), [*data.classes, name.strip()]))

    def _lay_out(self, classes: tuple[str, ...]) -> None:
        if self._laid_out == (classes, theme.current()):
            return
        self._laid_out = classes, theme.current()
        for old in self.buttons.values():
            discard(old)
        longest = max(map(len, classes))
        across = 1 if longest > 13 and len(classes) < 5 else 3 if longest < 6 < len(classes) else 2
        self.buttons, self._keys = {}, answer_keys(classes)
        for reply, key in self._keys.items():
            name = reply_name(reply, classes, DONT_KNOW)
            made = button(menu_text(f" {name}"), partial(self._press, reply), "answer")
            made.setAccessibleName(f"{name}, key {key}")
            made.setIcon(reply_icon(reply))
            made.setCheckable(True)
            made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            sized(made, icon=18, height=48 if len(classes) < 7 else 30)
            cap = row(None, label(key, "key"), on=made)
            cap.setContentsMargins(0, 0, 8, 0)
            cap.setAlignment(Qt.AlignmentFlag.AlignVCenter)
            if reply is ABSTAIN:
                self._grid.addWidget(made, -(-len(classes) // across), 0, 1, across)
            else:
                self._grid.addWidget(made, *divmod(reply, across))
            self.buttons[reply] = made
        for index in range(3):
            self._grid.setColumnStretch(index, int(index < across))


def _ending(snapshot: Snapshot, labelling: LabellingState) -> str:
    reasons = dict.fromkeys(frame.stop.reason for frame in snapshot.frames if frame.stop)
    more = " You can still change an answer"
    more += ", or have an epiphany in the tray." if labelling.tray else "."
    return f"No more questions: {'; '.join(reasons)}.{more}"
