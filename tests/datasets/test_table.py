import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN
from tests.helpers import experiment, finished

CLEAN = "a,b,kind\n1,2,NA\n-3.5,4,None\n5,6e1,\n7,8,other\n2,1,NA\n0,9,None\n"
TABLE = {
    "kind": "table",
    "path": "t.csv",
    "test_path": "test.csv",
    "classes": ["NA", "None"],
    "standardize": False,
}


def load(folder, content, oracle="unrelated", **changes):
    (folder / "t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    (folder / "test.csv").write_text("kind,b,a\nNA,2,1\nNone,9,1\nother,0,0\n")
    table = {key: value for key, value in (TABLE | changes).items() if value is not None}
    return experiment(table, oracle, folder=folder)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", " , "),
        f"\n{CLEAN}\n,,\n",
        CLEAN.encode("utf-16"),
    ],
)
def test_items_are_the_data_rows_in_order(tmp_path, content):
    made = load(tmp_path, content)
    assert made.data.pool.points.matrix.tolist() == [
        [1, 2],
        [-3.5, 4],
        [5, 60],
        [7, 8],
        [2, 1],
        [0, 9],
    ]
    assert [made.oracle.answer(item).reply for item in range(6)] == [0, 1, ABSTAIN, ABSTAIN, 0, 1]
    assert made.data.test.points.matrix.tolist() == [[1, 2], [1, 9]]


def test_without_a_test_file_the_split_is_stratified(tmp_path):
    rows = "".join(f"{n * n},{'NA' if n < 80 else 'None'}\n" for n in range(100))
    data = load(tmp_path, f"a,kind\n{rows}", test_path=None, test_fraction=0.25).data
    assert np.bincount(data.test.labels).tolist() == [20, 5]
    assert (
        len({*data.pool.positions[:, 0], *data.test.positions[:, 0]}) == 100 == len(data.pool) + 25
    )


def test_regions_are_in_the_tables_own_units(tmp_path):
    oracle = {"kind": "regions", "regions": [{"kind": "interval", "low": 1.5, "high": 2.5}]}
    made = load(tmp_path, CLEAN, oracle, standardize=True)
    assert made.oracle.pattern().tolist() == [False, False, True, True, True, False]


@pytest.mark.parametrize(
    ("content", "changes", "words"),
    [
        (CLEAN.replace("-3.5", "x"), {}, r't.csv, line 3: column "a" holds "x"'),
        (CLEAN.replace("-3.5", "nan"), {}, "not a number"),
        (CLEAN.replace("-3.5", '"3,5"'), {}, "not a number"),
        (CLEAN.replace("-3.5", "1e999"), {}, "beyond"),
        (CLEAN.replace("-3.5", ""), {}, 'line 3: column "a" is empty'),
        (CLEAN.replace("7,8,", "7,"), {}, "line 5: this row has 2 cells"),
        (CLEAN.replace(",", ";"), {}, "semicolons"),
        (CLEAN.replace("a,b", "a,a"), {}, "two columns"),
        (CLEAN.replace("a,b", ",b"), {}, "has no name"),
        (CLEAN.replace("2,1,NA", "2,1,na"), {}, "letter case"),
        (CLEAN.replace("other", "é").encode("cp1252"), {}, "line 5: is not UTF-8"),
        (CLEAN, {"label": "knd"}, 'dataset.label: .* Did you mean "kind"'),
        (CLEAN, {"classes": ["NA", "Nome"]}, 'Did you mean "None"'),
        (CLEAN, {"features": ["a", "kind"]}, "is the label"),
        (CLEAN, {"path": "gone.csv"}, "dataset.path: there is no file"),
        ("", {}, "needs a header"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, content, changes, words):
    with pytest.raises(BalafError, match=words):
        load(tmp_path, content, **changes)


def test_a_row_number_is_not_used_without_a_word(tmp_path):
    rows = "".join(f"{n},{n % 3},{'NA' if n % 2 else 'None'}\n" for n in range(9))
    assert any(
        '"a" counts up' in notice for notice in load(tmp_path, f"a,b,kind\n{rows}").notices()
    )


@given(
    st.integers(0, len(CLEAN)),
    st.integers(0, 6),
    st.binary(max_size=4) | st.text('",;\n\r-e9', max_size=4).map(str.encode),
)
def test_damage_gives_a_run_or_our_own_error(tmp_path_factory, at, cut, insert):
    raw = CLEAN.encode()
    with contextlib.suppress(BalafError):
        (run,) = finished(load(tmp_path_factory.mktemp("t"), raw[:at] + insert + raw[at + cut :]))
        assert run.stop.kind == "exhausted"
