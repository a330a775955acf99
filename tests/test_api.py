"""The API and a learner from another package, by the examples in docs/python.md."""

import csv
import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from balaf_gui import api
from balaf_gui.cli import main
from tests.helpers import from_gallery

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
CELLS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
SCRIPT, PLUG_IN = (next(c for c in CELLS if words in c) for words in ("worst =", "Discounted"))
SAVE_AND_CLOSE = """
import gc, sys
from pathlib import Path
assert api.picture(tired, learners=[0], size=(640, 480))._repr_png_()[:4] == b"\\x89PNG"
assert "PySide6" not in sys.modules
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from balaf_gui.ui.shell import start as app
real_show = app.show
def show(document, recorder):
    document.saved_as(Path("saved.toml").absolute())
    QApplication.instance() or QApplication([])
    QTimer.singleShot(1500, QApplication.closeAllWindows)
    return real_show(document, recorder)
app.show = show
api.show(scenario)
assert gc.isenabled() and sys.excepthook is sys.__excepthook__
"""
IN_THE_FORMS = """
from PySide6.QtWidgets import QApplication
from balaf_gui.scenario.gallery import blank
from balaf_gui.ui.shell.start import open_window
app, window = QApplication([]), open_window(blank())
kinds = window.setup.learners.entries[0].kinds
kinds.setCurrentText("Discounted")
window.setup.learners.entries[0].form.parts["power"].submit(2)
while window.player.is_busy:
    app.processEvents()
print(window.player.snapshot.scenario.learners[0].power)
window.player.close()
"""


def python(folder, *words):
    paths = os.pathsep.join(map(str, (ROOT, folder)))
    own = os.environ | {"PYTHONPATH": paths, "XDG_CONFIG_HOME": str(folder)}
    own |= {"BALAF_ANSWERS_DIR": str(folder / "answers")}
    done = subprocess.run(
        [sys.executable, *map(str, words)], cwd=folder, env=own, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_the_names_are_those_in_the_manual():
    listed = re.findall(r"^\| `(\w+)[(`]", PAGE.partition("\n## ")[0], re.MULTILINE)
    assert sorted([*api.__all__, "BalafStrategy"]) == sorted(listed)


def test_importing_it_and_learning_load_neither_qt_nor_scikit_learn(tmp_path):
    script = (
        "import sys; from balaf_gui.api import *; ActiveLearner([[0], [1]], [0, 1]).ask();"
        "print({'PySide6', 'sklearn', 'skactiveml', 'pandas'} & set(sys.modules))"
    )
    assert python(tmp_path, "-c", script).stdout.strip() == "set()"


@pytest.mark.slow
def test_the_examples_run_as_one_notebook_and_what_it_saves_outlives_it(tmp_path):
    cells = [cell for cell in CELLS if cell not in (SCRIPT, PLUG_IN, "api.show(scenario)\n")]
    python(tmp_path, "-c", "\n".join([*cells, SAVE_AND_CLOSE]))
    assert len((tmp_path / "fruit-sweep" / "trials.csv").read_text().splitlines()) == 13
    saved, from_the_window = (api.load(tmp_path / name) for name in ("fruit.toml", "saved.toml"))
    assert api.run(saved) == api.run(from_the_window)


@pytest.mark.slow
def test_the_script_repeats_a_trial_of_its_sweep(tmp_path):
    (tmp_path / "scenarios").symlink_to(ROOT / "scenarios")
    swept, repeated = python(tmp_path, "-c", SCRIPT).stdout.split()
    assert swept == repeated


def test_labels_that_only_the_test_set_has_are_refused_or_named(tmp_path, capsys):
    x, y = np.arange(12.0).reshape(6, 2), np.arange(6) % 2
    with pytest.raises(api.BalafError, match="y_test has labels that y lacks: 2"):
        api.Scenario.from_arrays(x, y, x, y + 1)
    api.Scenario.from_arrays(x, y, x, y + 1, classes=[0, 1]).save(tmp_path / "s.toml")
    assert main(["run", str(tmp_path / "s.toml"), "--json"]) == 0
    assert "y_test has labels that y lacks: 2." in json.loads(capsys.readouterr().out)["notices"]


def test_it_gives_what_the_commands_give(tmp_path, capsys):
    path = from_gallery("05").path
    scenario = api.load(path).changed({"oracle.beta": np.float64(0.5), "title": 'A="b"'})
    main(["run", str(path), "--json", "--set", "oracle.beta=0.5"])
    runs = api.run(scenario)
    assert [len(each.pop("accuracies")) - 1 for each in runs] == [e["queries"] for e in runs]
    assert (runs, scenario.title) == (json.loads(capsys.readouterr().out)["runs"], 'A="b"')
    axes = {"sweep": {"trials": 3, "axes": {"oracle.beta": [0.25, 1.0]}}}
    rows = api.sweep(scenario.changed(axes), tmp_path, jobs=1)
    with (tmp_path / "trials.csv").open(encoding="utf-8-sig") as file:
        assert [{k: str(v) for k, v in row.items()} for row in rows] == list(csv.DictReader(file))
    with pytest.raises(api.BalafError, match=r"oracle\.beta.*at most 1"):
        scenario.changed({"oracle.beta": 2})


@pytest.mark.slow
def test_an_installed_learner_runs_sweeps_and_is_in_the_forms_beside_a_broken_one(tmp_path):
    project = tomllib.loads(re.search(r"```toml\n(\[project.*?)```", PAGE, re.DOTALL)[1])["project"]
    ((group, entries),) = project["entry-points"].items()
    (tmp_path / "my_learner.py").write_text(PLUG_IN, encoding="utf-8")
    (record := tmp_path / "my_learner-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: my-learner\nVersion: 1.0\n")
    lines = [f"{name} = {target}" for name, target in entries.items()]
    (record / "entry_points.txt").write_text("\n".join([f"[{group}]", "broken = gone:X", *lines]))
    words = from_gallery("01").path, "--set", "learners.1.kind=discounted"
    done = python(tmp_path, "-m", "balaf_gui", "run", *words, "--json")
    assert json.loads(done.stdout)["runs"][1]["abstentions"] < 30
    assert 'The learner "broken" is left out' in done.stderr
    python(tmp_path, "-m", "balaf_gui", "sweep", *words, "--out", "out", "--jobs", 2)
    assert (tmp_path / "out" / "trials.csv").read_text().count("discounted") == 10
    assert python(tmp_path, "-c", IN_THE_FORMS).stdout.strip() == "2.0"

    (tmp_path / "my_learner.py").write_text(PLUG_IN.replace("1 - r", "2 - r"), encoding="utf-8")
    with pytest.raises(AssertionError, match="another version of a learner"):
        python(tmp_path, "-m", "balaf_gui", "sweep", *words, "--out", "out")


def test_a_picture_of_data_that_is_missing_says_how_to_fetch_it(tmp_path):
    script = "from balaf_gui import api; api.picture(api.Scenario.from_tables(dataset='mnist'))"
    env = os.environ | {"BALAF_DATA_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert done.stderr.rstrip().endswith("run: balaf fetch mnist")


def test_a_loaded_scenario_stays_as_it_was_when_its_file_changes(tmp_path):
    (tmp_path / "t.csv").write_text(
        "x,label\n" + "".join(f"{n / 7},{n // 15}\n" for n in range(30))
    )
    dataset, path = {"kind": "table", "path": tmp_path / "t.csv"}, tmp_path / "s.toml"
    api.Scenario.from_tables(dataset=dataset, budget=5).save(path)
    loaded = api.load(path)
    shorter = loaded.changed({"budget": 3})
    loaded.changed({"budget": 9, "learners": ["gibbs"]}).save(path)
    runs = [api.run(each)[0] for each in (loaded, shorter, api.load(path))]
    assert [run["queries"] for run in runs] == [5, 3, 9]
    assert runs[0]["learner"] == runs[1]["learner"] != runs[2]["learner"]
