"""The table of marks: a row for each student, and a column for each exercise."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from balaf_gui.core.words import isolated
from balaf_gui.lessons.homework.mark_sheet import MarkSheet
from balaf_gui.lessons.homework.marking import MarkedStudent
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import tip

_FIRST = 2


class MarksTable(QTableWidget):
    def __init__(self, sheet: MarkSheet) -> None:
        super().__init__(len(sheet.students), _FIRST + len(sheet.exercises) + 1)
        self._sheet, self._scenes = sheet, list(sheet.exercises)
        self.setObjectName("students")
        self.setAccessibleName("Marks")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        titles = [sheet.titles[index] for index in self._scenes]
        heads = [
            ("Student", "The name that they typed"),
            (f"Of {sheet.out_of}", "The total. A + means that some answers are left to mark"),
            *((_short(title, number), title) for number, title in enumerate(titles, 1)),
            ("Remarks", "Where they looked at the truth, and what is odd about the file"),
        ]
        for column, (words, meaning) in enumerate(heads):
            self.setHorizontalHeaderItem(column, self._cell(column, words, meaning))
        self.refresh()
        header = self.horizontalHeader()
        header.setAccessibleName("Columns")
        header.setMinimumSectionSize(38)
        header.resizeSections(QHeaderView.ResizeMode.ResizeToContents)
        header.resizeSection(0, min(max(header.sectionSize(0), 140), 240))
        header.resizeSection(1, 72)
        header.resizeSection(len(heads) - 1, 90)
        header.setStretchLastSection(True)

    @property
    def chosen(self) -> tuple[MarkedStudent, int]:
        place = min(max(self.currentColumn() - _FIRST, 0), len(self._scenes) - 1)
        return self._sheet.students[max(self.currentRow(), 0)], self._scenes[place]

    def go_to_unmarked(self) -> bool:
        """One exercise is marked for the whole class before the next."""
        students = list(enumerate(self._sheet.students))
        cells = [
            (_FIRST + place, line)
            for place, index in enumerate(self._scenes)
            for line, student in students
            if self._sheet.marks(student, index) is None
        ]
        if cells:
            here = self.currentColumn(), self.currentRow()
            column, line = next((cell for cell in cells if cell > here), cells[0])
            self.setCurrentCell(line, column)
        return bool(cells)

    def refresh(self) -> None:
        for line in range(self.rowCount()):
            self.refresh_row(line)

    def refresh_row(self, line: int) -> None:
        sheet, colours = self._sheet, theme.current()
        student = sheet.students[line]
        total = f"{sheet.total(student):g}{' +' * bool(sheet.unmarked(student))}"
        remarks = remarks_on(student)
        self.setItem(line, 0, self._cell(0, isolated(student.name), student.name))
        self.setItem(line, 1, cell := self._cell(1, total))
        cell.setFont(theme.font(13, bold=True))
        for column, index in enumerate(self._scenes, _FIRST):
            marks, answer = sheet.marks(student, index), student.marks[index].answer
            words = "?" if marks is None else f"{marks:g}" if answer else "–"
            self.setItem(line, column, cell := self._cell(column, words, answer[:400]))
            if marks is None or (answer and marks < sheet.exercises[index].marks):
                cell.setForeground(QColor(colours.link if marks is None else colours.error))
                cell.setFont(theme.font(13, bold=True))
        last = self.columnCount() - 1
        self.setItem(line, last, self._cell(last, " ".join(remarks), *remarks))

    def _cell(self, column: int, words: str, *lines: str) -> QTableWidgetItem:
        cell = QTableWidgetItem(words)
        is_text = column in (0, self.columnCount() - 1)
        cell.setTextAlignment(painting.LEFT if is_text else Qt.AlignmentFlag.AlignCenter)
        cell.setToolTip(tip(*lines) if any(lines) else "")
        return cell


def remarks_on(student: MarkedStudent) -> list[str]:
    seen = ", ".join(f"“{isolated(name)}”" for name in student.pairing.saw_truth)
    return [f"Looked at the truth in {seen}."] * bool(seen) + list(student.remarks)


def _short(title: str, number: int) -> str:
    """A title such as "3b. The wait" has a number of its own."""
    first = (title.split() or [""])[0].rstrip(".:)")
    return first if first[:1].isdigit() and len(first) < 5 else str(number)
