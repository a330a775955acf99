from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from balaf_gui.api import Scenario, sweep
from tests.helpers import MOONS, experiment, pictures
from tests.sweeps.test_sweep import rows

STORED = ["queries", "abstentions", "accuracy", "auac"]


def moons(learners, **keys):
    return Scenario.from_tables(
        dataset=MOONS, oracle="unrelated", learners=learners, budget=6, sweep=keys
    )


def test_paired_differences_agree_with_scipy(tmp_path):
    learners, axis = ["gibbs", "balaf-average", "passive"], "dataset.unrelated_fraction"
    trials = sweep(moons(learners, trials=6, axes={axis: [0.3, 0.6]}), tmp_path, jobs=1)
    table = rows(tmp_path / "paired.csv")
    assert [*table[0]] == [axis, "learner", "other", "measure", "trials", "mean", "low", "high"]
    assert [tuple(row.values())[:5] for row in table] == [
        (share, *pair, measure, "6")
        for share in ("0.3", "0.6")
        for pair in permutations(learners, 2)
        for measure in STORED
    ]
    for row in table:
        a, b = (
            [
                t[row["measure"]]
                for t in trials
                if (t[axis], t["learner"]) == (float(row[axis]), own)
            ]
            for own in (row["learner"], row["other"])
        )
        expected = (0, 0) if a == b else stats.ttest_rel(a, b).confidence_interval()
        found = [float(row[key]) for key in ("mean", "low", "high")]
        assert found == pytest.approx([np.mean(a) - np.mean(b), *expected])


def test_one_trial_has_no_interval_and_one_learner_has_no_pair(tmp_path):
    sweep(moons(["gibbs", "passive"], trials=1), tmp_path / "a", jobs=1)
    assert {(r["trials"], r["low"], r["high"]) for r in rows(tmp_path / "a" / "paired.csv")} == {
        ("1", "", "")
    }
    sweep(moons(["gibbs"], trials=2), tmp_path / "b", jobs=1)
    assert (tmp_path / "b/paired.csv").read_text(
        "utf-8-sig"
    ) == "learner,other,measure,trials,mean,low,high\n"


@pytest.fixture
def fixed(tmp_path):
    """Eighty rows of one class and twenty of another, with a test set of their own."""
    x = np.random.default_rng(0).normal(size=(140, 3))
    y = (np.arange(140) % 5 == 0).astype(int)
    x[:, 0] += 2 * y
    np.savez(tmp_path / "a.npz", X=x[:100], y=y[:100], X_test=x[100:], y_test=y[100:])
    for name, part in (("train", slice(100)), ("test", slice(100, None))):
        lines = (f"{a},{b},{c},c{k}\n" for (a, b, c), k in zip(x[part], y[part], strict=True))
        (tmp_path / f"{name}.csv").write_text("a,b,c,label\n" + "".join(lines))
    return {
        "arrays": {"path": str(tmp_path / "a.npz")},
        "table": {"path": str(tmp_path / "train.csv"), "test_path": str(tmp_path / "test.csv")},
        "folder": {"path": str(pictures(tmp_path / "pictures"))},
        "digits": {"classes": ["3", "8"], "unrelated_fraction": 0.5},
    }


@pytest.mark.parametrize("kind", ["arrays", "table", "folder", "digits"])
def test_each_seed_draws_its_share_of_each_class_and_keeps_the_test_set(fixed, kind):
    def data(share, seed):
        keys = {"kind": kind, "pool_share": share, **fixed[kind]}
        return experiment(keys, "perfect", ["passive"], seed=seed).data

    def sources(data):
        return {data.source(item) for item in range(len(data.pool))}

    whole, half = data(1, 0), data(0.5, 0)
    assert sources(half) < sources(whole)
    assert sources(half) == sources(data(0.5, 0)) != sources(data(0.5, 1))
    counts = [np.unique(each.pool.labels, return_counts=True)[1] for each in (whole, half)]
    assert counts[1] == pytest.approx(counts[0] / 2, abs=0.5)
    assert np.array_equal(half.test.labels, whole.test.labels)
