"""What the windows that read a folder of students' files have in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QFrame, QLabel, QPlainTextEdit, QProgressBar, QWidget

from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import counted, isolated
from balaf_gui.recordings.classroom import LeftOut
from balaf_gui.ui.widgets.controls import button, column, label, row, show_share, toggle
from balaf_gui.ui.widgets.messages import Alert


class LeftOutFiles(QFrame):
    """This notice lists the files that are not shown, and why."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.count, self.reasons = label(), QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.reasons.setAccessibleName("The files that were left out, and why")
        self.toggle = toggle("Show why", role="link")
        self.toggle.toggled.connect(self._unfold)
        top = row(self.count, self.toggle, None, gap=10)
        column(top, self.reasons, on=self, gap=2).setContentsMargins(10, 3, 10, 3)
        self.reasons.hide()
        self.hide()

    def display(self, files: tuple[LeftOut, ...]) -> None:
        self.count.setText(f"{counted(len(files), 'file')} left out.")
        lines = (f"{isolated(name)}: {isolated(reason)}" for name, reason in files)
        self.reasons.setPlainText("\n".join(lines))
        self.reasons.setFixedHeight(min(max(len(files), 2), 5) * 16 + 20)
        self.setVisible(bool(files))

    def _unfold(self, is_open: bool) -> None:
        self.reasons.setVisible(is_open)
        self.toggle.setText("Hide why" if is_open else "Show why")


class Waiting(QWidget):
    """It shows the progress of the reading, and then why there is nothing else to show."""

    def __init__(self, close: Callable[[], object]) -> None:
        super().__init__()
        self.heading, self.message = label(role="heading"), label(role="quiet", wrap=True)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", close)
        box = QWidget()
        box.setFixedWidth(440)
        column(self.heading, self.message, self.bar, row(self.cancel, None), on=box, gap=10)
        column(None, row(None, box, None), None, on=self)
        self.message.hide()

    def report(self, task: str, share: float | None) -> None:
        self.say(f"{task}…", "")
        show_share(self.bar, share)

    def say(self, heading: str, message: str) -> None:
        self.heading.setText(heading)
        self.message.setText(message)
        self.message.setVisible(bool(message))
        self.bar.setVisible(not message)
        self.cancel.setText("Close" if message else "Cancel")


@contextmanager
def reporting_save(path: Path, saved: QLabel, alert: Alert) -> Iterator[None]:
    """Say that this block saved the file, or why it could not."""
    try:
        yield
    except BalafError as error:
        saved.clear()
        alert.display(error)
    else:
        alert.hide()
        name = saved.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 160)
        saved.setText(f"Saved {isolated(name)}")


def save_csv_dialog(parent: QWidget, offered: Path, save: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, "Save as CSV", str(offered.parent), "CSV files (*.csv)")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix("csv")
    dialog.selectFile(offered.name)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda chosen: save(Path(chosen)))
    dialog.open()
