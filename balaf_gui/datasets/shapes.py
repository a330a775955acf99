"""A picture game: work out a hidden rule from examples, then label generated shapes by it."""

from collections.abc import Sequence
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


class ShapesGame(DatasetSpec):
    """Coloured shapes that follow a hidden rule or do not, with eight examples to work it out
    from. The examples leave the class of the group "ambiguous" open."""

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
        super().__init__(rows, chosen, seed, standardize=False)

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


def _members(rule: Rule, shown: set[GameFigure]) -> tuple[list[GameFigure], ...]:
    """List the figures that each group may hold."""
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
