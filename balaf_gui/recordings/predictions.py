"""What a run has learned, applied to a new table or folder.

No model is stored. The data is built again with the new items in the place of its test set, so they
are prepared just as test items are, and a fresh learner is taught the run's events.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import Event
from balaf_gui.core.files import protect, write_csv
from balaf_gui.core.progress import Progress, silent
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.media import PICTURES, TEXTS
from balaf_gui.engine.run import teach
from balaf_gui.explain.predictions import COLUMNS, PREDICTED, UNKNOWN, Predictions
from balaf_gui.learners.routing import routed
from balaf_gui.scenario.build import Experiment, context_for, raw_data, represented
from balaf_gui.scenario.document import Document


def save_predictions(
    document: Document,
    experiment: Experiment,
    learner: int,
    events: Sequence[Event],
    new_items: Path,
    out: Path,
    progress: Progress = silent,
) -> list[str]:
    """Write a row for each new item, and return the notices about reading them."""
    protect([*document.inputs, new_items], out, PICTURES | TEXTS)
    scenario, spec = experiment.scenario, experiment.scenario.learners[learner]
    request = Request(scenario.seed, document.folder, progress, new_items=new_items.absolute())
    raw = _with_new_items(experiment, request)
    data = represented(scenario, raw, request)
    taught = routed(spec, context_for(spec, scenario, data, experiment.oracle, document.folder))
    for count, event in enumerate(events):
        progress("Learning the answers", count / len(events))
        teach(taught, event)
    made = Predictions.of(replace(experiment, data=data), learner, taught, events, data.test.points)
    each = zip(raw.new_sources, made.cells(data.classes), made.is_unknown, strict=True)
    rows = ((source, *cells, UNKNOWN if unknown else PREDICTED) for source, cells, unknown in each)
    write_csv(out, ("source", *COLUMNS, "status"), rows)
    known = *experiment.data.raw.notices, *raw.raw_remarks
    return [notice for notice in raw.notices if notice not in known]


def _with_new_items(experiment: Experiment, request: Request) -> Dataset:
    old = experiment.data.raw
    spec, first = old.origin
    if not spec.takes_new_items:
        cause = f'predictions need a run on your own table or folder, not on "{spec.kind}".'
        raise BalafError(cause)
    new = raw_data(spec, replace(first, progress=request.progress, new_items=request.new_items))
    then, now = (each.identity.content[each.pool_rows[0]] for each in (new, old) if each.identity)
    if np.array_equal(then, now) and np.array_equal(new.pool.labels, old.pool.labels):
        return new
    raise BalafError("the data has changed since it was opened. Open the file again.")
