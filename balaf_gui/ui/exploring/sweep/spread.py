"""Every trial of one setting as a dot, with how often each learner wins."""

import numpy as np
from PySide6.QtCore import QRectF

from balaf_gui.explain.styles import line_styles
from balaf_gui.sweeps.labels import outcome_name, setting_name, short
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui.charts import legend
from balaf_gui.ui.charts.chart_data import ChartData, Marks, Scale, scattered
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.exploring.sweep.figure import Hit, capped_mark
from balaf_gui.ui.widgets import painting, symbols, theme

MARGINS = 46
_MAX_DOTS = 500


def draw_spread(
    figure: Figure, area: QRectF, summary: Summary, setting: int, on_stage: int | None = None
) -> None:
    colours, font = theme.current(), theme.font(12)
    scenario = summary.plan.settings[setting].scenario
    names, styles = scenario.captions, line_styles(scenario)
    values = summary.values[:, setting, : len(names)]
    drawn = np.flatnonzero(~np.isnan(values[:, 0]))
    if not len(drawn):
        return
    count, drawn = len(drawn), drawn[:_MAX_DOTS]
    which = "each" if count == len(drawn) else f"the first {len(drawn)}"
    trials = f"{which} of {count:,} trials" if count > 1 else "one trial"
    title = f"{outcome_name(summary.measure)} in {trials}"
    ties = 1 - summary.wins[setting].sum()
    tied = f"a tie in {ties:.0%}" if len(names) > 1 and ties >= 0.005 else ""
    title = " · ".join(filter(None, (title, setting_name(summary.plan, setting), tied)))
    heading = QRectF(area.left(), area.top(), area.width(), 20)
    figure.write(heading, title, theme.font(13, bold=True))
    notes = [_note(summary, setting, learner) for learner in range(len(names))]
    lane = min((area.height() - MARGINS) / len(names), 230)
    left = min(max(painting.width_of(name, font) for name in names) + 34, area.width() / 4)
    widest = max(painting.width_of(note, font) for note in notes)
    right, marks = min(widest + 14, area.width() / 2.5), []
    radius = 2.2 if lane < 30 or len(drawn) > 150 else 3.5
    for learner, name in enumerate(names):
        middle, colour = area.top() + 24 + (learner + 0.5) * lane, colours.learners[styles[learner]]
        entry = legend.line_entry(name, painting.learner_pen(styles[learner]))
        figure.legend(QRectF(area.left(), middle - 9, left - 4, 18), [entry])
        place = QRectF(area.right() - right, middle - 8, right, 16)
        figure.write(place, notes[learner], font, colours.ink)
        xs, ys = values[:, learner], 0.62 * scattered(len(values)) - learner
        is_capped = summary.capped[drawn, setting, learner]
        pale = theme.translucent(colour, 0.3 if len(drawn) > 150 else 0.55)
        dot, triangle = symbols.each(symbols.dot, radius, pale), symbols.each(capped_mark, colour)
        for own, draw in ((drawn[~is_capped], dot), (drawn[is_capped], triangle)):
            hits = [Hit(setting, learner, trial) for trial in own.tolist()]
            words_of = [f"{name}, trial {k}: {short(xs[k])}" for k in own.tolist()]
            marks.append(Marks(name, xs[own], ys[own], draw, hits, words_of.__getitem__))
        if on_stage is not None:
            marks.append(Marks("", xs[[on_stage]], ys[[on_stage]], symbols.each(symbols.ring, 7)))
    log = summary.spec.y_scale == "log" if np.nanmin(values) > 0 else None
    across = Scale(outcome_name(summary.measure), log=log)
    up = Scale(span=(0.5 - len(names), 0.5), ticks=())
    plot = area.adjusted(left, 24, -right, 0)
    plot.setHeight(lane * len(names) + 20)
    figure.chart(plot, ChartData(across, up, marks=marks, titled="", grid="x"))


def _note(summary: Summary, setting: int, learner: int) -> str:
    if np.isnan(centre := summary.centre[setting, learner]):
        return ""
    parts = [f"median {short(centre)}" if summary.by_median else f"{short(centre)} on average"]
    if len(summary.plan.settings[setting].scenario.learners) > 1:
        parts.append(f"best in {summary.wins[setting, learner]:.0%} of trials")
    if capped := int(summary.capped[:, setting, learner].sum()):
        parts.append(f"{capped:,} missed the goal")
    return " · ".join(parts)
