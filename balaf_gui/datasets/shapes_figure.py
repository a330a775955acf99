"""A figure of the shapes game has traits, of which a learner sees features."""

from typing import Any, NamedTuple

ROUND = ("circle", "oval")
ANGULAR = ("triangle", "square", "pentagon", "hexagon")
PART_ROUND = ("drop", "dome", "leaf")
COLOURS = ("blue", "yellow", "red")
TRAITS: dict[str, tuple[Any, ...]] = {
    "outline": ROUND + ANGULAR,
    "colour": COLOURS,
    "is_large": (False, True),
    "is_striped": (False, True),
    "marks": (1, 2, 3, 4),
}
"""Ordinary figures have these values. Only an ambiguous family goes beyond them."""
_STRIKING = 2.5
"""What no ordinary figure has gets this weight, so that a family lies together."""


class GameFigure(NamedTuple):
    outline: str
    colour: str
    is_large: bool
    is_striped: bool
    marks: int
    rings: int = 0
    """So many of the marks are rings. The others are dots."""
    second_colour: str | None = None

    @property
    def has_curve(self) -> bool:
        return self.outline not in ANGULAR

    @property
    def has_corner(self) -> bool:
        return self.outline not in ROUND

    @property
    def colours(self) -> set[str]:
        return {self.colour, self.second_colour or self.colour}

    def features(self) -> dict[str, float]:
        return {
            **{name: self.outline == name for name in ROUND + ANGULAR + PART_ROUND},
            "curve": self.has_curve,
            "corner": self.has_corner,
            **{name: name in self.colours for name in COLOURS},
            "small": not self.is_large,
            "large": self.is_large,
            "plain": not self.is_striped,
            "striped": self.is_striped,
            **{f"{n} mark{'s' * (n > 1)}": self.marks == n for n in (1, 2, 3, 4)},
            "curve and corner": _STRIKING * (self.has_curve and self.has_corner),
            "rings": _STRIKING * (self.rings > 0),
            "two colours": _STRIKING * (len(self.colours) > 1),
        }
