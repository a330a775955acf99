"""The three things that a map can show, each with its fixed colour scale."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from balaf_gui.core.arrays import Floats
from balaf_gui.core.words import isolated
from balaf_gui.explain.layers import Layers, RateSource
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.painting import Colours

_LEVELS = 256
_NOTES = {
    RateSource.LEARNED: (),
    RateSource.KNOWN: ("known in advance", "known"),
    RateSource.DISPLAY_ONLY: (
        "estimated for display, not used by this learner",
        "not used by this learner",
        "not used",
    ),
}


class ColourScale(NamedTuple):
    symbols: tuple[str, ...]
    """The wordings run from the longest to the shortest, as the notes do."""
    low: str
    high: str
    ramp: Colours
    notes: tuple[str, ...] = ()


class Colouring(ABC):
    @abstractmethod
    def scale(self, layers: Layers, classes: tuple[str, ...], *, dots: bool) -> ColourScale:
        """Return the colour scale. A surface is paler than `dots`, so that marks stand out."""

    @abstractmethod
    def shares(self, layers: Layers) -> Floats:
        """Return where on the scale each point lies, from 0 to 1."""

    def colours(self, layers: Layers, scale: ColourScale, *, dots: bool) -> Colours:
        return scale.ramp[_levels(self.shares(layers), len(scale.ramp))]


class BeliefColouring(Colouring):
    def scale(self, layers: Layers, classes: tuple[str, ...], *, dots: bool) -> ColourScale:
        colours = theme.current()
        if len(classes) > 2:
            symbols, chance = ("p(likeliest class | x)", "max p"), f"1/{len(classes)}"
            return ColourScale(symbols, chance, "1", ramp_to(colours.quiet, dots, 0.55))
        both = class_ramp(dots=dots)
        name, end = isolated(classes[1]), isolated(f"…{classes[1][-8:]}")
        if layers.belief.is_probability:
            return ColourScale((f"p({name} | x)", f"p({end} | x)", "p(y|x)"), "0", "1", both)
        low, high = (isolated(each if len(each) <= 9 else f"…{each[-8:]}") for each in classes)
        return ColourScale(("all hypotheses say:", "all say:"), low, high, both)

    def shares(self, layers: Layers) -> Floats:
        p = layers.belief.probabilities
        chance = 1 / p.shape[1]
        return p[:, 1] if p.shape[1] == 2 else (p.max(axis=1) - chance) / (1 - chance)

    def colours(self, layers: Layers, scale: ColourScale, *, dots: bool) -> Colours:
        p = layers.belief.probabilities
        if p.shape[1] == 2:
            return super().colours(layers, scale, dots=dots)
        ramps = [ramp_to(theme.current().of_class(c), dots, 0.55) for c in range(p.shape[1])]
        return np.array(ramps)[p.argmax(axis=1), _levels(self.shares(layers), _LEVELS)]


class AbstentionColouring(Colouring):
    def scale(self, layers: Layers, classes: tuple[str, ...], *, dots: bool) -> ColourScale:
        assert layers.abstention is not None
        notes = _whose(layers, _NOTES[layers.abstention.source])
        ends = ("knows", "doesn't know") if dots else ("0", "1")
        return ColourScale(("r̃(x)",), *ends, ramp_to(theme.current().abstain, dots, 0.62), notes)

    def shares(self, layers: Layers) -> Floats:
        assert layers.abstention is not None
        return layers.abstention.rate


class ScoreColouring(Colouring):
    def scale(self, layers: Layers, classes: tuple[str, ...], *, dots: bool) -> ColourScale:
        score = layers.score
        ramp = ramp_to(theme.current().score, dots, 0.8, power=3 if score.is_crowded else 1)
        ends = f"{score.least_wanted:.2g}", f"{score.most_wanted:.2g}"
        notes = (score.note, score.note.partition(",")[0]) if score.note else ()
        return ColourScale((score.symbol, "score"), *ends, ramp, _whose(layers, notes))

    def shares(self, layers: Layers) -> Floats:
        score = layers.score
        return (score.values - score.least_wanted) / (score.most_wanted - score.least_wanted)


COLOURINGS = BELIEF, ABSTENTION, SCORE = BeliefColouring(), AbstentionColouring(), ScoreColouring()


def _whose(layers: Layers, notes: tuple[str, ...]) -> tuple[str, ...]:
    """Among several labellers, a map of r̃ or of the score says whose it is."""
    if not layers.labeller:
        return notes
    whose = f"for {isolated(layers.labeller)}"
    return (*(f"{whose}: {note}" for note in notes), whose)


def class_ramp(*, dots: bool) -> Colours:
    """Return the colour ramp from the first of two classes to the second."""
    return two_way_ramp(theme.current().of_class(0), theme.current().of_class(1), dots=dots)


def two_way_ramp(low: str, high: str, *, dots: bool = True) -> Colours:
    return np.concatenate([ramp_to(low, dots, 0.55)[::-1], ramp_to(high, dots, 0.55)[1:]])


def _levels(shares: Floats, count: int) -> NDArray[np.intp]:
    return np.clip(shares * (count - 1) + 0.5, 0, count - 1).astype(np.intp)


def ramp_to(colour: str, dots: bool, strength: float, power: int = 1) -> Colours:
    """Return the colour ramp from nothing to this colour."""
    colours = theme.current()
    return _blend(colours.line if dots else colours.paper, colour, 1.0 if dots else strength, power)


@theme.cached(128)
def _blend(start: str, end: str, strength: float, power: int) -> Colours:
    a, b = (np.array([c.red(), c.green(), c.blue()]) for c in (QColor(start), QColor(end)))
    weights = strength * np.linspace(0, 1, _LEVELS)[:, None] ** power
    red, green, blue = np.rint(a + weights * (b - a)).astype(np.uint32).T
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, dtype=np.uint32)
