"""What a run's replies say of each of its labellers, whether or not its learner weighs them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, Query
from balaf_gui.models.reliability import PRIOR, RELIABILITIES, Judgement, judge
from balaf_gui.models.spec import ModelSpec

_UNKNOWN = float(PRIOR @ RELIABILITIES)


def judgement_of(queries: Sequence[Query], data: Dataset, model: ModelSpec) -> Judgement | None:
    labels = [query for query in queries if query.reply is not ABSTAIN]
    if not labels:
        return None
    items, said = np.array([query[:2] for query in labels], dtype=np.intp).T
    distinct, rows = np.unique(items, return_inverse=True)
    points = data.points_of(distinct.tolist())
    kernel, names = model.label_kernel(data.pool.points), [query.labeller for query in labels]
    return replace(judge(kernel, points, len(data.classes), rows, said, names), items=distinct)


def labellers_of(
    queries: Sequence[Query], judged: Judgement | None, names: Sequence[str] = ()
) -> list[dict[str, Any]]:
    """Describe those who are named, and anyone else who replied. `answers` includes each ⊥."""
    replies: dict[str, list[bool]] = {name: [] for name in names}
    for query in queries:
        replies.setdefault(query.labeller, []).append(query.reply is ABSTAIN)
    return [
        {
            "name": name,
            "answers": len(own),
            "abstentions": sum(own),
            "reliability": round(judged.reliability(name) if judged else _UNKNOWN, 4),
            "doubted": bool(judged and judged.is_doubted(name)),
        }
        for name, own in replies.items()
    ]
