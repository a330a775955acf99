"""What the windows that read a folder of students' files have in common."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QFrame,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import counted, isolated
from balaf_gui.recordings.classroom import LeftOut
from balaf_gui.ui.widgets.controls import (
    button,
    column,
    discard,
    frame,
    label,
    row,
    show_share,
    toggle,
)
from balaf_gui.ui.widgets.loop import jobs_of
from balaf_gui.ui.widgets.messages import Alert


class LeftOutFiles(QFrame):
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


class FolderDialog(QDialog):
    """A heading with buttons, above a page that is shown once a job has read the folder."""

    def __init__(self, title: str, folder: Path, parent: QWidget, *tools: QWidget) -> None:
        super().__init__(parent)
        self._folder = folder.resolve()
        self.export_folder = self._folder.parent
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.setWindowTitle(f"{title}: {isolated(self._folder.name)}")
        self.resize((self.screen().availableSize() - QSize(0, 40)).boundedTo(QSize(1360, 820)))
        name, self.summary = label(self._folder.name, "title"), label(role="quiet", wrap=True)
        name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.saved, self.alert, self.left_out = label(role="small"), Alert(), LeftOutFiles()
        self.save = button("Save as CSV…", role="primary")
        top = row(name, self.saved, *tools, self.save, gap=10)
        top.setStretch(0, 1)
        head = column(top, self.summary, self.left_out, self.alert, gap=4)
        head.setContentsMargins(16, 10, 12, 8)
        self.waiting = Waiting(self.close)
        self._page: QWidget | None = None
        self._column = column(head, frame("rule"), self.waiting, on=self, gap=0)
        self._column.setStretch(2, 1)
        self._jobs = jobs_of(self)
        self._jobs.progressed.connect(self.waiting.report)
        self._put_page(None)

    def done(self, result: int) -> None:
        self._jobs.cancel(1.0)
        super().done(result)

    def _put_page(self, page: QWidget | None) -> None:
        if self._page:
            discard(self._page)
        self._page = page
        self.waiting.setVisible(page is None)
        self.summary.setVisible(page is not None)
        self.save.setVisible(page is not None)
        self.saved.clear()
        if page:
            self._column.addWidget(page, 1)
            page.show()
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)  # Enter on a table or a list must press no button.

    def _browse_csv(self, name: str, save: Callable[[Path], object]) -> None:
        dialog = QFileDialog(self, "Save as CSV", str(self.export_folder), "CSV files (*.csv)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("csv")
        dialog.selectFile(f"{self._folder.name}-{name}.csv")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda chosen: self.save_to(Path(chosen), save))
        dialog.open()

    def save_to(self, path: Path, save: Callable[[Path], object]) -> None:
        try:
            save(path)
        except BalafError as error:
            self.saved.clear()
            self.alert.display(error)
        else:
            self.alert.hide()
            name = self.saved.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 160)
            self.saved.setText(f"Saved {isolated(name)}")
