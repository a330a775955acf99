import numpy as np
import pytest

from balaf_gui.core.events import ABSTAIN, Query
from balaf_gui.engine.run import Run
from balaf_gui.explain.learners import layers_of
from tests.helpers import MOONS, experiment, finished, reference_probabilities

FORMULAS = {
    "gibbs": lambda p, r: 1 - (p**2).sum(axis=1),
    "balaf-average": lambda p, r: 1 - r**2 - (1 - r) ** 2 * (p**2).sum(axis=1),
    "balaf-worst": lambda p, r: -np.maximum(r, (1 - r) * p.max(axis=1)),
}
SETTINGS = {
    "linear": (MOONS, {"kernel": "linear", "prior_variance": 2.0}),
    "rbf, three classes": (
        MOONS | {"shape": "three-classes"},
        {"prior_variance": 10.0, "gamma": 1.5},
    ),
    "digits": (
        {"kind": "digits", "classes": ["1", "7", "9"], "unrelated_fraction": 0.4, "pool_size": 100},
        {"prior_variance": 0.5},
    ),
}


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize(
    ("kind", "known"),
    [
        ("gibbs", False),
        *((k, known) for k in ("balaf-average", "balaf-worst") for known in (False, True)),
    ],
)
def test_each_pick_is_the_best_by_its_formula(kind, known, setting):
    dataset, model = SETTINGS[setting]
    learner = {"kind": kind} | ({"known_abstention": True} if known else {})
    made = experiment(dataset, "unrelated", [learner], model=model, budget=14)
    (run,) = finished(made)
    pool, test, classes = made.data.pool, made.data.test, len(made.data.classes)
    x = pool.points.matrix

    def fit(rows, labels, count, at=x):
        rows, labels = np.array(rows, dtype=int), np.array(labels, dtype=int)
        return reference_probabilities(
            x[rows], labels, count, at, model["prior_variance"], model.get("gamma")
        )

    fixed = fit(range(len(x)), pool.labels < 0, 2)[:, 1]
    for count, query in enumerate(run.queries):
        replay = run.queries[:count]
        labelled = [each for each in replay if each.reply is not ABSTAIN]
        p = fit([each.item for each in labelled], [each.reply for each in labelled], classes)
        r = (
            fixed
            if known
            else fit([q.item for q in replay], [q.reply is ABSTAIN for q in replay], 2)[:, 1]
        )
        merit = FORMULAS[kind](p, r)
        merit[[each.item for each in replay]] = -np.inf
        assert merit[query.item] >= merit.max() - 1e-6
    if "gamma" not in model and len({each.reply for each in labelled}) == classes:
        p = fit(
            [each.item for each in labelled],
            [each.reply for each in labelled],
            classes,
            test.points.matrix,
        )
        assert run.accuracies[-2] == pytest.approx(np.mean(p.argmax(axis=1) == test.labels))


@pytest.mark.parametrize("kind", ["passive", "gibbs", "balaf-average", "balaf-worst"])
def test_the_first_tie_is_broken_evenly_by_the_seed(kind):
    small = MOONS | {"pool_size": 4}
    firsts = [
        experiment(small, "unrelated", [kind], seed=s).learners[0].propose().item
        for s in range(200)
    ]
    assert np.bincount(firsts).min() > 30


def test_abstention_changes_only_the_abstention_model():
    made = experiment()
    learner, points = made.learners[0].copy(), made.data.pool.points
    before = layers_of(learner, points)
    learner.learn(Query(3, ABSTAIN))
    after = layers_of(learner, points)
    assert np.array_equal(after.belief.probabilities, before.belief.probabilities)
    assert after.abstention.rate[3] > before.abstention.rate[3] == 0.5


@pytest.mark.parametrize("kind", ["passive", "gibbs", "balaf-average", "balaf-worst"])
def test_no_false_certainty_before_a_class_first_appears_at_the_eleventh_answer(kind):
    made = experiment(MOONS | {"unrelated_fraction": 0}, "perfect", [kind], budget=30)
    run, pool = Run.of(made, 0), made.data.pool

    class LateClass:
        def answer(self, question):
            query = made.oracle.answer(question)
            return (
                query._replace(reply=int(len(run.queries) == 10))
                if len(run.queries) < 11
                else query
            )

    run.oracle = LateClass()
    for _ in range(10):
        run.step()
        p = layers_of(run.learner, pool.points).belief.probabilities
        assert p[:, 1].min() > 0.001
    eleventh = run.step().item
    assert (
        layers_of(run.learner, pool.points).belief.probabilities[eleventh, 1] > 2 * p[eleventh, 1]
    )
    assert run.finish().kind == "budget"
