"""The window of the class view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import counted, isolated
from balaf_gui.lessons.homework.hand_in import is_hand_in
from balaf_gui.recordings.classroom import Classroom, read_class
from balaf_gui.recordings.cohort import Cohort, save_answers, save_items
from balaf_gui.ui.teaching.classroom.folder_parts import FolderDialog
from balaf_gui.ui.teaching.classroom.page import CohortPage
from balaf_gui.ui.widgets.controls import tick_box


class ClassDialog(FolderDialog):
    picked = Signal(Path)

    def __init__(self, folder: Path, parent: QWidget, *, names: bool = False) -> None:
        names_box = tick_box("Show names", "Of the people in a room. A CSV file always has them")
        sets = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        super().__init__("Class", folder, parent, names_box, sets)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAccessibleName("A class's recordings")
        self.classroom: Classroom | None = None
        self.page: CohortPage | None = None
        self.names, self.sets = names_box, sets
        names_box.setChecked(names)
        names_box.toggled.connect(lambda: self._show_cohort(sets.currentIndex()))
        names_box.hide()
        sets.setAccessibleName("Set of recordings with the same items")
        sets.setToolTip("Recordings with other data or another seed are shown apart")
        sets.setMaximumWidth(440)
        sets.hide()
        menu = QMenu(self.save)
        menu.addAction("A row for each &answer…", partial(self._browse, "answers", save_answers))
        menu.addAction("A row for each &item…", partial(self._browse, "items", save_items))
        self.save.setMenu(menu)
        self.waiting.report("Looking for recordings", None)
        self._jobs.start(partial(read_class, self._folder), self._show)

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
        self._put_page(page)
        self.summary.setText(_summary(cohort, len(self.classroom.cohorts)))
        page.table.doItemsLayout()  # Its rows were measured before it had a style.
        if is_first:
            page.table.setFocus()

    def _browse(self, name: str, save: Callable[[Cohort, Path], None]) -> None:
        number = f"-{self.sets.currentIndex() + 1}" if self.sets.count() > 1 else ""
        self._browse_csv(name + number, partial(self._write, save))

    def _write(self, save: Callable[[Cohort, Path], None], path: Path) -> None:
        assert self.classroom is not None
        if is_hand_in(path):
            raise BalafError("is somebody's homework. Choose another name.", file=path)
        self.classroom.check_target(path)
        save(self.classroom.cohorts[self.sets.currentIndex()], path)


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
