"""Tables as people save them: the same data as the clean file, or the place and the cause."""

import contextlib
import csv
import datetime
import io
import json
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import encoding_of
from balaf_gui.core.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.table import UserTable

ROWS = [
    ["größe", "b", "kind"],
    [28.7, 1.5, "crème"],
    [-3.5, 4, "NA"],
    [5, 1250.25, ""],
    [7.125, 8, "NA"],
    [2, 1, "crème"],
    [0.5, 9, "crème"],
]


def written(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{index}")
        for row in rows:
            sheet.append(row)
    book.save(raw := io.BytesIO())
    return raw.getvalue()


def repacked(raw, change, part="sheet2.xml"):
    with zipfile.ZipFile(io.BytesIO(raw)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith(part) else old.read(name))
    return out.getvalue()


def with_cell(value, row=2, column=0):
    rows = [list(each) for each in ROWS]
    rows[row][column] = value
    return rows


CLEAN = written()
GERMAN = written(delimiter=";").replace(".", ",")
BOOK = workbook(ROWS)
NUMBERED = [["", *ROWS[0]], *([n, *row] for n, row in enumerate(ROWS[1:], 1))]
FORMS = {
    "mark": CLEAN.encode("utf-8-sig"),
    "utf-16": written(delimiter="\t").encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "decimal commas": GERMAN,
    "thousands": GERMAN.replace("1250", "1.250"),
    "quoted thousands": CLEAN.replace("1250.25", '"1,250.25"'),
    "quoted decimal commas": re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "sep line": f"sep=;\n{GERMAN}",
    "title": f"Fruit, autumn 2024\n\n{GERMAN}",
    "padded title": f"Fruit,,\nBy,Jo,\n,,\n{CLEAN}",
    "wide title": f"Apples, pears, plums\n\n{CLEAN}",
    "empty rows": "\n \n" + CLEAN.replace("\n", "\n,,\n\n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "some trailing separators": CLEAN.replace("NA\n", "NA,\n"),
    "leading separators": written([["", *row] for row in ROWS]),
    "spaces": CLEAN.replace(",", " , "),
    "spaces and quotes": written(quoting=csv.QUOTE_ALL).replace(",", " , "),
    "minus": CLEAN.replace("-", "−"),
    "row numbers": written(NUMBERED),
    "row numbers with no cell above": written(NUMBERED)[1:],
    "letter case": CLEAN.replace("9,crème", "9,CRÈME "),
    "totals": f"{CLEAN}Total,1273.75,\n",
    "totals with a unit": f"{CLEAN}Total,1273.75 g,\n",
    "IDs with a point": written(
        [["id", *ROWS[0]], *([f"{7 * n}.0", *r] for n, r in enumerate(ROWS[1:]))]
    ),
    "units under the header": CLEAN.replace("kind\n", "kind\ncm,kg,name\n"),
    "types under the header": CLEAN.replace("kind\n", "kind\nc,c,d\n,,class\n"),
    "aligned with spaces": written(with_cell('""', 3, 2), delimiter="|", quotechar="'").replace(
        "|", " \t "
    ),
    "arff": "% Fruit\n@RELATION f\n@attribute 'größe' real\n@attribute b real\n"
    "@attribute kind{NA,crème}\n@DATA\n% Rows\n"
    + written(with_cell("?", 3, 2)[1:]).replace("crème", "'crème'"),
    "json lines": "".join(
        f"{json.dumps(dict(zip(ROWS[0], row, strict=True)))}\n" for row in with_cell(None, 3, 2)[1:]
    ),
    "workbook": BOOK,
    "workbook with a title": workbook([["Fruit"], [], *([None, *row] for row in ROWS)]),
    "workbook with a cover": workbook([["Fruit"], ["By Jo"]], ROWS),
    "everything": f"sep=;\nFruit\n\n{GERMAN}".replace("\n", ";\r\n").encode("cp1252"),
}


def load(folder, content, test=CLEAN, **keys):
    for name, each in (("t.csv", content), ("test.csv", test or "")):
        (folder / name).write_bytes(each if isinstance(each, bytes) else each.encode())
    table = UserTable(path="t.csv", test_path=test and "test.csv", standardize=False, **keys)
    return table.build(Request(0, folder))


@pytest.mark.parametrize("form", FORMS)
def test_a_messy_file_is_the_clean_one(tmp_path, form):
    for data in (load(tmp_path, FORMS[form]), load(tmp_path, CLEAN, FORMS[form])):
        assert (data.classes, data.axes) == (("NA", "crème"), ("größe", "b"))
        assert data.pool.points.matrix.tolist() == [row[:2] for row in ROWS[1:]]
        assert data.pool.labels.tolist() == [1, 0, -1, 0, 1, 1]
        assert data.test.points.matrix.tolist() == [row[:2] for row in ROWS[1:] if row[2]]


@pytest.mark.parametrize("separator", ",;\t")
def test_quoted_cells_hold_separators_and_line_breaks(tmp_path, separator):
    texts = ['one, two; "three"\tfour', "five; six,\nseven eight", "one; five, nine"]
    table = written([["text", "kind"], *zip(texts, "xyx", strict=True)], delimiter=separator)
    data = load(tmp_path, table.replace("\n", "\r\n"), table)
    assert [data.card(item).text for item in range(3)] == texts


def test_a_quote_between_tabs_may_be_just_a_character(tmp_path):
    data = load(tmp_path, 'text\tkind\n"Good" and long\tx\n' + "bad and long\ty\n" * 2, None)
    assert data.card(0).text == '"Good" and long'


@pytest.mark.parametrize(
    ("names", "encoding"),
    [(("груша", "яблоко"), "windows-1251"), (("今日は天気が良い", "東京の果物です"), "cp932")],
)
def test_another_encoding_is_detected_and_named(tmp_path, names, encoding):
    table = "a,kind\n" + "".join(f"{n * n},{names[n % 2]}\n" for n in range(12))
    data = load(tmp_path, table.encode(encoding), None)
    assert data.classes == names
    assert f"read as {encoding}" in data.notices[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "windows-1252"])
def test_a_unicode_file_is_read_as_that_whatever_the_key_says(tmp_path, encoding):
    table = "a,kind\n" + "".join(f"{n * n},{('crème', 'thé')[n % 2]}\n" for n in range(12))
    data = load(tmp_path, table.encode(encoding), None, encoding="windows-1252")
    assert (data.classes, data.notices) == (("crème", "thé"), ())


@pytest.mark.parametrize("text", ["a,b\n1,2\n", "a,b\n" * 100_000 + "é,1\n"], ids=["ascii", "late"])
def test_ascii_and_utf_8_are_read_as_utf_8(text):
    assert encoding_of(text.encode()) == "utf-8"


def test_a_unit_on_every_number_is_taken_off(tmp_path):
    table = written([ROWS[0], *([f"{a} kg", f"{b}%", c] for a, b, c in ROWS[1:])])
    assert load(tmp_path, table, table).pool.points.matrix.tolist() == [row[:2] for row in ROWS[1:]]
    with pytest.raises(BalafError, match="another unit"):
        load(tmp_path, table)


def test_a_first_row_of_data_is_not_lost(tmp_path):
    table = CLEAN.partition("\n")[2]
    data = load(tmp_path, table, table)
    assert (len(data.pool), data.axes) == (6, ("column 1", "column 2"))
    assert "no header" in data.notices[0]
    assert load(tmp_path, f"2019,2020,kind\n{table}", None).axes == ("2019", "2020")
    spam = "text,spam\nwin a big prize,spam\nsee you at six,ham\nwin it all now,spam\n"
    assert len(load(tmp_path, spam, spam).pool) == 3


def test_a_workbook_gives_its_labels_as_shown(tmp_path):
    rows = [["a", "kind"], *([n * n, (2, 9)[n % 2]] for n in range(12))]
    data = load(tmp_path, workbook(rows, ROWS), None)
    assert data.classes == ("2", "9")
    assert 'and not "S1"' in data.notices[0]
    both = workbook(rows, ROWS)
    assert len(load(tmp_path, both, both, sheet="s1", test_sheet="S1").test) == 5


@pytest.mark.parametrize(("decimal", "first"), [("comma", 1.234), (".", 1234)])
def test_the_key_settles_what_a_comma_marks(tmp_path, decimal, first):
    table = "a;kind\n1,234;x\n12,500;y\n"
    with pytest.raises(BalafError, match=r'line 2: column "a" holds "1,234".* thousands') as error:
        load(tmp_path, table, table)
    assert error.value.fix.place == ("decimal",)
    assert load(tmp_path, table, table, decimal=decimal).pool.points.matrix[0, 0] == first


ODD_CELLS = ["x", "3,5", "inf", "1e999", "<5", "12 kg", datetime.date(2024, 5, 1)]


@pytest.mark.parametrize("cell", ODD_CELLS)
@pytest.mark.parametrize("save", [written, workbook])
def test_one_odd_cell_costs_its_column_and_not_the_file(tmp_path, cell, save):
    for files in ((save(with_cell(cell)), CLEAN), (CLEAN, save(with_cell(cell)))):
        data = load(tmp_path, *files)
        assert data.feature_names == ("b",)
        assert any("line 3 of t" in n and f'holds "{cell}"' in n for n in data.notices)


@pytest.mark.parametrize("save", [written, workbook])
def test_a_spreadsheets_error_is_a_missing_value(tmp_path, save):
    data = load(tmp_path, save(with_cell("#DIV/0!")))
    assert data.pool.points.matrix[:, 0].tolist() == [28.7, 5, 5, 7.125, 2, 0.5]
    assert 'Filled in 1 missing value: 1 in "größe".' in data.notices


def test_two_columns_of_one_name_are_both_kept(tmp_path):
    assert load(tmp_path, CLEAN.replace("größe", "b"), None).axes == ("b", "b (2)")


FAULTS = [
    (written(with_cell("x")), {"numbers": ["größe"]}, 't.csv, line 3: column "größe" holds "x"'),
    (CLEAN.encode() + b"1,2,cr\xe8me\n", {"encoding": "utf-8"}, "line 8: is not utf-8"),
    ("b;kind\n1.234;x\n2.345;y\n2,5;x\n", {}, "line 2: .* decimals or thousands"),
    (CLEAN.replace("7.125,", ""), {}, "line 5: this row has 2 cells"),
    (CLEAN.replace("7.125", "7,125"), {}, "line 5: this row has 4 cells"),
    (CLEAN.replace("7.125", '"7.125'), {}, "line 5: a quote is not closed"),
    (CLEAN + CLEAN, {}, "line 8: this row repeats the header"),
    (CLEAN.replace("größe,b", "1.5,0.5"), {}, "line 1: this row holds numbers"),
    (BOOK, {"sheet": "S9"}, 'has no sheet "S9"'),
    (BOOK[:900], {}, "damaged"),
    (b"\xd0\xcf\x11\xe0 old", {}, "is damaged"),
    (CLEAN, {"label": "knd"}, 'label: .* Did you mean "kind"'),
    (CLEAN, {"classes": ["NA", "crime"]}, 'Did you mean "crème"'),
    (CLEAN, {"features": ["b", "kind"]}, "is the label"),
    (CLEAN, {"header_row": 40}, "cannot be the header"),
    (CLEAN.replace(",b,", ",c,"), {}, 'test.csv: has no column "c"'),
    ("", {}, "needs a header"),
    ("a,kind\n" + "1,x\n" * (MAX_ROWS + 1), {}, "more than 200,000 rows"),
    (written([range(MAX_COLUMNS + 1)] * 2), {}, "more than 5,000 columns"),
    (repacked(BOOK, lambda xml: xml.replace(b'"C7"', b'"XFD1048576"')), {}, "the limit"),
]


@pytest.mark.parametrize(("content", "keys", "words"), FAULTS, ids=[each[2] for each in FAULTS])
def test_a_fault_is_named_with_its_place(tmp_path, content, keys, words):
    with pytest.raises(BalafError, match=words):
        load(tmp_path, content, **keys)


def test_a_missing_or_huge_file_is_not_read(tmp_path):
    with pytest.raises(BalafError, match="path: there is no file"):
        UserTable(path="t.csv").build(Request(0, tmp_path))
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(BalafError, match="over 200 MB"):
        UserTable(path="t.csv").build(Request(0, tmp_path))


DAMAGE = st.binary(max_size=4) | st.text('",;\t\n\r-e9.<>/ ', max_size=4).map(str.encode)


def assert_data_or_our_own_error(folder, raw):
    with contextlib.suppress(BalafError):
        data = load(folder, raw, None)
        assert len(data.feature_names) == data.pool.points.dimension
        assert data.card(len(data.pool) - 1)


@given(st.binary(max_size=60) | st.text('ab1,;.\t\n" ', max_size=60))
def test_any_bytes_give_data_or_our_own_error(tmp_path_factory, raw):
    assert_data_or_our_own_error(tmp_path_factory.getbasetemp(), raw)


@given(st.sampled_from(sorted(FORMS)), st.floats(0, 1), st.integers(0, 6), DAMAGE)
def test_a_damaged_file_gives_data_or_our_own_error(tmp_path_factory, form, where, cut, insert):
    raw = FORMS[form] if isinstance(FORMS[form], bytes) else FORMS[form].encode()
    at = int(where * len(raw))
    assert_data_or_our_own_error(
        tmp_path_factory.getbasetemp(), raw[:at] + insert + raw[at + cut :]
    )


@given(st.sampled_from(["sheet2.xml", "workbook.xml", ".rels"]), st.integers(0, 1500), DAMAGE)
def test_a_damaged_sheet_gives_data_or_our_own_error(tmp_path_factory, part, at, insert):
    raw = repacked(BOOK, lambda xml: xml[:at] + insert + xml[at + 1 :], part)
    assert_data_or_our_own_error(tmp_path_factory.getbasetemp(), raw)
