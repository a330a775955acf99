"""A table of answers has a row for each answer, or a column for each labeller."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from balaf_gui.core.answer_keys import AnswerKeys
from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import counted
from balaf_gui.datasets.tables.grid import Grid, TableColumn
from balaf_gui.datasets.tables.names import EMPTY, name_key, read_names
from balaf_gui.datasets.tables.roles import Role, label_candidates, named

T = TypeVar("T")
_PERSON = "(labell?er|annotator|worker|rater|coder|judge|contributor)"
_LABELLERS = (rf"{_PERSON}( name)?|(.* )?{_PERSON} ?id",)
_ITEMS = (
    r"item|task|(.* )?(item|task|unit|hit|subject|question|example|document) ?(id|hash)",
    r"id",
    r"text|sentence|input .*",
)
_ANSWERS = (r"answer", r"label", r"(answer|output) .*|response|choice|annotation|judge?ment")
_ONE_OF_MANY = rf"{_PERSON}( ?\d+| \w)"
_UNKNOWN = ("", "⊥", "I don't know", "I don’t know")
MAY_BE_UNKNOWN = re.compile(
    r"(i )?(can.?t|cannot|do ?n.?t) (tell|know|say|decide|determine)|unsure|not sure|unknown"
    r"|unclear|skip(ped)?|ignore|abstain(ed)?",
    re.IGNORECASE,
)
_MAX_NAME = 200


class AnswerColumns(NamedTuple):
    item: TableColumn | None
    """Without it, each row is an item."""
    labeller: TableColumn | None
    """Without it, each column of answers is a labeller's."""
    answers: Sequence[TableColumn]

    @property
    def roles(self) -> dict[str, Role]:
        answers = Role.ANSWER if self.labeller else Role.ANSWERS
        others = (self.item, Role.ITEM), (self.labeller, Role.LABELLER)
        return {c.name: answers for c in self.answers} | {c.name: r for c, r in others if c}


def answer_columns(
    grid: Grid, keys: AnswerKeys, taken: Collection[str] = (), label: TableColumn | None = None
) -> AnswerColumns:
    """Find the columns that the keys name, and the others by their usual names."""

    def stated(key: str) -> list[TableColumn]:
        return [grid.columns[name] for name in grid.named_by(key, getattr(keys, key))]

    items, labellers, answers, wide = (
        stated(key) for key in (Role.ITEM, Role.LABELLER, Role.ANSWER, Role.ANSWERS)
    )
    if len({*(used := [*items, *labellers, *answers, *wide])}) < len(used):
        raise BalafError("one column cannot be two of item, labeller and answer.", file=grid.path)
    if wide and (labellers or answers):
        cause = "cannot stand beside labeller_column or answer_column. Keep one form."
        raise BalafError(cause, place=(Role.ANSWERS,))
    free = [c for c in grid.columns.values() if c not in used and c.name not in taken]
    items = items or named(free, _ITEMS)
    if wide or not (labellers := labellers or named(free, _LABELLERS)):
        usual = [] if answers else named(free, [_ONE_OF_MANY])
        return AnswerColumns(next(iter(items), None), None, wide or usual * (len(usual) > 1))
    item = next((c for c in items if len(c.coded[0]) < len(grid)), next(iter(items), None))
    free = [c for c in free if c not in (item, labellers[0])]
    usual, likely = named(free, _ANSWERS), label_candidates(free)
    varied = [c for c in free if item and varies_within(item, c)]
    found = [
        *answers,
        *(c for c in varied if c is label),
        *(c for c in usual if c in likely),
        *filter(None, [label]),
        *(c for c in likely if c in varied),
        *usual,
        *likely,
    ]
    return AnswerColumns(item, labellers[0], found[:1])


def varies_within(item: TableColumn, column: TableColumn, tolerance: float = 0) -> bool:
    """Say whether more than this share of the rows differ from their item's first."""
    items, codes = item.coded[1], column.coded[1]
    firsts = np.unique(items, return_index=True)[1]
    return bool(np.mean(codes != codes[firsts][items]) > tolerance)


def unknown_keys(keys: AnswerKeys) -> set[str]:
    return {*map(name_key, (*_UNKNOWN, *(keys.unknown or ())))}


def standing_answers(
    grid: Grid,
    columns: AnswerColumns,
    items: Sequence[int | None],
    replies_of: Callable[[TableColumn], Sequence[T]],
) -> tuple[dict[str, dict[int, T]], list[str]]:
    """Return each labeller's last answer to each item, with a notice if it replaced another."""
    answers: dict[str, dict[int, T]] = {}
    changed = 0
    for column in columns.answers:
        people = [column.name if cell else "" for cell in column.cells()]
        if labeller := columns.labeller:
            names, codes, _ = read_names([labeller])
            people = [names[code] for code in codes.tolist()]
            for name in (name for name in names if name == EMPTY or len(name) > _MAX_NAME):
                cause = f"and each answer needs a labeller's name of up to {_MAX_NAME} characters."
                raise grid.fault(labeller, people.index(name), cause)
            answers = {name: {} for name in names}
        for item, person, reply in zip(items, people, replies_of(column), strict=True):
            if person and item is not None:
                changed += (own := answers.setdefault(person, {})).get(item, reply) != reply
                own[item] = reply
    notice = f"Where a labeller answered twice, the last stands: {counted(changed, 'change')}."
    return answers, [notice] * bool(changed)
