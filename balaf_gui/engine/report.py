"""A finished run as plain values, for `balaf run`."""

from typing import Any

from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, Query, Stop
from balaf_gui.engine.labellers import judgement_of, labellers_of
from balaf_gui.engine.run import Run
from balaf_gui.learners.pool import pool_learner
from balaf_gui.models.spec import ModelSpec


def report(learner: str, run: Run, stop: Stop, model: ModelSpec) -> dict[str, Any]:
    events = [event(query, run.data) for query in run.queries]
    for entry, query, now in zip(events, run.queries, run.standing(), strict=True):
        if now.reply is not ABSTAIN and query.reply is ABSTAIN:
            entry["later"] = run.data.classes[now.reply]
    others, crowd = run.other_metrics, {}
    if run.learner.labellers or run.is_room:
        own = pool_learner(run.learner)
        judged = (own and own.judgement) or judgement_of(run.standing(), run.data, model)
        crowd["labellers"] = labellers_of(run.queries, judged, run.learner.labellers)
    return {
        "learner": learner,
        "queries": len(run.queries),
        "cost": round(run.cost, 6),
        "abstentions": len(run.queries) - run.labels,
        "epiphanies": sum(query.epiphany is not None for query in run.queries)
        + sum(not relabel.is_addition for _, relabel in run.relabels),
        "accuracy": run.accuracies[-1] if run.data.has_labels else None,
        "auac": run.auac if run.data.has_labels else None,
        **{name: value if run.data.has_labels else None for name, value in others.items()},
        "stopped": stop.kind.value,
        "reason": stop.reason,
        "seen": run.seen,
        **crowd,
        "events": events,
    }


def event(query: Query, data: Dataset) -> dict[str, Any]:
    answer = None if query.reply is ABSTAIN else data.classes[query.reply]
    entry: dict[str, Any] = {"item": query.item, "answer": answer}
    if query.labeller:
        entry["labeller"] = query.labeller
    if query.epiphany is not None:
        entry["epiphany"] = query.epiphany
    if query.doubt is not None:
        entry["doubt"] = query.doubt
    if query.shown:
        entry["shown"] = list(query.shown)
    if data.is_generated and (position := data.position(query.item)) is not None:
        entry["position"] = position.tolist()
    return entry
