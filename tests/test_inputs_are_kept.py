"""No command or dialog writes over what it reads."""

import os
import re
from pathlib import Path

import pytest

from balaf_gui import api
from balaf_gui.cli import main
from balaf_gui.core.errors import BalafError
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.scenario.document import Document
from tests.helpers import link

TABLE = "x,label\n" + "".join(f"{i},{'ab'[i % 2]}\n" for i in range(20))
SCENARIO = """format = 1
budget = 3
[dataset]
kind = "{}"
path = "{}"
[oracle]
kind = "perfect"
[[learners]]
kind = "passive"
[sweep]
trials = 2
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("pool.csv", "other.csv"):
        Path(name).write_text(TABLE)
    Path("table.toml").write_text(SCENARIO.format("table", "pool.csv"))
    Path("folder.toml").write_text(SCENARIO.format("folder", "texts"))
    for index in range(12):
        Path("texts", "ab"[index % 2]).mkdir(parents=True, exist_ok=True)
        Path("texts", "ab"[index % 2], f"{index}.txt").write_text("apple pear plum")
    link("soft.csv", "pool.csv")
    link("linked", "texts")
    Path("outside.txt").write_text("apple pear")
    link("texts/a/link.txt", tmp_path / "outside.txt")
    os.link("pool.csv", "hard.csv")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "render table.toml --out pool.csv",
        "render table.toml --out soft.csv",
        "render table.toml --out hard.csv",
        "render table.toml --out texts/../pool.csv",
        "render table.toml --set dataset.path=other.csv --out other.csv",
        "render table.toml --set dataset.path=other.csv --out pool.csv",
        "render table.toml --set dataset.test_path=other.csv --out other.csv",
        "render folder.toml --out texts/a/stage.png",
        "render folder.toml --out linked/stage.PNG",
        "run table.toml --out table.toml",
        "run folder.toml --out outside.txt",
        "sweep folder.toml --out texts/results",
        "folder.toml --record texts/a/answers.txt",
    ],
)
def test_a_command_refuses_and_changes_nothing(command, capsys):
    if re.search("soft|linked|outside", command) and not Path("linked").is_symlink():
        pytest.skip("no symbolic link can be made here")
    before = contents()
    assert main(command.split()) == 2
    said = capsys.readouterr().err
    assert "one of the inputs" in said or "would change the data" in said
    assert contents() == before


def test_other_outputs_are_written_and_replaced():
    for _ in range(2):
        assert main(["render", "table.toml", "--out", "other.csv"]) == 0
        assert main(["run", "folder.toml", "--out", "texts/run.balaf"]) == 0
    assert Path("other.csv").read_text() != TABLE
    assert main(["run", "texts/run.balaf", "--out", "texts/run.balaf"]) == 2


def test_a_sweep_keeps_a_table_that_only_an_axis_names():
    Path("out").mkdir()
    Path("out/trials.csv").write_text(TABLE)
    axes = '[sweep.axes]\n"dataset.path" = ["pool.csv", "out/trials.csv"]\n'
    Path("axes.toml").write_text(Path("table.toml").read_text() + axes)
    with pytest.raises(BalafError, match="one of the inputs"):
        api.sweep(api.load("axes.toml"), "out", jobs=1)


def test_a_scene_keeps_the_inputs_of_its_whole_lesson():
    scenes = (f'[[scenes]]\ntitle = "A"\nscenario = "{n}.toml"\n' for n in ("table", "folder"))
    Path("lesson.toml").write_text('format = 1\nlesson = "L"\n' + "".join(scenes))
    document = Lesson.open(Path("lesson.toml")).documents[1]
    for name in ("lesson.toml", "table.toml", "folder.toml", "pool.csv"):
        with pytest.raises(BalafError, match="one of the inputs"):
            document.check_output(Path(name))


def test_only_a_save_replaces_the_scenario():
    path = Path("table.toml")
    Document.open(path).check_output(path.absolute(), saved_in=path)
    with pytest.raises(BalafError, match="one of the inputs"):
        Document.open(path).check_output(Path("pool.csv"), saved_in=path)
