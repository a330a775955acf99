import json

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, f1_score

from balaf_gui.cli import main
from balaf_gui.engine import confusion
from balaf_gui.engine.run import Run
from tests.helpers import LINE, experiment, finished, from_gallery

RARE = {"kind": "digits", "positive": ["5"], "pool_size": 150}


def by_scikit_learn(true, said):
    return [balanced_accuracy_score(true, said), f1_score(true, said, average="macro")]


@pytest.mark.parametrize("dataset", [RARE, {"kind": "wine"}], ids=["rare", "three"])
def test_the_curves_and_their_areas_agree_with_scikit_learn(dataset):
    made = experiment(dataset, "channel", ["gibbs"], metric="f1", given_labels=1, budget=12)
    run, test, expected = Run.of(made, 0), made.data.test, []
    for _ in range(12):
        run.step()
        said = run.learner.classifier.scores(test.points).argmax(axis=1)
        expected.append(by_scikit_learn(test.labels, said))
    balanced, f1 = np.transpose(expected)
    assert run.curve[1:] == pytest.approx(f1)
    assert run.other_metrics == pytest.approx(
        {
            "balanced_accuracy": balanced[-1],
            "balanced_auac": 100 * balanced.mean(),
            "f1": f1[-1],
            "f1_auc": 100 * f1.mean(),
        }
    )


def test_a_tie_earns_what_a_guess_would():
    run = Run.of(experiment(RARE, "perfect", ["gibbs"], metric="balanced_accuracy"), 0)
    assert run.curve == [0.5]


@pytest.mark.parametrize("budget", [1, 3, 20])
def test_the_line_is_measured_exactly(budget):
    line, learner = LINE | {"threshold": 0.3, "width": 0.2}, "passive-version-space"
    learners = [{"kind": learner, "hypotheses": "intervals"}]
    (run,) = finished(experiment(line, "perfect", learners, metric="f1", budget=budget))
    x, (low, high) = (np.arange(50_000) + 0.5) / 50_000, run.learner.classifier.span
    found = [run.other_metrics[name] for name in ("balanced_accuracy", "f1")]
    expected = by_scikit_learn((x >= 0.3) & (x <= 0.5), (x >= low) & (x <= high))
    assert found == pytest.approx(expected, abs=1e-4)


def test_a_metric_adds_to_the_output_and_costs_nothing_unless_asked_for(capsys, monkeypatch):
    command = ["run", str(from_gallery("01").path), "--json", "--set=budget=5"]
    main([*command, "--set=metric=balanced_accuracy"])
    asked = json.loads(capsys.readouterr().out)["runs"][0]
    monkeypatch.setattr(confusion, "confusion", None)
    main(command)
    plain = json.loads(capsys.readouterr().out)["runs"][0]
    assert {name: asked.pop(name) for name in plain} == plain
    assert list(asked) == ["balanced_accuracy", "balanced_auac", "f1", "f1_auc"]
