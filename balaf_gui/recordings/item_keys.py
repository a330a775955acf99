"""Answers belong to items, and not to their numbers or their features.

An entry names an item by its number in the data of that time, which the latest scenario entry's
fingerprint identifies. A person's entries also hold the key of each item that they mention, so the
answer can be found again after rows or files were added, removed or moved.
"""

from collections.abc import Iterable, Iterator, Sequence

from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError
from balaf_gui.recordings.entries import (
    Action,
    Entry,
    FetchEntry,
    GroupEntry,
    RelabelEntry,
    ScenarioEntry,
    UnaskedEntry,
    UndoEntry,
)
from balaf_gui.recordings.fingerprint import fingerprint


class OtherDataError(BalafError):
    """The data is not the one that was recorded."""

    def __init__(self) -> None:
        super().__init__(
            "the data has changed since this was recorded, so its answers would land on the "
            "wrong items. Put back the data as it was.",
            place=("dataset",),
        )


def with_keys(earlier: Sequence[Entry], actions: Sequence[Action], data: Dataset) -> list[Action]:
    """Put the keys that the recording still lacks into the last of these new actions.

    A named person's actions each hold their own, since anybody's may be removed from the file.
    """
    if not (actions and data.item_keys):
        return list(actions)
    if all(action.labeller for action in actions):
        return [
            each.model_copy(update={"keys": tuple((i, data.item_keys[i]) for i in each.items)})
            for each in actions
        ]
    current = fingerprint(data)
    own = [
        *(entry for then, entry in _dated(earlier) if then == current and not entry.labeller),
        *actions,
    ]
    lacking = {item for entry in own for item in entry.items}
    lacking -= {item for entry in own for item, _ in entry.keys}
    keys = tuple((item, data.item_keys[item]) for item in sorted(lacking))
    return [*actions[:-1], actions[-1].model_copy(update={"keys": keys})]


def renumbered(
    standing: Sequence[Entry], everything: Sequence[Entry], data: Dataset
) -> tuple[list[Entry], int]:
    """Return the entries with this data's numbers, and count the items that its pool lacks."""
    current = fingerprint(data)
    if all(then == current for then, _ in _dated(standing)):
        return list(standing), 0
    keys = {(then, item): key for then, entry in _dated(everything) for item, key in entry.keys}
    numbers = data.cache.get("numbers", lambda: {key: n for n, key in enumerate(data.item_keys)})
    entries: list[Entry] = []
    gone: set[str] = set()
    for entry in standing:
        if isinstance(entry, ScenarioEntry):
            then = entry.fingerprint
        elif then != current and not isinstance(entry, UndoEntry):
            if any((then, item) not in keys for item in entry.items):
                raise OtherDataError
            now = {item: numbers.get(keys[then, item]) for item in entry.items}
            gone |= {keys[then, item] for item in now if now[item] is None}
            if isinstance(entry, RelabelEntry | GroupEntry | UnaskedEntry):
                kept = tuple((now[i], name) for i, name in entry.answers if now[i] is not None)
                entry = entry.model_copy(update={"answers": kept})
            elif isinstance(entry, FetchEntry):
                if not (left := [now[i] for i in entry.items if now[i] is not None]):
                    continue
                fetched = tuple(now[i] for i in entry.fetched if now[i] is not None)
                entry = entry.model_copy(update={"like": left[0], "fetched": fetched})
            elif now[entry.item] is None:
                continue
            else:
                entry = entry.model_copy(update={"item": now[entry.item]})
        entries.append(entry)
    if not any(entry.items for _, entry in _dated(entries)):
        raise OtherDataError
    return entries, len(gone)


def _dated(entries: Iterable[Entry]) -> Iterator[tuple[str, Action]]:
    """Yield each action with the fingerprint of the data of its time."""
    for entry in entries:
        if isinstance(entry, ScenarioEntry):
            then = entry.fingerprint
        else:
            yield then, entry
