import random

import pytest

from balaf_gui.explain.session import Session, View
from tests.helpers import experiment
from tests.person import Person


@pytest.mark.parametrize("metric", ["accuracy", "f1"])
@pytest.mark.parametrize("seed", range(3))
def test_undone_and_changed_answers_leave_what_a_fresh_start_would(seed, metric):
    made = experiment(oracle="human", learners=("balaf-robust", "gibbs"), metric=metric, budget=40)
    person, luck = Person(made), random.Random(seed)
    history = person.session.histories[0]
    for _ in range(25):
        answers = person.labelling.replay.answers
        if len(answers) < 3 or (move := luck.random()) < 0.6:
            person.answer(person.truth())
        elif move < 0.8:
            person.turn("undo")
        else:
            person.change(luck.choice([*answers]), luck.choice([0, 1, None]))
        kept = person.look()
        fresh = Session(made, person.session.canvas, person.session.replay).snapshot(View(40))
        assert kept.labelling.question == fresh.labelling.question
        for ours, theirs in zip(kept.frames, fresh.frames, strict=True):
            assert ours.queries == theirs.queries
            assert ours.accuracies == pytest.approx(theirs.accuracies)
    assert person.session.histories[0] is history
