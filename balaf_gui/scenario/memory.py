"""Whether all the learners of a scenario fit into time and memory together.

A model in dual form keeps a row of its kernel for each answer, with a number for each item of the
pool and of the test set, and solves a system of as many unknowns as it has answers.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.limits import MAX_KERNEL_ANSWERS, MAX_KERNEL_CELLS
from balaf_gui.core.protocols import Learner
from balaf_gui.learners.pool import pool_learner
from balaf_gui.scenario.schema import ScenarioSpec


def check_room(learners: Sequence[Learner], data: Dataset, spec: ScenarioSpec, given: int) -> None:
    models = [model for learner in learners for model in _kernel_models(learner)]
    # With a cheap ⊥ there may be more replies than the budget, and r̃ hears them all.
    rates = [own.rate_prior for own in map(pool_learner, learners) if own and not own.is_limited]
    width = len(data.pool) + len(data.test)
    # A skipped item may go to every labeller, and some models keep a row for each such answer.
    crowd = max(len(each.labellers) or 1 for each in learners)

    def is_too_much(queries: int) -> bool:
        replies = min(given + queries, len(data.pool) * crowd)
        labels = min(replies, given + spec.budget)
        rows = [model.kernel_rows(replies if model in rates else labels) for model in models]
        return max(rows, default=0) > MAX_KERNEL_ANSWERS or sum(rows) * width > MAX_KERNEL_CELLS

    if is_too_much(spec.queries_afforded):
        most = max(bisect_right(range(1, spec.queries_afforded), False, key=is_too_much), 1)
        budget = max(int(most * min(spec.abstention_cost, 1)), 1)
        who = "this learner can" if len(learners) == 1 else f"{len(learners)} learners can each"
        raise BalafError(
            f"{who} make at most {most:,} queries in a pool of {len(data.pool):,} with this model. "
            "Lower the budget, use fewer learners, or use a linear model with few features.",
            place=("budget",),
            fix=Fix(f"Set the budget to {budget:,}", ("budget",), budget),
        )


def approximations(learners: Sequence[Learner], answers: int) -> list[str]:
    """Say what these learners' models give up for speed, in a large pool or a long run."""
    models = (model for learner in learners for model in _kernel_models(learner))
    own = (model.approximations(answers) for model in models if hasattr(model, "approximations"))
    return list(dict.fromkeys(notice for notices in own for notice in notices))


def _kernel_models(learner: object) -> Iterator[Any]:
    """Find them among a learner's attributes, and those of any learner that it wraps.

    The r̃ of a crowd all start from one prior, and each answer adds a row to one of them. So
    together they count as that prior with every answer.
    """
    for attribute in getattr(learner, "__dict__", {}).values():
        for part in attribute.values() if isinstance(attribute, dict) else [attribute]:
            if hasattr(part, "kernel_rows"):
                yield part
            elif part is getattr(learner, "learner", None):
                yield from _kernel_models(part)
