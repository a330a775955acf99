"""The window in which a folder of homework is marked."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMargins, QSize, Qt, Signal
from PySide6.QtWidgets import QDialog, QFileDialog, QMenu, QPushButton, QSizePolicy, QWidget

from balaf_gui.core.progress import Progress
from balaf_gui.core.words import counted, isolated
from balaf_gui.lessons.homework.mark_sheet import MarkSheet
from balaf_gui.lessons.homework.marking import Submissions, mark_folder, marking_copy, read_folder
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.scenario.gallery import is_shipped
from balaf_gui.ui.teaching.classroom.folder_parts import (
    LeftOutFiles,
    Waiting,
    reporting_save,
    save_csv_dialog,
)
from balaf_gui.ui.teaching.homework.marks_page import MarksPage
from balaf_gui.ui.widgets.controls import button, column, discard, frame, label, menu_text, row
from balaf_gui.ui.widgets.loop import jobs_of
from balaf_gui.ui.widgets.messages import Alert

_SIZE, _ROOM = QSize(1360, 820), QMargins(0, 40, 0, 0)


def _marked(
    folder: Path, recent: list[Path], chosen: Path | None, progress: Progress
) -> MarkSheet | Submissions:
    """A lesson in the folder is never taken unasked, since a student may have handed it in."""
    found = read_folder(folder, progress)
    lesson = Lesson.open(chosen) if chosen else marking_copy(found, recent)
    return MarkSheet(mark_folder(lesson, found, progress)) if lesson else found


class MarksDialog(QDialog):
    stage_wanted = Signal(object, object, int)
    """It carries the sheet, a student and a scene."""
    class_wanted = Signal(object, int)
    """It carries the sheet, and a scene that has recordings."""

    def __init__(self, folder: Path, recent: list[Path], parent: QWidget) -> None:
        super().__init__(parent)
        self._folder, self._recent = folder.resolve(), recent
        self.page: MarksPage | None = None
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.setWindowTitle(f"Marks: {isolated(self._folder.name)}")
        self.setAccessibleName("The marks of a class")
        self.resize(self.screen().availableSize().shrunkBy(_ROOM).boundedTo(_SIZE))
        self.waiting = Waiting(self.close)
        self._column = column(self._head(), frame("rule"), self.waiting, on=self, gap=0)
        self._column.setStretch(2, 1)
        self._jobs = jobs_of(self)
        self._jobs.progressed.connect(self.waiting.report)
        self.mark_against(None)

    def mark_against(self, lesson: Path | None) -> None:
        if self.page:
            discard(self.page)
            self.page = None
        for widget in (self.alert, self.left_out, self.summary, self.save, self.recordings):
            widget.hide()
        self.saved.clear()
        self.waiting.show()
        self.waiting.report("Looking for homework", None)
        self._jobs.start(partial(_marked, self._folder, self._recent, lesson), self._show)
        self._no_default_button()

    def save_to(self, path: Path) -> None:
        assert self.page is not None
        with reporting_save(path, self.saved, self.alert):
            self.page.sheet.save_csv(path)

    def done(self, result: int) -> None:
        self._jobs.cancel(1.0)
        super().done(result)

    def _head(self) -> QWidget:
        title, self.summary = label(self._folder.name, "title"), label(role="quiet", wrap=True)
        title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.saved, self.alert, self.left_out = label(role="small"), Alert(), LeftOutFiles()
        self.lesson = button("Choose your lesson…", self._browse_lesson)
        self.recordings = button("Class view")
        self.recordings.setToolTip("The recordings of those who were the oracle, side by side")
        self.recordings.setMenu(QMenu(self.recordings))
        self.save = button("Save as CSV…", self._browse_csv, "primary")
        top = row(title, self.saved, self.lesson, self.recordings, self.save, gap=10)
        top.setStretch(0, 1)
        head = QWidget()
        parts = column(top, self.summary, self.left_out, self.alert, on=head, gap=4)
        parts.setContentsMargins(16, 10, 12, 8)
        return head

    def _show(self, outcome: MarkSheet | Submissions | Exception) -> None:
        if isinstance(outcome, Exception):
            self.alert.display(outcome)
            self.waiting.say("The homework could not be marked", "Nothing in it was changed.")
        elif isinstance(outcome, MarkSheet) and outcome.students:
            self.left_out.display(outcome.marked.left_out)
            self._show_sheet(outcome)
        elif isinstance(outcome, Submissions) and outcome.hand_ins:
            title = isolated(str(outcome.lesson_title)[:200])
            words = f"This is homework for “{title}”. Choose your copy of it, with the answers."
            self.waiting.say("Which lesson is it marked against?", words)
            self.lesson.setFocus()
        else:
            found = outcome.marked if isinstance(outcome, MarkSheet) else outcome
            self.left_out.display(found.left_out)
            self.left_out.toggle.setChecked(True)
            self.waiting.say(
                "There is no homework to mark here",
                "Put the students' .homework files in this folder, or in its subfolders, and open "
                "it again. If they came in a zip file, unpack that first.",
            )

    def _show_sheet(self, sheet: MarkSheet) -> None:
        self.page = page = MarksPage(sheet)
        page.failed.connect(self.alert.display)
        page.given.connect(self._summarise)
        page.open.clicked.connect(lambda: self.stage_wanted.emit(sheet, *page.table.chosen))
        self.waiting.hide()
        self._column.addWidget(page, 1)
        menu = self.recordings.menu()
        menu.clear()
        for index in sheet.recorded:
            wanted = partial(self.class_wanted.emit, sheet, index)
            menu.addAction(menu_text(sheet.titles[index]), wanted)
        self.recordings.setVisible(not menu.isEmpty())
        for widget in (self.summary, self.save, page):
            widget.show()
        self._summarise()
        self._no_default_button()
        page.take_keys()

    def _summarise(self) -> None:
        assert self.page is not None
        sheet, path = self.page.sheet, self.page.sheet.lesson.path
        left = sum(map(sheet.unmarked, sheet.students))
        parts = (
            counted(len(sheet.students), "student"),
            f"{counted(left, 'answer')} left for you to mark (?)" if left else "all marked",
            f"against “{sheet.lesson.title}”, {'as BALAF ships it' if is_shipped(path) else path}",
        )
        self.summary.setText(" · ".join(map(isolated, parts)))
        self.saved.clear()

    def _no_default_button(self) -> None:
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)

    def _browse_lesson(self) -> None:
        title, start = "Choose your lesson, with its answers", str(self._folder.parent)
        if name := QFileDialog.getOpenFileName(self, title, start, "Lessons (*.toml)")[0]:
            self.mark_against(Path(name))

    def _browse_csv(self) -> None:
        save_csv_dialog(self, self._folder.parent / f"{self._folder.name}-marks.csv", self.save_to)
