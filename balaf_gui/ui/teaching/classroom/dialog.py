"""The window of the class view. It reads a folder, a ZIP file or a room's recording."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QMenu,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QWidget,
)

from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import counted, isolated
from balaf_gui.lessons.homework.hand_back import hand_back
from balaf_gui.lessons.homework.mark_sheet import MarkSheet
from balaf_gui.lessons.homework.stage_work import StageWork
from balaf_gui.lessons.homework.whole_class import Classroom, read_class
from balaf_gui.recordings.cohort import Cohort, save_answers, save_items
from balaf_gui.scenario.gallery import is_shipped
from balaf_gui.ui.teaching.classroom.page import ClassPage
from balaf_gui.ui.teaching.classroom.students import StudentTable
from balaf_gui.ui.widgets import controls
from balaf_gui.ui.widgets.controls import button, column, frame, label, row, sized
from balaf_gui.ui.widgets.loop import jobs_of
from balaf_gui.ui.widgets.messages import Alert, Banner

_NOTHING = (
    "There is no homework or recording to show here. Put the students' .homework or .balaf files "
    "in the folder, or open the ZIP file that Moodle or Canvas gave you."
)


class ClassDialog(QDialog):
    stage_wanted = Signal(object, Path, str)
    """The arguments are the `StageWork`, its file, and a sentence that says whose it is."""

    def __init__(self, folder: Path, recent: list[Path], parent: QWidget) -> None:
        super().__init__(parent)
        self._folder, self._recent = folder.resolve(), recent
        self.classroom: Classroom | None = None
        self.page: ClassPage | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.setWindowTitle(f"Class: {isolated(self._folder.name)}")
        self.setAccessibleName("The marks and recordings of a class")
        self.resize((self.screen().availableSize() - QSize(0, 40)).boundedTo(QSize(1500, 900)))
        self.names = controls.tick_box("Show names", "Of the people in a room. CSV files have them")
        self.sets = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.sets.setAccessibleName("Set of recordings with the same items")
        self.sets.setMaximumWidth(440)
        for chosen in (self.names.clicked, self.sets.activated):
            chosen.connect(self._show_page)
        self.lesson = button("Choose your lesson…", self._browse_lesson)
        self.hand_back = button("Hand back…", self._hand_back)
        self.hand_back.setToolTip("Tables for Moodle and Canvas, and feedback for each student")
        self.save = button("Save as CSV", role="primary")
        self.save.setMenu(QMenu(self.save))
        self.left_out = controls.toggle("", role="link")
        self._tools = self.left_out, self.names, self.sets, self.lesson, self.hand_back, self.save
        self.summary, self.bar = label(role="quiet", wrap=True), QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", self.close)
        self.news, self.alert = Banner(), Alert()
        self.reasons = sized(QPlainTextEdit(readOnly=True, tabChangesFocus=True), height=96)
        self.reasons.setAccessibleName("The files that were left out, and why")
        self.left_out.toggled.connect(self.reasons.setVisible)
        top = row(label(self._folder.name, "title", wrap=True), *self._tools, gap=10)
        top.setStretch(0, 1)
        lines = self.summary, row(self.bar, self.cancel), self.reasons, self.news, self.alert
        head = column(top, *lines, gap=4)
        head.setContentsMargins(16, 10, 12, 8)
        self._column = column(head, frame("rule"), gap=0, on=self)
        self._column.addStretch()
        self._jobs = jobs_of(self)
        self._jobs.progressed.connect(self._report)
        self.read(None)

    def read(self, lesson: Path | None) -> None:
        for widget in (*self._tools, self.alert, self.news, self.reasons):
            widget.hide()
        self.left_out.setChecked(False)
        self._put_page(None)
        self._report("Looking for homework and recordings", None)
        self._jobs.start(partial(read_class, self._folder, self._recent, lesson), self._show)

    def done(self, result: int) -> None:
        self._jobs.cancel(1.0)
        super().done(result)

    def _report(self, task: str, share: float | None) -> None:
        self.summary.setText(f"{task}…")
        controls.show_share(self.bar, share)
        self.bar.show()
        self.cancel.show()

    def _show(self, outcome: Classroom | Exception) -> None:
        self.bar.hide()
        self.cancel.hide()
        if isinstance(outcome, Exception):
            self.summary.setText("The work could not be shown. Nothing in it was changed.")
            self.alert.display(outcome)
            self.lesson.show()
            return
        self.classroom, (found, sheet, cohorts, left_out, _) = outcome, outcome
        lines = (f"{isolated(name)}: {isolated(reason)}" for name, reason in left_out)
        self.reasons.setPlainText("\n".join(lines))
        self.left_out.setText(f"{counted(len(left_out), 'file')} left out: why?")
        self.left_out.setVisible(bool(left_out))
        self.sets.clear()
        self.sets.addItems([*map(_caption, cohorts)])
        self.sets.setVisible(len(cohorts) > 1)
        self.lesson.setVisible(bool(found.hand_ins))
        self.hand_back.setVisible(sheet is not None)
        if found.hand_ins and not sheet:
            title = isolated(str(found.lesson_title)[:200])
            self.news.say(f"This is homework for “{title}”. Choose your lesson, with its answers.")
        if sheet or cohorts:
            self._show_page()
        else:
            self.summary.setText("" if found.hand_ins else _NOTHING)
            self.left_out.setChecked(bool(left_out))

    def _show_page(self) -> None:
        assert self.classroom is not None
        sheet, cohorts, menu = self.classroom.sheet, self.classroom.cohorts, self.save.menu()
        cohort = cohorts[self.sets.currentIndex()] if cohorts else None
        menu.clear()
        if sheet:
            menu.addAction("The &marks…", partial(self._browse, "marks", sheet.save_csv))
        if cohort:
            number = f"-{self.sets.currentIndex() + 1}" * (len(cohorts) > 1)
            for noun, save in (("answer", save_answers), ("item", save_items)):
                browse = partial(self._browse, f"{noun}s{number}", partial(save, cohort))
                menu.addAction(f"A row for each &{noun}…", browse)
            self.names.setVisible(has_aliases := any(each.alias for each in cohort.students))
            cohort = cohort.anonymous() if has_aliases and not self.names.isChecked() else cohort
        self._put_page(page := ClassPage(self.classroom, cohort))
        page.opened.connect(partial(self._open, sheet, cohort, page.table))
        if page.answer:
            page.answer.given.connect(partial(self._summarise, sheet, cohort))
        self.save.show()
        self._summarise(sheet, cohort)
        page.take_keys()

    def _put_page(self, page: ClassPage | None) -> None:
        if self.page:
            controls.discard(self.page)
        self.page = page
        if page:
            self._column.addWidget(page, 1)
            page.show()
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)  # Enter on a table or a list must press no button.

    def _summarise(self, sheet: MarkSheet | None, cohort: Cohort | None) -> None:
        lines = _about_marks(sheet) if sheet else (), _about_answers(cohort) if cohort else ()
        joined = (" · ".join(isolated(" ".join(p.split())) for p in line if p) for line in lines)
        self.summary.setText("\n".join(filter(None, joined)))

    def _open(self, sheet: MarkSheet | None, cohort: Cohort | None, table: StudentTable) -> None:
        (name, marked, number), scene = table.student, table.scene
        whose = f"This is the work of {isolated(name)}"
        if sheet and marked and scene is not None:
            try:
                work = sheet.stage_work(marked, scene)
            except BalafError as error:
                self.alert.display(error)
            else:
                self.stage_wanted.emit(work, marked.path, f"{whose} on “{sheet.titles[scene]}”.")
        elif cohort and number is not None:
            student = cohort.students[number]
            work = StageWork(student.recording.document, student.recording)
            self.stage_wanted.emit(work, student.path, f"{whose}.")

    def _browse_lesson(self) -> None:
        title, start = "Choose your lesson, with its answers", str(self._folder.parent)
        if name := QFileDialog.getOpenFileName(self, title, start, "Lessons (*.toml)")[0]:
            self.read(Path(name))

    def _hand_back(self) -> None:
        title, start = "Choose a folder for the grades and feedback", str(self._folder.parent)
        name = QFileDialog.getExistingDirectory(self, title, start)
        if name and self.classroom and self.classroom.sheet:
            self._write(partial(hand_back, self.classroom.sheet), name)

    def _browse(self, name: str, save: Callable[[Path], None]) -> None:
        dialog = QFileDialog(self, "Save as CSV", str(self._folder.parent), "CSV files (*.csv)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("csv")
        dialog.selectFile(f"{self._folder.name}-{name}.csv")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda chosen: self._write(save, chosen))
        dialog.open()

    def _write(self, save: Callable[[Path], list[str] | None], name: str) -> None:
        assert self.classroom is not None
        try:
            self.classroom.check_target(Path(name))
            notes = save(Path(name)) or []
        except BalafError as error:
            self.news.hide()
            self.alert.display(error)
        else:
            self.alert.hide()
            more = [f"And {len(notes) - 3} more."] * (len(notes) > 3)
            self.news.say(" ".join([f"Saved {isolated(name)}.", *notes[:3], *more]))


def _caption(cohort: Cohort) -> str:
    what = cohort.exercise or f"{cohort.scenario.dataset.title} · seed {cohort.scenario.seed}"
    return f"{counted(len(cohort.students), 'recording')} · {what}"


def _about_marks(sheet: MarkSheet) -> tuple[str, ...]:
    left, path = sum(map(sheet.unmarked, sheet.students)), sheet.lesson.path
    return (
        counted(len(sheet.students), "hand-in"),
        f"{counted(left, 'answer')} left for you to mark (?)" if left else "all marked",
        f"against “{sheet.lesson.title}”, {'as BALAF ships it' if is_shipped(path) else path}",
    )


def _about_answers(cohort: Cohort) -> tuple[str, ...]:
    answers = sum(len(student.replay.answers) for student in cohort.students)
    unknown = sum(split.abstained for split in cohort.splits(at_first=True))
    relabelled = sum(bool(student.replay.epiphanies) for student in cohort.students)
    moved = sum(bool(student.replay.notices) for student in cohort.students)
    return (
        *dict.fromkeys(
            [cohort.exercise or cohort.scenario.title, cohort.canvas.data.question[:200]]
        ),
        counted(len(cohort.students), "student"),
        f"{counted(answers, 'answer')}, {unknown / answers:.0%} “I don't know” (⊥)",
        f"{relabelled:,} had an epiphany" * (relabelled > 0),
        f"{moved:,} answered about items that the data no longer holds" * (moved > 0),
    )
