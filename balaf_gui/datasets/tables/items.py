"""A labelling tool's export becomes a table with a row for each item.

What only records the labelling is no feature, since it may give the answer away.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from balaf_gui.core.answers import Answers, CrowdAnswers
from balaf_gui.core.arrays import Ints
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN
from balaf_gui.datasets.tables.answers import (
    AnswerColumns,
    answer_columns,
    standing_answers,
    unknown_keys,
    varies_within,
)
from balaf_gui.datasets.tables.grid import BREAK, Grid, TableColumn
from balaf_gui.datasets.tables.keys import TableKeys
from balaf_gui.datasets.tables.names import EMPTY, name_key, read_names
from balaf_gui.datasets.tables.roles import Role, kind_of, named, require_one_label

CONSENSUS = "consensus"
_RECORDS = r"(annotator|labell?er|session|view)( id)?|lead time|timestamp|.* hash"
_OWN_EXPORT = ("status", "prediction", "probability", "abstention", "item", "source")
_SLIPS = 0.05
"""An item's text may differ in this share of the rows, as where it was typed again."""
_VERDICTS = {"accept", "reject", "ignore"}
_TRUTH = r"(.* )?(gold|golden|truth|hint)( .*)?|(true |correct )?(label|class|answer)"


@dataclass(frozen=True, eq=False)
class ItemTable:
    grid: Grid
    label: str | None = None
    """This is the label column, if the form of the table settles it."""
    records: Sequence[str] = ()
    """These columns are no features, unless the scenario asks for them."""
    barred: Mapping[str, str] = field(default_factory=dict)
    """These can be no features, each for the reason given."""
    roles: Mapping[str, Role] = field(default_factory=dict)
    """These are the columns that hold a crowd's answers."""
    answers: Mapping[str, Mapping[int, str]] = field(default_factory=dict)
    """For each labeller, these are the rows of the items with their answers."""
    classes: tuple[str, ...] = ()

    def crowd_answers(self, pool: Ints, classes: Sequence[str]) -> CrowdAnswers:
        item_of = {row: item for item, row in enumerate(pool.tolist())}
        label_of = {name: label for label, name in enumerate(classes)}
        return {
            labeller: Answers.of(
                {item_of[row]: label_of.get(own[row], ABSTAIN) for row in own if row in item_of}
            )
            for labeller, own in self.answers.items()
        }


def item_table(grid: Grid, keys: TableKeys) -> ItemTable:
    every = [*grid.columns.values()]
    if not (keys.label or keys.unlabelled or keys.answer_column or keys.labeller_columns):
        for column in named(every, [r"labels?", r"annotations?"])[:1]:
            require_one_label(grid, column, keys.classes)
    table = _with_verdicts(grid) if "ignore" not in (keys.classes or ()) else ItemTable(grid)
    roles = Role.NUMBER, Role.CATEGORY, Role.IGNORED, Role.GROUP
    taken = [*table.records, *(n for key in roles for n in grid.named_by(key, getattr(keys, key)))]
    if table.label or named(every, [r"annotator|labell?er"]):
        records = [column.name for column in named(every, [_RECORDS])]
        table = replace(table, records=[*table.records, *records])
    if all(map(grid.find, _OWN_EXPORT[:3])):
        table = replace(table, records=[c.name for c in map(grid.find, _OWN_EXPORT) if c])
    grid, has_crowd = table.grid, keys.labeller_column or keys.labeller_columns
    if keys.items_by == "row" and not has_crowd:
        return table
    label = next(map(grid.column, grid.named_by("label", keys.label or table.label)), None)
    item, labeller, answers = columns = answer_columns(grid, keys, taken, label)
    is_stated = has_crowd or keys.item_column or keys.answer_column
    if is_stated and not answers:
        key, what = (Role.ANSWER, "the answers") if labeller else (Role.LABELLER, "who answered")
        raise BalafError(f"name the column that holds {what}.", place=(key,))
    if not answers or (labeller and not is_stated and not (item and varies_within(item, labeller))):
        return table
    return _by_item(table, keys, columns._replace(item=None if keys.items_by == "row" else item))


def _with_verdicts(grid: Grid) -> ItemTable:
    """A verdict accepts or rejects a suggestion, or the choice under `accept`. To ignore is ⊥."""
    verdict, choice = grid.find("answer"), grid.find("accept")
    if not (verdict and "accept" in verdict.coded[0] and {*verdict.coded[0]} <= _VERDICTS):
        return ItemTable(grid)
    label, skips = (choice, ("ignore", "reject")) if choice else (verdict, ("ignore",))
    pairs = zip(verdict.cells(), label.cells(), strict=True)
    column = TableColumn(label.name, BREAK.join("⊥" if v in skips else cell for v, cell in pairs))
    grid = replace(grid, columns=grid.columns | {label.name: column})
    return ItemTable(grid, label.name, [verdict.name] if choice else [])


def _by_item(table: ItemTable, keys: TableKeys, columns: AnswerColumns) -> ItemTable:
    """An item's label is its commonest class, unless most of its answers are ⊥."""
    grid, (item, labeller, answer_cells), roles = table.grid, columns, columns.roles
    for column in answer_cells:
        require_one_label(grid, column, keys.classes)
    if item and "" in item.coded[0]:
        raise grid.fault(item, item.cells().index(""), "and each answer needs an item.")
    items = item.coded[1] if item else np.arange(len(grid))
    names, codes, merged = read_names(answer_cells, keys.classes or ())
    of_column = dict(zip(answer_cells, np.split(codes, len(answer_cells)), strict=True))
    answers, notices = standing_answers(
        grid, columns, items.tolist(), lambda column: [names[code] for code in of_column[column]]
    )
    unknown = unknown_keys(keys) | {EMPTY}
    classes = [
        n for n in names if (n in keys.classes if keys.classes else name_key(n) not in unknown)
    ]
    firsts = np.unique(items, return_index=True)[1].tolist()
    votes = [Counter[str]() for _ in firsts]
    for own in answers.values():
        for row, name in own.items():
            votes[row][name] += 1

    def consensus(counts: Counter[str]) -> str:
        known = [name for name in classes if name in counts]
        is_known = known and 2 * sum(counts[name] for name in known) >= counts.total()
        return max(known, key=counts.__getitem__) if is_known else "⊥" * bool(counts)

    kept = {
        name: replace(c, joined=BREAK.join(c[row] for row in firsts), cache=Cache(8))
        for name, c in grid.columns.items()
    }
    others = [c for c in grid.columns.values() if c.name not in roles]
    barred = {c.name: "every row has the same value" for c in others if len(c.coded[0]) == 1}
    barred |= {c.name: "true labels give the answer away" for c in named(others, [_TRUTH])}
    texts = [c for c in others if "" not in c.coded[0] and kind_of(kept[c.name]) == Role.TEXT]
    varied = [c.name for c in others if item and varies_within(item, c, _SLIPS * (c in texts))]
    barred |= dict.fromkeys(varied, "one item has several values")
    barred |= {n: "" for n, r in roles.items() if r != Role.ITEM or kind_of(kept[n]) != Role.TEXT}
    label = next(
        (n for n in grid.named_by("label", keys.label) if n not in {*roles, *varied}), None
    )
    if label is None:
        label = answer_cells[0].name if labeller else CONSENSUS
        kept[label] = TableColumn(label, BREAK.join(map(consensus, votes)))
    barred.pop(label, None)
    lines = [grid.lines[row] for row in firsts]
    grid = replace(grid, columns=kept, lines=lines, notices=(*grid.notices, *merged, *notices))
    return ItemTable(grid, label, table.records, barred, roles, answers, tuple(classes))
