"""A picture game: work out a hidden rule from examples, then label generated shapes by it."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import product
from typing import Literal, TypeVar

import numpy as np
from pydantic import Field

from balaf_gui.core.data import Card
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.finite import Finite, Rows, Selection
from balaf_gui.datasets.shapes_figure import TRAITS, GameFigure
from balaf_gui.datasets.shapes_picture import draw
from balaf_gui.datasets.shapes_rules import RULES, Rule

T = TypeVar("T")

_CLASSES = ("yes", "no")
_GROUPS = (*_CLASSES, "ambiguous")
_IN_POOL = (80, 80, 40)
_IN_TEST = (40, 40, 20)
_MAX_TILT = 0.35
_EVIDENCE_AFTER = (2, 4)
"""A new pair of examples comes when a person has met this many ambiguous shapes."""


class ShapesGame(DatasetSpec):
    """Coloured shapes that follow a hidden rule or do not, with eight examples to work it out
    from. They leave the group "ambiguous" open, until a person has met some and gets more."""

    kind = "shapes"
    title = "Shapes with a hidden rule"

    rule: Literal["a", "b", "c"] = Field(
        default="a",
        title="Rule",
        description="Which hidden rule decides the class. The manual has the solutions.",
    )

    def build(self, request: Request) -> Finite:
        return _Game(RULES[self.rule], request.seed)


class _Game(Finite):
    question = "Does this shape follow the hidden rule?"

    def __init__(self, rule: Rule, seed: int) -> None:
        self._shown = _examples(rule, seed)
        members = _members(rule, {figure for _, figure in self._shown})
        pool, test = [], []
        for group, name in enumerate(_GROUPS):
            count, draws = _IN_POOL[group], KeyedRandom(seed, f"{name} shapes")
            dealt = _dealt(members[group], count + _IN_TEST[group], draws)
            pool += [(group, figure) for figure in dealt[:count]]
            test += [(group, figure) for figure in dealt[count:]]
        shuffled = _dealt(pool, len(pool), KeyedRandom(seed, "pool"))
        groups, figures = zip(*shuffled, *test, strict=True)

        def card(row: int) -> Card:
            tilt = _MAX_TILT * (2 * KeyedRandom(seed, "tilt").toss(row) - 1)
            return Card(f"Shape {row + 1}", image=draw(figures[row], tilt))

        matrix = np.array([list(figure.features().values()) for figure in figures], dtype=float)
        rows = Rows(matrix, np.array(groups), _GROUPS, card, tuple(figures[0].features()))
        class_of_group = np.array([0 if rule.holds(group[0]) else 1 for group in members])
        parts = np.split(np.arange(len(figures)), [len(pool)])
        chosen = Selection(_CLASSES, class_of_group, parts[0], parts[1])
        super().__init__(rows, chosen, seed)
        self.solution = f"The hidden rule: a shape is “yes” if {rule.solution}."
        self._rule, self._members, self._dealt_out = rule, members, set(figures)

    def evidence(self, met: Collection[int]) -> tuple[tuple[int, Card], ...]:
        count = np.count_nonzero(self.pool.groups[list(met)] == _GROUPS.index("ambiguous"))
        pairs = sum(count >= needed for needed in _EVIDENCE_AFTER)
        return self._evidence[: 2 * pairs] if pairs else ()

    @cached_property
    def _evidence(self) -> tuple[tuple[int, Card], ...]:
        unused = [[each for each in own if each not in self._dealt_out] for own in self._members]
        return tuple(
            (int(not self._rule.holds(figure)), Card("New example", image=draw(figure)))
            for pair in _telling_pairs(self._rule, unused, self._seed)
            for figure in pair
        )

    @cached_property
    def examples(self) -> tuple[tuple[int, Card], ...]:  # type: ignore[override]
        """They are drawn when first asked for, which a sweep never does."""
        return tuple(
            (label, Card(f"Example {number}", image=draw(figure)))
            for number, (label, figure) in enumerate(self._shown, 1)
        )


def _examples(rule: Rule, seed: int) -> list[tuple[int, GameFigure]]:
    """The traits that do not matter take all the values they can, and the same in both classes."""
    pairs = len(rule.yeses)
    traits = [
        _dealt(values, pairs, KeyedRandom(seed, f"example {key}")) for key, values in TRAITS.items()
    ]
    bases = [GameFigure(*values) for values in zip(*traits, strict=True)]
    return [
        (label, base._replace(**change))
        for label, changes in enumerate((rule.yeses, rule.noes))
        for base, change in zip(bases, changes, strict=True)
    ]


def _telling_pairs(
    rule: Rule, unused: list[list[GameFigure]], seed: int
) -> list[tuple[GameFigure, GameFigure]]:
    """Pair an ambiguous figure with the most similar ordinary one of the other class."""
    odd = _dealt(unused[-1], len(unused[-1]), KeyedRandom(seed, "evidence"))
    others = unused[1 if rule.holds(odd[0]) else 0]
    return [
        min(
            product([each for each in odd if each._replace(**oddity) == each], others),
            key=lambda pair: sum(a != b for a, b in zip(*pair, strict=True)),
        )
        for oddity in rule.oddities[: len(_EVIDENCE_AFTER)]
    ]


def _members(rule: Rule, shown: set[GameFigure]) -> tuple[list[GameFigure], ...]:
    ordinary = [GameFigure(*values) for values in product(*TRAITS.values())]
    odd = dict.fromkeys(each._replace(**change) for each in ordinary for change in rule.oddities)
    unseen = [figure for figure in ordinary if figure not in shown]
    return (
        [figure for figure in unseen if rule.holds(figure)],
        [figure for figure in unseen if not rule.holds(figure)],
        [figure for figure in odd if rule.holds(figure) != rule.other_reading(figure)],
    )


def _dealt(values: Sequence[T], count: int, draws: KeyedRandom) -> list[T]:
    """Draw them in a random order, so that none comes twice until all have come once."""
    order = draws.shuffled(np.arange(len(values))).tolist()
    return [values[order[turn % len(order)]] for turn in range(count)]
