"""Every student's curve, with the class's mean."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from balaf_gui.core.measures import MEASURES
from balaf_gui.core.words import isolated
from balaf_gui.recordings.cohort import Cohort
from balaf_gui.ui.charts import legend
from balaf_gui.ui.charts.chart import around
from balaf_gui.ui.charts.chart_data import ChartData, Marks, Scale, Series
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.charts.legend import LegendEntry
from balaf_gui.ui.widgets import painting, symbols, theme

_FEW = 12
"""Up to this many curves are drawn at full strength. More are paler, so that density shows."""


class StudentCurves(FigureView):
    def __init__(self, cohort: Cohort) -> None:
        self.measure = MEASURES["accuracy" if cohort.has_accuracy else "wasted"]
        super().__init__(f"{self.measure.title} of every student, query by query")
        self.setMinimumSize(280, 180)
        self.setAccessibleDescription(f"The mean ends at {self.measure.in_words(cohort.mean[-1])}.")
        self._cohort = cohort
        self.selected: int | None = None

    def select(self, student: int | None) -> None:
        self.selected = student
        self.refresh()

    def compose(self, figure: Figure, area: QRectF) -> None:
        cohort, colours, scale = self._cohort, theme.current(), self.measure.scale
        strength = min((_FEW / len(cohort.curves)) ** 0.5, 1.0)
        pale = painting.pen(theme.translucent(colours.quiet, 0.55 * strength))
        bold, chosen = painting.pen(colours.ink, 2.6), painting.pen(colours.link, 2.4)
        key = [legend.line_entry("a student", pale), legend.line_entry("class mean", bold)]
        series, marks = [], []
        for index, (student, curve) in enumerate(zip(cohort.students, cohort.curves, strict=True)):
            xs, ys, stars = np.arange(len(curve), dtype=float), scale * curve, [*student.stars]
            note = "\n".join(f"Epiphany: {isolated(name)}" for name in student.replay.epiphanies)
            own = Series(student.name, xs, ys, pale, keys=[index] * len(xs), note=note)
            is_chosen = index == self.selected
            if is_chosen:
                own = own._replace(pen=chosen, label=student.name, label_size=13)
            series.append(own)
            star = symbols.each(symbols.star, 18 if is_chosen else 7 + 5 * strength)
            marks.append(Marks("", xs[stars], ys[stars], star))
        queries = np.arange(len(cohort.mean), dtype=float)
        series.append(Series("class mean", queries, scale * cohort.mean, bold))
        series.sort(key=lambda each: bool(each.label))
        if any(student.stars for student in cohort.students):
            key.append(LegendEntry("epiphany", partial(symbols.star, size=15)))
        learners = {student.scenario.captions[0] for student in cohort.students}
        who = isolated(learners.pop()) if len(learners) == 1 else "each student's first learner"
        across = Scale(f"Queries by {who}", (0, max(len(cohort.mean) - 1, 1)), step=1, log=False)
        span = around(np.concatenate([*cohort.curves, [1]]) * scale)
        up = Scale(self.measure.title, span, "%" * (scale > 1), step=1)
        figure.chart(figure.legend(area, key), ChartData(across, up, series, marks, titled="x"))
