"""From a recording's entries to what stands of the answers that no learner asked for."""

from collections.abc import Callable, Container, Sequence

from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, SOLE_LABELLER, Reply
from balaf_gui.engine.replay import Unasked
from balaf_gui.recordings.entries import UnaskedEntry
from balaf_gui.recordings.groups import Assignment, damaged


def standing_unasked(
    entries: Sequence[UnaskedEntry],
    answered: Container[Assignment],
    reply: Callable[[str | None], Reply],
    data: Dataset,
) -> Unasked:
    """The latest answer to an item counts, unless a query, a group or the data has given one.

    A ⊥ takes back a label. Each acceptance stands in place of the one before.
    """
    names: dict[str, dict[int, str | None]] = {"check": {}, "label": {}, "accept": {}}
    for entry in entries:
        if (last := max(entry.items, default=0)) >= len(data.pool):
            raise damaged(f"the pool has no item {last}")
        if entry.event == "accept":
            names["accept"].clear()
        names[entry.event].update(entry.answers)

    def replies(event: str, *before: Container[int]) -> dict[int, Reply]:
        return {
            item: reply(name)
            for item, name in names[event].items()
            if (SOLE_LABELLER, item) not in answered and not any(item in each for each in before)
        }

    known = dict(data.known_labels)
    checks = replies("check", known)
    labels = {item: y for item, y in replies("label", known, checks).items() if y is not ABSTAIN}
    accepted = replies("accept", known, checks, labels)
    return Unasked(checks, labels, {item: y for item, y in accepted.items() if y is not ABSTAIN})
