"""The hidden rules of the shapes game. Each can be read in two ways that fit its examples."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from balaf_gui.datasets.shapes_figure import ANGULAR, PART_ROUND, ROUND, GameFigure

Traits = Mapping[str, Any]


class Rule(NamedTuple):
    holds: Callable[[GameFigure], bool]
    other_reading: Callable[[GameFigure], bool]
    oddities: tuple[Traits, ...]
    """These changes to an ordinary figure can make the two readings disagree."""
    yeses: tuple[Traits, ...]
    noes: tuple[Traits, ...]
    """The examples come in pairs that are alike in all other traits."""
    solution: str


RULES = {
    "a": Rule(
        holds=lambda figure: figure.has_curve,
        other_reading=lambda figure: not figure.has_corner,
        oddities=tuple({"outline": name} for name in PART_ROUND),
        yeses=tuple({"outline": name} for name in 2 * ROUND),
        noes=tuple({"outline": name} for name in ANGULAR),
        solution="it has a curved edge. So drops, domes and leaves are “yes”, corners and all",
    ),
    "b": Rule(
        holds=lambda figure: figure.marks - figure.rings >= 3,
        other_reading=lambda figure: figure.marks >= 3,
        oddities=({"rings": 1}, {"rings": 2}),
        yeses=tuple({"marks": count} for count in (3, 4, 3, 4)),
        noes=tuple({"marks": count} for count in (2, 1, 1, 2)),
        solution="it has at least three solid dots. Rings do not count",
    ),
    "c": Rule(
        holds=lambda figure: figure.is_large and "blue" in figure.colours,
        other_reading=lambda figure: figure.is_large and figure.colours == {"blue"},
        oddities=({"second_colour": "yellow"}, {"second_colour": "red"}),
        yeses=4 * ({"colour": "blue", "is_large": True},),
        noes=(
            {"colour": "yellow", "is_large": True},
            {"colour": "red", "is_large": True},
            {"colour": "blue", "is_large": False},
            {"colour": "yellow", "is_large": False},
        ),
        solution="it is large and has some blue. So large shapes that are half blue are “yes”",
    ),
}
