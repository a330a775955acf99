"""Every trial of one setting as a dot, with how often each learner wins."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.styles import line_styles
from balaf_gui.sweeps.labels import setting_name, short, standing
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui.charts.scales import Axis
from balaf_gui.ui.exploring.sweep.figure import Hit, capped_mark
from balaf_gui.ui.widgets import painting, symbols, theme

MARGINS = 46
"""The title and the axis take this much of the height."""
_MAX_DOTS = 500
_GOLDEN = 0.6180339887


def paint_spread(
    painter: QPainter, area: QRectF, summary: Summary, setting: int, on_stage: int | None = None
) -> list[Hit]:
    colours, font = theme.current(), theme.font(12)
    scenario = summary.plan.settings[setting].scenario
    names, styles = scenario.captions, line_styles(scenario)
    values = summary.values[:, setting, : len(names)]
    drawn = np.flatnonzero(~np.isnan(values[:, 0]))
    if not len(drawn):
        return []
    count, drawn = len(drawn), drawn[:_MAX_DOTS]
    which = "each" if count == len(drawn) else f"the first {len(drawn)}"
    trials = f"{which} of {count:,} trials" if count > 1 else "one trial"
    title = f"{MEASURES[summary.measure].final_title} in {trials}"
    ties = 1 - summary.wins[setting].sum()
    tied = f"no sole winner in {ties:.0%}" if len(names) > 1 and ties >= 0.005 else ""
    title = " · ".join(filter(None, (title, setting_name(summary.plan, setting), tied)))
    heading = QRectF(area.left(), area.top(), area.width(), 20)
    painting.write(painter, heading, title, theme.font(13, bold=True))
    notes = [_notes(summary, setting, learner, on_stage) for learner in range(len(names))]
    lane = min((area.height() - MARGINS) / len(names), 230)
    if lane < 50:
        notes = [own[:1] for own in notes]
    left = min(max(painting.width_of(name, font) for name in names) + 34, area.width() / 4)
    widest = max((painting.width_of(note, font) for own in notes for note in own), default=0)
    right, height = min(widest + 14, area.width() / 3), lane * len(names)
    plot = QRectF(area.left() + left, area.top() + 24, area.width() - left - right, height)
    shown = values[drawn] if on_stage is None else values[[*drawn, on_stage]]
    axis = Axis.around(shown, log=summary.spec.y_scale == "log" and bool(np.nanmin(shown) > 0))
    for value, words in axis.ticks(plot.width() / 70):
        x = round(plot.left() + plot.width() * float(axis.share(value))) + 0.5
        painter.setPen(painting.pen(colours.line))
        painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()))
        place = QRectF(x - 35, plot.bottom() + 2, 70, 16)
        painting.write(painter, place, words, theme.font(11), align=painting.CENTRED)

    radius = 2.2 if lane < 30 or len(drawn) > 150 else 3.5
    opacity, hits = 0.3 if len(drawn) > 150 else 0.55, []
    for learner, name in enumerate(names):
        middle, colour = plot.top() + (learner + 0.5) * lane, colours.learners[styles[learner]]
        painting.line_sample(painter, area.left(), middle, styles[learner])
        place = QRectF(area.left() + 24, middle - 9, left - 28, 18)
        painting.write(painter, place, name, font, colours.ink)
        for index, words in enumerate(notes[learner]):
            top = middle + 16 * (index - len(notes[learner]) / 2)
            place = QRectF(plot.right() + 12, top, right - 12, 16)
            painting.write(painter, place, words, font, colours.quiet if index else colours.ink)
        xs = plot.left() + plot.width() * axis.share(values[:, learner])
        ys = middle + ((np.arange(len(xs)) * _GOLDEN + 0.5) % 1 - 0.5) * 0.62 * lane
        pale = theme.translucent(colour, opacity)
        for trial in drawn.tolist():
            if summary.capped[trial, setting, learner]:
                capped_mark(painter, xs[trial], ys[trial], colour)
            else:
                symbols.dot(painter, xs[trial], ys[trial], radius, pale)
            hits.append(Hit(xs[trial], ys[trial], setting, learner, trial))
        if on_stage is not None and np.isfinite(xs[on_stage]):
            symbols.dot(painter, xs[on_stage], ys[on_stage], 3.5, colour)
            symbols.ring(painter, xs[on_stage], ys[on_stage], 7)
    return hits


def _notes(summary: Summary, setting: int, learner: int, on_stage: int | None) -> list[str]:
    centre = summary.centre[setting, learner]
    if np.isnan(centre):
        return []
    first = [f"{'median' if summary.by_median else 'mean'} {short(centre)}"]
    if len(summary.plan.settings[setting].scenario.learners) > 1:
        first.append(f"wins {summary.wins[setting, learner]:.0%}")
    if capped := int(summary.capped[:, setting, learner].sum()):
        first.append(f"{capped:,} capped")
    second = [] if on_stage is None else [standing(summary, setting, on_stage, learner)]
    return [" · ".join(first), *second]
