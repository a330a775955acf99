"""A score worked out in rounded numbers, so that each line follows by hand from those above it.

A result has fewer digits than its inputs. Digits are added until numbers that are compared, and the
scores of the items side by side, stand in their true order.
"""

from collections.abc import Sequence
from itertools import combinations
from math import isfinite
from string import Template
from typing import NamedTuple

import numpy as np

from balaf_gui.core.words import isolated
from balaf_gui.explain.frames import Reading
from balaf_gui.explain.layers import Formula, Quantity, RateSource

_SCORE_DECIMALS = 3
_DIGITS = 5


class Equation(NamedTuple):
    """It reads symbol = worked = value, in the markup of `Formula`. The meaning is plain text."""

    symbol: str
    worked: str
    value: str
    meaning: str = ""
    is_shared: bool = False
    """A shared equation is the same for every item."""


def work_out(readings: Sequence[Reading], classes: Sequence[str]) -> list[list[Equation]]:
    """Return the equations of each item, all with the same number of digits."""
    formula = readings[0].layers.score.formula or Formula("")
    compared = _names(formula.worked) if "[" in formula.worked else []
    scores = [float(layers.score.values[row]) for layers, row in readings]

    def is_enough(extra: int) -> bool:
        if compared:
            return all(_keeps_order(r, _equations(r, classes, extra), compared) for r in readings)
        return len({f"{score:.{_SCORE_DECIMALS + extra}f}" for score in scores}) > 1

    extra = next(filter(is_enough, range(13 if compared else 4)), 0)
    sheets = [_equations(reading, classes, extra) for reading in readings]
    return [list(sheet.values()) for sheet in sheets]


def number(value: float, digits: int = 3) -> str:
    """Write a number to these significant digits, with no exponent and its whole part kept."""
    if not isfinite(value):
        return f"{value}".replace("inf", "∞").replace("-", "−")
    if isinstance(value, int) or abs(value) >= 10**digits:
        return f"{value:.0f}".replace("-", "−")
    text = np.format_float_positional(value, digits, unique=True, fractional=False, trim="-")
    return text.replace("-", "−")


def _equations(reading: Reading, classes: Sequence[str], extra: int) -> dict[str, Equation]:
    layers, row = reading
    score, decimals = layers.score, _SCORE_DECIMALS + extra
    formula = score.formula
    sheet = _beliefs(reading, classes, decimals + 1)
    digits: dict[str, int] = {}
    for quantity in score.quantities:
        inputs = [digits[name] for name in _names(quantity.worked) if name in digits]
        own = digits[quantity.name] = max(min(inputs, default=_DIGITS + extra + 1) - 1, 2)
        worked, shown = _filled(quantity.worked, sheet), number(quantity.at(row), own)
        is_shared = isinstance(quantity.value, int | float)
        sheet[quantity.name] = Equation(quantity.symbol, worked, shown, quantity.meaning, is_shared)
    if (formula and formula.worked) or not score.note:
        value, worked = float(score.values[row]), _filled(formula.worked if formula else "", sheet)
        shown = number(value) if score.note else f"{value:.{decimals}f}".replace("-", "−")
        meaning = ("it holds" if value else "it fails") if worked.startswith("[") else ""
        sheet[""] = Equation("score", "" if worked == shown else worked, shown, meaning)
    return sheet


def _beliefs(reading: Reading, classes: Sequence[str], decimals: int) -> dict[str, Equation]:
    """Give the values of p and r̃ that the formula uses, or both if there is no formula."""
    layers, row = reading
    score, sheet = layers.score, {}
    texts = [score.formula.worked if score.formula else "$p $r"]
    used = set(_names(" ".join(texts + [quantity.worked for quantity in score.quantities])))
    used -= {quantity.name for quantity in score.quantities}
    p = layers.belief.probabilities[row]
    shown = [f"{share:.{decimals}f}" for share in p]
    rates = layers.abstention
    if "r" in used and rates and rates.source is not RateSource.DISPLAY_ONLY:
        sheet["r"] = Equation("r̃", "", f"{rates.rate[row]:.{decimals}f}", "chance of ⊥")
    if used & {"p", "squares", "top"} and layers.belief.is_probability:
        label = 1 if len(p) == 2 else int(p.argmax())  # As on the map.
        sheet["p"] = Equation("p", "", shown[label], f"chance of {isolated(classes[label])}")
    terms = [text for text in shown if float(text)] or shown
    if "squares" in used:
        worked = " + ".join(f"{text}^2" for text in terms)
        sheet["squares"] = Equation("Σp^2", worked, f"{p @ p:.{decimals}f}")
    if "top" in used:
        sheet["top"] = Equation("max p", "", shown[p.argmax()])
    return sheet


def _names(markup: str) -> list[str]:
    return Template(markup).get_identifiers()


def _filled(markup: str, sheet: dict[str, Equation]) -> str:
    values = {name: line.value for name, line in sheet.items()}
    return Template(markup).safe_substitute(
        {name: f"({text})" if text.startswith("−") else text for name, text in values.items()}
    )


def _keeps_order(reading: Reading, sheet: dict[str, Equation], names: list[str]) -> bool:
    def both(quantity: Quantity) -> tuple[float, float]:
        text = sheet[quantity.name].value.replace("−", "-").replace("∞", "inf")
        return quantity.at(reading.row), float(text)

    values = [both(each) for each in reading.layers.score.quantities if each.name in names]
    return all(
        (a < b, a > b) == (shown_a < shown_b, shown_a > shown_b)
        for (a, shown_a), (b, shown_b) in combinations(values, 2)
    )
