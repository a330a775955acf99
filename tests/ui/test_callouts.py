"""In the shipped lessons, a callout covers neither data nor another callout."""

from functools import partial
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from balaf_gui.app.scene_runs import SceneRunner
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.ui.charts.figure import paint_figure
from balaf_gui.ui.stage.board import Board, StageContent
from balaf_gui.ui.stage.curves import query_axis_end
from balaf_gui.ui.widgets import theme

SIZES = (720, 540), (1020, 690)
"""The stage in presenter mode, and in a window of 1280 by 720."""


def drawn(run, size):
    """Return the placed callouts, and where the picture has the colour of a mark or a curve."""
    view, snapshot, board = run.view, run.snapshot, Board()
    end = query_axis_end(snapshot.query, view.axis_end(snapshot.horizon))
    content = StageContent(snapshot, view, view.chosen_plots(snapshot), None, end, snapshot.listed)
    image, colours = QImage(*size, QImage.Format.Format_RGB32), theme.current()
    image.fill(QColor(colours.paper))
    with QPainter(image) as painter:
        paint_figure(partial(board.compose, content=content), painter, QRectF(0, 0, *size))
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(size[::-1])
    own = colours.of_class(0), colours.of_class(1), colours.abstain, colours.epiphany, colours.ink
    return board.callouts, np.isin(pixels, [QColor(each).rgb() for each in own])


@pytest.mark.parametrize("path", lessons()[:-1], ids=lambda path: path.stem)
@pytest.mark.quick_cases("4-epiphany")
def test_callouts_cover_neither_data_nor_each_other(qapp, path, monkeypatch):
    monkeypatch.setattr("balaf_gui.app.scene_runs.measure_spread", lambda *_: None)
    monkeypatch.setattr("balaf_gui.ui.stage.callouts.paint", lambda *_: None)
    theme.apply(theme.LIGHT)
    lesson, runner, faults = Lesson.open(path), SceneRunner(), []
    for index, scene in enumerate(lesson.scenes):
        if not scene.callouts or scene.page != "stage":
            continue
        runs = [runner.run(lesson, index, is_revealed=True)]
        if any(each.when != "answer" for each in scene.callouts):
            runs.append(runner.run(lesson, index, is_revealed=False))
        for run, size in ((run, size) for run in runs for size in SIZES):
            placed, is_data = drawn(run, size)
            assert len(placed) == len(run.view.callouts) or run.snapshot.labelling, scene.title
            for each in placed:
                left, top, right, bottom = each.box.toRect().getCoords()
                faults += [(scene.title, each.words)] * bool(is_data[top:bottom, left:right].any())
            pairs = combinations(placed, 2)
            faults += [(a.words, b.words) for a, b in pairs if a.box.intersects(b.box)]
    assert faults == []
