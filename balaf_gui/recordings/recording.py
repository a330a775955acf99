"""A recording: a scenario, a fingerprint of its data, and entries that are only ever added to.

What stands is worked out from the entries. A change keeps every later query and its answer, and an
undo takes back the latest thing that the person did.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from balaf_gui.core.cache import Cache
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, inside
from balaf_gui.core.events import ABSTAIN, Reply, Step
from balaf_gui.core.identity import Identity
from balaf_gui.core.progress import Progress
from balaf_gui.core.words import counted, pseudonym
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.tables.keys import TableKeys
from balaf_gui.datasets.tables.reading import read_grid
from balaf_gui.engine.replay import ReplayLog, with_names
from balaf_gui.engine.run import Run
from balaf_gui.recordings.answer_table import AnswerTable
from balaf_gui.recordings.class_names import renamed
from balaf_gui.recordings.entries import (
    Action,
    Entry,
    QueryEntry,
    ScenarioEntry,
    UnaskedEntry,
    UndoEntry,
    VoteEntry,
)
from balaf_gui.recordings.fingerprint import fingerprint, has_features_of
from balaf_gui.recordings.item_keys import ItemHistory, renumbered, setup_entry, with_keys
from balaf_gui.scenario.build import raw_data, represented
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.schema import ScenarioSpec


@dataclass(frozen=True, eq=False)
class Recording:
    entries: tuple[Entry, ...]
    """The first is a `ScenarioEntry`."""

    @classmethod
    def of(
        cls,
        document: Document,
        data: Dataset,
        runs: Sequence[Run] = (),
        aliases: Mapping[str, str] = {},
    ) -> "Recording":
        """Record a simulated oracle's runs, or none yet."""
        real = {alias: name for name, alias in aliases.items()}
        steps = ((k, step) for k, run in enumerate(runs) for step in with_names(run.log, real))
        return cls((setup_entry(document, data), *asked(steps, data)))

    @cached_property
    def setup(self) -> ScenarioEntry:
        return next(entry for entry in reversed(self.entries) if isinstance(entry, ScenarioEntry))

    @property
    def document(self) -> Document:
        return self.setup.document

    @cached_property
    def is_blank(self) -> bool:
        return all(isinstance(entry, ScenarioEntry) for entry in self.entries)

    @property
    def answers(self) -> int:
        return sum(
            entry.seconds is not None
            if isinstance(entry, QueryEntry)
            else isinstance(entry, UnaskedEntry) and entry.event != "accept"
            for entry in self._standing[0]
        )

    @cached_property
    def is_room(self) -> bool:
        """People with names have each answered cards of their own."""
        named = (isinstance(entry, QueryEntry) and entry.labeller for entry in self.entries)
        return self.document.scenario.oracle.is_human and any(named)

    @cached_property
    def last_heard(self) -> Entry | None:
        """This is the latest action that the runs depend on. They do not depend on votes."""
        heard = (e for e in reversed(self.entries) if not isinstance(e, ScenarioEntry | VoteEntry))
        return next(heard, None)

    @cached_property
    def labellers(self) -> dict[str, int]:
        """Each has a number for the projector. Older recordings count by the first answers."""
        numbers: dict[str, int] = {}
        for entry in self.entries:
            if not isinstance(entry, ScenarioEntry) and entry.labeller:
                numbers.setdefault(entry.labeller, entry.person or len(numbers) + 1)
        return numbers

    @cached_property
    def set_aside(self) -> set[str]:
        turns = (entry for entry in self.entries if type(entry) is UndoEntry)
        latest = {e.labeller: e.event for e in turns if e.event in ("set-aside", "bring-back")}
        return {name for name, event in latest.items() if event == "set-aside"}

    @cached_property
    def items(self) -> ItemHistory:
        return ItemHistory(self.entries)

    def votes(self, data: Dataset) -> list[VoteEntry]:
        return [entry for entry in self._counted(data)[0] if isinstance(entry, VoteEntry)]

    def without(self, labeller: str) -> "Recording":
        """The others keep their numbers."""
        kept = (
            entry.model_copy(update={"person": self.labellers.get(entry.labeller, 0)})
            if not isinstance(entry, ScenarioEntry)
            else entry
            for entry in self.entries
            if isinstance(entry, ScenarioEntry) or entry.labeller != labeller
        )
        return Recording(tuple(kept))

    @property
    def can_undo(self) -> bool:
        return any(map(_is_by_hand, self._standing[0]))

    @property
    def can_redo(self) -> bool:
        return self._standing[1]

    def plus(self, *entries: Entry) -> "Recording":
        return Recording(self.entries + entries)

    def added(self, document: Document, data: Dataset, actions: Iterable[Action]) -> "Recording":
        """Add what a person did with this scenario and data."""
        before, setups = self.setup, []
        columns = data.identity.columns if data.identity else None
        if (before.fingerprint, before.columns) != (fingerprint(data), columns):
            setups.append(setup_entry(document, data, self.entries))
        elif before.document.scenario != document.scenario:
            setups.append(setup_entry(document, data))
        return self.plus(*setups, *with_keys(actions, data))

    def fits(self, scenario: ScenarioSpec) -> bool:
        """Say whether that has the same items, as far as can be told without reading them."""
        then, columns = self.document.scenario, self.setup.columns
        was = {getattr(then.dataset, "label", None), columns and columns.label, None}
        has_its_label = len(was) == 1 or getattr(scenario.dataset, "label", None) in was
        return has_its_label and _items_of(scenario) == _items_of(then)

    def under(self, document: Document) -> "Recording":
        """Continue the recording with another scenario, which it must fit."""
        if document.scenario == self.document.scenario:
            return self
        return self.plus(self.setup._replace(document=document, carried={}))

    def replay(self, data: Dataset, *, hides_names: bool = False) -> ReplayLog:
        """Answers follow their items into data that has changed, or are set aside and counted."""
        entries, gone = self._counted(data)
        then = self.setup.fingerprint
        is_same = then == fingerprint(data)
        if self.setup.columns is None and has_features_of(data, then):
            is_same = all(i == n for (at, i), n in self.items.numbers(data).items() if at == then)
        now = self.setup._replace(fingerprint=then if is_same else fingerprint(data))
        notice = (
            f"The data has changed. Set aside: the answers about {counted(gone, 'item')} that the "
            "pool no longer holds. They stay in the recording."
        )
        people = counted(len(self.set_aside), "labeller")
        notices = (notice,) * bool(gone)
        notices += (f"The answers of {people} are set aside.",) * bool(self.set_aside)
        aliases = {name: pseudonym(n - 1) for name, n in self.labellers.items() if hides_names}
        replay = AnswerTable([*entries, now]).replay(data, aliases)
        return replace(replay, notices=notices, has_same_data=is_same)

    def _counted(self, data: Dataset) -> tuple[Iterator[Entry], int]:
        """Give what counts this data's numbers and class names, and count the items it lacks."""
        kept, aside = self._standing[0], self.set_aside
        kept = [e for e in kept if isinstance(e, ScenarioEntry) or e.labeller not in aside]
        entries, gone = renumbered(kept, self.items, data)
        return renamed(entries, self.document.scenario), gone

    @cached_property
    def _standing(self) -> tuple[list[Entry], bool]:
        """Return the entries that are not undone, and whether any can be redone."""
        kept: list[Entry] = []
        undone: list[tuple[int, list[Entry]]] = []
        for entry in self.entries:
            if not isinstance(entry, UndoEntry):
                kept.append(entry)
                undone.clear()
            elif entry.event == "take-back":
                _take_back(kept, entry)
            elif entry.labeller:
                continue
            elif entry.event == "redo":
                start, tail = undone.pop() if undone else (len(kept), [])
                kept[start:] = tail
            elif start := next((n for n in reversed(range(len(kept))) if _is_by_hand(kept[n])), 0):
                undone.append((start, kept[start:]))
                kept[start:] = [e for e in kept[start:] if isinstance(e, ScenarioEntry | VoteEntry)]
        return kept, bool(undone)


def recorded_data(
    recording: Recording | None,
    scenario: ScenarioSpec,
    folder: Path,
    progress: Progress,
    cache: Cache | None,
    classmates: Iterable[Recording] = (),
) -> Dataset:
    """Build a scenario's data, with the columns that were answered and those items in the pool."""
    request = Request(scenario.seed, folder, progress, cache or Cache(), renamed=scenario.renamed)
    if not (recording and scenario.dataset.is_own):
        return represented(scenario, raw_data(scenario.dataset, request), request)
    setup, histories = recording.setup, [each.items for each in {recording, *classmates}]
    if setup.columns is None:  # Version 0.1 split and guessed differently.
        for spec in _old_readings(scenario.dataset, request):
            with suppress(BalafError):
                old = raw_data(spec, replace(request, old_rules=True))
                if has_features_of(old, setup.fingerprint):
                    return represented(scenario, old, request)

    def answered(identity: Identity) -> list[int]:
        return [row for history in histories for row in history.rows(identity).values()]

    request = replace(request, answered=answered, columns=setup.columns)
    return represented(scenario, raw_data(scenario.dataset, request), request)


def _old_readings(spec: DatasetSpec, request: Request) -> Iterator[DatasetSpec]:
    yield spec
    if isinstance(spec, TableKeys) and not spec.encoding:
        yield spec.model_copy(update={"encoding": "windows-1252"})
    if isinstance(spec, TableKeys) and spec.path and not spec.label:
        with inside("dataset"):
            last = [*read_grid(spec.path, spec.layout, request).columns][-1]
        yield spec.model_copy(update={"label": last})


def asked(steps: Iterable[tuple[int, Step]], data: Dataset) -> list[QueryEntry]:
    return [
        QueryEntry.of(query, name_of(query.reply, data), learner=learner, after=after)
        for learner, (after, query, _) in steps
    ]


def name_of(reply: Reply, data: Dataset) -> str | None:
    return None if reply is ABSTAIN else data.classes[reply]


def _take_back(kept: list[Entry], entry: UndoEntry) -> None:
    """Its key passes over answers whose items the data had lost, unless the item was edited."""
    for keys in ({key for _, key in entry.keys}, set()):
        for index in reversed(range(len(kept))):
            if not isinstance(own := kept[index], QueryEntry) or own.labeller != entry.labeller:
                continue
            if keys <= {key for _, key in own.keys}:
                del kept[index]
                return


def _is_by_hand(entry: Entry) -> bool:
    """Say whether it was done at the window. What came from a phone is not for Undo."""
    if isinstance(entry, QueryEntry):
        return entry.seconds is not None and not entry.labeller
    return not isinstance(entry, ScenarioEntry | VoteEntry)


def _items_of(scenario: ScenarioSpec) -> object:
    """Files may move. Their contents are for the fingerprint to judge."""
    dataset = scenario.dataset
    keys = dataset.model_dump(exclude=set(dataset.data_files))
    if keys.get("unlabelled"):  # The person may name more classes as they go.
        del keys["classes"]
    if dataset.is_own and scenario.oracle.is_human:  # Only another question needs other answers.
        return dataset.kind, keys.get("unlabelled"), keys.get("classes")
    return dataset.kind, keys, scenario.seed, scenario.oracle.is_human
