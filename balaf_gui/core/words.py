import unicodedata
from collections.abc import Sequence

ISOLATE = "\N{LEFT-TO-RIGHT MARK}\N{FIRST STRONG ISOLATE}"
_DIRECTION_CONTROLS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])


def isolated(text: str) -> str:
    """Wrap a user's text so that, if it runs right to left, it cannot reorder our sentence.

    The mark in front keeps a sentence that begins with it left to right. The text's own direction
    controls are dropped, since one that is left open would reach past the end. This is for display
    only: files of data take the text as it is.
    """
    if text.isascii():
        return text
    text = text.translate(_DIRECTION_CONTROLS)
    if {"R", "AL", "AN"}.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return f"{ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def distinct(names: Sequence[str]) -> list[str]:
    """Number the names that would otherwise be the same."""
    numbered = [
        f"{name} {names[: index + 1].count(name)}" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]
    return numbered if len({*numbered}) == len(names) else distinct(numbered)


def pseudonym(index: int) -> str:
    return f"Person {index + 1}"
