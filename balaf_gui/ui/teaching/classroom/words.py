"""Wordings that the parts of the class view share."""

from balaf_gui.core.events import ABSTAIN, Reply, reply_name
from balaf_gui.core.words import isolated
from balaf_gui.recordings.cohort import AnswerCounts


def parts(split: AnswerCounts) -> list[tuple[Reply, int]]:
    """List the replies that were given, each with its count."""
    counts: list[tuple[Reply, int]] = [*enumerate(split.labels), (ABSTAIN, split.abstained)]
    return [(reply, count) for reply, count in counts if count]


def split_words(split: AnswerCounts, classes: tuple[str, ...]) -> str:
    names = [*map(isolated, classes)]
    return ", ".join(f"{count:,} said {reply_name(r, names)}" for r, count in parts(split))
