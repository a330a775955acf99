"""From a recording's entries to the steps and answers that stand."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from balaf_gui.core.answers import Answers
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.events import ABSTAIN, SOLE_LABELLER, Query, Relabel, Reply, Step
from balaf_gui.datasets.tables.names import name_key
from balaf_gui.engine.replay import ReplayLog, Unasked
from balaf_gui.recordings.entries import (
    ChangeEntry,
    Entry,
    FetchEntry,
    GroupEntry,
    QueryEntry,
    RelabelEntry,
    ScenarioEntry,
    UnaskedEntry,
    VoteEntry,
)
from balaf_gui.recordings.groups import Assignment, GroupTable, damaged
from balaf_gui.scenario.schema import ScenarioSpec


class AnswerTable:
    """The table adds up the entries that stand. A clock is an entry's place among them."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        assert isinstance(entries[0], ScenarioEntry)
        self.scenario, self._data = entries[0].document.scenario, entries[0].fingerprint
        self.moves: list[list[tuple[int, QueryEntry]]] = [[] for _ in self.scenario.learners]
        self._starts = [0] * len(self.moves)
        """The clock at which each learner began."""
        self._asked: dict[Assignment, tuple[int, QueryEntry]] = {}
        self._is_shared = any(isinstance(e, ScenarioEntry) and e.columns for e in entries)
        """Version 0.1 kept its learners apart, and they stay so until one is changed."""
        self.replies: dict[Assignment, str | None] = {}
        self._first: dict[Assignment, QueryEntry] = {}
        self.groups = GroupTable()
        self.votes = [entry for entry in entries if isinstance(entry, VoteEntry)]
        self.unasked = [entry for entry in entries if isinstance(entry, UnaskedEntry)]
        for clock, entry in enumerate(entries[1:]):
            if isinstance(entry, ScenarioEntry):
                self._switch(clock, entry.document.scenario, entry.fingerprint)
            elif isinstance(entry, QueryEntry):
                self._ask(clock, entry)
            elif isinstance(entry, RelabelEntry | GroupEntry):
                self._rule(clock, entry)
            elif isinstance(entry, FetchEntry):
                self.groups.fetch(entry, self.replies)
            elif isinstance(entry, ChangeEntry):
                self._change((entry.labeller, entry.item), entry.answer)

    def _ask(self, clock: int, entry: QueryEntry) -> None:
        if entry.learner >= len(self.moves):
            raise damaged(f"it has no learner {entry.learner}")
        self.moves[entry.learner].append((clock, entry))
        card = entry.labeller, entry.item
        if card not in self.groups.ruling_of and card not in self._asked:
            at_once = entry.model_copy(update={"after": 0}) if entry.after else entry
            self._asked[card] = clock, at_once
        if self.scenario.oracle.is_human and card not in self.replies:
            self.replies[card], self._first[card] = entry.answer, entry
            self.groups.answer(card, entry.answer)

    def _rule(self, clock: int, entry: RelabelEntry | GroupEntry) -> None:
        self.groups.rule(clock, entry, self.replies)
        taken_back = {(entry.labeller, item) for item, answer in entry.answers if answer is None}
        self.replies |= dict.fromkeys(taken_back & self.replies.keys())

    def _change(self, card: Assignment, answer: str | None) -> None:
        if card not in self.replies:
            raise damaged(f"it changes an answer to item {card[1]}, which was not asked")
        self.groups.answer(card, answer)
        if card not in self.groups.ruling_of:
            self.replies[card] = answer

    def _switch(self, clock: int, new: ScenarioSpec, data: str) -> None:
        """A learner that is still there keeps its queries. Any other starts to ask afresh.

        So does one whose stream or whose given labels have changed with the data.
        """
        old, is_other_data, self.scenario, self._data = self.scenario, data != self._data, new, data
        is_other_data |= old.seed != new.seed
        same_world = (old.oracle, old.model, old.target) == (new.oracle, new.model, new.target)
        given_have_moved = is_other_data and new.given_labels
        same_start = old.given_labels == new.given_labels and not given_have_moved
        left = list(zip(old.learners, self.moves, self._starts, strict=True))
        self.moves, self._starts = [], []
        for learner in new.learners:
            twins = (
                index
                for index, (other, *_) in enumerate(left)
                if other.model_copy(update={"name": learner.name}) == learner
            )
            goes_on = same_start and not (is_other_data and learner.reads_a_stream)
            twin = next(twins, None) if goes_on and (same_world or new.oracle.is_human) else None
            _, moves, start = (learner, [], clock) if twin is None else left.pop(twin)
            self.moves.append(moves)
            self._starts.append(start)
            self._is_shared |= twin is None

    def replay(self, data: Dataset, aliases: Mapping[str, str] = {}) -> ReplayLog:
        """The people of a room go by these `aliases`, where they have one."""

        def reply(answer: str | None) -> Reply:
            return ABSTAIN if answer is None else label(answer)

        def label(answer: str) -> int:
            if answer in data.classes:
                return data.classes.index(answer)
            if name_key(answer) not in (keys := [*map(name_key, data.classes)]):
                raise self._unknown_class(answer, data)
            return keys.index(name_key(answer))  # Most rows now spell the class in another way.

        groups = self.groups
        late = {card: (own.clock, own.labels[card]) for card, own in groups.ruling_of.items()}
        asked = {item for _, item in self.replies} | {vote.item for vote in self.votes}
        named = {item for _, item in (*groups.tray, *late)}.union(*(e.items for e in self.unasked))
        pooled = named - asked if data.is_generated else named | asked  # A stream passes its pool.
        if pooled and max(pooled) >= len(data.pool):
            raise damaged(f"the pool has no item {max(pooled)}")
        logs, inherited, is_room = [], [], any(name for name, _ in self.replies)
        shares = self._is_shared and self.scenario.dataset.is_own and self.scenario.oracle.is_human
        known = dict(data.known_labels)
        for moves, start, spec in zip(
            self.moves, self._starts, self.scenario.learners, strict=True
        ):
            if shares and not spec.reads_a_stream:
                moves, start = list(self._asked.values()), 0
            earlier = (card for card, (clock, _) in self._asked.items() if clock < start)
            names = {c[1]: late[c][1] if c in late else self.replies.get(c) for c in earlier}
            inherited.append(
                {i: label(name) for i, name in names.items() if name is not None and shares}
            )
            if known and not spec.reads_a_stream:  # The table may have been filled in since.
                moves = [move for move in moves if move[1].item not in known]
            steps, moves = [], [] if is_room else moves
            for clock, move in moves:
                self._check(move, data)
                card = move.labeller, move.item
                since, answer = late.get(card, (clock, None))
                answer = answer if since < clock else self.replies.get(card, move.answer)
                steps.append(Step(move.after, move.query(reply(answer))))
            for (clock, _, labeller, labels, unasked), number, adds in groups.standing():
                before = bisect(moves, clock, key=lambda move: move[0])
                cards = ((move.labeller, move.item) for _, move in moves[:before])
                own = tuple((card[1], label(labels[card])) for card in cards if card in labels)
                unseen = (card for card in labels if card in unasked and card[1] not in known)
                free = tuple((card[1], label(labels[card])) for card in unseen)
                if before and (own or free):
                    last, relabel = steps[before - 1], Relabel(number, own, labeller, free, adds)
                    steps[before - 1] = last._replace(relabels=(*last.relabels, relabel))
            logs.append(tuple(steps))
        people: dict[str, Answers] = defaultdict(Answers)
        heard = []
        for card, answer in self.replies.items():
            name, item, entry = aliases.get(card[0], card[0]), card[1], self._first[card]
            query = Query(item, reply(answer), name) if is_room else entry.query(reply(answer))
            people[name].queries[item], people[name].seconds[item] = query, entry.seconds or 0
            heard.append(Step(0, query))
            if card in late:
                people[name].later[item] = label(late[card][1])
        if is_room:  # Every learner hears every answer, whichever asked for it.
            logs = [tuple(heard)] * len(logs)
        tray = {item: like for (who, item), like in groups.tray.items() if who == SOLE_LABELLER}
        return ReplayLog(
            tuple(logs),
            dict(people),
            groups.epiphanies,
            groups=groups.groups(label),
            tray=tray,
            unasked=self._unasked(reply, data),
            voters=self._voters(reply),
            inherited=tuple(inherited) if shares else None,
        )

    def _unasked(self, reply: Callable[[str | None], Reply], data: Dataset) -> Unasked:
        """The latest answer to an item counts, unless a query, a group or the data has given one.

        A ⊥ takes back a label. Each acceptance stands in place of the one before.
        """
        names: dict[str, dict[int, str | None]] = {"check": {}, "label": {}, "accept": {}}
        for entry in self.unasked:
            if entry.event == "accept":
                names["accept"].clear()
            names[entry.event].update(entry.answers)
        taken = {i for who, i in (*self.replies, *self.groups.ruling_of) if who == SOLE_LABELLER}
        taken |= dict(data.known_labels).keys()
        checks = {item: reply(name) for item, name in names["check"].items() if item not in taken}

        def classes(event: str, *before: int) -> dict[int, int]:
            left = names[event].keys() - {*taken, *before}
            replies = {item: reply(name) for item, name in names[event].items() if item in left}
            return {item: y for item, y in replies.items() if y is not ABSTAIN}

        labels = classes("label", *checks)
        return Unasked(checks, labels, classes("accept", *checks, *labels))

    def _voters(self, reply: Callable[[str | None], Reply]) -> dict[str, Answers]:
        """A person's latest vote on a card counts. One on a group stands in place of it."""
        voters: dict[str, Answers] = {}
        for vote in self.votes:
            own = voters.setdefault(vote.labeller, Answers())
            own.later[vote.item] = reply(vote.answer)
            if not vote.is_second or vote.item not in own.queries:
                own.queries[vote.item] = Query(vote.item, reply(vote.answer), vote.labeller)
                own.seconds[vote.item] = vote.seconds
        return voters

    def _unknown_class(self, answer: str, data: Dataset) -> BalafError:
        """It may have been renamed in the data. A class that has no answer is then its new name."""
        cause = f'the recording has the answer "{answer}", which is not a class.'
        unused = [name for name in data.classes if name not in self.replies.values()]
        if len(unused) != 1:
            return BalafError(f'{cause} If it has a new name, set renamed = [["{answer}", "…"]].')
        pairs = [*map(list, self.scenario.renamed), [answer, unused[0]]]
        fix = Fix(f"Count it as “{unused[0]}”", ("renamed",), pairs)
        return BalafError(f'{cause} If it is now "{unused[0]}", set renamed = {pairs}.', fix=fix)

    def _check(self, move: QueryEntry, data: Dataset) -> None:
        regions = len(getattr(self.scenario.oracle, "regions", ()))
        for region in (move.epiphany, move.doubt):
            if region is not None and region >= regions:
                raise damaged(f"its oracle has no region {region}")
        if max(move.shown, default=0) > (move.item if data.is_generated else len(data.pool) - 1):
            raise damaged(f"item {max(move.shown)} cannot have been shown")
