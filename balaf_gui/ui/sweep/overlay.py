"""Theorem 1's bound behind a sweep's curves: its three terms, stacked."""

from functools import partial
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from balaf_gui.core.arrays import Floats
from balaf_gui.core.words import isolated
from balaf_gui.sweeps.bound import Bound, bounds
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui import theme
from balaf_gui.ui.plots import legend, painting

_TERMS = ("CAL", "+ CAL on the known part", "+ (3/β) ln(4/δ)")
_LONE = 9
"""This is half the width of a stack that has no neighbour."""


class BoundOverlay:
    """The overlay is empty unless the sweep asks for the bound."""

    def __init__(self, summary: Summary, *, is_excess: bool) -> None:
        plan, delta = summary.plan, summary.spec.delta
        self.tops = np.full((len(plan.settings), len(_TERMS)), np.nan)
        self.measured = np.full(len(plan.settings), np.nan)
        """The bound is on this: the number of queries that a share 1 − δ of the trials kept to.

        It is not finite if there are too few trials, or too many were capped.
        """
        self.key: list[legend.LegendEntry] = []
        if not summary.spec.bound:
            return
        found = bounds(plan, delta)
        drawn = {k: each for k, each in enumerate(found) if isinstance(each, Bound)}
        reasons = list(dict.fromkeys(each for each in found if isinstance(each, str)))
        if drawn and (summary.measure != "queries" or is_excess):
            drawn, reasons = {}, ["it needs queries as the measure, with nothing subtracted"]
        for setting, bound in drawn.items():
            self.tops[setting] = np.cumsum(bound.terms)
            own = slice(None), setting, bound.learner
            values = np.where(summary.capped[own], np.inf, summary.values[own])
            if len(values := values[~np.isnan(values)]) * delta >= 1:
                self.measured[setting] = np.quantile(values, 1 - delta, method="inverted_cdf")
        if drawn:
            setting, first = next(iter(drawn.items()))
            name = isolated(plan.settings[setting].scenario.captions[first.learner])
            if np.isfinite(self.measured).any():
                words = f"{name}: {100 * (1 - delta):g}% of trials needed at most this"
                self.key.append(legend.LegendEntry(words, _measured_mark))
            is_exact = all(each.coefficients.is_exact for each in drawn.values())
            theta = "exact" if is_exact else "estimated"
            words = f"Theorem 1's bound on {name} (our overlay; δ = {delta:g}, θ {theta}):"
            self.key.append(legend.LegendEntry(words, None))
            for index, term in enumerate(_TERMS):
                self.key.append(legend.LegendEntry(term, partial(_swatch, index)))
        where = " at some settings" if drawn else ""
        self.key += [legend.LegendEntry(f"No bound{where}: {why}.", None) for why in reasons[:3]]

    def extent(self) -> Floats:
        """Return the values that the y axis has to hold. The stack stands on 0."""
        return np.concatenate([self.tops.ravel(), self.measured, 0 * self.tops[:, 0]])


def paint_bound(
    painter: QPainter, xs: Floats, tops: Floats, measured: Floats, floor: float
) -> None:
    """Paint the bound, in pixels. `tops` is (settings, terms), and NaN where there is none."""
    for is_bounded, group in groupby(np.argsort(xs), lambda k: bool(np.isfinite(tops[k, 0]))):
        if not is_bounded:
            continue
        run = list(group)
        across = xs[run] if len(run) > 1 else xs[run] + np.array([-_LONE, _LONE])
        below = np.full(len(across), floor)
        for term, above in enumerate(tops[run if len(run) > 1 else run * 2].T):
            painter.fillPath(painting.band(across, above, below), _fill(term))
            is_total = term == len(_TERMS) - 1
            stroke = painting.pen(theme.current().quiet, 1.5 if is_total else 0.5)
            painter.strokePath(painting.polyline(across, above), stroke)
            below = above
    for x, y in zip(xs, measured, strict=True):
        if np.isfinite(y):
            _measured_mark(painter, x, y)


def _fill(term: int) -> QColor:
    colours = theme.current()
    fills = (colours.faint, 0.2), (colours.accent, 0.32), (colours.epiphany, 0.24)
    return theme.translucent(*fills[term])


def _swatch(term: int, painter: QPainter, x: float, y: float) -> None:
    painter.setPen(painting.pen(theme.current().quiet, 0.5))
    painter.setBrush(_fill(term))
    painter.drawRect(QRectF(x - 7, y - 6, 14, 12))


def _measured_mark(painter: QPainter, x: float, y: float) -> None:
    painter.setPen(painting.pen(theme.current().ink, 1.4))
    painter.setBrush(QColor(theme.current().paper))
    corners = (x, y - 5), (x + 5, y), (x, y + 5), (x - 5, y)
    painter.drawPolygon([QPointF(*corner) for corner in corners])
