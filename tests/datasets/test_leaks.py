"""In these tables the labels have nothing to do with the items."""

from pathlib import Path

import numpy as np
import pytest

from balaf_gui import api
from balaf_gui.datasets.arrays import LabelledArrays
from balaf_gui.datasets.base import Request
from balaf_gui.recordings.opening import finish, load

LEAKS = Path(__file__).parent / "leaks"


def accuracy(name, *settings):
    path = LEAKS / f"{name}.toml"
    return finish(load(path, settings), path)[1][0]["accuracy"]


@pytest.mark.parametrize("name", ["counter", "repeats"])
def test_noise_is_not_learned(name):
    assert 0.35 < np.mean([accuracy(name, f"seed={seed}") for seed in range(20)]) < 0.62


COUNTERS = {
    "with a point": [f"{n}.0" for n in range(200)],
    "in tens": range(0, 2000, 10),
    "with thousands": [f'"{n:,}"' for n in range(900, 1100)],
    "thinned out": sorted(np.random.default_rng(0).choice(600, 200, replace=False)),
    "with a new row": [*range(199), ""],
    "with a copied row": [*range(199), 5],
}
MEASURES = {
    "with a unit": [f"{n}%" for n in np.random.default_rng(0).integers(100, size=200)],
    "sorted": sorted(np.random.default_rng(0).integers(500, size=200)),
    "all different": sorted(np.random.default_rng(0).choice(10**6, 200, replace=False)),
}


@pytest.mark.parametrize("name", [*COUNTERS, *MEASURES])
def test_a_counter_is_left_out_however_it_is_written_and_a_measure_is_not(tmp_path, name):
    noise = np.random.default_rng(1).random(200)
    cells = enumerate(zip((COUNTERS | MEASURES)[name], noise, strict=True))
    lines = "".join(f"{first},{x:.4f},{'ab'[n // 100]}\n" for n, (first, x) in cells)
    (path := tmp_path / "table.csv").write_text(f"sample,x,label\n{lines}")
    data = load(LEAKS / "counter.toml", [f"dataset.path={path.as_posix()}"]).experiment.data
    assert data.feature_names == (("x",) if name in COUNTERS else ("sample", "x"))


def test_a_counter_in_arrays_is_named():
    x = np.column_stack([np.random.default_rng(0).random(60), np.arange(60)])
    with pytest.warns(UserWarning, match="Column 1 of X counts the rows"):
        api.run(api.Scenario.from_arrays(x, np.arange(60) // 30, budget=2))


def test_x_test_loses_the_rows_that_x_has_unless_items_must_look_alike():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(60, 4)), np.arange(60) % 2
    with pytest.warns(UserWarning, match="as the pool has them too: 10 rows"):
        api.run(api.Scenario.from_arrays(x[:40], y[:40], x[30:], y[30:], budget=2))
    arrays = LabelledArrays.of(x[:40] > 0, y[:40], x[30:] > 0, y[30:])
    assert len(arrays.dataset(None, 0.3, Request(0)).test) == 30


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
