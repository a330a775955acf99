"""Each person of a room's recording is a student, with what the learner makes of them alone."""

from itertools import accumulate, islice
from pathlib import Path

import numpy as np

from balaf_gui.core.answers import Answers
from balaf_gui.core.events import ABSTAIN, SOLE_LABELLER
from balaf_gui.core.progress import Progress
from balaf_gui.core.words import pseudonym
from balaf_gui.engine.metrics import accuracy
from balaf_gui.engine.replay import ReplayLog
from balaf_gui.recordings.cohort import Student
from balaf_gui.recordings.recording import Recording
from balaf_gui.scenario.build import Experiment


def room_students(
    path: Path, recording: Recording, experiment: Experiment, replay: ReplayLog, progress: Progress
) -> list[Student]:
    """These are the people who had cards of their own, or else those who voted."""
    budget, students = experiment.scenario.budget if replay.is_room else None, []
    numbers = recording.labellers
    groups = {
        item: replay.epiphanies[relabel.number]
        for step in replay.log(0)
        for relabel in step.relabels
        for item, _ in relabel.labels
    }
    for name, all_ in (replay.people if replay.is_room else replay.voters).items():
        progress("Replaying", None)
        queries = dict(islice(all_.queries.items(), budget))
        own = Answers(queries, all_.later, {item: all_.seconds[item] for item in queries})
        learned = (i for i, reply in own.standing.items() if own.first[i] is ABSTAIN is not reply)
        relabelled = {item: groups.get(item, "a second vote") for item in learned}
        counts = accumulate((reply is ABSTAIN for reply in own.first.values()), initial=0)
        students.append(
            Student(
                name,
                path,
                recording,
                ReplayLog((), {SOLE_LABELLER: own}, tuple(dict.fromkeys(relabelled.values()))),
                relabelled,
                np.array(_alone(experiment, own)),
                np.array(list(counts), dtype=float),
                (),
                pseudonym(numbers[name] - 1),
            )
        )
    return students


def _alone(experiment: Experiment, own: Answers) -> list[float]:
    """Return the accuracy after each answer of a classifier that has had only this person's."""
    scenario, data = experiment.scenario, experiment.data
    if not data.has_labels or max(own.standing) >= len(data.pool):  # A stream goes past its pool.
        return [np.nan] * (len(own.standing) + 1)
    spec = scenario.learners[0].own_model or scenario.model
    model = spec.label_model(data.pool.points, len(data.classes), scenario.seed)
    for item, label in experiment.given.labels:
        model = model.given(item, label)
    curve = [accuracy(model, data)]
    for item, reply in own.standing.items():
        if reply is not ABSTAIN and item not in model.items:
            model = model.given(item, reply)
        curve.append(curve[-1] if reply is ABSTAIN else accuracy(model, data))
    return curve
