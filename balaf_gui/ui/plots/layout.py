"""How the stage divides its room. The curves go below or beside the maps, whichever leaves more."""

from typing import NamedTuple

from PySide6.QtCore import QRectF

TITLE = 22
HEADER = 22
FOOTER = 19
KEY_LINE = 18
RIBBON = 32
_GAP = 10
_FUNNEL_WIDTH = 1.75
"""In maps."""
_WIDEST, _TALLEST = 1.75, 1.1
"""The limits of a map's width ÷ height."""


class RowPlace(NamedTuple):
    header: QRectF
    maps: list[QRectF]
    funnel: QRectF
    ribbon: QRectF


class Places(NamedTuple):
    titles: list[QRectF]
    """Of the three maps and the funnel."""
    rows: list[RowPlace]
    charts: list[QRectF]
    """Each with its title at the top."""
    key: QRectF


def arrange(room: QRectF, rows: int, learners: int, *, funnel: bool, ribbon: bool) -> Places:
    below_maps = FOOTER + (RIBBON if ribbon else 0)
    columns = 3 + (_FUNNEL_WIDTH if funnel else 0)
    gaps = _GAP * (3 if funnel else 2)

    def map_size(width: float, height: float) -> tuple[int, int]:
        across = (width - gaps) / columns
        down = min((height - TITLE) / rows - HEADER - below_maps, across / _TALLEST)
        return max(int(across), 20), max(int(down), 20)

    def merit(size: tuple[int, int]) -> float:
        return min(size[0], size[1] * _WIDEST) * size[1]

    below = map_size(room.width(), room.height() - min(max(0.27 * room.height(), 135), 280))
    beside = map_size(room.width() - min(max(0.3 * room.width(), 220), 440), room.height())
    is_beside = merit(beside) > 1.25 * merit(below) and beside[0] >= 130
    width, height = beside if is_beside else below

    lefts = [room.left() + column * (width + _GAP) for column in range(4)]
    funnel_width = int(width * _FUNNEL_WIDTH)
    right = lefts[3] + (funnel_width if funnel else -_GAP)
    titles = [QRectF(left, room.top(), width, TITLE) for left in lefts]
    titles[3].setWidth(funnel_width)
    places, top = [], room.top() + TITLE
    for _ in range(rows):
        header = QRectF(room.left(), top, right - room.left(), HEADER)
        maps = [QRectF(left, top + HEADER, width, height) for left in lefts[:3]]
        funnel_place = QRectF(lefts[3], top + HEADER - 6, funnel_width, height + FOOTER + 6)
        ribbon_place = QRectF(room.left(), maps[0].bottom() + FOOTER, header.width(), RIBBON)
        places.append(RowPlace(header, maps, funnel_place, ribbon_place))
        top += HEADER + height + below_maps

    key_height = TITLE + KEY_LINE * learners + 18
    if is_beside:
        side = QRectF(right + 18, room.top(), room.right() - right - 18, room.height())
        first = side.adjusted(0, 0, 0, -(side.height() + key_height) / 2)
        key = side.adjusted(0, side.height() - key_height, 0, 0)
        return Places(titles, places, [first, first.translated(0, first.height())], key)
    strip = QRectF(room.left(), top + 4, room.width(), room.bottom() - top - 4)
    if strip.height() - key_height > max(0.25 * strip.width(), 150):  # Then the key goes below.
        key = QRectF(strip.left(), strip.bottom() - key_height, min(strip.width(), 260), key_height)
        first = strip.adjusted(0, 0, 0, -key_height)
        if first.height() > 0.7 * first.width():
            first.setHeight(first.height() / 2)
            return Places(titles, places, [first, first.translated(0, first.height())], key)
        first.setWidth((first.width() - _GAP) / 2)
        return Places(titles, places, [first, first.translated(first.width() + _GAP, 0)], key)
    key_width = min(max(0.26 * strip.width(), 150), 250)
    first = strip.adjusted(0, 0, -(strip.width() + key_width) / 2 - _GAP, 0)
    key = strip.adjusted(strip.width() - key_width, 0, 0, 0)
    return Places(titles, places, [first, first.translated(first.width() + _GAP, 0)], key)
