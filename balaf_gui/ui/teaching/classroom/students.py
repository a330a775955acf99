"""The table of students: their marks, and what their recordings show."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from balaf_gui.core.words import isolated
from balaf_gui.lessons.homework.mark_sheet import MarkSheet
from balaf_gui.lessons.homework.marking import MarkedStudent
from balaf_gui.lessons.homework.whole_class import Classroom, StudentRow
from balaf_gui.recordings.cohort import Cohort
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import tip

_RECORDED = {
    "Answers": "The items that the student answered",
    "⊥": "The share of the answers that were “I don't know”, before any epiphany",
    "Accuracy": "The first learner's test accuracy at the end",
    "Right": "The estimated share of right labels, with its 80% interval",
    "Seconds": "The median time that an answer took",
    "Epiphanies": "The names that the student gave them",
}
_TEXTS = ("Student", "Epiphanies", "Remarks")
_WIDEST = 150


class _Cell(NamedTuple):
    words: str = ""
    order: float = -1
    """Rows are sorted by this, and then by the words."""
    tip: str = ""
    colour: str = ""


class StudentTable(QTableWidget):
    def __init__(self, classroom: Classroom, cohort: Cohort | None) -> None:
        super().__init__()
        sheet = self._sheet = classroom.sheet
        self._cohort, self.students = cohort, classroom.rows(cohort)
        heads: dict[str | int, tuple[str, str]] = {"Student": ("Student", "A * means a remark")}
        if sheet:
            heads["Total"] = f"Of {sheet.out_of}", "The total. A + means that some are left to mark"
            for number, index in enumerate(sheet.exercises, 1):
                heads[index] = _short(sheet.titles[index], number), sheet.titles[index]
        if cohort:
            heads |= {name: (name, _RECORDED[name]) for name, _ in _recorded(cohort, 0)}
        if sheet:
            heads["Remarks"] = "Remarks", "Looks at the truth, and what is odd about the file"
        self.keys = list(heads)
        """A column of marks has its scene's number here, and any other its name."""
        self.setRowCount(len(self.students))
        self.setColumnCount(len(heads))
        for column, (words, meaning) in enumerate(heads.values()):
            self.setHorizontalHeaderItem(column, self._item(column, _Cell(words, tip=meaning)))
        self.setObjectName("students")
        self.setAccessibleName("Students")
        self.setAccessibleDescription("Enter marks or opens the work. Space sorts by the column.")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(24)
        self.refresh()
        header = self.horizontalHeader()
        header.setAccessibleName("Columns")
        header.setMinimumSectionSize(24)
        self.resizeColumnsToContents()
        header.setStretchLastSection(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._sort)

    @property
    def student(self) -> StudentRow:
        return self.students[max(self.currentRow(), 0)]

    @property
    def scene(self) -> int | None:
        """Return the current column's exercise, or the first one. A recording's column has none."""
        key = self.keys[max(self.currentColumn(), 0)]
        if self._sheet is None or key in _RECORDED:
            return None
        return key if isinstance(key, int) else next(iter(self._sheet.exercises))

    def select(self, number: int) -> None:
        """Go to the student who has this place in the cohort."""
        line = [each.number for each in self.students].index(number)
        self.setCurrentCell(line, self.keys.index("Answers"))

    def go_to_unmarked(self) -> bool:
        """One exercise is marked for the whole class before the next."""
        cells = [
            (self.keys.index(index), line)
            for index in (self._sheet.exercises if self._sheet else ())
            for line, (_, marked, _) in enumerate(self.students)
            if self._sheet and marked and self._sheet.marks(marked, index) is None
        ]
        if cells:
            here = self.currentColumn(), self.currentRow()
            column, line = next((cell for cell in cells if cell > here), cells[0])
            self.setCurrentCell(line, column)
        return bool(cells)

    def refresh(self, only: int | None = None) -> None:
        for line in range(self.rowCount()) if only is None else [only]:
            cells = self._cells(self.students[line])
            for column, key in enumerate(self.keys):
                self.setItem(line, column, self._item(column, cells.get(key, _Cell())))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.rowCount():
            self.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            header, up = self.horizontalHeader(), Qt.SortOrder.AscendingOrder
            now = header.sortIndicatorSection(), header.sortIndicatorOrder()
            order = Qt.SortOrder.DescendingOrder if now == (self.currentColumn(), up) else up
            header.setSortIndicator(self.currentColumn(), order)
        else:
            super().keyPressEvent(event)

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        def key(student: StudentRow) -> tuple[float, str]:
            cell = self._cells(student).get(self.keys[column], _Cell())
            return cell.order, cell.words.casefold()

        current = self.student
        self.students.sort(key=key, reverse=order == Qt.SortOrder.DescendingOrder)
        self.refresh()
        self.setCurrentCell(self.students.index(current), self.currentColumn())

    def _cells(self, student: StudentRow) -> dict[str | int, _Cell]:
        cells: dict[str | int, _Cell] = {"Student": _Cell(isolated(student.name), tip=student.name)}
        if self._sheet and student.marked:
            cells.update(_marks(self._sheet, student.marked))
        if self._cohort and student.number is not None:
            cells.update(_recorded(self._cohort, student.number))
        return cells

    def _item(self, column: int, cell: _Cell) -> QTableWidgetItem:
        item = QTableWidgetItem(cell.words)
        item.setTextAlignment(painting.LEFT if self.keys[column] in _TEXTS else painting.CENTRED)
        font = theme.font(13, bold=bool(cell.colour))
        item.setSizeHint(QSize(round(min(painting.width_of(cell.words, font) + 16, _WIDEST)), 28))
        item.setToolTip(cell.tip and tip(cell.tip))
        if cell.colour:
            item.setForeground(QColor(cell.colour))
            item.setFont(font)
        return item


def _marks(sheet: MarkSheet, student: MarkedStudent) -> Iterator[tuple[str | int, _Cell]]:
    colours, total, remarks = theme.current(), sheet.total(student), remarks_on(student)
    rest = " +" * bool(sheet.unmarked(student))
    if remarks:  # Their own column may be out of sight.
        yield "Student", _Cell(f"{isolated(student.name)} *", tip=remarks)
    yield "Total", _Cell(f"{total:g}{rest}", total, colour=colours.ink)
    for index, exercise in sheet.exercises.items():
        marks, answer = sheet.marks(student, index), student.marks[index].answer[:400]
        if marks is None:
            yield index, _Cell("?", -1, answer, colours.link)
        else:
            colour = colours.error if answer and marks < exercise.marks else ""
            yield index, _Cell(f"{marks:g}" if answer else "–", marks, answer, colour)
    yield "Remarks", _Cell(remarks, tip=remarks)


def _recorded(cohort: Cohort, number: int) -> Iterator[tuple[str, _Cell]]:
    student = cohort.students[number]
    answers, accuracy = len(student.replay.answers), student.accuracies[-1]
    yield "Answers", _Cell(f"{answers:,}", answers)
    yield "⊥", _Cell(f"{student.abstained:.0%}", student.abstained)
    if cohort.has_accuracy:
        yield "Accuracy", _Cell(f"{accuracy:.1%}", accuracy)
    if judged := cohort.judgement:
        right, (low, high) = judged.reliability(str(number)), judged.interval(str(number))
        cell = _Cell(f"{right:.0%} ({100 * low:.0f}–{100 * high:.0f})", right)
        if judged.is_doubted(str(number)):
            meaning = f"{cell.words}: more likely careless or contrary than not"
            cell = _Cell(f"{right:.0%}, doubted", right, meaning, theme.current().error)
        yield "Right", cell
    yield "Seconds", _Cell(f"{student.median_seconds:,.1f}", student.median_seconds)
    names = [" ".join(name.split()) or "unnamed" for name in student.replay.epiphanies]
    starred = "  ".join(f"★ {name}" for name in names)
    yield "Epiphanies", _Cell(starred, len(names), "; ".join(names))


def remarks_on(student: MarkedStudent) -> str:
    seen = ", ".join(f"“{isolated(name)}”" for name in student.pairing.saw_truth)
    return " ".join([f"Looked at the truth in {seen}."] * bool(seen) + list(student.remarks))


def _short(title: str, number: int) -> str:
    """A title such as "3b. The wait" has a number of its own."""
    first = (title.split() or [""])[0].rstrip(".:)")
    return first if first[:1].isdigit() and len(first) < 5 else str(number)
