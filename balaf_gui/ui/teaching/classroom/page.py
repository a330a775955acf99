"""The curves, the table of students and the side panel, each following the others."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from balaf_gui.lessons.homework.whole_class import Classroom
from balaf_gui.recordings.cohort import Cohort
from balaf_gui.ui.teaching.classroom.answer import AnswerPanel
from balaf_gui.ui.teaching.classroom.curves import StudentCurves
from balaf_gui.ui.teaching.classroom.items import RANKINGS, Ranking
from balaf_gui.ui.teaching.classroom.students import StudentTable
from balaf_gui.ui.widgets.controls import (
    button,
    column,
    frame,
    label,
    row,
    scrolling,
    sized,
)
from balaf_gui.ui.widgets.tabs import TabbedPages


class ClassPage(QWidget):
    opened = Signal()
    """The work in the table's current cell is wanted on the stage."""

    def __init__(self, classroom: Classroom, cohort: Cohort | None) -> None:
        super().__init__()
        self.cohort, self.table = cohort, StudentTable(classroom, cohort)
        self.open = button("Open on the stage", self.opened.emit)
        self.answer = AnswerPanel(classroom.sheet) if classroom.sheet else None
        self.lists = [Ranking(cohort, name) for name in RANKINGS] if cohort else []
        panels: dict[str, QWidget] = {"Answer": scrolling(self.answer)} if self.answer else {}
        self.side = TabbedPages(panels | dict(zip(RANKINGS, self.lists, strict=False)))
        left, chart, students = QSplitter(Qt.Orientation.Vertical), QWidget(), QWidget()
        if cohort:
            self.curves = StudentCurves(cohort)
            self.curves.picked.connect(self.table.select)
            chart.setLayout(_titled(f"{self.curves.measure.title}, query by query", self.curves))
            left.addWidget(chart)
        students.setLayout(_titled("Students", self.table, self.open))
        students.setContentsMargins(0, 6, 0, 0)
        left.addWidget(students)
        left.setSizes([1100, 1000])
        left.setContentsMargins(16, 6, 16, 12)
        side = sized(frame("side"), width=350)
        side.setObjectName("side")
        column(row(self.side.bar, None), self.side, on=side, gap=8).setContentsMargins(
            12, 10, 12, 12
        )
        row(left, side, on=self, gap=0)
        self.table.currentCellChanged.connect(self._follow)
        self.table.cellClicked.connect(self.take_keys)
        self.table.cellActivated.connect(self._activate)
        if self.answer:
            self.answer.given.connect(self._go_on)
        if not self.table.go_to_unmarked():
            self.table.setCurrentCell(0, 0)

    def take_keys(self) -> None:
        """Typing goes to the mark, if the answer that is shown needs one."""
        is_marking = self.answer and self.answer.mark.isVisible()
        (self.answer.mark if self.answer and is_marking else self.table).setFocus()

    def _follow(self) -> None:
        (_, marked, number), scene = self.table.student, self.table.scene
        has_answer = marked is not None and scene is not None
        self.open.setEnabled(has_answer or number is not None)
        if self.answer:
            self.side.tabs[0].setEnabled(marked is not None)
            if marked:
                self.answer.display(marked, min(marked.marks) if scene is None else scene)
            if has_answer or self.side.currentIndex() == 0:
                self.side.turn(0 if has_answer else 1)
        if self.cohort:
            self.curves.select(number)

    def _activate(self) -> None:
        self.take_keys()
        if self.focusWidget() is self.table:
            self.open.click()

    def _go_on(self) -> None:
        self.table.refresh(self.table.currentRow())
        self.table.go_to_unmarked()
        self._follow()
        self.take_keys()


def _titled(title: str, body: QWidget, *controls: QWidget) -> QVBoxLayout:
    return column(row(sized(label(title, "heading"), height=28), None, *controls), body, gap=3)
