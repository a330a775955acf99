"""The markup of a scene's words: *emphasis*, **strong**, $formulas$ and {live numbers}.

A backslash escapes the next character. An unpaired *, $ or brace is plain text too.
"""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from balaf_gui.core.errors import nearest
from balaf_gui.core.measures import LIVE

OVER_SEEDS = ("queries", "labels", "wasted", "accuracy", "auac")
_NUMBER = re.compile(r"(?:(mean|wins)\.)?([a-z]+)(?:\.(\d{1,2}))?")
_PIECE = re.compile(
    r"\\(?P<plain>[\\*${}])"
    r"|\*\*(?P<strong>[^\s*](?:[^*]*[^\s*\\])?)\*\*"
    r"|\*(?P<emphasis>[^\s*](?:[^*]*[^\s*\\])?)\*"
    r"|\$(?P<formula>[^\s$](?:[^$\n]*[^\s$\\])?)\$(?!\d)"
    r"|\{(?P<number>[a-z][\w.]*)\}"
)
Style = Literal["plain", "strong", "emphasis", "formula"]


class LiveNumber(NamedTuple):
    measure: str
    learner: int | None = None
    """None stands for the learner that the words are about."""
    summary: str = ""
    """With "mean" it is the mean over the seeds, and with "wins" the seeds in which it is best."""

    @classmethod
    def named(cls, name: str) -> "LiveNumber":
        """Read a name such as "wasted", "accuracy.1" or "mean.queries.0", or raise `ValueError`."""
        if name == "seeds":
            return cls(name)
        found = _NUMBER.fullmatch(name)
        known = OVER_SEEDS if found and found[1] else tuple(LIVE)
        if not found or found[2] not in known:
            advice = nearest(found[2] if found else name, known).rstrip(".")
            raise ValueError(f"has no number {{{name}}}. {advice}")
        return cls(found[2], int(found[3]) if found[3] else None, found[1] or "")

    @property
    def needs_spread(self) -> bool:
        return bool(self.summary) or self.measure == "seeds"


class TextRun(NamedTuple):
    text: str
    style: Style = "plain"


def runs(markup: str, value: Callable[[LiveNumber], str]) -> Iterator[TextRun]:
    end = 0
    for piece in _PIECE.finditer(markup):
        yield TextRun(markup[end : piece.start()])
        end, kind = piece.end(), str(piece.lastgroup)
        if kind == "number":
            yield TextRun(value(LiveNumber.named(piece[kind])))
        elif kind in ("strong", "emphasis"):
            style: Style = "strong" if kind == "strong" else "emphasis"
            for inner in runs(piece[kind], value):
                yield inner if inner.style == "formula" else TextRun(inner.text, style)
        else:
            yield TextRun(piece[kind], "formula" if kind == "formula" else "plain")
    yield TextRun(markup[end:])


def plain(markup: str, value: Callable[[LiveNumber], str] = lambda number: "…") -> str:
    return "".join(run.text for run in runs(markup, value))


def live_numbers(markup: str) -> list[LiveNumber]:
    """List the live numbers in the words. An unknown one raises `ValueError`."""
    found: list[LiveNumber] = []

    def note(number: LiveNumber) -> str:
        found.append(number)
        return ""

    plain(markup, note)
    return found


def escaped(text: str) -> str:
    return re.sub(r"[\\*${}]", r"\\\g<0>", text)
