"""The measures of a run. Each is declared once, for the stage, sweeps, lessons and homework."""

from collections.abc import Callable, Sequence
from math import fsum
from typing import Final, Literal, NamedTuple, Protocol

import numpy as np

from balaf_gui.core.arrays import Floats, Ints

Metric = Literal["accuracy", "balanced_accuracy", "f1"]


class Course(Protocol):
    """A run up to some query, with an entry for each query from 0."""

    @property
    def accuracies(self) -> Floats: ...

    @property
    def wasted(self) -> Ints: ...


class Measure(NamedTuple):
    name: str
    """This is its key in reports and in a sweep's files."""
    title: str
    noun: str
    """This is the title as it stands within a sentence."""
    direction: Literal[-1, 1]
    """It is 1 if more is better."""
    form: Literal["count", "share", "points", "regret"]
    value: Callable[[Course], float] | None = None
    """The others are measured only where they apply: on a stream, in a theorem, by a metric."""
    meaning: str = ""
    """A lesson can show the measures that have this, as live numbers."""
    unit: str = ""
    """These words follow a large number."""

    @property
    def scale(self) -> int:
        """Shares are drawn and tabled in per cent."""
        return 100 if self.form == "share" else 1

    def in_words(self, value: float) -> str:
        if self.form == "share":
            return f"{value:.1%}" if 0 < value < 0.0995 else f"{value:.0%}"
        return f"{value:,.{self.digits * (self.form != 'count')}f}"

    @property
    def digits(self) -> int:
        """A mean over many trials has this many decimal places."""
        return 4 if self.form == "regret" else 1

    @property
    def final_title(self) -> str:
        return f"Final {self.noun}" if self.form == "share" else self.title


def auac(
    accuracies: Sequence[float], until: float = 0, costs: Sequence[float] | None = None
) -> float:
    """Return 100 × the mean accuracy after each query, ⊥ included. Entry 0 is before any query.

    With `costs`, the totals after each query, a query counts by its price. A run that spent less
    than `until` keeps its last accuracy until then, or stopping early would count against it.
    """
    after = accuracies[1:] or accuracies
    spent, area = float(len(after)), fsum(after)
    if costs and len(costs) > 1:
        spent, area = costs[-1], float(np.diff(costs) @ after)
    rest = max(until - spent, 0)
    return 100 * (area + rest * after[-1]) / (spent + rest)


_ALL = (
    Measure("queries", "Queries", "queries", -1, "count",
            lambda run: len(run.wasted) - 1, "the queries so far", "queries"),
    Measure("labels", "Labels", "labels", -1, "count",
            lambda run: len(run.wasted) - 1 - run.wasted[-1], "the queries that got a label",
            "labels"),
    Measure("abstentions", "Wasted queries (⊥)", "queries that got ⊥", -1, "count",
            lambda run: run.wasted[-1], "the queries that got ⊥", "got “I don't know”"),
    Measure("accuracy", "Test accuracy", "test accuracy", 1, "share",
            lambda run: run.accuracies[-1], "the test accuracy", "accurate"),
    Measure("auac", "AUAC", "AUAC", 1, "points",
            None, "the mean accuracy so far", "mean accuracy (AUAC)"),
    Measure("seen", "Items seen", "items seen", -1, "count",
            None, "the items of a stream that have gone by", "items seen"),
    Measure("asked", "Share asked", "share asked", -1, "share",
            None, "the share of the latest 200 of those that were asked about", "asked about"),
    Measure("unsure", "Share in doubt", "share in doubt", -1, "share",
            None, "the share of the data in the disagreement region", "still in doubt"),
    Measure("epiphanies", "Epiphanies", "epiphanies", 1, "count"),
    Measure("balanced_accuracy", "Balanced accuracy", "balanced accuracy", 1, "share"),
    Measure("balanced_auac", "AUBAC", "AUBAC", 1, "points"),
    Measure("f1", "Macro F1", "macro F1", 1, "share"),
    Measure("f1_auc", "AUF1", "AUF1", 1, "points"),
    Measure("regret", "Regret of the best hypothesis", "regret", -1, "regret"),
    Measure("worst_regret", "Worst regret in the version space", "worst regret", -1, "regret"),
)  # fmt: skip
MEASURES: Final = {"wasted" if each.name == "abstentions" else each.name: each for each in _ALL}
"""Lessons and pins say "wasted", where reports and sweeps say "abstentions". Both are keys."""
LIVE: Final = {key: each for key, each in MEASURES.items() if each.meaning}
MEASURES["abstentions"] = MEASURES["wasted"]
AREAS: Final = {"accuracy": "auac", "balanced_accuracy": "balanced_auac", "f1": "f1_auc"}
"""Each metric has a measure for 100 × its mean over the queries."""


def under(metric: Metric, name: str) -> Measure:
    """Return the measure, with accuracy and AUAC following the scenario's metric."""
    return MEASURES[{"accuracy": metric, "auac": AREAS[metric]}.get(name, name)]
