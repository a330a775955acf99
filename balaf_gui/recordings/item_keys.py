"""Answers belong to items, and not to their numbers or their features.

An entry names an item by its number in the data of that time, which the latest scenario entry's
fingerprint identifies. In a user's own data it also holds the item's key. When the data changes,
the next scenario entry gives the new number and key of each earlier item, so edits can add up.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError
from balaf_gui.core.identity import Columns, Identity, ItemKey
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
from balaf_gui.recordings.fingerprint import fingerprint, has_features_of
from balaf_gui.recordings.old_keys import find_old
from balaf_gui.scenario.document import Document


class OtherDataError(BalafError):
    def __init__(self) -> None:
        super().__init__(
            "the data has changed since this was recorded, so its answers would land on the "
            "wrong items. Put back the data as it was.",
            place=("dataset",),
        )


class Sighting(NamedTuple):
    """The last version of the data in which an item was known."""

    fingerprint: str
    columns: Columns | None
    item: int
    key: str | None


class ItemHistory:
    """The items that a recording mentions, each by the fingerprint and the number of its time."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._seen: dict[tuple[str, int], Sighting] = {}
        for entry in entries:
            if isinstance(entry, ScenarioEntry):
                then, columns = entry.fingerprint, entry.columns
                for earlier, items in entry.carried.items():
                    for old, new, key in items:
                        self._seen[earlier, old] = Sighting(then, columns, new, key)
                continue
            for item in entry.items:
                self._seen.setdefault((then, item), Sighting(then, columns, item, None))
            for item, key in entry.keys:
                self._seen[then, item] = Sighting(then, columns, item, key)

    def rows(self, identity: Identity) -> dict[Sighting, int]:
        """Find the items by their keys. The version of the data with the most chooses first."""
        versions: dict[tuple[str, Columns | None], set[Sighting]] = {}
        for seen in self._seen.values():
            if seen.key:
                versions.setdefault((seen.fingerprint, seen.columns), set()).add(seen)
        rows: dict[Sighting, int] = {}
        for (_, columns), sightings in sorted(versions.items(), key=lambda each: -len(each[1])):
            if columns is None:
                old = find_old(identity, {seen.item: seen.key or "" for seen in sightings})
                rows |= {seen: old[seen.item] for seen in sightings if seen.item in old}
                continue
            keys = {key: s for s in sorted(sightings) if (key := ItemKey.parse(s.key or ""))}
            rows |= {keys[k]: row for k, row in identity.find(keys, columns, rows.values()).items()}
        return rows

    def numbers(self, data: Dataset) -> dict[tuple[str, int], int | Sighting]:
        """Give each item its number in this data, or its last sighting if the pool lacks it."""
        current = fingerprint(data)
        other = {seen for seen in self._seen.values() if seen.fingerprint != current}
        if any(not (seen.key or has_features_of(data, seen.fingerprint)) for seen in other):
            raise OtherDataError
        found: dict[Sighting, int] = {}
        if other and (identity := data.identity):
            found = data.cache.get(frozenset(other), lambda: data.items_at(self.rows(identity)))
        return {
            named: found.get(seen, seen) if seen in other and seen.key else seen.item
            for named, seen in self._seen.items()
        }


def setup_entry(document: Document, data: Dataset, earlier: Sequence[Entry] = ()) -> ScenarioEntry:
    current = fingerprint(data)
    if data.identity is None:
        return ScenarioEntry(document, current)
    carried: dict[str, list[tuple[int, int, str]]] = {}
    for (then, old), new in ItemHistory(earlier).numbers(data).items():
        if isinstance(new, int):
            carried.setdefault(then, []).append((old, new, str(data.key(new))))
    lists = {then: tuple(items) for then, items in carried.items()}
    return ScenarioEntry(document, current, data.identity.columns, lists)


def with_keys(actions: Iterable[Action], data: Dataset) -> list[Action]:
    return [
        action.model_copy(update={"keys": tuple((i, str(data.key(i))) for i in action.items)})
        if data.identity and action.items
        else action
        for action in actions
    ]


def renumbered(
    standing: Sequence[Entry], history: ItemHistory, data: Dataset
) -> tuple[list[Entry], int]:
    """Return the entries with this data's numbers, and count the answered items that it lacks."""
    numbers = history.numbers(data)
    if all(item == now for (_, item), now in numbers.items()):
        return list(standing), 0
    entries: list[Entry] = []
    gone: set[object] = set()
    for entry in standing:
        if isinstance(entry, ScenarioEntry):
            then = entry.fingerprint
        elif not isinstance(entry, UndoEntry):
            own = {item: numbers[then, item] for item in entry.items}
            now = {item: new if isinstance(new, int) else None for item, new in own.items()}
            if entry.event not in ("accept", "fetch"):
                gone |= {own[item] for item in now if now[item] is None}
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
    if gone and not any(isinstance(now, int) for now in numbers.values()):
        raise OtherDataError
    return entries, len(gone)


def lasting_key(data: Dataset, item: int) -> str:
    """Name an item so that the name means no other one in any data."""
    return str(data.key(item)) if data.identity else f"{fingerprint(data)}:{item}"


def item_with(key: str, data: Dataset) -> int | None:
    if data.identity and (own := ItemKey.parse(key)):
        return data.items_at(data.identity.find([own])).get(own)
    then, _, item = key.rpartition(":")
    return int(item) if then == fingerprint(data) and item.isdecimal() else None
