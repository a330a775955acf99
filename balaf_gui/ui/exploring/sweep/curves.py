"""A sweep's mean learning curves, with a panel for each setting."""

from math import ceil

import numpy as np
from PySide6.QtCore import QRectF

from balaf_gui.core.arrays import Floats
from balaf_gui.core.measures import MEASURES
from balaf_gui.core.words import counted
from balaf_gui.sweeps.curves import MeanCurves
from balaf_gui.sweeps.labels import caption, setting_name
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.summary import MIN_FOR_A_BAND
from balaf_gui.ui.charts.chart import around
from balaf_gui.ui.charts.chart_data import ChartData, Scale
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.legend import LegendEntry
from balaf_gui.ui.exploring.sweep.figure import MAX_PANELS, draw_panels, learner_key, learner_series


def draw_curves(plan: Plan, curves: dict[int, MeanCurves], figure: Figure, area: QRectF) -> None:
    """If there are too many settings, show an evenly spaced selection."""
    kept = np.linspace(0, len(curves) - 1, min(len(curves), MAX_PANELS)).round().astype(int)
    shown = {setting: curves[setting] for setting in np.array([*curves])[kept].tolist()}
    counts = {int(each.metric.trials[0, 0]) for each in shown.values()}
    trials = "up to " * (len(counts) > 1) + counted(max(counts), "trial")
    notes = [caption(trials, max(counts))]
    if len(shown) < len(curves):
        notes.append(f"{len(shown)} of {len(curves):,} settings: curves.csv has all.")
    low, high = around(np.concatenate([_bands(each).ravel() for each in shown.values()]))
    up, panels = Scale(MEASURES[plan.fullest.metric].title, (low, min(high, 101)), "%", 0.1), []
    for setting, own in shown.items():
        bands = _bands(own)
        series = [
            learner_series(plan, k, own.queries, bands[..., k]) for k in range(bands.shape[2])
        ]
        across = plan.settings[setting].scenario.cost_title
        chart = ChartData(Scale(across, (0, max(own.queries[-1], 1)), step=1), up, series)
        panels.append((setting_name(plan, setting, "\n").splitlines(), chart))
    key = learner_key(plan) + [LegendEntry(note, None) for note in notes]
    draw_panels(figure, figure.legend(area, key), panels, ceil(len(panels) ** 0.5))


def _bands(curves: MeanCurves) -> Floats:
    """Return the mean and the ends of its band in percent, as (3, query, learner)."""
    bands = 100 * np.clip(curves.metric[1:4], 0, 1)
    if curves.metric.trials[0, 0] < MIN_FOR_A_BAND:
        bands[1:] = np.nan
    return bands
