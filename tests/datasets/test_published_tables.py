"""Tables in the shapes in which people publish them, and the way back from an export."""

import csv
import shutil
from pathlib import Path

import pytest

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import data_folder
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.table import UserTable
from balaf_gui.datasets.tables.keys import is_table
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.session import Session
from balaf_gui.recordings.tables import save_labels
from balaf_gui.scenario.document import Document
from tests.helpers import FORMATS, experiment, pictures

CASES = Path(__file__).parent / "cases"


def load(folder, text, **keys):
    (folder / "t").write_text(text, encoding="utf-8")
    return UserTable(path="t", **keys).build(Request(0, folder))


def size(data):
    return len(data.pool) + len(data.test)


@pytest.mark.parametrize(
    ("name", "rows", "classes", "notice"),
    [
        ("ticket.csv", 12, "a b", '"ticket" is left out: in line 2'),
        ("ranges.csv", 12, "a b", '"tenure" is read as categories'),
        ("uci.data", 12, "a b", "has no header"),
        ("weka.arff", 12, "fig plum", ""),
        ("orange.tab", 12, "no yes", "Line 3 of orange.tab is no data"),
        ("survey.csv", 12, "no yes", "Line 2 of survey.csv is no data"),
        ("qualtrics.csv", 12, "no yes", "Line 3 of qualtrics.csv is no data"),
        ("label-then-sex.csv", 40, "B M", '"label" was taken as the label'),
        ("label-first.csv", 24, "0 1", '"sentiment" was taken as the label'),
        ("label-sparse.csv", 12, "0 1", '"label_included" was taken as the label'),
        ("extra-column.csv", 24, "apple pear", '"fruit" was taken as the label'),
        ("label-named.csv", 12, "2020 2021 2022", 'Other candidates: "species"'),
        ("duplicates.csv", 120, "no yes", ""),
        ("na-label.csv", 40, "NA a b", 'list the real classes: "NA" (6)'),
        ("chinese.csv", 200, "food weather", "a whole sentence counts as one word"),
    ],
)
def test_a_case_gives_its_rows_and_classes(name, rows, classes, notice):
    assert is_table(CASES / name)
    data = UserTable(path=name).build(Request(0, CASES))
    assert (size(data), " ".join(data.classes)) == (rows, classes)
    assert notice in " ".join(data.notices)


def test_odd_columns_become_what_the_notice_says():
    ticket, ranges = (
        UserTable(path=n).build(Request(0, CASES)) for n in ("ticket.csv", "ranges.csv")
    )
    assert ticket.feature_names == ("fare",)
    assert sum(name.startswith("tenure = ") for name in ranges.feature_names) == 3


@pytest.mark.parametrize(
    ("top", "row", "features"),
    [
        ("", "{k},{x},{n}7.1\n", 2),  # All numbers, with the class first.
        ("", '{x}   {n}7.   {k}\t"car {n} make"\n', None),
        ("", "{x}\t\t{n}7.5\t{k}\n", 2),
        ("|A comment\n", "{n}9, {x}, ?, {k}\n", 2),
        ('"x" "y"\n', '"r{n}" {x} {k}\n', 1),  # R's row names.
        ("v1,v2,,\n", "{k},some words {n} here,,\n", None),
    ],
)
def test_files_shaped_like_ucis_lose_no_row(tmp_path, top, row, features):
    rows = [row.format(n=n + 1, x=n * 37 % 101 / 4 + 0.1, k=n % 2 + 1) for n in range(30)]
    data = load(tmp_path, top + "".join(rows))
    assert (size(data), data.classes) == (30, ("1", "2"))
    assert features in (None, data.pool.points.dimension)


def test_a_first_row_with_a_rare_word_is_still_data(tmp_path):
    assert size(load(tmp_path, "a,b,kind\nunknown,2,x\n" + "1,2,x\n3,4,y\n" * 6)) == 13
    assert (
        size(load(tmp_path, "text,label\nwho knows?,unsure\n" + "so good,1\nso bad,0\n" * 6)) == 13
    )


def test_one_doubtful_column_is_left_out_and_two_are_a_question(tmp_path):
    assert load(tmp_path, "a;b;kind\n" + "1,234;2;x\n5,678;4;y\n" * 4).feature_names == ("b",)
    with pytest.raises(BalafError, match="decimals or thousands"):
        load(tmp_path, "a;b;c;kind\n" + "1,234;2,345;1;x\n5,678;4,567;2;y\n" * 4)


def test_our_own_files_are_no_tables_whatever_their_ending(tmp_path):
    text = (FORMATS / "scenario-1.toml").read_text("utf-8").replace("\n", "\n# Crème brûlée\n", 1)
    for name, encoding in (("plain", "utf-8"), ("s.txt", "utf-16"), ("s.toml.txt", "cp1252")):
        (tmp_path / name).write_bytes(text.encode(encoding, "replace"))
        assert not is_table(tmp_path / name)
        assert "Crème brûlée" in Document.open(tmp_path / name).text
    assert not is_table(Path(shutil.copy(FORMATS / "recording-1.balaf", tmp_path / "answers")))
    assert is_table(Path(shutil.copy(CASES / "uci.data", tmp_path / "table")))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "label"), [("penguins", "species"), ("penguins_raw", "Species")])
def test_the_penguins_species_is_offered(name, label):
    if not (path := data_folder() / "tables" / f"{name}.csv").is_file():
        pytest.skip("the penguins are not in the data folder")
    data = UserTable(path=str(path)).build(Request(0))
    assert size(data) == 344
    assert f'"{label}"' in data.notices[0]


def exported(folder, dataset):
    made = experiment(dataset, "perfect", folder=folder)
    save_labels(Session(made, Canvas.of(made.data)), 0, 0, folder / "out.csv")
    return made.data, list(csv.DictReader((folder / "out.csv").read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("ids", [[f"P{n * 7 % 20}" for n in range(20)], ["P1", "P2"] * 10])
def test_every_row_of_a_table_joins_back(tmp_path, ids):
    rows = "".join(f"{id_},{n * n},{'xy'[n % 2]}\n" for n, id_ in enumerate(ids))
    (tmp_path / "t.csv").write_text(f"Title\n\npatient id,a,label\n{rows}")
    data, out = exported(tmp_path, {"kind": "table", "path": "t.csv"})
    sources = ids if len(set(ids)) == 20 else [str(n + 1) for n in range(20)]
    assert [(row["source"], row["patient id"]) for row in out] == [*zip(sources, ids, strict=True)]
    assert all(row["description"].endswith(f"a {n * n}") for n, row in enumerate(out))
    held = [row for row in out if row["status"] == "held out for testing"]
    assert [(row["item"], row["prediction"] in data.classes) for row in held] == [("", True)] * 6
    assert all(data.source(int(row["item"])) == row["source"] for row in out if row not in held)


def test_every_file_of_a_folder_joins_back(tmp_path):
    root = pictures(tmp_path / "data")
    data, out = exported(tmp_path, {"kind": "folder", "path": "data"})
    assert [row["source"] for row in out] == [
        f"{c}/{n}.png" for c in data.classes for n in range(10)
    ]
    names = {data.key(n): data.source(n) for n in range(len(data.pool))}
    (root / "left").rename(root / "west")
    after = experiment({"kind": "folder", "path": "data", "size": 4}, folder=tmp_path).data
    found = after.items_at(after.identity.find(names))
    assert {after.source(n).replace("west", "left") == names[k] for k, n in found.items()} == {True}


def test_a_rows_key_ignores_its_label_its_place_and_the_features(tmp_path):
    def keys(rows, **more):
        text = "".join(f"{n},{row}\n" for n, row in enumerate(rows))
        return load(tmp_path, f"id,a,b,label\n{text}", test_path="t", **more)

    before, after = (
        keys(["1,5,x", "2,6,y", "3,7,x"]),
        keys(["3,7,y", "2,6,x", "1,5,x"], ignore=["b"]),
    )
    found = after.identity.find([before.key(n) for n in range(3)], before.identity.columns)
    assert [found[before.key(n)] for n in range(3)] == [2, 1, 0]
