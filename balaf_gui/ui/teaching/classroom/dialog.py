"""The window of the class view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMargins, QSize, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QMenu,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import counted, isolated
from balaf_gui.lessons.homework.hand_in import is_hand_in
from balaf_gui.recordings.classroom import Classroom, read_class
from balaf_gui.recordings.cohort import Cohort, save_answers, save_items
from balaf_gui.ui.teaching.classroom.folder_parts import (
    LeftOutFiles,
    Waiting,
    reporting_save,
    save_csv_dialog,
)
from balaf_gui.ui.teaching.classroom.page import CohortPage
from balaf_gui.ui.widgets.controls import (
    button,
    column,
    discard,
    frame,
    label,
    row,
    tick_box,
)
from balaf_gui.ui.widgets.loop import jobs_of
from balaf_gui.ui.widgets.messages import Alert

_SIZE, _ROOM = QSize(1360, 820), QMargins(0, 40, 0, 0)


class ClassDialog(QDialog):
    picked = Signal(Path)
    """The lecturer asks to see this recording on the stage."""

    def __init__(self, folder: Path, parent: QWidget, *, names: bool = False) -> None:
        super().__init__(parent)
        self.names = tick_box("Show names", "Of the people in a room. A CSV file always has them")
        self.names.setChecked(names)
        self.names.toggled.connect(lambda: self._show_cohort(self.sets.currentIndex()))
        self._folder = folder = folder.resolve()
        self.export_folder = folder.parent
        self.classroom: Classroom | None = None
        self.page: CohortPage | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.setWindowTitle(f"Class: {isolated(folder.name)}")
        self.setAccessibleName("A class's recordings")
        self.resize(self.screen().availableSize().shrunkBy(_ROOM).boundedTo(_SIZE))
        self.waiting = Waiting(self.close)
        self._body: QWidget = self.waiting
        self._column = column(self._head(), frame("rule"), self.waiting, on=self, gap=0)
        self._column.setStretch(2, 1)
        self._no_default_button()
        self.waiting.report("Looking for recordings", None)
        self._jobs = jobs_of(self)
        self._jobs.progressed.connect(self.waiting.report)
        self._jobs.start(partial(read_class, folder), self._show)

    def save_to(self, path: Path, save: Callable[[Cohort, Path], None]) -> None:
        assert self.classroom is not None
        assert self.page is not None
        with reporting_save(path, self.saved, self.alert):
            if is_hand_in(path):
                raise BalafError("is somebody's homework. Choose another name.", file=path)
            self.classroom.check_target(path)
            save(self.classroom.cohorts[self.sets.currentIndex()], path)

    def done(self, result: int) -> None:
        self._jobs.cancel(1.0)
        super().done(result)

    def _head(self) -> QWidget:
        self.title, self.summary = label(self._folder.name, "title"), label(role="quiet", wrap=True)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.saved = label(role="small")
        self.sets: QComboBox = QComboBox()
        self.sets.setAccessibleName("Set of recordings with the same items")
        self.sets.setToolTip("Recordings with other data or another seed are shown apart")
        self.sets.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.sets.setMaximumWidth(440)
        self.save = button("Save as CSV…", role="primary")
        menu = QMenu(self.save)
        menu.addAction("A row for each &answer…", partial(self._browse, "answers", save_answers))
        menu.addAction("A row for each &item…", partial(self._browse, "items", save_items))
        self.save.setMenu(menu)
        self.alert, self.left_out = Alert(), LeftOutFiles()
        top = row(self.title, self.saved, self.names, self.sets, self.save, gap=10)
        top.setStretch(0, 1)
        head = QWidget()
        parts = column(top, self.summary, self.left_out, self.alert, on=head, gap=4)
        parts.setContentsMargins(16, 10, 12, 8)
        for widget in (self.names, self.sets, self.save, self.summary):
            widget.hide()
        return head

    def _show(self, outcome: Classroom | Exception) -> None:
        if isinstance(outcome, Exception):
            self.alert.display(outcome)
            self.waiting.say("The folder could not be read", "Nothing in it was changed.")
            return
        self.classroom = outcome
        self.left_out.display(outcome.left_out)
        if outcome.cohorts:
            self.sets.addItems([_caption(cohort) for cohort in outcome.cohorts])
            self.sets.setVisible(len(outcome.cohorts) > 1)
            self.sets.currentIndexChanged.connect(self._show_cohort)
            self._show_cohort(0)
        elif outcome.left_out:
            self.left_out.toggle.setChecked(True)
            self.waiting.say("No recording here can be shown", "The reasons are listed above.")
        else:
            self.waiting.say(
                "There are no recordings in this folder",
                "Put the students' .balaf files in it, or in its subfolders, and open it again. "
                "If they came in a zip file, unpack that first.",
            )

    def _show_cohort(self, index: int) -> None:
        assert self.classroom is not None
        cohort, is_first = self.classroom.cohorts[index], self.page is None
        has_aliases = any(student.alias for student in cohort.students)
        self.names.setVisible(has_aliases)
        is_hiding = has_aliases and not self.names.isChecked()
        self.page = page = CohortPage(cohort.anonymous() if is_hiding else cohort)
        page.picked.connect(self.picked)
        self._column.replaceWidget(self._body, page)
        discard(self._body)
        self._body = page
        self.summary.setText(_summary(cohort, len(self.classroom.cohorts)))
        self.saved.clear()
        for widget in (self.summary, self.save, page):
            widget.show()
        self._no_default_button()
        page.table.doItemsLayout()  # Its rows were measured before it had a style.
        if is_first:
            page.table.setFocus()

    def _no_default_button(self) -> None:
        """Make no button the default, so that Enter on the table or the list presses none."""
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)

    def _browse(self, name: str, save: Callable[[Cohort, Path], None]) -> None:
        number = f"-{self.sets.currentIndex() + 1}" if self.sets.count() > 1 else ""
        offered = self.export_folder / f"{self._folder.name}-{name}{number}.csv"
        save_csv_dialog(self, offered, lambda path: self.save_to(path, save))


def _caption(cohort: Cohort) -> str:
    scenario = cohort.scenario
    students = counted(len(cohort.students), "student")
    return f"{students} · {scenario.dataset.title} · seed {scenario.seed}"


def _summary(cohort: Cohort, sets: int) -> str:
    answers = sum(len(student.replay.answers) for student in cohort.students)
    unknown = sum(split.abstained for split in cohort.splits())
    relabelled = sum(bool(student.replay.epiphanies) for student in cohort.students)
    moved = sum(bool(student.replay.notices) for student in cohort.students)
    parts = (
        cohort.scenario.title,
        cohort.canvas.data.question[:200],
        counted(len(cohort.students), "student") + f", in one of {sets} sets" * (sets > 1),
        f"{counted(answers, 'answer')}, {unknown / answers:.0%} “I don't know” (⊥)",
        f"{relabelled:,} had an epiphany" * (relabelled > 0),
        f"{moved:,} answered about items that the data no longer holds" * (moved > 0),
    )
    return " · ".join(isolated(" ".join(part.split())) for part in dict.fromkeys(parts) if part)
