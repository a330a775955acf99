"""A pool so small that the posterior is exact, and the best policy can be found by search."""

from types import MappingProxyType
from typing import Annotated, Any, Final, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import Card
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.spec import Drawn, Spec
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.finite import Finite, Rows, Selection
from balaf_gui.models.policies import ExactPosterior

CLASSES: Final = ("A", "B")
MIN_ITEMS: Final = 2
MAX_ITEMS: Final = 6
MAX_LABELLINGS: Final = 8
MAX_RATES: Final = 4
MAX_WEIGHT: Final = 1000


class Weighted(Spec):
    weight: float = Field(default=1, ge=0, le=MAX_WEIGHT)


class Labelling(Weighted):
    labels: str

    @field_validator("labels")
    @classmethod
    def _letters(cls, labels: str) -> str:
        labels = "".join(labels.upper().split())
        if not (MIN_ITEMS <= len(labels) <= MAX_ITEMS and set(labels) <= set(CLASSES)):
            raise ValueError(
                f'must be A or B for each of {MIN_ITEMS} to {MAX_ITEMS} items, such as "AABB"'
            )
        return labels


class Rates(Weighted):
    rates: tuple[Annotated[float, Field(ge=0, le=1)], ...]


class Tiny(DatasetSpec):
    """Ours, not the papers': up to six items with exact priors, to draw BALAF's policy beside the
    best one. For a run, the seed draws the truth from the priors."""

    kind = "tiny"
    title = "Tiny pool (ours)"
    companions = MappingProxyType({("budget",): 2, ("oracle", "kind"): "column"})

    labellings: Annotated[tuple[Labelling, ...], Drawn()] = Field(
        default=(
            {"labels": "AAAAB", "weight": 10},
            {"labels": "AAABA", "weight": 12},
            {"labels": "AABBA", "weight": 4},
            {"labels": "BBBBA", "weight": 4},
            {"labels": "BBBBB", "weight": 1},
        ),
        validate_default=True,
        min_length=1,
        max_length=MAX_LABELLINGS,
        title="Labellings",
        description=f"The prior over labels: up to {MAX_LABELLINGS} tables, with `labels`, an A "
        f"or B for each item, and a `weight` from 0 to {MAX_WEIGHT:,}.",
    )
    abstention: Annotated[tuple[Rates, ...], Drawn()] = Field(
        default=(
            {"rates": (0.7, 0, 0, 0, 0.8), "weight": 4},
            {"rates": (0, 0.2, 0, 1, 1), "weight": 7},
        ),
        validate_default=True,
        min_length=1,
        max_length=MAX_RATES,
        title="Abstention rates",
        description=f"The prior over the labeller: up to {MAX_RATES} tables, with `rates`, the "
        "chance of ⊥ for each item, and a `weight`. The `column` oracle follows it.",
    )

    @field_validator("labellings", "abstention")
    @classmethod
    def _possible(cls, rows: tuple[Weighted, ...]) -> tuple[Weighted, ...]:
        if not any(row.weight for row in rows):
            raise ValueError("at least one weight must be above 0")
        return rows

    @model_validator(mode="after")
    def _of_one_pool(self) -> Self:
        lengths = {f"labellings.{k}": len(row.labels) for k, row in enumerate(self.labellings)}
        lengths |= {f"abstention.{k}": len(row.rates) for k, row in enumerate(self.abstention)}
        items = lengths["labellings.0"]
        for name, length in lengths.items():
            if length != items:
                raise ValueError(f"labellings.0 has {items} items, and {name} has {length}")
        return self

    @property
    def exact_prior(self) -> ExactPosterior:
        return ExactPosterior(
            np.array([[CLASSES.index(each) for each in row.labels] for row in self.labellings]),
            np.array([row.weight for row in self.labellings], dtype=float),
            np.array([row.rates for row in self.abstention], dtype=float),
            np.array([row.weight for row in self.abstention], dtype=float),
        )

    def build(self, request: Request) -> Finite:
        prior, draws = self.exact_prior, KeyedRandom(request.seed, "truth")
        labelling = _drawn(prior.label_weights, draws.toss(0))
        rates = _drawn(prior.rate_weights, draws.toss(1))
        items = np.arange(prior.items)
        places, labels = items[:, None] + 1.0, prior.labellings[labelling]
        rows = Rows(places, labels, CLASSES, lambda item: Card(item_name(item)), ("item",))
        notice = (
            f"This seed drew labelling {labelling + 1} and labeller {rates + 1} from the priors. "
            "The learners here fit their own models, and are tested on the pool. Only the policy "
            "trees use the exact priors."
        )
        chosen = Selection(CLASSES, np.arange(len(CLASSES)), items, items, (notice,))
        data = Finite(rows, chosen, request.seed)
        data.standardize(rows.matrix)
        data.abstention = prior.rates[rates]
        return data


def item_name(item: int) -> str:
    return "x" + "₁₂₃₄₅₆"[item]


def tables_of(prior: ExactPosterior) -> dict[str, list[dict[str, Any]]]:
    """Write a prior as a scenario's keys. This is the inverse of `Tiny.exact_prior`."""
    return {
        "labellings": [
            {"labels": "".join(CLASSES[label] for label in labels), "weight": plain(weight)}
            for labels, weight in zip(prior.labellings, prior.label_weights, strict=True)
        ],
        "abstention": [
            {"rates": [*map(plain, rates)], "weight": plain(weight)}
            for rates, weight in zip(prior.rates, prior.rate_weights, strict=True)
        ],
    }


def plain(number: float) -> float:
    """Make a whole number an int, so that it is written as 3 and not 3.0."""
    return int(number) if number == int(number) else float(number)


def _drawn(weights: Floats, draw: float) -> int:
    return int(np.searchsorted(np.cumsum(weights / weights.sum())[:-1], draw))
