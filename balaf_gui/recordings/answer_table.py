"""From a recording's entries to the steps and answers that stand."""

from bisect import bisect
from dataclasses import dataclass, field

from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN, Query, Relabel, Reply, Step
from balaf_gui.engine.replay import ReplayLog
from balaf_gui.recordings.entries import ChangeEntry, Entry, QueryEntry, RelabelEntry, ScenarioEntry
from balaf_gui.scenario.schema import Scenario


def _damaged(what: str) -> BalafError:
    return BalafError(f"the recording is damaged: {what}.")


@dataclass
class AnswerTable:
    """The entries that stand, added up. A clock is an entry's place among them."""

    scenario: Scenario
    moves: list[list[tuple[int, QueryEntry]]]
    replies: dict[int, str | None] = field(default_factory=dict)
    seconds: dict[int, float] = field(default_factory=dict)
    epiphanies: list[tuple[int, str, dict[int, str]]] = field(default_factory=list)

    def enter(self, clock: int, entry: Entry) -> None:
        if isinstance(entry, ScenarioEntry):
            self._switch(entry.document.scenario)
        elif isinstance(entry, QueryEntry):
            if entry.learner >= len(self.moves):
                raise _damaged(f"it has no learner {entry.learner}")
            self.moves[entry.learner].append((clock, entry))
            if self.scenario.oracle.is_human and entry.item not in self.replies:
                self.replies[entry.item] = entry.answer
                self.seconds[entry.item] = entry.seconds or 0.0
        elif isinstance(entry, RelabelEntry):
            late = {item for _, _, labels in self.epiphanies for item in labels}
            if any(
                self.replies.get(item, "") is not None or item in late for item, _ in entry.answers
            ):
                raise _damaged("an epiphany labels an item that did not stand as ⊥")
            self.epiphanies.append((clock, entry.name, dict(entry.answers)))
        elif isinstance(entry, ChangeEntry):
            self._change(entry.item, entry.answer)

    def _change(self, item: int, answer: str | None) -> None:
        if item not in self.replies:
            raise _damaged(f"it changes an answer to item {item}, which was not asked")
        labels = next((labels for _, _, labels in self.epiphanies if item in labels), None)
        if labels is None:
            self.replies[item] = answer
        elif answer is None:
            del labels[item]
        else:
            labels[item] = answer

    def _switch(self, new: Scenario) -> None:
        """A learner that is still there keeps its queries. Any other starts to ask afresh."""
        old, self.scenario = self.scenario, new
        same_world = (old.oracle, old.model, old.target) == (new.oracle, new.model, new.target)
        left = list(zip(old.learners, self.moves, strict=True))
        self.moves = []
        for learner in new.learners:
            twins = (
                index
                for index, (other, _) in enumerate(left)
                if other.model_copy(update={"name": learner.name}) == learner
            )
            twin = next(twins, None) if same_world or new.oracle.is_human else None
            self.moves.append([] if twin is None else left.pop(twin)[1])

    def replay(self, data: Dataset) -> ReplayLog:
        def reply(answer: str | None) -> Reply:
            return ABSTAIN if answer is None else label(answer)

        def label(answer: str) -> int:
            if answer not in data.classes:
                raise BalafError(f'the recording has the answer "{answer}", which is not a class.')
            return data.classes.index(answer)

        if not data.is_generated and max(self.replies, default=0) >= len(data.pool):
            raise _damaged(f"the pool has no item {max(self.replies)}")
        regions = len(getattr(self.scenario.oracle, "regions", ()))
        epiphanies = [each for each in self.epiphanies if each[2]]
        late = {item: (at, name) for at, _, labels in epiphanies for item, name in labels.items()}
        logs = []
        for moves in self.moves:
            steps = []
            for clock, move in moves:
                if move.epiphany is not None and move.epiphany >= regions:
                    raise _damaged(f"its oracle has no region {move.epiphany}")
                if max(move.shown, default=0) > (
                    move.item if data.is_generated else len(data.pool) - 1
                ):
                    raise _damaged(f"item {max(move.shown)} cannot have been shown")
                since, answer = late.get(move.item, (clock, None))
                answer = answer if since < clock else self.replies.get(move.item, move.answer)
                steps.append(
                    Step(move.after, Query(move.item, reply(answer), move.epiphany, move.shown))
                )
            for number, (clock, _, labels) in enumerate(epiphanies):
                before = bisect(moves, clock, key=lambda move: move[0])
                items = [move.item for _, move in moves[:before] if move.item in labels]
                if items:
                    relabel = Relabel(number, tuple((item, label(labels[item])) for item in items))
                    last = steps[before - 1]
                    steps[before - 1] = last._replace(relabels=(*last.relabels, relabel))
            logs.append(tuple(steps))
        first = {item: reply(answer) for item, answer in self.replies.items()}
        now = first | {item: label(name) for item, (_, name) in late.items()}
        return ReplayLog(
            tuple(logs), now, first, self.seconds, tuple(each[1] for each in epiphanies)
        )
