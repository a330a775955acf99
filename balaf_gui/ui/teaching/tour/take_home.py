"""The tour as a web page, with a scene for each step."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from balaf_gui.app.tasting import BANANAS, RIPENESS, TASTES
from balaf_gui.app.tour import STEPS, Tour, coaching
from balaf_gui.ui.teaching.presenting.page import WebPage, frame_words
from balaf_gui.ui.teaching.presenting.stills import paint_still
from balaf_gui.ui.teaching.tour.bananas import paint_banana
from balaf_gui.ui.teaching.tour.shelf import HEIGHT, WIDTH
from balaf_gui.ui.teaching.tour.tour_picture import paint_step
from balaf_gui.ui.widgets import painting

_STOPS = (0, 1, 2, 3, 4, 5, 7, 10, 15, 20)
"""A step has a frame at these queries, and at its end."""
_TASTERS = 6


def draw_tour(path: Path) -> Iterator[float]:
    """Yield the share done after each frame. The file is written only if all are taken."""
    page, tour, scenes = WebPage(), Tour(), []
    for index, step in enumerate(STEPS):
        tour.go_to(index)
        frames = []
        for query in (*(each for each in _STOPS if each < tour.length), tour.length):
            tour.play(query - tour.played)
            text = f"<p>{escape(step.words)}</p><p><b>{escape(tour.moral)}</b></p>"
            frames.append((_frame(page, tour) if index else {}) | {"query": query, "text": text})
            yield index / len(STEPS)
        scenes.append({"title": step.heading, "plays": True, "takes": [{"frames": frames}]})
    page.write(path, "A tour of active learning", [scenes[0] | _tasting(page), *scenes[1:]])


def _frame(page: WebPage, tour: Tour) -> dict[str, Any]:
    def paint(painter: QPainter, area: QRectF) -> None:
        """A phone has space only for the map that the step adds."""
        is_narrow = area.height() > 0.9 * area.width()
        if run := tour.run:
            plots = run.view.plots[-1:] if run.view.plots and is_narrow else run.view.plots
            paint_still(
                painter, area, run._replace(view=replace(run.view, plots=plots)), is_tight=True
            )
            return
        width = round(area.width()) if is_narrow else WIDTH
        scale = area.width() / width
        painter.translate(0, area.center().y() - scale * HEIGHT / 2)
        painter.scale(scale, scale)
        paint_step(painter, width, tour)

    lanes = (
        f"{lane.caption}: {len(lane.tastes)} asked, {len(lane.doubt)} in doubt."
        for lane in tour.lanes
    )
    return page.drawn(paint) | (
        frame_words(tour.run) if tour.run else {"sentence": " ".join(lanes)}
    )


def _tasting(page: WebPage) -> dict[str, Any]:
    """For each taster and banana, the page is told the label and the doubt that it leaves."""
    tour, tasters, bananas = Tour(), [], []
    for _ in range(_TASTERS):
        tastes = (tour.taster.tastes({"kind": "by-hand", "items": [k]})[0] for k in range(BANANAS))
        tasters.append([(t.query.reply, t.doubt.start, t.doubt.stop) for t in tastes])
        tour.again()
    for ripeness in RIPENESS.tolist():
        paint = partial(paint_banana, ripeness=ripeness, centre=QPointF(20, 45), height=90)
        bananas.append(page.add(painting.pixmap(QSizeF(40, 90), 2, paint).toImage()))
    words = [[coaching(k, left) for left in range(BANANAS + 1)] for k in range(TASTES + 1)]
    return {"tasting": {"bananas": bananas, "tasters": tasters, "coaching": words}}
