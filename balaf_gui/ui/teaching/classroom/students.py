"""The table of students."""

from math import isfinite

from PySide6.QtCore import QModelIndex, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QTreeView

from balaf_gui.recordings.cohort import Cohort
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import tip

Role = Qt.ItemDataRole
_COLUMNS = {
    "Student": "The name of the file, or of a person in a room",
    "Answers": "The items that the student answered",
    "⊥": "The share of the answers that are “I don't know”",
    "Accuracy": "The first learner's test accuracy at the end",
    "Seconds": "The median time that an answer took",
    "Epiphanies": "How many, and the names that the student gave them",
    "Right": "The estimated share of right labels, with its 80% interval. Red is doubted.",
}
_SHARE, _ACCURACY, _EPIPHANIES, _RIGHT = 2, 3, 5, 6


class StudentTable(QTreeView):
    chosen = Signal(int)
    opened = Signal()

    def __init__(self, cohort: Cohort) -> None:
        super().__init__()
        self.setObjectName("students")
        self.setAccessibleName("Students")
        self.setAccessibleDescription("Enter opens a recording. The keys 1 to 7 sort by a column.")
        self._students, self._judged = cohort.students, cohort.judgement
        self._model = QStandardItemModel(self)
        self._model.setSortRole(Role.UserRole)
        for column, (name, meaning) in enumerate(_COLUMNS.items()):
            self._model.setHorizontalHeaderItem(column, _cell(column, name, 0, meaning))
        self._rows = [self._add(index) for index in range(len(self._students))]
        self.setModel(self._model)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSortingEnabled(True)
        self.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.setColumnHidden(_ACCURACY, not cohort.has_accuracy)
        header = self.header()
        header.setAccessibleName("Columns")
        header.setSectionsMovable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for column, name in enumerate(_COLUMNS):
            width = max(painting.width_of(name, theme.font(12, bold=True)) + 14, 48)
            header.resizeSection(column, round(width))
        self.setColumnHidden(_RIGHT, cohort.judgement is None)
        header.resizeSection(_RIGHT, round(painting.width_of("100% (99–100)", theme.font(13))))
        header.setStretchLastSection(False)
        for column in (0, _EPIPHANIES):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.setMinimumSize(500, 110)
        self.selectionModel().selectionChanged.connect(self._announce)
        self.doubleClicked.connect(self.opened)

    @property
    def student(self) -> int | None:
        rows: list[QModelIndex] = self.selectionModel().selectedRows()
        return int(rows[0].data(Role.UserRole)) if rows else None

    def display(self, *, at_first: bool) -> None:
        for student, cells in zip(self._students, self._rows, strict=True):
            share = student.abstained(at_first=at_first)
            cells[_SHARE].setText(f"{share:.0%}")
            cells[_SHARE].setData(share, Role.UserRole)
        self._model.sort(self.header().sortIndicatorSection(), self.header().sortIndicatorOrder())

    def select(self, student: int) -> None:
        self.setCurrentIndex(self._rows[student][0].index())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        column, header = event.key() - Qt.Key.Key_1, self.header()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.setCurrentIndex(self.currentIndex())  # The first row has the focus unselected.
            self.opened.emit()
        elif 0 <= column < len(_COLUMNS):
            up, down = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder
            is_up = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (column, up)
            self.sortByColumn(column, down if is_up else up)
        else:
            super().keyPressEvent(event)

    def _announce(self) -> None:
        if self.student is not None:
            self.chosen.emit(self.student)

    def _add(self, index: int) -> list[QStandardItem]:
        student = self._students[index]
        answers, accuracy = len(student.replay.answers), float(student.accuracies[-1])
        names = [name or "unnamed" for name in student.replay.epiphanies]
        listed = " ".join("; ".join(names).split())
        values: tuple[tuple[str, float, *tuple[str, ...]], ...] = (
            (student.name, index, student.name),
            (f"{answers:,}", answers),
            ("", 0),
            (f"{accuracy:.1%}", accuracy) if isfinite(accuracy) else ("", 0),
            (f"{student.median_seconds:,.1f}", student.median_seconds),
            (f"({len(names)}) {listed}" if len(names) > 1 else listed, len(names), *names),
        )
        cells = [_cell(column, *value) for column, value in enumerate(values)]
        if judged := self._judged:
            right, (low, high) = judged.reliability(str(index)), judged.interval(str(index))
            cells.append(_cell(_RIGHT, f"{right:.0%} ({100 * low:.0f}–{100 * high:.0f})", right))
            if judged.is_doubted(str(index)):
                cells[_RIGHT].setForeground(QColor(theme.current().error))
                cells[_RIGHT].setToolTip("Doubted: more likely careless or contrary than not")
        if names:
            cells[_EPIPHANIES].setIcon(_star())
        self._model.appendRow(cells)
        return cells


def _cell(column: int, text: str, order: float, *lines: str) -> QStandardItem:
    cell = QStandardItem(text)
    cell.setData(order, Role.UserRole)
    cell.setTextAlignment(painting.LEFT if column in (0, _EPIPHANIES) else painting.RIGHT)
    if lines:
        cell.setToolTip(tip(*lines))
    return cell


def _star() -> QIcon:
    picture = painting.pixmap(QSizeF(16, 16), 2, lambda p: symbols.star(p, 8, 8.5, 14))
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon
