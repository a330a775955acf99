"""The window in which a folder of homework is marked."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Progress
from balaf_gui.core.words import counted, isolated
from balaf_gui.lessons.homework.hand_back import hand_back
from balaf_gui.lessons.homework.mark_sheet import MarkSheet
from balaf_gui.lessons.homework.marking import Submissions, mark_folder, marking_copy, read_folder
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.scenario.gallery import is_shipped
from balaf_gui.ui.teaching.classroom.folder_parts import FolderDialog
from balaf_gui.ui.teaching.homework.marks_page import MarksPage
from balaf_gui.ui.widgets.controls import button, menu_text


def _marked(
    folder: Path, recent: list[Path], chosen: Path | None, progress: Progress
) -> MarkSheet | Submissions:
    """A lesson in the folder is never used automatically, since a student may have sent it."""
    found = read_folder(folder, progress)
    lesson = Lesson.open(chosen) if chosen else marking_copy(found, recent)
    return MarkSheet(mark_folder(lesson, found, progress)) if lesson else found


class MarksDialog(FolderDialog):
    stage_wanted = Signal(object, object, int)
    """The arguments are the sheet, a student and a scene."""
    class_wanted = Signal(object, int)
    """The arguments are the sheet and a scene that has recordings."""

    def __init__(self, folder: Path, recent: list[Path], parent: QWidget) -> None:
        lesson, recordings = button("Choose your lesson…"), button("Class view")
        back = button("Hand back…")
        super().__init__("Marks", folder, parent, lesson, recordings, back)
        self.hand_back = back
        back.setToolTip("Tables for Moodle and Canvas, and a page of feedback for each student")
        back.clicked.connect(self._hand_back)
        self.setAccessibleName("The marks of a class")
        self.lesson, self.recordings, self._recent = lesson, recordings, recent
        self.page: MarksPage | None = None
        lesson.clicked.connect(self._browse_lesson)
        recordings.setToolTip("The recordings of those who were the oracle, side by side")
        recordings.setMenu(QMenu(recordings))
        self.save.clicked.connect(self._browse)
        self.mark_against(None)

    def mark_against(self, lesson: Path | None) -> None:
        self.page = None
        self._put_page(None)
        for widget in (self.alert, self.left_out, self.recordings, self.hand_back):
            widget.hide()
        self.waiting.report("Looking for homework", None)
        self._jobs.start(partial(_marked, self._folder, self._recent, lesson), self._show)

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
                "it again. Or open the ZIP file that Moodle or Canvas gave you.",
            )

    def _show_sheet(self, sheet: MarkSheet) -> None:
        self.page = page = MarksPage(sheet)
        page.failed.connect(self.alert.display)
        page.given.connect(self._summarise)
        page.open.clicked.connect(lambda: self.stage_wanted.emit(sheet, *page.table.chosen))
        self._put_page(page)
        self.hand_back.show()
        menu = self.recordings.menu()
        menu.clear()
        for index in sheet.recorded:
            wanted = partial(self.class_wanted.emit, sheet, index)
            menu.addAction(menu_text(sheet.titles[index]), wanted)
        self.recordings.setVisible(not menu.isEmpty())
        self._summarise()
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

    def _browse_lesson(self) -> None:
        title, start = "Choose your lesson, with its answers", str(self._folder.parent)
        if name := QFileDialog.getOpenFileName(self, title, start, "Lessons (*.toml)")[0]:
            self.mark_against(Path(name))

    def _hand_back(self) -> None:
        title, start = "Choose a folder for the grades and feedback", str(self.export_folder)
        if name := QFileDialog.getExistingDirectory(self, title, start):
            notes: list[str] = []
            assert self.page is not None
            sheet = self.page.sheet
            self.save_to(Path(name), lambda folder: notes.extend(hand_back(sheet, folder)))
            if notes:
                more = f" And {len(notes) - 3} more." * (len(notes) > 3)
                self.alert.display(BalafError(" ".join(notes[:3]) + more))

    def _browse(self) -> None:
        assert self.page is not None
        self._browse_csv("marks", self.page.sheet.save_csv)
