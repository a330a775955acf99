"""What the window has to say: notices, alerts, progress, and why there is nothing on stage."""

import traceback
from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QMessageBox, QProgressBar, QWidget

from balaf_gui.app.editor import Editor
from balaf_gui.app.player import Player
from balaf_gui.core.errors import BalafError, MissingDataError, Place
from balaf_gui.recordings.item_keys import OtherDataError
from balaf_gui.scenario.starters import switch_kind
from balaf_gui.ui.widgets.controls import (
    button,
    capitalised,
    column,
    icon_button,
    label,
    row,
    say,
    show_share,
    sized,
)
from balaf_gui.ui.widgets.forms.typed import browse_for


def in_words(error: BaseException) -> str:
    if isinstance(error, BalafError):
        return str(error) if error.file else capitalised(error.cause)
    if isinstance(error, MemoryError):
        return "This needs more memory than there is. Try a smaller pool or budget."
    kind = type(error).__name__
    return f"Something went wrong inside BALAF ({kind}). Your scenario is unchanged."


def _missing_file(error: Exception | None) -> Place | None:
    places = (("dataset", "path"), ("dataset", "test_path"))
    return error.place if isinstance(error, BalafError) and error.place in places else None


def _copy_details(error: BaseException | None) -> None:
    QGuiApplication.clipboard().setText("".join(traceback.format_exception(error)))


def ask(parent: QWidget, words: str, **buttons: str) -> int:
    """Each keyword names a standard button and gives its text. The first is the default."""
    question = QMessageBox(parent)
    question.setWindowTitle("BALAF")
    question.setTextFormat(Qt.TextFormat.PlainText)
    question.setText(words)
    for kind, text in buttons.items():
        question.addButton(QMessageBox.StandardButton[kind]).setText(text)
    question.setDefaultButton(QMessageBox.StandardButton[next(iter(buttons))])
    answer = question.exec()
    question.deleteLater()
    return answer


class Banner(QFrame):
    """A banner is a line of news, perhaps with something to do about it."""

    def __init__(self, role: str = "notice") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.text = label(wrap=True)
        self.action = button("", self._act)
        self.dismiss = icon_button("close", "Dismiss", self._dismiss)
        self._then: Callable[[], object] | None = None
        self._otherwise: Callable[[], object] | None = None
        line = row(self.text, self.action, self.dismiss, on=self)
        line.setContentsMargins(10, 5, 6, 5)
        line.setStretch(0, 1)
        self.hide()

    def say(
        self,
        words: str,
        action: str = "",
        then: Callable[[], object] | None = None,
        otherwise: Callable[[], object] | None = None,
    ) -> None:
        """Show these words. With no words, the banner is hidden."""
        self.text.setText(words)
        say(self.action, action)
        self._then, self._otherwise = then, otherwise
        self.setVisible(bool(words))

    def _act(self) -> None:
        if self._then:
            self._then()

    def _dismiss(self) -> None:
        self.hide()
        if self._otherwise:
            self._otherwise()


class Notices(Banner):
    """Notices are about a scenario that runs all the same. Once dismissed, they stay away."""

    _dismissed = ""

    def display(self, notices: tuple[str, ...]) -> None:
        words = " ".join(notices)
        self.say("" if words == self._dismissed else words)

    def _dismiss(self) -> None:
        self._dismissed = self.text.text()
        self.hide()


class Alert(Banner):
    """Something that the user tried has failed, and nothing was changed."""

    def __init__(self) -> None:
        super().__init__("alert")

    def display(self, error: BaseException) -> None:
        details = "" if isinstance(error, BalafError) else "Copy details"
        self.say(in_words(error), details, lambda: _copy_details(error))


class Busy(QFrame):
    """This card floats over the stage once work has taken a moment."""

    def __init__(self, player: Player, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("role", "card")
        sized(self, width=440, height=64)
        self._player = player
        self.text = label()
        self.bar = QProgressBar(textVisible=False)
        self.cancel = button("Cancel", player.cancel)
        line = row(column(self.text, self.bar), self.cancel, on=self, gap=14)
        line.setContentsMargins(14, 12, 12, 12)
        self._delay = QTimer(self, singleShot=True, interval=500)
        self._delay.timeout.connect(self._appear)
        player.worker.progressed.connect(self._report)
        player.moved.connect(self._watch)
        player.drawn.connect(self._reset)
        self._reset()

    def _report(self, task: str, share: float | None) -> None:
        self.text.setText(f"{task}…")
        show_share(self.bar, share)

    def _watch(self) -> None:
        if not (self._player.is_busy or self._player.tasks):
            self.hide()
        elif not self._delay.isActive():
            self._delay.start()

    def _reset(self) -> None:
        self._delay.stop()
        self.hide()
        self._report("Working", None)
        self._watch()

    def _appear(self) -> None:
        parent, player = self.parentWidget(), self._player
        is_moving = player.follows_a_room or player.is_playing
        if parent and (player.tasks or (player.is_busy and not (is_moving and player.snapshot))):
            place = parent.rect().center() - self.rect().center()
            if player.snapshot:  # There is a result in the middle.
                place = QPoint(parent.width() - self.width() - 6, 2)
            self.move(place)
            self.raise_()
            self.show()


class Problem(QWidget):
    """This page stands in for the stage when the scenario cannot run, with a way out."""

    def __init__(self, editor: Editor, player: Player, go_home: Callable[[], None]) -> None:
        super().__init__()
        self._editor, self._player = editor, player
        self.heading = label(role="title", wrap=True)
        self.text = label(role="sentence", wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.way_out = button("", self._take_way_out, "primary")
        self.undo = button("Undo", editor.undo)
        self._copy = button("Copy details", lambda: _copy_details(player.problem))
        others = button("Other scenarios…", go_home)
        buttons = row(self.way_out, self.undo, self._copy, others, None)
        box = column(None, self.heading, self.text, buttons, None, None, on=self, gap=14)
        box.setContentsMargins(48, 12, 48, 12)

    def display(self, error: Exception) -> None:
        known = error if isinstance(error, BalafError) else None
        if isinstance(error, MissingDataError):
            heading, way_out = "This scenario needs a download", "Download"
        else:
            heading = self._about(known.place if known and not known.file else ())
            way_out = known.fix.label if known and known.fix else "Try again"
        if isinstance(error, OtherDataError):
            heading = "The data has changed"
            way_out = "Start afresh, and leave the recording as it is"
        if _missing_file(error):
            way_out = "Find it…"
        self.heading.setText(heading)
        self.text.setText(error.by_hand if isinstance(error, MissingDataError) else in_words(error))
        self.way_out.setText(way_out)
        self.undo.setVisible(self._editor.can_undo)
        self._copy.setVisible(known is None)

    def _about(self, place: Place) -> str:
        match place:
            case ("learners", int(index), *_):
                return f"Learner {index + 1} does not fit this data"
            case ("oracle", *_):
                return "The oracle does not fit this data"
            case ("dataset", *_):
                return "The dataset is not ready"
        return "This scenario is not running"

    def _take_way_out(self) -> None:
        error = self._player.problem
        if self._player.is_busy:  # The problem is an earlier scenario's.
            return
        if isinstance(error, BalafError) and (fix := error.fix):
            changes = [(fix.place, fix.value)]
            if fix.place[-1] == "kind":  # Another kind may need keys of its own.
                changes = switch_kind(self._editor.document, fix.place[:-1], str(fix.value), None)
            self._editor.edit(*changes)
        elif isinstance(error, OtherDataError):
            self._editor.start_afresh()
        elif place := _missing_file(error):
            browse_for(self._editor, place, self)
        else:
            self._player.retry()
