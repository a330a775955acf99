"""One set of students: the charts, the table and the items, each following the others."""

from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QScrollArea, QVBoxLayout, QWidget

from balaf_gui.recordings.cohort import Cohort
from balaf_gui.ui.teaching.classroom.abstentions import (
    GROUP_HEIGHT,
    AbstentionMap,
    figures_of,
    paint_groups,
)
from balaf_gui.ui.teaching.classroom.curves import StudentCurves
from balaf_gui.ui.teaching.classroom.items import ItemPanel
from balaf_gui.ui.teaching.classroom.students import StudentTable
from balaf_gui.ui.widgets.controls import (
    PaintedWidget,
    button,
    column,
    label,
    row,
    scrolling,
    sized,
)


class CohortPage(QWidget):
    picked = Signal(Path)

    def __init__(self, cohort: Cohort) -> None:
        super().__init__()
        self.cohort = cohort
        self.curves, self.table = StudentCurves(cohort), StudentTable(cohort)
        self.map, self.groups = AbstentionMap(cohort.canvas), PaintedWidget()
        self.groups.setAccessibleName("The share of ⊥ in each group of items")
        sized(self.groups, height=GROUP_HEIGHT * len(cohort.groups))
        self.items = ItemPanel(cohort.canvas.data)
        self.items.setMinimumWidth(280)
        self.items.setMaximumWidth(440)
        self.open = button("Open on the stage", self._pick)
        self.open.setEnabled(False)
        self.at_first = QCheckBox("Before epiphanies")
        self.at_first.setToolTip("Count an answer as ⊥ even if an epiphany later labelled it")
        self._key = label(role="small", wrap=True)
        self._lay_out()
        self.curves.picked.connect(self.table.select)
        self.table.chosen.connect(self._follow)
        self.table.opened.connect(self._pick)
        self.map.picked.connect(self.items.select)
        self.items.chosen.connect(self.map.select)
        self.at_first.toggled.connect(self._display)
        self._display()

    def _lay_out(self) -> None:
        title = f"{self.curves.measure.title}, query by query"
        top = row(_titled(title, self.curves), gap=20)
        top.addLayout(_titled("Where they said ⊥", self.map, self.at_first), 2)
        top.setStretch(0, 3)
        bottom = row(_titled("Students", self.table, self.open), gap=20)
        bottom.setStretch(0, 8)
        groups = [self._scrolling_groups()] if self.cohort.groups else []
        for area in groups:
            bottom.addLayout(_titled("Share of ⊥ by group", area), 3)
        charts = column(top, bottom, gap=8)
        charts.setContentsMargins(16, 6, 16, 12)
        charts.setStretch(0, 7)
        charts.setStretch(1, 5)
        whole = row(charts, self.items, on=self, gap=0)
        whole.setStretch(0, 3)
        whole.setStretch(1, 1)
        ends = *self.items.tabs.buttons(), self.items.list
        for before, after in pairwise((self.at_first, self.table, self.open, *groups, *ends)):
            self.setTabOrder(before, after)
        if not any(student.relabelled for student in self.cohort.students):
            self.at_first.hide()

    def _scrolling_groups(self) -> QScrollArea:
        body = QWidget()
        column(self.groups, self._key, None, on=body, gap=2)
        area = scrolling(body)
        area.setAccessibleName("Groups")
        area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        body.setObjectName("centre")
        return area

    def _display(self) -> None:
        at_first = self.at_first.isChecked()
        splits = self.cohort.splits(at_first=at_first)
        self.map.display(splits)
        self.items.display(splits, at_first=at_first)
        groups = [g._replace(abstained=g.at_first) if at_first else g for g in self.cohort.groups]
        self.groups.display(partial(paint_groups, groups))
        lines = (f"{group.name}: {figures_of(group)}" for group in groups)
        self.groups.setAccessibleDescription(". ".join(lines))
        self.table.display(at_first=at_first)
        has_late = any(group.at_first > group.abstained for group in groups)
        late = " Yellow was ⊥ until an epiphany." * has_late
        self._key.setText(f"Of the answers about each group's items.{late}")

    def _follow(self, student: int) -> None:
        self.curves.select(student)
        self.items.follow(self.cohort.students[student])
        self.open.setEnabled(True)

    def _pick(self) -> None:
        if self.table.student is not None:
            self.picked.emit(self.cohort.students[self.table.student].path)


def _titled(title: str, body: QWidget, *controls: QWidget) -> QVBoxLayout:
    heading = label(title, "heading")
    heading.setFixedHeight(28)
    return column(row(heading, None, *controls), body, gap=3)
