import csv
import shutil

import numpy as np
import pytest
from PIL import Image

from balaf_gui import api
from balaf_gui.cli import main
from balaf_gui.explain.learners import layers_of
from balaf_gui.recordings.opening import finish, load
from tests.helpers import FORMATS


@pytest.fixture
def own(tmp_path):
    return shutil.copytree(FORMATS / "release-1/recordings", tmp_path / "own")


def predicted(recording, data, out):
    assert main(["predict", str(recording), str(data), "--out", str(out)]) == 0
    with out.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("representation", ["raw", "auto"])
@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("text-and-categories", "crates.csv"),
        ("numbers-and-categories", "plants.csv"),
        ("guessed-label", "label-then-sex.csv"),
        ("text-folder", "notes"),
        ("unlabelled-folder", "notes"),
        ("picture-folder", "bars"),
    ],
)
def test_a_copy_of_the_data_gets_what_the_run_itself_believes(own, name, data, representation):
    path = own / "r.balaf"
    setting = f"model.representation={representation}"
    assert main(["run", str(own / f"{name}.balaf"), "--set", setting, "--out", str(path)]) == 0
    new = (shutil.copytree if (own / data).is_dir() else shutil.copy)(own / data, own.parent / data)
    rows = {row["source"]: row for row in predicted(path, new, own.parent / "out.csv")}
    run = finish(load(path), path)[0][0]
    p = layers_of(run.learner, run.data.pool.points).belief.probabilities
    assert len(rows) == len(run.data.pool) + len(run.data.test)
    for item, chances in enumerate(p):
        row = rows[run.data.source(item)]
        assert float(row["probability"]) == pytest.approx(chances.max(), abs=2e-4)
        assert chances[run.data.classes.index(row["prediction"])] == pytest.approx(chances.max())
    assert np.ptp(p[:, 0]) > 0.1


def test_new_rows_need_no_label_and_may_differ_in_form(own):
    (own / "new.csv").write_text(
        "organic;weight;ticket id;origin;note\n"
        "yes;170,5;T9;Mars;ripe sweet juicy fresh crisp tender\n"
        "no;;T2;;mouldy sour stale soggy bitter wilted\n"
    )
    rows = predicted(own / "text-and-categories.balaf", own / "new.csv", own / "out.csv")
    assert [(row["source"], row["prediction"]) for row in rows] == [
        ("T9", "keep"),
        ("T2", "discard"),
    ]


@pytest.mark.parametrize(
    ("row", "code", "blank"),
    [
        (",Chile,9,no", 0, '"note"'),
        ("ripe,,9,no", 0, '"origin"'),
        ("ripe,Chile,NA,no", 0, '"weight"'),
        (",,,", 2, "nothing to predict from"),
    ],
)
def test_a_column_that_is_all_blank_is_named(own, capsys, row, code, blank):
    (own / "new.csv").write_text(f"id,note,origin,weight,organic\nA,{row}\nB,{row}\n")
    paths = [str(own / name) for name in ("text-and-categories.balaf", "new.csv", "out.csv")]
    assert main(["predict", *paths[:2], "--out", paths[2]]) == code
    [line] = [line for line in capsys.readouterr().err.splitlines() if "has no value in" in line]
    assert blank in line
    assert "new.csv" in line


@pytest.mark.parametrize(
    ("name", "data", "out", "cause"),
    [
        ("text-and-categories", "plants.csv", "out.csv", "plants.csv"),
        ("text-and-categories", "odd.csv", "out.csv", "line 2"),
        ("text-and-categories", "notes", "out.csv", "is no file"),
        ("text-and-categories", "odd.csv", "odd.csv", "one of the inputs"),
        ("text-and-categories", "odd.csv", "crates.csv", "one of the inputs"),
        ("text-folder", "bars", "out.csv", "holds no texts"),
        ("text-folder", "crates.csv", "out.csv", "is no folder"),
        ("18-you-shapes", "bars", "out.csv", "your own table or folder"),
    ],
)
def test_what_does_not_fit_is_refused_with_its_cause(own, capsys, name, data, out, cause):
    (own / "odd.csv").write_text(
        "note,origin,weight,organic\nripe,Chile,heavy,no\nsour,Chile,9,no\n"
    )
    assert (
        main(["predict", str(own / f"{name}.balaf"), str(own / data), "--out", str(own / out)]) == 2
    )
    assert cause in capsys.readouterr().err
    assert not (own / "out.csv").exists()


def bars(folder, kind, levels):
    """Write pictures of one bar each, across or up, on black."""
    for name, turns in (("across", 0), ("up", 1)):
        (folder / name).mkdir(parents=True)
        for number, level in enumerate(levels):
            grey = np.zeros((16, 16), kind)
            grey[number + 2 : number + 6] = level
            Image.fromarray(np.rot90(grey, turns)).save(folder / name / f"{number}.png")
    return folder


def scenario_of(folder, representation):
    made = api.Scenario.from_tables(
        dataset={"kind": "folder", "path": folder}, model={"representation": representation}
    )
    made.save(path := folder.with_suffix(".toml"))
    return path


@pytest.mark.parametrize("representation", ["raw", "auto"])
def test_a_deep_picture_is_judged_alike_whatever_lies_beside_it(tmp_path, representation):
    old = bars(tmp_path / "old", "uint16", [1000, *range(2000, 4001, 400)])
    path = scenario_of(old, representation)
    among_all = predicted(path, old, tmp_path / "all.csv")
    alone = predicted(path, bars(tmp_path / "new", "uint16", [1000]), tmp_path / "dim.csv")
    assert alone == [row for row in among_all if row["source"].endswith("/0.png")]


@pytest.mark.parametrize("representation", ["raw", "auto"])
def test_deep_pictures_are_predicted_from_ordinary_ones(tmp_path, representation):
    path = scenario_of(bars(tmp_path / "old", "uint8", [255, 128] * 4), representation)
    ordinary = predicted(path, bars(tmp_path / "a", "uint8", [255, 51]), tmp_path / "a.csv")
    deep = predicted(path, bars(tmp_path / "b", "uint16", [4000, 800]), tmp_path / "b.csv")
    assert deep == ordinary


def test_one_new_row_is_enough_where_the_format_names_the_columns(own):
    names = ("note string", "origin string", "weight numeric", "organic {yes,no}")
    head = "".join(f"@attribute {name}\n" for name in names)
    (own / "new.arff").write_text(f"@relation new\n{head}@data\n'ripe sweet juicy',Chile,170,yes\n")
    [row] = predicted(own / "text-and-categories.balaf", own / "new.arff", own / "out.csv")
    assert row["prediction"] == "keep"


def test_a_colour_picture_changes_no_prediction_of_the_grey_ones_beside_it(tmp_path):
    path = scenario_of(bars(tmp_path / "old", "uint8", [255, 128] * 4), "raw")
    alone = predicted(path, new := bars(tmp_path / "new", "uint8", [255, 51]), tmp_path / "a.csv")
    Image.new("RGB", (16, 16), "red").save(new / "z.png")
    assert predicted(path, new, tmp_path / "b.csv")[:-1] == alone
