"""The curves of a run or of a sweep as a table."""

from collections.abc import Iterator, Sequence
from math import isfinite
from pathlib import Path

from balaf_gui.core.events import reply_name
from balaf_gui.core.files import write_csv
from balaf_gui.explain.session import Snapshot
from balaf_gui.sweeps.plan import shown
from balaf_gui.sweeps.summary import Summary


def save_curves(snapshot: Snapshot, path: Path, learners: Sequence[int] | None = None) -> None:
    """Write a row for each learner and query, from query 0."""
    data, names = snapshot.canvas.data, snapshot.scenario.names

    def rows(learner: int) -> Iterator[tuple[object, ...]]:
        frame, epiphanies = snapshot.frames[learner], 0
        yield names[learner], 0, float(frame.accuracies[0]), 0, 0, "", ""
        lifted = [point.query for point in frame.turning_points if point.knows]
        for query, asked in enumerate(frame.queries, 1):
            epiphanies += lifted.count(query - 1)
            answer = reply_name(asked.reply, data.classes)
            measures = float(frame.accuracies[query]), int(frame.wasted[query])
            yield names[learner], query, *measures, epiphanies, asked.item, answer

    measure = snapshot.scenario.metric if data.has_labels else "foreseen"
    header = ("learner", "query", measure, "wasted", "epiphanies", "item", "answer")
    chosen = learners or range(len(names))
    write_csv(path, header, (row for learner in chosen for row in rows(learner)))


def save_sweep_curves(summary: Summary, path: Path) -> None:
    """Write a row for each setting and learner, with the figure's point and its band."""

    def rows() -> Iterator[tuple[object, ...]]:
        bands = summary.centre, summary.low, summary.high
        for index, setting in enumerate(summary.plan.settings):
            values = [v if isinstance(v, int | float) else shown(v) for v in setting.values]
            for learner, name in enumerate(setting.scenario.names):
                band = (each[index, learner] for each in bands)
                yield *values, name, *(float(x) if isfinite(x) else "" for x in band)

    write_csv(path, (*summary.plan.axes, "learner", summary.measure, "low", "high"), rows())
