"""From the ZIP file of a course's site to the tables of its gradebook."""

import csv
import json
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

from balaf_gui.cli import main
from balaf_gui.lessons.homework import folder as archive
from tests.helpers import FORMATS

SAMPLE = FORMATS / "homework-1"
ADA = json.loads((SAMPLE / "ada.homework").read_text())


def work(student, student_id, done=2, **keys):
    """The first two exercises earn a mark each, and the third is a text."""
    keys |= {"student": student, "student_id": student_id, "work": ADA["work"][:done]}
    return json.dumps(ADA | keys)


def mark(folder, files, *flags):
    with ZipFile(folder / "class.zip", "w", ZIP_DEFLATED) as packed:
        for name, text in files.items():
            packed.writestr(name, text, ZIP_BZIP2 if "bzip" in name else None)
    lesson, back = SAMPLE / "lesson.toml", folder / "back"
    return main(["mark", str(lesson), str(folder / "class.zip"), "--hand-back", str(back), *flags])


def table(path):
    return [*csv.reader(path.read_text("utf-8-sig").splitlines())]


def test_moodle_gets_the_latest_work_of_those_who_are_fully_marked(tmp_path, capsys):
    files = {
        "Ada_1_assignsubmission_file/a.homework": work(
            "Ada", "7", 1, saved="2026-03-02T08:00+09:00"
        ),
        "Ada_1_assignsubmission_file/b.homework": work("Ada", "7", 2, saved="2026-03-01T23:30Z"),
        "Bo_2_assignsubmission_file/w_3_1_x.txt": work("<b>Bo", "bo@example.org", 1),
        "cy.homework": work("Cy", "9", 3),
        "../../di.homework": work("Di", "10"),
        "/ed.homework": work("Ed", "10"),
        "bzip.homework": work("Flo", "11"),
        "essay.pdf": "%PDF",
        "__MACOSX/._cy.homework": "",
    }
    assert mark(tmp_path, files) == 0
    assert table(tmp_path / "back/moodle.csv") == [
        ["Full name", "ID number", "Email address", "Week 3"],
        ["<b>Bo", "", "bo@example.org", "1"],
        ["Ada", "7", "", "2"],
    ]
    assert table(tmp_path / "back/canvas.csv")[2] == ["<b>Bo", "", "", "bo@example.org", "", "1"]
    notes = capsys.readouterr().err
    for cause in ("1 answer left to mark", "also gave the ID 10", "essay.pdf", "unusual way"):
        assert cause in notes
    assert "MACOSX" not in notes
    pages = {page.stem: page.read_text("utf-8") for page in tmp_path.glob("back/feedback/*")}
    assert len(pages) == 5
    assert "&lt;b&gt;Bo</bdi>: 1 of 8" in pages["b bo bo@example.org"]
    assert "not marked yet" in pages["cy 9"]


def test_canvas_knows_the_sender_by_the_files_name(tmp_path):
    files = {
        "lovelaceada_501_9001_Week 3.homework": work("Ada", "typo"),
        "bo_LATE_502_9002_Week 3.homework": work("Ada", "typo"),
    }
    assert mark(tmp_path, files) == 0
    assert table(tmp_path / "back/canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Week 3"],
        ["Points Possible", "", "", "", "", "8"],
        ["Ada", "501", "", "", "", "2"],
        ["Ada", "502", "", "", "", "2"],
    ]


def test_going_back_to_an_earlier_answer_counts_as_the_latest(tmp_path):
    files = {
        f"{day}.homework": work("Ada", "7", done, saved=f"2026-03-0{day}T12:00Z")
        for day, done in ((1, 2), (2, 1), (3, 2))
    }
    assert mark(tmp_path, files) == 0
    assert table(tmp_path / "back/moodle.csv")[1:] == [["Ada", "7", "", "2"]]


@pytest.mark.parametrize(
    ("limit", "most", "cause"),
    [("MAX_FILES", 1, "more than 1 files"), ("MAX_TOTAL", 50_000, "unpacked")],
)
def test_an_archive_has_limits(tmp_path, capsys, monkeypatch, limit, most, cause):
    monkeypatch.setattr(archive, limit, most)
    assert mark(tmp_path, {"a.homework": work("Ada", "7"), "b.txt": " " * 60_000}) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "back").exists()


def test_an_archive_is_never_written_over_and_a_damaged_one_is_named(tmp_path, capsys):
    packed = tmp_path / "class.zip"
    assert mark(tmp_path, {"a.homework": work("Ada", "7")}, "--out", str(packed)) == 2
    assert "one of the inputs" in capsys.readouterr().err
    packed.write_bytes(packed.read_bytes()[:100])
    assert main(["mark", str(SAMPLE / "lesson.toml"), str(packed)]) == 2
    assert "is damaged" in capsys.readouterr().err
