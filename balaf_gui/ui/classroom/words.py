"""Wordings that the parts of the class view share."""

from html import escape

from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.recordings.cohort import Split


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def tip(*lines: str) -> str:
    """A tooltip that shows markup as typed."""
    return f"<p>{'<br>'.join(escape(line) for line in lines if line)}</p>"


def reply_name(reply: Reply, classes: tuple[str, ...]) -> str:
    return "⊥" if reply is ABSTAIN else classes[reply]


def parts(split: Split) -> list[tuple[Reply, int]]:
    """The replies that were given, each with its count."""
    counts: list[tuple[Reply, int]] = [*enumerate(split.labels), (ABSTAIN, split.abstained)]
    return [(reply, count) for reply, count in counts if count]


def split_words(split: Split, classes: tuple[str, ...]) -> str:
    return ", ".join(f"{count:,} said {reply_name(r, classes)}" for r, count in parts(split))
