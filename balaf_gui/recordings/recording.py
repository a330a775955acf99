"""A recording: a scenario, a fingerprint of its data, and entries that are only ever added to.

What stands is worked out from the entries. A change keeps every later query and its answer, and an
undo takes back the latest thing that the person did.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from balaf_gui.core.cache import Cache
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN, Reply, Step
from balaf_gui.core.progress import Progress
from balaf_gui.core.words import counted
from balaf_gui.engine.replay import ReplayLog
from balaf_gui.engine.run import Run
from balaf_gui.recordings.answer_table import AnswerTable
from balaf_gui.recordings.class_names import renamed
from balaf_gui.recordings.entries import (
    ChangeEntry,
    Entry,
    FetchEntry,
    GroupEntry,
    QueryEntry,
    RelabelEntry,
    ScenarioEntry,
    UnaskedEntry,
    UndoEntry,
    VoteEntry,
)
from balaf_gui.recordings.fingerprint import fingerprint
from balaf_gui.recordings.item_keys import renumbered
from balaf_gui.scenario.build import build_data
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.schema import ScenarioSpec


@dataclass(frozen=True, eq=False)
class Recording:
    entries: tuple[Entry, ...]
    """The first is a `ScenarioEntry`."""

    @classmethod
    def of(cls, document: Document, data: Dataset, runs: Sequence[Run] = ()) -> "Recording":
        """Record a simulated oracle's runs, or none yet."""
        steps = ((learner, step) for learner, run in enumerate(runs) for step in run.log)
        return cls((ScenarioEntry(document, fingerprint(data)), *asked(steps, data)))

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
        """Count the questions that people have answered."""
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

    @property
    def labellers(self) -> list[str]:
        """List the names of those who have answered or voted."""
        actions = (entry for entry in self.entries if not isinstance(entry, ScenarioEntry))
        return list(dict.fromkeys(action.labeller for action in actions if action.labeller))

    @property
    def votes(self) -> list[VoteEntry]:
        return [entry for entry in self._standing[0] if isinstance(entry, VoteEntry)]

    def without(self, labeller: str) -> "Recording":
        kept = (e for e in self.entries if isinstance(e, ScenarioEntry) or e.labeller != labeller)
        return Recording(tuple(kept))

    @property
    def can_undo(self) -> bool:
        return any(map(_is_by_hand, self._standing[0]))

    @property
    def can_redo(self) -> bool:
        return self._standing[1]

    def plus(self, *entries: Entry) -> "Recording":
        return Recording(self.entries + entries)

    def fits(self, scenario: ScenarioSpec) -> bool:
        """Say whether that has the same items, as far as can be told without reading them."""
        return _items_of(scenario) == _items_of(self.document.scenario)

    def under(self, document: Document) -> "Recording":
        """Go on with another scenario that it `fits`."""
        if document.scenario == self.document.scenario:
            return self
        return self.plus(self.setup._replace(document=document))

    def replay(self, data: Dataset) -> ReplayLog:
        """Answers follow their items into data that has changed, or are set aside and counted."""
        entries, gone = renumbered(self._standing[0], self.entries, data)
        entries = list(renamed(entries, self.document.scenario))
        now = self.setup._replace(fingerprint=fingerprint(data))
        notice = (
            f"The data has changed. Set aside: the answers about {counted(gone, 'item')} that the "
            "pool no longer holds. They stay in the recording."
        )
        return replace(AnswerTable([*entries, now]).replay(data), notices=(notice,) * bool(gone))

    @cached_property
    def _standing(self) -> tuple[list[Entry], bool]:
        """Return the entries that are not undone, and whether any can be redone."""
        kept: list[Entry] = []
        undone: list[list[Entry]] = []
        for entry in self.entries:
            if not isinstance(entry, UndoEntry):
                kept.append(entry)
                undone.clear()
            elif entry.event == "redo":
                kept += undone.pop() if undone else []
            elif start := next((n for n in reversed(range(len(kept))) if _is_by_hand(kept[n])), 0):
                setups = [each for each in kept[start:] if isinstance(each, ScenarioEntry)]
                undone = [] if setups else [*undone, kept[start:]]
                kept[start:] = setups
        return kept, bool(undone)


def recorded_data(
    recording: Recording | None,
    scenario: ScenarioSpec,
    folder: Path,
    progress: Progress,
    cache: Cache | None,
) -> Dataset:
    """Build a scenario's data. If a guess has changed since it was recorded, guess as then."""
    data = build_data(scenario, folder, progress, cache)
    if recording and data.earlier_guesses and fingerprint(data) != recording.setup.fingerprint:
        for keys in data.earlier_guesses:
            then = scenario.model_copy(update={"dataset": scenario.dataset.model_copy(update=keys)})
            with suppress(BalafError):
                other = build_data(then, folder, progress, cache)
                if fingerprint(other) == recording.setup.fingerprint:
                    return other
    return data


def asked(steps: Iterable[tuple[int, Step]], data: Dataset) -> list[QueryEntry]:
    return [
        QueryEntry(
            learner=learner,
            labeller=query.labeller,
            item=query.item,
            answer=name_of(query.reply, data),
            after=after,
            epiphany=query.epiphany,
            doubt=query.doubt,
            shown=query.shown,
        )
        for learner, (after, query, _) in steps
    ]


def name_of(reply: Reply, data: Dataset) -> str | None:
    return None if reply is ABSTAIN else data.classes[reply]


def _is_by_hand(entry: Entry) -> bool:
    """Say whether it was done at the window. What came from a phone is not for Undo."""
    is_answer = isinstance(entry, QueryEntry) and entry.seconds is not None and not entry.labeller
    acts = ChangeEntry | RelabelEntry | FetchEntry | GroupEntry | UnaskedEntry
    return is_answer or isinstance(entry, acts)


def _items_of(scenario: ScenarioSpec) -> object:
    """Files may move. Their contents are for the fingerprint to judge."""
    dataset = scenario.dataset
    keys = dataset.model_dump(exclude=set(dataset.data_files))
    if keys.get("unlabelled"):  # The person may name more classes as they go.
        del keys["classes"]
    return dataset.kind, keys, scenario.seed, scenario.oracle.is_human
