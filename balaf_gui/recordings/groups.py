"""From a recording's entries to a person's tray, and the groups on which they have ruled.

A ruling gives labels to items of the tray, at its own moment in the run. A flip, like a changed
answer, holds from that moment on. Names and splits are the person's own, and reach no learner.
"""

from collections.abc import Callable, Container, Iterator
from typing import NamedTuple, TypeAlias

from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import SOLE_LABELLER
from balaf_gui.engine.replay import RuledGroup
from balaf_gui.recordings.entries import FetchEntry, GroupEntry, RelabelEntry

Assignment: TypeAlias = tuple[str, int]
"""An assignment is a labeller and an item."""


def damaged(what: str) -> BalafError:
    return BalafError(f"the recording is damaged: {what}.")


class Ruling(NamedTuple):
    clock: int
    origin: int
    """This is the group whose epiphany it is, or adds to."""
    labeller: str
    labels: dict[Assignment, str]
    unasked: set[Assignment]


class GroupTable:
    def __init__(self) -> None:
        self.tray: dict[Assignment, int | None] = {}
        """Its items stand in the order of arrival. A fetched one has the item that it is like."""
        self.rulings: list[Ruling] = []
        self.ruling_of: dict[Assignment, Ruling] = {}
        self._names: list[str] = []
        self._origins: list[int] = []
        self._group_of: dict[Assignment, int] = {}

    def answer(self, card: Assignment, answer: str | None) -> None:
        """Note an item's new answer. With ⊥ it leaves any group for the tray."""
        ruling = self.ruling_of.get(card)
        if answer is None:
            self.tray.setdefault(card)
            if ruling:
                del ruling.labels[card], self.ruling_of[card], self._group_of[card]
        elif ruling:
            ruling.labels[card] = answer
        else:
            self.tray.pop(card, None)

    def fetch(self, entry: FetchEntry, asked: Container[Assignment]) -> None:
        for card in ((entry.labeller, item) for item in entry.fetched):
            if card not in asked and card not in self.ruling_of:
                self.tray.setdefault(card, entry.like)

    def rule(
        self, clock: int, entry: RelabelEntry | GroupEntry, asked: Container[Assignment]
    ) -> None:
        """Create a group from an epiphany, or edit a group."""
        is_edit = isinstance(entry, GroupEntry)
        group = self._edited(entry) if isinstance(entry, GroupEntry) else self._new(entry.name)
        ruling = Ruling(clock, self._origins[group], entry.labeller, {}, set())
        for item, answer in dict(entry.answers).items():
            card = entry.labeller, item
            if is_edit and card in self.ruling_of:
                self._group_of[card] = group
                self.answer(card, answer)
            elif card not in self.tray:
                raise damaged("an epiphany labels an item that did not stand as ⊥")
            elif answer is not None:
                del self.tray[card]
                self._group_of[card], self.ruling_of[card] = group, ruling
                ruling.labels[card] = answer
                if card not in asked:
                    ruling.unasked.add(card)
        self.rulings.append(ruling)

    def standing(self) -> Iterator[tuple[Ruling, int, bool]]:
        """Yield each ruling that still has labels, its epiphany's number, and if it only adds."""
        origins, seen = self._standing_origins(), set()
        for ruling in self.rulings:
            if ruling.labels:
                yield ruling, origins.index(ruling.origin), ruling.origin in seen
                seen.add(ruling.origin)

    @property
    def epiphanies(self) -> tuple[str, ...]:
        return tuple(self._names[origin] for origin in self._standing_origins())

    def groups(self, label: Callable[[str], int]) -> tuple[RuledGroup, ...]:
        """List the sole labeller's groups that have members."""
        members: dict[int, dict[int, int]] = {}
        for card, group in self._group_of.items():
            if card[0] == SOLE_LABELLER:
                members.setdefault(group, {})[card[1]] = label(self.ruling_of[card].labels[card])
        return tuple(RuledGroup(n, self._names[n], members[n]) for n in sorted(members))

    def _standing_origins(self) -> list[int]:
        return list(dict.fromkeys(ruling.origin for ruling in self.rulings if ruling.labels))

    def _new(self, name: str, origin: int | None = None) -> int:
        self._origins.append(len(self._names) if origin is None else origin)
        self._names.append(name)
        return len(self._names) - 1

    def _edited(self, entry: GroupEntry) -> int:
        if entry.group >= len(self._names):
            raise damaged(f"it has no group {entry.group}")
        if entry.splits:
            return self._new(entry.name, self._origins[entry.group])
        self._names[entry.group] = entry.name
        return entry.group
