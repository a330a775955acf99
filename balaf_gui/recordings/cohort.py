"""The students who answered on the same data, added up, and their tables."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.events import ABSTAIN, Query, Reply, reply_name
from balaf_gui.core.files import write_csv
from balaf_gui.engine.labellers import judgement_of
from balaf_gui.engine.replay import ReplayLog
from balaf_gui.explain.canvas import Canvas
from balaf_gui.models.reliability import Judgement
from balaf_gui.recordings.recording import Recording
from balaf_gui.recordings.tables import describe, source_rows, with_source
from balaf_gui.scenario.schema import ScenarioSpec

_UNKNOWN = "did not know"
_JUDGED = "reliability", "doubted", "chance wrong"


@dataclass(frozen=True, eq=False)
class Student:
    name: str
    path: Path
    recording: Recording
    replay: ReplayLog
    relabelled: Mapping[int, str]
    """This maps each item that an epiphany labelled to that epiphany's name."""
    accuracies: Floats
    """Entry q is after q queries of the first learner, as in `abstentions`."""
    abstentions: Floats
    stars: tuple[int, ...]
    """The epiphanies came after these queries."""
    alias: str = ""
    """A person from a room goes by this while names are not shown."""

    @property
    def scenario(self) -> ScenarioSpec:
        return self.recording.document.scenario

    @property
    def abstained(self) -> float:
        """Return the share of their answers that were ⊥, before any epiphany."""
        replies = list(self.replay.first_replies.values())
        return replies.count(ABSTAIN) / len(replies)

    @property
    def median_seconds(self) -> float:
        return median(self.replay.seconds.values())


class AnswerCounts(NamedTuple):
    """This counts the answers of the students who were asked about one item."""

    item: int
    labels: tuple[int, ...]
    """Entry c counts the students who gave class c."""
    abstained: int
    consensus: tuple[float, ...] = ()
    """This is the chance of each class, with the students weighed by their reliability."""

    @property
    def doubt(self) -> float:
        """Return the chance that the least likely of its labels is wrong."""
        given = (
            chance for chance, count in zip(self.consensus, self.labels, strict=False) if count
        )
        return 1 - min(given, default=1.0)

    @property
    def asked(self) -> int:
        return sum(self.labels) + self.abstained

    @property
    def pairs(self) -> int:
        """Count the pairs of students whose answers differ. ⊥ is an answer."""
        return (self.asked**2 - sum(count**2 for count in (*self.labels, self.abstained))) // 2


@dataclass(frozen=True, eq=False)
class Cohort:
    """A cohort is the students who had the same items."""

    canvas: Canvas
    students: tuple[Student, ...]
    exercise: str = ""
    """The title of the exercise, if the recordings were inside homework."""

    @property
    def scenario(self) -> ScenarioSpec:
        """Return the scenario of the first student with the commonest title."""
        titles = Counter(student.scenario.title for student in self.students)
        return max((each.scenario for each in self.students), key=lambda s: titles[s.title])

    def anonymous(self) -> "Cohort":
        students = (replace(each, name=each.alias or each.name) for each in self.students)
        return replace(self, students=tuple(students))

    @cached_property
    def judgement(self) -> Judgement | None:
        """Judge who is right. A student goes by their place in `students`."""
        answers = enumerate(each.replay.answers.items() for each in self.students)
        queries = [Query(item, reply, str(k)) for k, own in answers for item, reply in own]
        model = self.scenario.model
        return judgement_of(queries, self.canvas.data, model) if len(self.students) > 1 else None

    def consensus(self, item: int) -> tuple[float, ...]:
        chances = self.judgement.chances_of(item) if self.judgement else None
        return () if chances is None else tuple(chances.round(4).tolist())

    @cached_property
    def has_accuracy(self) -> bool:
        return all(np.isfinite(student.accuracies).all() for student in self.students)

    @cached_property
    def curves(self) -> list[Floats]:
        """Return each student's accuracies, or counts of ⊥ if the data has no labels."""
        return [s.accuracies if self.has_accuracy else s.abstentions for s in self.students]

    @cached_property
    def mean(self) -> Floats:
        """A student who stopped early keeps the last value, so that leaving moves nothing."""
        length = max(map(len, self.curves))
        return np.mean([np.pad(c, (0, length - len(c)), "edge") for c in self.curves], axis=0)

    def splits(self, *, at_first: bool = False) -> list[AnswerCounts]:
        """Count the answers to every item that anybody answered, in the order of the items."""
        counts: dict[int, Counter[Reply]] = {}
        for replay in (student.replay for student in self.students):
            for item, reply in (replay.first_replies if at_first else replay.answers).items():
                counts.setdefault(item, Counter())[reply] += 1
        labels = range(len(self.canvas.data.classes))
        return [
            AnswerCounts(
                item, tuple(count[label] for label in labels), count[ABSTAIN], self.consensus(item)
            )
            for item, count in sorted(counts.items())
        ]

    def group_of(self, item: int) -> str:
        data = self.canvas.data
        block = data.block_of(item)
        group = int(block.groups[item - block.first])
        return data.groups[group] if 0 <= group < len(data.groups) else ""


def disputed(splits: Iterable[AnswerCounts]) -> list[AnswerCounts]:
    return sorted((split for split in splits if split.pairs), key=lambda split: -split.pairs)


def skipped(splits: Iterable[AnswerCounts]) -> list[AnswerCounts]:
    found = (split for split in splits if split.abstained)
    return sorted(found, key=lambda split: (-split.abstained, split.asked))


def likely_wrong(splits: Iterable[AnswerCounts]) -> list[AnswerCounts]:
    return sorted((split for split in splits if split.doubt > 0.5), key=lambda split: -split.doubt)


def save_answers(cohort: Cohort, path: Path) -> None:
    """Write a row for each student and answered item, with the items in their source's order."""
    data = cohort.canvas.data
    answered = source_rows(data, {split.item for split in cohort.splits()})
    items = [(row.item, describe(row.card), row.cells) for row in answered if row.item is not None]
    words = partial(reply_name, classes=data.classes, unknown=_UNKNOWN)
    rows = []
    for index, student in enumerate(cohort.students):
        replay, judged = student.replay, cohort.judgement
        person = (
            (round(judged.reliability(str(index)), 4), judged.is_doubted(str(index)))
            if judged
            else ("", "")
        )
        order = {item: number for number, item in enumerate(replay.answers, 1)}
        for item, description, source in (each for each in items if each[0] in order):
            replies = words(replay.first_replies[item]), words(replay.answers[item])
            rest = student.relabelled.get(item, ""), round(replay.seconds[item], 3)
            reply, chances = replay.answers[item], cohort.consensus(item)
            wrong = round(1 - chances[reply], 4) if chances and reply is not ABSTAIN else ""
            own = student.name, item, description, order[item], *replies, *rest
            rows.append((*own, *source, *person, wrong))
    header = ("student", "item", "description", "order", "first answer", "standing answer")
    write_csv(path, (*with_source(data, (*header, "epiphany", "seconds")), *_JUDGED), rows)


def save_items(cohort: Cohort, path: Path) -> None:
    """Write a row for each answered item, with its counts, in the order of the source."""
    data = cohort.canvas.data
    pairs = zip(cohort.splits(), cohort.splits(at_first=True), strict=True)
    splits = {now.item: (now, first) for now, first in pairs}
    rows = []
    for item, _, source, card in source_rows(data, set(splits)):
        assert item is not None
        now, first = splits[item]
        counts = now.asked, *now.labels, now.abstained, first.abstained, now.pairs
        best = max(zip(now.consensus, data.classes, strict=False), default=("", ""))
        rows.append((item, describe(card), cohort.group_of(item), *counts, *source, *best[::-1]))
    header = ("item", "description", "group", "asked", *(f"said {name}" for name in data.classes))
    header = (*header, _UNKNOWN, f"{_UNKNOWN} at first", "differing pairs")
    write_csv(path, (*with_source(data, header), "consensus", "chance of consensus"), rows)
