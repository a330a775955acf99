"""How the stage divides its area. The curves go below or beside the maps, whichever leaves more.

What does not fit is left out, and gets no place.
"""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRectF

from balaf_gui.explain.plots import COLUMNS, CURVE_KINDS, KINDS, MAP_KINDS
from balaf_gui.ui.charts.figure import FOOTER

TITLE = 22
HEADER = 22
KEY_LINE = 18
RIBBON = 32
NOWHERE = QRectF()
_GAP = 10
_WIDEST, _TALLEST = 1.75, 1.1
"""These are the limits of a map's width ÷ height."""
_NARROWEST = 84
"""A map needs this width for its title and colour bar."""
_LOW_CURVES = 105
_ONE_LINE = 400
"""A narrower header has the learner's figures under its name."""


class RowPlace(NamedTuple):
    header: QRectF = NOWHERE
    plots: Mapping[str, QRectF] = {}
    ribbon: QRectF = NOWHERE
    footer: float = FOOTER
    """This is the height of the colour bars."""


class Places(NamedTuple):
    titles: dict[str, QRectF]
    rows: list[RowPlace]
    charts: dict[str, QRectF]
    key: QRectF


class Trim(NamedTuple):
    headline: Callable[[float], int] | None = None
    """It gives the height of a large number of some width, which takes the place of a header."""
    has_key: bool = True
    has_scales: bool = True


class _LayoutOption(NamedTuple):
    curves: float
    ribbon: float
    footer: float
    """These are the heights that the parts are given."""


_USUAL = Trim()


def least_size(rows: int) -> tuple[int, int]:
    """Below this width or height the stage is not legible, whatever is left out."""
    return 340, 110 + 75 * max(rows, 2)


def arrange(
    space: QRectF,
    plots: Sequence[str],
    rows: int,
    learners: int,
    *,
    ribbon: bool,
    trim: Trim = _USUAL,
) -> Places:
    """Lay out these plots, for this many rows of maps and this many curves."""
    columns = [name for name in plots if name in COLUMNS]
    charts = [name for name in plots if name not in COLUMNS]
    learners *= trim.has_key
    if not columns:
        return charts_alone(space, charts, rows, learners, trim)
    if len(columns) == 1:
        return _one_column(space, columns[0], charts, rows, learners, trim)
    tall = trim.headline(space.width()) if trim.headline else HEADER

    def across(width: float) -> float:
        return (width - _GAP * (len(columns) - 1)) / sum(KINDS[name].width for name in columns)

    if across(space.width()) < _NARROWEST and "score" in columns:
        columns.remove("score")

    def map_size(plan: _LayoutOption, *, beside: bool) -> tuple[int, int]:
        width = across(space.width() - _side(space) * beside)
        curves = plan.curves if charts and not beside else 0
        height = (space.height() - curves - TITLE) / rows
        height = min(height - tall - plan.footer - plan.ribbon, width / _TALLEST)
        if len(columns) == 2:
            width = min(width, max(height * _WIDEST, 240))
        return max(int(width), 20), max(int(height), 20)

    def merit(size: tuple[int, int]) -> float:
        return min(size[0], size[1] * _WIDEST) * size[1]

    for plan in _plans(space, RIBBON if ribbon else 0):
        plan = plan._replace(footer=plan.footer * trim.has_scales)
        below, beside = map_size(plan, beside=False), map_size(plan, beside=True)
        is_beside = merit(beside) > 1.25 * merit(below) and beside[0] >= 130
        width, height = beside if is_beside else below
        if height >= (56 if "funnel" in columns or rows <= 2 else 36):
            break

    titles, left = {}, space.left()
    for name in columns:
        titles[name] = QRectF(left, space.top(), int(width * KINDS[name].width), TITLE)
        left = titles[name].right() + _GAP
    right, places, top = left - _GAP, [], space.top() + TITLE
    for _ in range(rows):
        header = QRectF(space.left(), top, right - space.left(), tall)
        areas = {
            name: QRectF(title.left(), top + tall, title.width(), height + plan.footer)
            for name, title in titles.items()
        }
        top += tall + height + plan.footer
        ribbon_area = QRectF(space.left(), top, header.width(), plan.ribbon)
        places.append(RowPlace(header, areas, ribbon_area, plan.footer))
        top += plan.ribbon

    if not charts or not (is_beside or plan.curves):
        return Places(titles, places, {}, NOWHERE)
    if is_beside:
        found = _beside(space.adjusted(right + 18 - space.left(), 0, 0, 0), charts, learners)
    else:
        found = _below(space.adjusted(0, top + 4 - space.top(), 0, 0), charts, learners)
    return _titled(titles, places, *found)


def in_one_line(
    space: QRectF,
    rows: Mapping[int, Sequence[str]],
    plots: Sequence[str],
    learners: int,
    *,
    ribbon: bool,
) -> Places:
    """Lay out learners that have different plots side by side, above the charts."""
    charts = [name for name in plots if name not in COLUMNS]
    plan = _plans(space, RIBBON * ribbon)[0]
    shares = [KINDS[name].width for own in rows.values() for name in own]
    unit = (space.width() - _GAP * (len(shares) + len(rows) - 2)) / sum(shares)
    above = HEADER + KEY_LINE + TITLE
    spare = space.height() - above - FOOTER - plan.ribbon - plan.curves * bool(charts)
    height = int(max(min(spare, unit), 20)) + FOOTER
    titles, places, left, top = {}, [], space.left(), space.top() + above
    for learner, own in rows.items():
        start, areas = left, {}
        for name in own:
            areas[name] = area = QRectF(left, top, int(unit * KINDS[name].width), height)
            titles[f"{name}.{learner}"] = QRectF(left, top - TITLE, area.width(), TITLE)
            left = area.right() + _GAP
        header = QRectF(start, space.top(), left - _GAP - start, above - TITLE)
        places.append(
            RowPlace(header, areas, QRectF(start, top + height, header.width(), plan.ribbon))
        )
        left += _GAP
    if not charts:
        return Places(titles, places, {}, NOWHERE)
    strip = space.adjusted(0, above + height + plan.ribbon + 4, 0, 0)
    return _titled(titles, places, *_below(strip, charts, learners))


def columns_alone(space: QRectF, kind: str, shown: list[bool], trim: Trim = _USUAL) -> Places:
    """Lay out only one plot of each row that is shown."""
    count, footer = sum(shown), FOOTER * trim.has_scales

    def cell(columns: int, header: int = HEADER) -> tuple[int, int]:
        width = (space.width() - 2 * _GAP * (columns - 1)) / columns
        height = (space.height() - TITLE) / ceil(count / columns) - header - footer
        if kind in MAP_KINDS:
            width, height = min(width, max(height * _WIDEST, 200)), min(height, width / _TALLEST)
        return max(int(width), 20), max(int(height), 20)

    def merit(columns: int) -> float:
        width, height = cell(columns)
        return min(width, height * _WIDEST) * min(height, width / _TALLEST)

    columns = (
        count if count <= (3 if trim.headline else 2) else max(count, ceil(count / 2), key=merit)
    )
    tall = HEADER + KEY_LINE * (cell(columns)[0] < _ONE_LINE and cell(columns)[1] > 100)
    if trim.headline:
        tall = trim.headline(cell(columns, trim.headline(cell(columns)[0]))[0])
    width, height = cell(columns, tall)
    whole = columns * (width + 2 * _GAP) - 2 * _GAP
    left = space.left() + (space.width() - whole) // 2
    places = [RowPlace()] * len(shown)
    for slot, row in enumerate(k for k, is_shown in enumerate(shown) if is_shown):
        x = left + slot % columns * (width + 2 * _GAP)
        y = space.top() + TITLE + slot // columns * (tall + height + footer)
        area = QRectF(x, y + tall, width, height + footer)
        places[row] = RowPlace(QRectF(x, y, width, tall), {kind: area}, footer=footer)
    return Places({kind: QRectF(left, space.top(), whole, TITLE)}, places, {}, NOWHERE)


def charts_alone(
    space: QRectF, charts: Sequence[str], rows: int, learners: int, trim: Trim
) -> Places:
    rest, key, places = QRectF(space), QRectF(space), [RowPlace()] * rows
    if trim.headline and rows:
        width = (space.width() + 2 * _GAP) / rows
        first = QRectF(space.left(), space.top(), width - 2 * _GAP, trim.headline(width - 2 * _GAP))
        places = [RowPlace(first.translated(k * width, 0)) for k in range(rows)]
        rest.setTop(first.bottom() + 4)
    if not _has_key(charts, learners):
        key = NOWHERE
    elif space.width() > max(1.5 * space.height(), 480):
        key.setLeft(space.right() - min(0.36 * space.width(), 250))
        rest.setRight(key.left() - _GAP)
    else:
        key.setTop(space.bottom() - min(_key_height(learners), 0.4 * space.height()))
        key.setWidth(min(space.width(), 360))
        rest.setBottom(key.top())
    return _titled({}, places, _shared(rest, charts), key)


def _one_column(
    space: QRectF, kind: str, charts: Sequence[str], rows: int, learners: int, trim: Trim
) -> Places:
    """The learners' plots stand side by side, above the charts."""
    curves = _plans(space, 0)[0].curves if charts else 0
    if charts and rows == 1 and trim.headline:  # One learner's plot has its charts beside it.
        half = space.adjusted(0, 0, -0.46 * space.width(), 0)
        titles, places, *_ = columns_alone(half, kind, [True], trim)
        side = space.adjusted(half.width() + 18, 0, 0, 0)
        side.setTop(places[0].header.bottom() - TITLE)
        side.setBottom(places[0].plots[kind].bottom() + 20 - places[0].footer)
        return _titled(titles, places, *_beside(side, charts, learners))
    titles, places, *_ = columns_alone(space.adjusted(0, 0, 0, -curves), kind, [True] * rows, trim)
    if not charts:
        return Places(titles, places, {}, NOWHERE)
    top = places[-1].plots[kind].bottom() + 4
    strip = space.adjusted(0, top - space.top(), 0, 0)
    return _titled(titles, places, *_below(strip, charts, learners))


def _side(space: QRectF) -> float:
    return min(max(0.3 * space.width(), 220), 440)


def _plans(space: QRectF, ribbon: float) -> list[_LayoutOption]:
    """List the layouts to try, from the one with everything to the maps alone."""
    return [
        _LayoutOption(min(max(0.27 * space.height(), 135), 280), ribbon, FOOTER),
        _LayoutOption(_LOW_CURVES, ribbon, FOOTER),
        _LayoutOption(_LOW_CURVES, 0, FOOTER),
        _LayoutOption(_LOW_CURVES, 0, 0),
        _LayoutOption(0, 0, FOOTER),
        _LayoutOption(0, 0, 0),
    ]


def _titled(
    titles: dict[str, QRectF], rows: list[RowPlace], charts: dict[str, QRectF], key: QRectF
) -> Places:
    tops = {name: QRectF(at.left(), at.top(), at.width(), TITLE) for name, at in charts.items()}
    below = {name: area.adjusted(0, TITLE, 0, 0) for name, area in charts.items()}
    return Places(titles | tops, rows, below, key)


def _has_key(charts: Sequence[str], learners: int) -> bool:
    return learners > 0 and any(name in CURVE_KINDS for name in charts)


def _key_height(learners: int) -> float:
    return TITLE + KEY_LINE * learners + 46


def _shared(area: QRectF, charts: Sequence[str], *, stacked: bool = False) -> dict[str, QRectF]:
    """Divide an area evenly: from the top if it is tall, and else from the left."""
    first, count = QRectF(area), len(charts)
    if stacked or area.height() > 0.7 * area.width():
        first.setHeight(area.height() / count)
        return {name: first.translated(0, k * first.height()) for k, name in enumerate(charts)}
    step = (area.width() + _GAP) / count
    first.setWidth(step - _GAP)
    return {name: first.translated(k * step, 0) for k, name in enumerate(charts)}


def _beside(side: QRectF, charts: Sequence[str], learners: int) -> tuple[dict[str, QRectF], QRectF]:
    spare = max(side.height() - 90 * len(charts), 0.25 * side.height())
    key_height = min(_key_height(learners), spare) if _has_key(charts, learners) else 0
    key = side.adjusted(0, side.height() - key_height, 0, 0)
    return _shared(side.adjusted(0, 0, 0, -key_height), charts, stacked=True), key


def _below(strip: QRectF, charts: Sequence[str], learners: int) -> tuple[dict[str, QRectF], QRectF]:
    key_height, rest, key = _key_height(learners), QRectF(strip), NOWHERE
    if not _has_key(charts, learners):
        return _shared(strip, charts), key
    if strip.height() - key_height > max(0.25 * strip.width(), 150):  # Then the key goes below.
        key = QRectF(strip.left(), strip.bottom() - key_height, min(strip.width(), 260), key_height)
        rest.setBottom(key.top())
    elif strip.width() >= 440:  # In less, each row's name has to do: it shows the line too.
        key = strip.adjusted(strip.width() - min(max(0.26 * strip.width(), 150), 250), 0, 0, 0)
        rest.setRight(key.left() - _GAP)
    return _shared(rest, charts), key
