"""Whatever `balaf run` accepts, the stage and the inspector show."""

import random
import shutil
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

from balaf_gui.app.view import ViewState
from balaf_gui.core.errors import BalafError
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.narration import sentence
from balaf_gui.explain.session import Session, View
from balaf_gui.learners import LEARNERS
from balaf_gui.recordings.opening import finish, load
from balaf_gui.ui.charts import export
from balaf_gui.ui.stage.slides.offscreen import Choice, stage_drawing
from balaf_gui.ui.stage.why.inspector import Inspector
from balaf_gui.ui.widgets import theme

CELLS = {
    "number": lambda rng, row: f"{rng.gauss(0, 1):.3f}",
    "huge": lambda rng, row: f"{rng.gauss(0, 1):.3f}e30",
    "tiny": lambda rng, row: f"{rng.gauss(0, 1):.3f}e-30",
    "timestamp": lambda rng, row: str(1_700_000_000_000_000 + rng.randrange(3)),
    "bit": lambda rng, row: str(rng.randrange(2)),
    "constant": lambda rng, row: "7",
    "gappy": lambda rng, row: rng.choice(["", "", "-1.5", "2"]),
    "empty": lambda rng, row: "",
    "category": lambda rng, row: rng.choice(["red", "green", "blue"]),
    "one category": lambda rng, row: "red",
    "text": lambda rng, row: " ".join(rng.choices(["firm", "soft", "sour", "sweet", "ripe"], k=6)),
    "same text": lambda rng, row: "all say the same",
    "unique text": lambda rng, row: f"aa{row} bb{row} cc{row} dd{row}",
    "one word": lambda rng, row: f"{'good' * (row % 2)} aa{row} bb{row} cc{row}",
    "two words": lambda rng, row: f"{['bad', 'good'][row % 2]} aa{row} bb{row} cc{row}",
}
KINDS = [kind for kind in LEARNERS if kind != "by-hand"]


def table(columns, rows, classes):
    rng = random.Random(0)
    lines = [[*(f"c{index}" for index in range(len(columns))), "label"]]
    lines += [[*(CELLS[c](rng, row) for c in columns), "abc"[row % classes]] for row in range(rows)]
    return "".join(",".join(line) + "\n" for line in lines)


def runs(folder, kinds, keys=""):
    """The loaded scenario, if `balaf run` takes it to its end."""
    learners = "".join(f'[[learners]]\nkind = "{kind}"\n' for kind in kinds)
    path = folder / "table.toml"
    path.write_text(
        f'format = 1\nbudget = 4\n[dataset]\nkind = "table"\npath = "table.csv"\n{keys}\n'
        f'[oracle]\nkind = "perfect"\n{learners}'
    )
    try:
        finish(loaded := load(path), path)
    except BalafError:
        return None
    return loaded


@pytest.fixture
def check_drawn(qtbot):
    theme.apply(theme.LIGHT)
    inspector = Inspector(Mock(phase=None, is_playing=False))
    qtbot.addWidget(inspector)
    inspector.resize(260, 700)

    def check(loaded):
        canvas = Canvas.of(loaded.experiment.data)
        for axis, (low, high) in zip(canvas.pool.T, (canvas.x_range, canvas.y_range), strict=True):
            assert np.isfinite([low, high]).all()
            assert low < high
            assert np.all((low <= axis) & (axis <= high))
        session = Session(loaded.experiment, canvas, loaded.replay)
        learners = tuple(range(len(loaded.document.scenario.learners)))
        for query in (0, 4):
            snapshot = session.snapshot(View(query, learners, bool(query)), lambda *_: None)
            export.image(stage_drawing(ViewState(), snapshot, Choice()), (700, 480))
            for learner in learners:
                assert "nan" not in sentence(snapshot, learner)
                inspector.display(snapshot, learner, None if query else 0)
                inspector.grab()
        return canvas

    return check


@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(
    columns=st.lists(st.sampled_from(list(CELLS)), min_size=1, max_size=4),
    rows=st.sampled_from([3, 4, 6, 9, 30]),
    classes=st.sampled_from([2, 2, 3]),
    kinds=st.lists(st.sampled_from(KINDS), min_size=1, max_size=2),
    standardize=st.booleans(),
)
@example(["number", "text"], 30, 2, ["balaf-average"], True)
@example(["same text"], 6, 2, ["epical"], False)
@example(["one word"], 30, 2, ["balaf-robust"], True)
@example(["two words"], 30, 2, ["epical", "oracular-cal"], True)
def test_a_table_that_runs_is_drawn(
    check_drawn, tmp_path_factory, columns, rows, classes, kinds, standardize
):
    folder = tmp_path_factory.mktemp("table")
    (folder / "table.csv").write_text(table(columns, rows, classes))
    texts = [f"c{k}" for k, name in enumerate(columns) if "text" in name or "word" in name]
    keys = f"standardize = {str(standardize).lower()}\n" + f"texts = {texts}" * bool(texts)
    loaded = runs(folder, kinds, keys)
    assume(loaded)
    check_drawn(loaded)


@pytest.mark.parametrize("name", ["text-and-number", "two-words"])
def test_the_items_of_a_mixed_table_are_spread_out(check_drawn, tmp_path, name):
    shutil.copy(Path(__file__).with_name("tables") / f"{name}.csv", tmp_path / "table.csv")
    canvas = check_drawn(runs(tmp_path, ["balaf-average"]))
    assert np.ptp(canvas.pool[:, 0]) > 0.1
