"""How the stage divides its room. The curves go below or beside the maps, whichever leaves more.

What has no room is left out, and gets an empty place.
"""

from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRectF

from balaf_gui.explain.plots import COLUMNS, CURVE_KINDS, MAP_KINDS, PLOTS

TITLE = 22
HEADER = 22
FOOTER = 19
KEY_LINE = 18
RIBBON = 32
NOWHERE = QRectF()
_GAP = 10
_FUNNEL_WIDTH = 1.75
"""The funnel is as wide as this many maps."""
_WIDEST, _TALLEST = 1.75, 1.1
"""These are the limits of a map's width ÷ height."""
_NARROWEST = 84
"""A map needs this width for its title and colour bar."""
_LOW_CURVES = 105
_ONE_LINE = 400
"""A narrower header has the learner's figures under its name."""


class RowPlace(NamedTuple):
    header: QRectF = NOWHERE
    maps: tuple[QRectF, ...] = (NOWHERE,) * len(MAP_KINDS)
    funnel: QRectF = NOWHERE
    ribbon: QRectF = NOWHERE
    footer: float = FOOTER
    """This is the height of the colour bars."""


class Places(NamedTuple):
    titles: list[QRectF]
    """The titles are those of the three maps, the funnel and the two charts."""
    rows: list[RowPlace]
    charts: list[QRectF]
    key: QRectF


class _LayoutOption(NamedTuple):
    curves: float
    ribbon: float
    footer: float
    """These are the heights that the parts are given."""


def least_room(rows: int) -> tuple[int, int]:
    """Below this width or height the stage is not legible, whatever is left out."""
    return 340, 110 + 75 * max(rows, 2)


def arrange(room: QRectF, rows: int, learners: int, *, funnel: bool, ribbon: bool) -> Places:
    def across(width: float, maps: int) -> float:
        return (width - _GAP * (maps - 1 + funnel)) / (maps + _FUNNEL_WIDTH * funnel)

    maps = 2 if funnel and across(room.width(), 3) < _NARROWEST else 3

    def map_size(plan: _LayoutOption, *, beside: bool) -> tuple[int, int]:
        side = min(max(0.3 * room.width(), 220), 440)
        width = across(room.width() - side * beside, maps)
        height = (room.height() - (0 if beside else plan.curves) - TITLE) / rows
        height = min(height - HEADER - plan.footer - plan.ribbon, width / _TALLEST)
        return max(int(width), 20), max(int(height), 20)

    def merit(size: tuple[int, int]) -> float:
        return min(size[0], size[1] * _WIDEST) * size[1]

    for plan in _plans(room, RIBBON if ribbon else 0):
        below, beside = map_size(plan, beside=False), map_size(plan, beside=True)
        is_beside = merit(beside) > 1.25 * merit(below) and beside[0] >= 130
        width, height = beside if is_beside else below
        if height >= (56 if funnel or rows <= 2 else 36):
            break

    lefts = [room.left() + column * (width + _GAP) for column in range(maps + 1)]
    funnel_width = int(width * _FUNNEL_WIDTH) if funnel else 0
    right = lefts[-1] + (funnel_width or -_GAP)

    def across_maps(top: float, height: float) -> list[QRectF]:
        return [QRectF(x, top, width, height) for x in lefts[:-1]] + [NOWHERE] * (3 - maps)

    titles = [*across_maps(room.top(), TITLE), QRectF(lefts[-1], room.top(), funnel_width, TITLE)]
    places, top = [], room.top() + TITLE
    for _ in range(rows):
        header = QRectF(room.left(), top, right - room.left(), HEADER)
        top += HEADER + height + plan.footer
        areas = tuple(across_maps(header.bottom(), height))
        funnel_area = QRectF(lefts[-1], header.bottom(), funnel_width, height + plan.footer)
        ribbon_area = QRectF(room.left(), top, header.width(), plan.ribbon)
        places.append(RowPlace(header, areas, funnel_area, ribbon_area, plan.footer))
        top += plan.ribbon

    if is_beside:
        charts, key = _beside(room.adjusted(right + 18 - room.left(), 0, 0, 0), learners)
    elif plan.curves:
        charts, key = _below(room.adjusted(0, top + 4 - room.top(), 0, 0), learners)
    else:
        charts, key = [NOWHERE] * 2, NOWHERE
    return _titled(titles, places, charts, key)


def columns_alone(room: QRectF, kind: str, shown: list[bool]) -> Places:
    """Lay out only one map, or the funnel, of each row that is shown."""
    count, is_funnel = sum(shown), kind == "funnel"

    def cell(columns: int, header: int = HEADER) -> tuple[int, int]:
        width = (room.width() - 2 * _GAP * (columns - 1)) / columns
        height = (room.height() - TITLE) / ceil(count / columns) - header - FOOTER
        if not is_funnel:
            width, height = min(width, max(height * _WIDEST, 200)), min(height, width / _TALLEST)
        return max(int(width), 20), max(int(height), 20)

    def merit(columns: int) -> float:
        width, height = cell(columns)
        return min(width, height * _WIDEST) * min(height, width / _TALLEST)

    columns = count if count <= 2 else max(count, ceil(count / 2), key=merit)
    tall = HEADER + KEY_LINE * (cell(columns)[0] < _ONE_LINE and cell(columns)[1] > 100)
    width, height = cell(columns, tall)
    whole = columns * (width + 2 * _GAP) - 2 * _GAP
    left = room.left() + (room.width() - whole) // 2
    titles = [NOWHERE] * len(PLOTS)
    titles[COLUMNS.index(kind)] = QRectF(left, room.top(), whole, TITLE)
    places = [RowPlace()] * len(shown)
    for slot, row in enumerate(k for k, is_shown in enumerate(shown) if is_shown):
        x = left + slot % columns * (width + 2 * _GAP)
        y = room.top() + TITLE + slot // columns * (tall + height + FOOTER)
        header, area = QRectF(x, y, width, tall), QRectF(x, y + tall, width, height)
        maps = tuple(area if each == kind else NOWHERE for each in MAP_KINDS)
        funnel = area.adjusted(0, 0, 0, FOOTER) if is_funnel else NOWHERE
        places[row] = RowPlace(header, maps, funnel)
    return Places(titles, places, [NOWHERE] * 2, NOWHERE)


def chart_alone(room: QRectF, kind: str, rows: int, learners: int) -> Places:
    chart, key = QRectF(room), QRectF(room)
    if room.width() > max(1.5 * room.height(), 480):
        key.setLeft(room.right() - min(0.36 * room.width(), 250))
        chart.setRight(key.left() - _GAP)
    else:
        key.setTop(room.bottom() - min(_key_height(learners), 0.4 * room.height()))
        key.setWidth(min(room.width(), 360))
        chart.setBottom(key.top())
    charts = [chart if each == kind else NOWHERE for each in CURVE_KINDS]
    return _titled([NOWHERE] * len(COLUMNS), [RowPlace()] * rows, charts, key)


def _plans(room: QRectF, ribbon: float) -> list[_LayoutOption]:
    """List the layouts to try, from the one with everything to the maps alone."""
    return [
        _LayoutOption(min(max(0.27 * room.height(), 135), 280), ribbon, FOOTER),
        _LayoutOption(_LOW_CURVES, ribbon, FOOTER),
        _LayoutOption(_LOW_CURVES, 0, FOOTER),
        _LayoutOption(_LOW_CURVES, 0, 0),
        _LayoutOption(0, 0, FOOTER),
        _LayoutOption(0, 0, 0),
    ]


def _titled(
    titles: list[QRectF], rows: list[RowPlace], charts: list[QRectF], key: QRectF
) -> Places:
    tops = [QRectF(area.left(), area.top(), area.width(), TITLE) for area in charts]
    return Places(titles + tops, rows, [area.adjusted(0, TITLE, 0, 0) for area in charts], key)


def _key_height(learners: int) -> float:
    return TITLE + KEY_LINE * learners + 18


def _beside(side: QRectF, learners: int) -> tuple[list[QRectF], QRectF]:
    key_height = min(_key_height(learners), max(side.height() - 2 * 90, 0.25 * side.height()))
    first = side.adjusted(0, 0, 0, -(side.height() + key_height) / 2)
    key = side.adjusted(0, side.height() - key_height, 0, 0)
    return [first, first.translated(0, first.height())], key


def _below(strip: QRectF, learners: int) -> tuple[list[QRectF], QRectF]:
    key_height, first = _key_height(learners), QRectF(strip)
    if strip.height() - key_height > max(0.25 * strip.width(), 150):  # Then the key goes below.
        key = QRectF(strip.left(), strip.bottom() - key_height, min(strip.width(), 260), key_height)
        first.setBottom(key.top())
        if first.height() > 0.7 * first.width():
            first.setHeight(first.height() / 2)
            return [first, first.translated(0, first.height())], key
    elif strip.width() < 440:  # Each row's name shows its line too.
        key = NOWHERE
    else:
        key = strip.adjusted(strip.width() - min(max(0.26 * strip.width(), 150), 250), 0, 0, 0)
        first.setRight(key.left() - _GAP)
    first.setWidth((first.width() - _GAP) / 2)
    return [first, first.translated(first.width() + _GAP, 0)], key
