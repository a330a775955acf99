import pytest

from balaf_gui.engine.metrics import accuracy
from balaf_gui.engine.run import Run
from tests.helpers import experiment, finished


@pytest.mark.parametrize("dataset", ["digits", "mnist"])
@pytest.mark.parametrize("seed", range(3))
def test_it_stops_at_the_first_check_that_meets_the_target(dataset, seed, needs_download):
    if dataset == "mnist":
        needs_download("mnist")
    target = {"error": 0.04, "first": 45, "every": 10}
    made = experiment(
        {"kind": dataset, "positive": ["5"]},
        "perfect",
        ["passive-online"],
        budget=13_000,
        target=target,
        seed=seed,
    )
    run, checks = Run.of(made, 0), {}
    while not run.stop:
        run.step()
        if len(run.queries) % 10 == 5:
            checks[len(run.queries)] = accuracy(run.learner.classifier, made.data)
    met = [query for query, value in checks.items() if query >= 45 and value >= 0.96]
    assert (run.stop.kind, met) == ("target", [len(run.queries)])
    assert all(run.accuracies[query] == value for query, value in checks.items())
    assert run.accuracies[14] == checks[5]


def test_a_missed_target_ends_with_the_true_accuracy():
    made = experiment(budget=13, target={"error": 0, "every": 10})
    (run,) = finished(made)
    assert (run.stop.kind, run.accuracies[-1]) == (
        "budget",
        accuracy(run.learner.classifier, made.data),
    )
