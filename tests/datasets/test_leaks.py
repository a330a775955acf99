"""In these tables the labels have nothing to do with the items."""

from pathlib import Path

import numpy as np
import pytest

from balaf_gui import api
from balaf_gui.recordings.opening import finish, load

LEAKS = Path(__file__).parent / "leaks"


def accuracy(name, *settings):
    path = LEAKS / f"{name}.toml"
    return finish(load(path, settings), path)[1][0]["accuracy"]


@pytest.mark.parametrize("name", ["counter", "repeats"])
def test_noise_is_not_learned(name):
    assert 0.35 < np.mean([accuracy(name, f"seed={seed}") for seed in range(20)]) < 0.62


def test_a_counting_column_is_used_if_features_lists_it():
    assert accuracy("counter", 'dataset.features=["sample", "a"]') > 0.9


def test_copies_in_arrays_stay_on_one_side():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(30, 40)).repeat(6, axis=0), rng.integers(2, size=30).repeat(6)
    keys = {"budget": 60, "oracle": "perfect", "learners": ["gibbs"]}
    runs = [api.run(api.Scenario.from_arrays(x, y, seed=seed, **keys))[0] for seed in range(10)]
    assert np.mean([run["accuracy"] for run in runs]) < 0.7


def test_a_test_file_loses_the_rows_that_the_pool_has(tmp_path):
    header, *rows = (LEAKS / "counter.csv").read_text().splitlines()
    (tmp_path / "pool.csv").write_text("\n".join([header, *rows[::2]]))
    (tmp_path / "test.csv").write_text("\n".join([header, *rows[:10:2], *rows[1::2]]))
    paths = [
        f"dataset.{key}={(tmp_path / name).as_posix()}"
        for key, name in (("path", "pool.csv"), ("test_path", "test.csv"))
    ]
    data = load(LEAKS / "counter.toml", paths).experiment.data
    assert len(data.test) == len(rows[1::2])
