"""Marks come from the answers and the lecturer's lesson, whatever the handed-in files say."""

import csv
import json
import shutil

import pytest
from PIL import Image

from balaf_gui.cli import main
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import answers_folder
from balaf_gui.core.spec import number_in
from balaf_gui.lessons.homework.folder import read_folder
from balaf_gui.lessons.homework.hand_in import read_hand_in
from balaf_gui.lessons.homework.identity import Exercises
from balaf_gui.lessons.homework.mark_sheet import MarkSheet
from balaf_gui.lessons.homework.students_copy import lesson_in, students_copy
from balaf_gui.lessons.lesson import Lesson, lessons, named_scenarios
from balaf_gui.scenario.document import Document
from tests.helpers import FORMATS

SAMPLE = FORMATS / "homework-1"
TEXT = (SAMPLE / "lesson.toml").read_text("utf-8")
GIVEN = json.loads((SAMPLE / "ada.homework").read_text())["lesson_text"]
GOAL = 3


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class").mkdir()
    return tmp_path / "class"


def hand_in(folder, name="ada.homework", changes=(), **keys):
    text = (SAMPLE / "ada.homework").read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(json.dumps(json.loads(text) | keys))
    return folder / name


def sheet_of(folder, text=TEXT):
    lesson = Lesson.parse(text, folder.parent / "lesson.toml")
    return MarkSheet(lesson, read_folder(folder))


def marks(sheet, row=0):
    return [sheet.marks(sheet.students[row], index) for index in sheet.exercises]


def test_the_frozen_samples_keep_their_marks():
    assert marks(sheet_of(SAMPLE)) == [1, 1, None, 2, 1]
    (answers_folder() / "homework").mkdir(parents=True)
    shutil.copy(
        SAMPLE / "given.marks.json", answers_folder() / "homework/Week 3-b51b7096.marks.json"
    )
    assert marks(sheet_of(SAMPLE)) == [1, 1, 2.5, 2, 1]
    path = SAMPLE / "ada.homework"
    assert len(lesson_in(read_hand_in(path), path).scenes) == 5


def test_the_released_homework_and_given_marks_give_the_same_table(tmp_path):
    sample, out = FORMATS / "release-2" / "homework", tmp_path / "marks.csv"
    (kept := answers_folder() / "homework").mkdir(parents=True)
    shutil.copy(sample / "given.marks.json", kept / "Week 4-b87e9ada.marks.json")
    assert (
        main(["mark", str(sample / "lesson.toml"), str(sample / "class"), "--out", str(out)]) == 0
    )
    assert out.read_bytes() == (sample / "marks.csv").read_bytes()


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        *((each, 0.25) for each in ("0.25", " 0,25", "1 / 4", "¼", "２.５e-1")),
        ("−3", -3),
        *((each, None) for each in ("", "25%", "1,000", "1/0", "nan", "1e999", "10²", "1½", "a")),
    ],
)
def test_numbers_are_read_as_people_type_them_or_not_at_all(typed, number):
    assert number_in(typed) == number


@pytest.mark.parametrize(
    ("old", "new", "index", "mark", "words"),
    [
        ('"1/4"', '"0.26"', 0, 1, "0.26"),
        ('"1/4"', '"0.261"', 0, 0, "0.261"),
        ('"1/4"', '"a quarter"', 0, None, "a quarter"),
        ('"answer": "Yes"', '"answer": "No", "marks": 1', 1, 0, "No"),
        ("low = 0.55", "low = 0.45", GOAL, 0, "✗ Converged"),
        ("beta = 0.0", "beta = 0.5", GOAL, 0, "β = 0 (now 0.5)"),
        ("budget = 100", "budget = 1000000", GOAL, 0, "not allowed: Budget"),
        (r"kind = \"epical\"", r"kind = \"passive\"", GOAL, 0, "not allowed: Learners"),
        ("budget = 100", "budget = many", GOAL, None, "cannot be read"),
        ('"item": 24', '"item": 24000', 4, None, "Not run"),
    ],
)
def test_each_answer_is_judged_afresh(folder, old, new, index, mark, words):
    hand_in(folder, changes=[(old, new)], total=100, lesson_text=GIVEN)
    found = sheet_of(folder).students[0].marks[index]
    assert found.marks == mark
    assert words in found.answer


def test_a_goal_that_takes_too_long_is_left_to_the_lecturer(folder, monkeypatch):
    monkeypatch.setattr("balaf_gui.lessons.homework.marking.MAX_SECONDS", -1)
    hand_in(folder)
    assert marks(sheet_of(folder)) == [1, 1, None, None, None]


def test_only_the_lessons_own_data_is_read(folder, tmp_path):
    table = "x,label\n" + "".join(f"{i},{'ab'[i > 20]}\n" for i in range(40))
    for name in ("pool.csv", "private.csv"):
        (tmp_path / name).write_text(table)
    scenario = (
        'format = 1\n[dataset]\nkind = "table"\npath = "{}"\n'
        '[oracle]\nkind = "perfect"\n[[learners]]\nkind = "passive"\n'
    )
    text = (
        f"format = 2\nlesson = 'Week 3'\n[[scenes]]\ntitle = 'Go'\n"
        f"scenario = '''{scenario.format('pool.csv')}'''\n[scenes.exercise]\nkind = 'goal'\n"
        "task = 'Go'\ngoal = ['queries > 0']\nmay_change = ['dataset']"
    )
    for name, path in (("Ada", "C:/Users/ada/pool.csv"), ("Eve", "private.csv")):
        work = [{"scene": "Go", "task": "Go", "scenario": scenario.format(path)}]
        hand_in(folder, f"{name}.homework", student=name, work=work, lesson_text=text)
    sheet = sheet_of(folder, text)
    assert [marks(sheet, row) for row in (0, 1)] == [[1], [0]]
    assert "private.csv, which is no file of this exercise" in sheet.students[1].marks[0].answer
    with pytest.raises(BalafError, match="no file of this exercise"):
        sheet.stage_work(sheet.students[1], 0)


def test_odd_files_are_named_with_their_cause_and_stop_nothing(folder):
    original = hand_in(folder).read_text()
    hand_in(folder, "ada (1).homework")
    hand_in(folder, "late/ada.homework", [('"1/4"', '"3"')], saved="2099-01-01", student="ADA")
    hand_in(folder, "Ben_42_file/ben.homework.txt", student="Ben")
    hand_in(folder, "nameless.homework", student="")
    hand_in(folder, "other.homework", lesson="Week 9", work=[], lesson_text="")
    hand_in(folder, "later.homework", format=3)
    hand_in(folder, "edited.homework", work=3)
    hand_in(folder, "garbled.homework", lesson="Week \ud800")
    (folder / "wide.homework").write_text(original.replace('"Ada"', '"Cy"'), "utf-16")
    for name, text in (("cut.homework", original[:99]), ("empty.homework", ""), ("all.zip", "PK")):
        (folder / name).write_text(text)
    shutil.copy(FORMATS / "recording-1.balaf", folder)
    sheet = sheet_of(folder)
    assert [(each.name, sheet.total(each)) for each in sheet.students] == [
        *(("Ada", 5), ("ADA", 4), ("Ben", 5), ("Cy", 5), ("nameless", 5))
    ]
    assert sheet.students[1].remarks == ("The same name is on ada.homework. This is the latest.",)
    causes = {
        "ada (1).homework": "a copy of ada.homework",
        "all.zip": "Unpack it",
        "cut.homework": "cut short",
        "edited.homework": "its work cannot be read",
        "empty.homework": "is empty",
        "garbled.homework": "its lesson cannot be read",
        "later.homework": "a later BALAF",
        "other.homework": "another lesson, “Week 9”",
        "recording-1.balaf": "is a recording",
    }
    assert [name for name, _ in sheet.left_out] == list(causes)
    assert all(causes[name] in reason for name, reason in sheet.left_out)


def test_work_follows_its_exercise_when_the_lesson_is_retitled(folder):
    hand_in(folder)
    text = TEXT.replace("Week 3", "Week three").replace('"A number"', '"Halves"')
    assert marks(sheet_of(folder, text)) == [1, 1, None, 2, 1]


def test_a_given_mark_lasts_only_for_the_answer_that_it_was_given_for(folder):
    hand_in(folder)
    sheet = sheet_of(folder)
    sheet.give(sheet.students[0], 2, 3)
    assert marks(sheet_of(folder))[2] == 3
    hand_in(folder, changes=[("for ever", "twice")])
    assert marks(sheet_of(folder))[2] is None


def test_the_command_writes_a_safe_table_and_over_no_input(folder, tmp_path, capsys):
    work = hand_in(folder, student="=1+1\x1b[2J", changes=[("It asks", "@It asks")])
    (folder / "essay.pdf").write_text("%PDF")
    lesson, out = shutil.copy(SAMPLE / "lesson.toml", tmp_path), tmp_path / "marks.csv"
    assert main(["mark", lesson, str(folder), "--out", str(out)]) == 0
    assert capsys.readouterr().out == "=1+1 [2J: 5 of 8, with 1 answer left to mark.\n"
    with out.open(encoding="utf-8-sig") as file:
        row, rest = csv.DictReader(file)
    assert (row["student"][:2], row["A text: answer"][:2], row["total"]) == ("'=", "'@", "5")
    assert (row["A text: marks"], row["looked at the truth in"]) == ("", "A choice")
    assert (rest["file"], rest["remarks"]) == ("essay.pdf", "Not marked: it is no homework file.")
    before = work.read_bytes()
    for target in (lesson, str(work)):
        assert main(["mark", lesson, str(folder), "--out", target]) == 2
    assert main(["mark", lesson, "--students-copy", lesson]) == 2
    assert (work.read_bytes(), Lesson.open(tmp_path / "lesson.toml").scenes[0].exercise.answer) == (
        before,
        0.25,
    )


def test_the_students_copy_has_no_secret_and_marks_nothing(folder, tmp_path, capsys):
    copy = tmp_path / "copy.toml"
    assert main(["mark", str(SAMPLE / "lesson.toml"), "--students-copy", str(copy)]) == 0
    assert not any(each in copy.read_text("utf-8") for each in ("SECRET", "0.25", "answer ="))
    assert main(["mark", str(copy), str(folder)]) == 2
    assert "Mark against your own copy" in capsys.readouterr().err


def test_the_students_copy_has_no_words_that_the_lesson_does_not_show(tmp_path):
    asides = """title = "SECRET"  # SECRET
description = \"\"\"
# SECRET\"\"\"
# SECRET, isn't it
budget = 100"""
    text = TEXT.replace("budget = 100", asides).replace('"epical"', '"epical"\nname = "# kept"')
    text += """[[scenes]]
scenario = "28-real-crowd"
set = ['description="SECRET"', "budget=7 # SECRET"]
question = "Will it?"
choices = ["Yes", "No"]
result = "No"
"""
    copy = students_copy(Lesson.parse(text, tmp_path / "lesson.toml"))
    assert not any(each in copy for each in ("SECRET", "result"))
    first, *_, last = (each.scenario for each in Lesson.parse(copy, tmp_path / "a.toml").documents)
    assert (first.learners[0].name, last.budget, last.description) == ("# kept", 7, "")


def test_no_shipped_scenario_reads_a_file_that_a_students_copy_would_miss():
    assert not [name for name, at in named_scenarios().items() if Document.open(at).scenario.files]


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
@pytest.mark.quick_cases("9-homework")
def test_the_students_copy_shows_the_same_scenes(path):
    lesson = Lesson.open(path)
    copy = Lesson.parse(students_copy(lesson), path)
    for theirs, own in zip(copy.documents, lesson.documents, strict=True):
        words = {"title": theirs.scenario.title, "description": ""}
        assert (theirs.scenario, theirs.pins) == (own.scenario.model_copy(update=words), own.pins)
    assert [(s.text, s.callouts, s.layers) for s in copy.scenes] == [
        (s.text, s.callouts, s.layers) for s in lesson.scenes
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("converged.0 = true", "__import__('os')", "needs conditions such as"),
        ("converged.0 = true", "converge.0 = true", 'Did you mean "converged"'),
        ("converged.0 = true", "queries < few", "needs a number"),
        ("converged.0 = true", "converged.3 = true", 'no setting "learners.3"'),
        ("converged.0 = true", "greedy < 1", "exact priors"),
        ('"oracle.regions", ', '"oracle.region", ', 'Did you mean "oracle.regions"'),
        ('answer = "Yes"', 'answer = "Aye"', "one of its choices"),
        ("answer = 0.25", 'answer = "a quarter"', "without quotes"),
        ("marks = 3", "tolerance = 3", "has no tolerance"),
    ],
)
def test_a_mistake_in_an_exercise_is_named(folder, old, new, cause):
    with pytest.raises(BalafError, match=cause):
        sheet_of(folder, TEXT.replace(old, new))


def own_data_lesson(tmp_path):
    """Its tables have one name, and lie far from the lesson."""
    table = "x,label\n" + "".join(f"{i},{'ab'[i % 40 > 20]}\n" for i in range(40))
    for part in ("pool", "test"):
        (tmp_path / "SECRET" / part).mkdir(parents=True)
        (tmp_path / "SECRET" / part / "data.csv").write_text(table)
    (tmp_path / "SECRET" / "other.csv").write_text(table)
    pool, test, other = (
        (tmp_path / "SECRET" / name).as_posix()
        for name in ("pool/data.csv", "test/data.csv", "other.csv")
    )
    tables = f"path = '{pool}', test_path = '{test}'", f"path = '{other}'"
    scenes = (
        "[[scenes]]\nscenario = '''format = 2\nbudget = 4\n"
        f"dataset = {{ kind = 'table', {paths} }}\n"
        "oracle = { kind = 'perfect' }\nlearners = [{ kind = 'passive' }]\n'''\n"
        "plots = ['accuracy']\ncontrols = ['budget']\n[scenes.exercise]\nkind = 'goal'\n"
        f"task = 'Ask {count}.'\ngoal = ['budget = {count}']\nmay_change = ['budget']\n"
        for count, paths in enumerate(tables, 5)
    )
    (path := tmp_path / "own" / "lesson.toml").parent.mkdir()
    path.write_text("format = 2\nlesson = 'Own data'\n" + "".join(scenes))
    return path


def test_the_students_copy_names_no_folder_of_the_lecturers(folder, tmp_path):
    own, copy = own_data_lesson(tmp_path), tmp_path / "student" / "copy.toml"
    shutil.copytree(tmp_path / "SECRET", copy.parent)
    assert main(["mark", str(own), "--students-copy", str(copy)]) == 0
    assert "SECRET" not in copy.read_text("utf-8")
    theirs = Lesson.open(copy)
    names = [name for each in theirs.documents for name in each.scenario.files.values()]
    assert names == ["pool/data.csv", "test/data.csv", "other.csv"]
    work = [
        blank.model_dump() | {"scenario": blank.given.replace("budget = 4", f"budget = {5 + k}")}
        for k, blank in Exercises(theirs).blank.items()
    ]
    hand_in(folder, lesson="Own data", work=work, lesson_text=students_copy(theirs))
    sheet = MarkSheet(Lesson.open(own), read_folder(folder))
    assert (marks(sheet), sheet.students[0].remarks) == ([1, 1], ())


def test_a_students_copy_is_saved_again_where_its_picture_is_not(folder, tmp_path):
    Image.new("RGB", (6, 4)).save(tmp_path / "photo.png")
    own = tmp_path / "lesson.toml"
    own.write_text(f'{TEXT}\n[[scenes]]\nkind = "title"\npicture = "photo.png"\n', "utf-8")
    for _ in range(2):
        assert main(["mark", str(own), "--students-copy", str(folder / "copy.toml")]) == 0
