"""The curves of a run as a table."""

from collections.abc import Sequence
from pathlib import Path

from balaf_gui.core.events import reply_name
from balaf_gui.core.files import write_csv
from balaf_gui.explain.session import Snapshot


def save_curves(snapshot: Snapshot, path: Path, learners: Sequence[int] | None = None) -> None:
    """Write a row for each learner and query, from query 0."""
    data, names = snapshot.canvas.data, snapshot.scenario.names
    rows: list[tuple[object, ...]] = []
    for learner in learners or range(len(names)):
        frame, epiphanies = snapshot.frames[learner], 0
        rows.append((names[learner], 0, float(frame.accuracies[0]), 0, 0, "", ""))
        lifted = [point.query for point in frame.turning_points if point.knows]
        for query, asked in enumerate(frame.queries, 1):
            epiphanies += lifted.count(query - 1)
            answer = reply_name(asked.reply, data.classes)
            measures = float(frame.accuracies[query]), int(frame.wasted[query])
            rows.append((names[learner], query, *measures, epiphanies, asked.item, answer))
    measure = snapshot.scenario.metric if data.has_labels else "foreseen"
    write_csv(path, ("learner", "query", measure, "wasted", "epiphanies", "item", "answer"), rows)
