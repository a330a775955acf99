"""One set of students: the charts, the table and the items, each following the others."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from balaf_gui.recordings.classroom import Cohort
from balaf_gui.ui.classroom.abstentions import AbstentionMap, GroupBars
from balaf_gui.ui.classroom.curves import Curves
from balaf_gui.ui.classroom.items import ItemPanel
from balaf_gui.ui.classroom.students import StudentTable
from balaf_gui.ui.widgets import button, column, label, row, scrolling


class CohortPage(QWidget):
    picked = Signal(Path)

    def __init__(self, cohort: Cohort) -> None:
        super().__init__()
        self.cohort = cohort
        self.curves, self.table = Curves(cohort), StudentTable(cohort)
        self.map, self.groups = AbstentionMap(cohort.canvas), GroupBars(cohort.groups)
        self.items = ItemPanel(cohort.canvas.data)
        self.items.setMinimumWidth(280)
        self.items.setMaximumWidth(440)
        self.open = button("Open on the stage", self._pick)
        self.open.setEnabled(False)
        self.at_first = QCheckBox("Before epiphanies")
        self.at_first.setToolTip("Count an answer as ⊥ even if an epiphany later labelled it")
        self._key = label(role="small", wrap=True)
        self._lay_out()
        self.curves.clicked.connect(self.table.select)
        self.table.chosen.connect(self._follow)
        self.table.opened.connect(self._pick)
        self.map.clicked.connect(self.items.select)
        self.items.chosen.connect(self.map.select)
        self.at_first.toggled.connect(self._display)
        self._display()

    def _lay_out(self) -> None:
        charts = QWidget()
        grid = QGridLayout(charts)
        grid.setContentsMargins(16, 10, 16, 12)
        grid.setHorizontalSpacing(20)
        grid.setVerticalSpacing(4)
        grid.addWidget(label(f"{self.curves.title}, query by query", "heading"), 0, 0)
        grid.addLayout(row(label("Where they said ⊥", "heading"), None, self.at_first), 0, 1)
        grid.addWidget(self.curves, 1, 0)
        grid.setRowMinimumHeight(2, 4)
        grid.addLayout(row(label("Students", "heading"), None, self.open), 3, 0)
        grid.addWidget(self.table, 4, 0)
        if self.cohort.groups:
            bars = scrolling(self.groups)
            bars.setAccessibleName("Groups")
            bars.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.groups.setObjectName("")
            for widget in (self.groups, bars.viewport()):
                widget.setAutoFillBackground(False)
            grid.addWidget(self.map, 1, 1)
            grid.addWidget(label("The share of ⊥ in each group", "heading"), 3, 1)
            grid.addLayout(column(self._key, bars), 4, 1)
        else:
            grid.addWidget(self.map, 1, 1, 4, 1)
        for place, stretch in ((1, 6), (4, 5)):
            grid.setRowStretch(place, stretch)
        for place, stretch in ((0, 3), (1, 2)):
            grid.setColumnStretch(place, stretch)
        whole = row(charts, self.items, on=self, gap=0)
        whole.setStretch(0, 3)
        whole.setStretch(1, 1)
        if not any(student.realised for student in self.cohort.students):
            self.at_first.hide()

    def _display(self) -> None:
        at_first = self.at_first.isChecked()
        splits = self.cohort.splits(at_first=at_first)
        self.map.display(splits)
        self.items.display(splits, at_first=at_first)
        self.groups.display(at_first=at_first)
        self.table.display(at_first=at_first)
        has_late = not at_first and any(g.at_first > g.abstained for g in self.cohort.groups)
        self._key.setText("Of all the answers." + " Yellow: ⊥ until an epiphany." * has_late)

    def _follow(self, student: int) -> None:
        self.curves.select(student)
        self.items.follow(self.cohort.students[student])
        self.open.setEnabled(True)

    def _pick(self) -> None:
        if self.table.student is not None:
            self.picked.emit(self.cohort.students[self.table.student].path)
