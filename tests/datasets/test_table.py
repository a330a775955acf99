"""What a table's columns become."""

import numpy as np
import openpyxl
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, StandardScaler, normalize

from balaf_gui.core.cache import Cache
from balaf_gui.core.data import NO_CLASS
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN, Ask
from balaf_gui.core.progress import Cancelled
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.table import UserTable
from balaf_gui.datasets.tables import reading
from balaf_gui.features.words import words
from balaf_gui.recordings.fingerprint import fingerprint
from tests.helpers import experiment, finished

CLEAN = "a,b,kind\n1,2,NA\n-3.5,4,None\n5,6e1,\n7,8,other\n2,1,NA\n0,9,None\n"
TEST = "kind,b,a\nNA,2,1\nNone,9,1\nother,0,0\n"
MIXED = """student_id,weight,colour,note,born,kind
11,1.5,red,"Crisp, sweet and juicy",2021-03-04,NA
12,NA,green,Soft and sweet sweet taste,2021-05-14,None
13,4,Red,Crisp and sour,2022-01-20,NA
14,8,,Soft juicy and mild,2020-11-02,None
15,0,blue,<b>Crisp</b> with a skin,2021-07-07,NA
"""
MIXED_TEST = "kind,note,colour,weight\nNA,unheard unheard crisp,pink,900\nNone,unheard,green,\n"


def load(folder, content, oracle="unrelated", test=TEST, seed=0, **keys):
    (folder / "t.csv").write_text(content, encoding="utf-8")
    (folder / "test.csv").write_text(test or "", encoding="utf-8")
    table = {"kind": "table", "path": "t.csv", "classes": ["NA", "None"]} | keys
    table |= {"test_path": "test.csv"} if test else {}
    return experiment(table, oracle, folder=folder, seed=seed)


def test_items_are_the_data_rows_in_order(tmp_path):
    made = load(tmp_path, f"A title\n\n{CLEAN}", standardize=False)
    assert made.data.pool.points.matrix.T.tolist() == [[1, -3.5, 5, 7, 2, 0], [2, 4, 60, 8, 1, 9]]
    assert [made.oracle.answer(Ask(item)).reply for item in range(6)] == [
        0,
        1,
        ABSTAIN,
        ABSTAIN,
        0,
        1,
    ]
    assert made.data.test.points.matrix.tolist() == [[1, 2], [1, 9]]
    assert made.data.card(1) == ("Line 5 of t.csv", "", None, (("a", "-3.5"), ("b", "4")))


def test_without_a_test_file_the_split_is_stratified(tmp_path):
    rows = "".join(f"{n * n},{'NA' if n < 80 else 'None'}\n" for n in range(100))
    data = load(tmp_path, f"a,kind\n{rows}", test=None, test_fraction=0.25).data
    assert np.bincount(data.test.labels).tolist() == [20, 5]
    assert len({*data.pool.positions[:, 0], *data.test.positions[:, 0]}) == 100
    assert data.pool.points.matrix.mean() == pytest.approx(0)


def test_regions_are_in_the_tables_own_units(tmp_path):
    oracle = {"kind": "regions", "regions": [{"kind": "interval", "low": 1.5, "high": 2.5}]}
    made = load(tmp_path, CLEAN, oracle)
    assert made.oracle.pattern().tolist() == [False, False, True, True, True, False]


@pytest.mark.parametrize("ignore", [[], ["note"]])
def test_features_are_those_of_scikit_learn_fitted_on_the_pool(tmp_path, ignore):
    data = load(tmp_path, MIXED, test=MIXED_TEST, ignore=ignore).data
    weight = np.array([[1.5, np.nan, 4, 8, 0, 900, np.nan]]).T
    weight = SimpleImputer(strategy="median").fit(weight[:5]).transform(weight)
    colour = np.array([["red", "green", "red", "red", "blue", "pink", "green"]]).T
    blocks = [
        StandardScaler().fit(weight[:5]).transform(weight),
        OneHotEncoder(handle_unknown="ignore").fit(colour[:5]).transform(colour).toarray(),
    ]
    names = ["weight", "colour = blue", "colour = green", "colour = red"]
    if not ignore:
        notes = [data.card(item).text for item in range(5)] + ["unheard unheard crisp", "unheard"]
        counter = CountVectorizer(analyzer=words, min_df=2).fit(notes[:5])
        blocks.append(3 * normalize(np.sqrt(counter.transform(notes).toarray())))
        names += [f"note: {word}" for word in counter.get_feature_names_out()]
    assert np.allclose(data.pool.points.followed_by(data.test.points).dense(), np.hstack(blocks))
    assert (list(data.feature_names), data.axes) == (names, ())
    assert data.pool.points.is_sparse == (not ignore)
    raw = data.unscaled(data.pool.points)
    assert np.allclose(raw.dense()[:, 0], weight[:5, 0])
    assert np.allclose(data.embed(raw.matrix).dense(), data.pool.points.dense())


def test_what_was_done_is_said(tmp_path):
    made = load(tmp_path, MIXED, test=MIXED_TEST)
    notices, steps = " ".join(made.notices()), " ".join(made.data.preparation)
    assert 'Filled in 3 missing values: 2 in "weight", 1 in "colour"' in notices
    assert all(
        each in notices for each in ('"student_id": an ID', '"born": dates', '"Red" as "red"')
    )
    assert all(each in steps for each in ('2.75 in "weight"', "3 features", "4 words", "mean 0"))
    cells = (("weight", "0"), ("colour", "blue"))
    assert made.data.card(4) == ("", "<b>Crisp</b> with a skin", None, cells)
    assert finished(made)[0].stop.kind == "exhausted"


def test_keys_overrule_what_is_detected(tmp_path):
    keys = {"numbers": ["Student_ID"], "categories": ["weight"], "ignore": ["note", "colour"]}
    data = load(tmp_path, MIXED, test=MIXED, **keys).data
    assert data.feature_names[:2] == ("weight = 0", "weight = 4")
    data = load(tmp_path, MIXED, test=MIXED, features=["weight", "student_id"]).data
    assert data.axes == ("weight", "student_id")


def test_a_row_number_is_not_used_without_a_word(tmp_path):
    rows = "".join(f"{n},{n % 3},{'NA' if n % 2 else 'None'}\n" for n in range(9))
    assert '"a": a count of the rows' in " ".join(load(tmp_path, f"a,b,kind\n{rows}").notices())
    assert load(tmp_path, f"No.,b,kind\n{rows}").data.axes == ("b",)


@pytest.mark.parametrize(
    ("cells", "classes", "expected"),
    [
        ("cat|dog|Cat |c at|cat|dog", None, ("cat", "dog")),
        ("cat|dog|Cat|cat|cat|dog", ("CAT", "Dog"), ("CAT", "Dog")),
        ("a|A|a|a|a|A", ("a", "A"), ("a", "A")),
        ("2|9|2.0|2|2|9", None, ("2", "9")),
        ("1|−1|+1|1|1|-1", None, ("1", "-1")),
    ],
)
def test_spellings_of_a_label_are_one_class(tmp_path, cells, classes, expected):
    table = "a,kind\n" + "".join(f"{n * n},{cell}\n" for n, cell in enumerate(cells.split("|")))
    data = load(tmp_path, table, test=table, classes=classes).data
    assert (data.classes, data.pool.labels.tolist()) == (expected, [0, 1, 0, 0, 0, 1])
    assert any("merged" in notice for notice in data.notices) == (expected != ("a", "A"))


def test_a_table_with_no_labels_keeps_its_items_when_a_class_is_added(tmp_path):
    two, three = (
        UserTable(path="t.csv", unlabelled=True, classes=classes).build(Request(0, tmp_path))
        for classes in (["x", "y"], ["x", "y", "(empty)"])
        if (tmp_path / "t.csv").write_text("text\nOne, two or three\nTwo more things\nThree things")
    )
    assert (two.has_labels, len(two.test), two.pool.labels.tolist()) == (False, 0, [NO_CLASS] * 3)
    assert fingerprint(two) == fingerprint(three)
    assert two.card(0).text == "One, two or three"
    with pytest.raises(BalafError, match="name the 2 to 20 classes"):
        UserTable(path="t.csv", unlabelled=True).build(Request(0, tmp_path))


def test_a_column_says_where_the_oracle_abstains(tmp_path):
    marks = ["yes", "No", "TRUE", "", "1", "0", *["25%", "0.25"] * 200]
    rows = "".join(f"{n % 7},{('NA', 'None')[n % 2]},{mark}\n" for n, mark in enumerate(marks))
    made = load(tmp_path, f"a,kind,abstain\n{rows}", "column")
    said = [made.oracle.answer(Ask(item)).reply is ABSTAIN for item in range(len(marks))]
    assert said[:6] == [True, False] * 3
    assert np.mean(said[6:]) == pytest.approx(0.25, abs=0.06)
    assert said == made.oracle.pattern().tolist()
    assert made.data.card(0).cells == (("a", "0"),)
    with pytest.raises(BalafError, match=r'line 2: column "skip" holds "2"'):
        load(tmp_path, "a,kind,skip\n1,NA,2\n2,None,0\n", abstention="skip")
    with pytest.raises(BalafError, match="abstention column") as refusal:
        load(tmp_path, CLEAN, "column")
    assert refusal.value.fix.place == ("oracle", "kind")


def test_groups_cut_across_classes(tmp_path):
    table = "a,topic,kind\n1,,NA\n2,odd,None\n4,Odd,NA\n8,far,NA\n9,odd,None\n7,,None\n"
    oracle = {"kind": "epiphany", "regions": [{"kind": "group", "groups": ["odd"]}]}
    made = load(tmp_path, table, oracle, group="topic")
    assert made.oracle.pattern().tolist() == [False, True, True, False, True, False]
    assert made.data.pool.labels.tolist() == [0, 1, 0, 0, 1, 1]
    assert made.data.card(1).cells == (("a", "2"),)


def test_a_file_is_read_once_until_it_changes(tmp_path, monkeypatch):
    opened, real = [], reading.open_raw
    monkeypatch.setattr(reading, "open_raw", lambda *args: opened.append(1) or real(*args))
    (tmp_path / "t.csv").write_text("a,kind\n" + "1.5,x\n2.5,y\n" * 10_000)
    cache = Cache()
    for seed in range(3):
        UserTable(path="t.csv").build(Request(seed, tmp_path, cache=cache))
    (tmp_path / "t.csv").write_text("a,kind\n" + "1.5,x\n2.5,z\n" * 10_001)
    assert UserTable(path="t.csv").build(Request(0, tmp_path, cache=cache)).classes == ("x", "z")
    assert len(opened) == 2


def test_reading_can_be_cancelled(tmp_path):
    def cancel(task, share):
        if task == "Reading t.csv" and share:
            assert share < 0.5
            raise Cancelled

    (tmp_path / "t.csv").write_text("a,kind\n" + "1.5,x\n2.5,y\n" * 50_000)
    with pytest.raises(Cancelled):
        UserTable(path="t.csv").build(Request(0, tmp_path, cancel))


def test_a_label_that_is_merged_down_a_sheet_counts_for_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["weight", "label"])
    for row in range(20):
        book.active.append([row * 1.5, {0: "light", 10: "heavy"}.get(row)])
    for cells in ("B2:B11", "B12:B21"):
        book.active.merge_cells(cells)
    book.save(path := tmp_path / "fruit.xlsx")
    data = experiment({"kind": "table", "path": str(path), "label": "label"}).data
    assert np.bincount(np.append(data.pool.labels, data.test.labels)).tolist() == [10, 10]
