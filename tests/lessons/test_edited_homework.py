"""A lesson is edited after it was handed out, and no answer or mark lands on another task."""

import json
import shutil
from itertools import count
from pathlib import Path
from random import Random

import pytest
import tomlkit

from balaf_gui.cli import main
from balaf_gui.core.files import answers_folder
from balaf_gui.lessons.homework.folder import read_folder
from balaf_gui.lessons.homework.hand_in import HandIn, SceneWork, encoded
from balaf_gui.lessons.homework.identity import Exercises
from balaf_gui.lessons.homework.marking import marking_copy
from balaf_gui.lessons.homework.stage_work import StageWork
from balaf_gui.lessons.homework.students_copy import students_copy
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import gallery
from tests.helpers import FORMATS
from tests.lessons.test_marking import GOAL, SAMPLE, TEXT, hand_in, marks, sheet_of

CASES = Path(__file__).parent / "cases" / "homework"
LINE = """format = 1
dataset = { kind = "uniform-line" }
oracle = { kind = "epiphany", beta = 0.5, regions = [{ kind = "interval", low = 0.4, high = 0.6 }] }
learners = [{ kind = "epical" }]
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class").mkdir()
    return tmp_path / "class"


def edited(*changes):
    text = TEXT
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize(
    ("lesson", "total", "remark"),
    [
        ("own", "4 of 4", ""),
        ("renumbered", "4 of 4", ""),
        ("budget", "4 of 4", "their copy has budget = 300."),
        ("reworded", "3 of 4, with 1 answer left to mark", "the task “What is one quarter?”."),
    ],
)
def test_a_hand_in_is_marked_against_each_version(capsys, lesson, total, remark):
    assert main(["mark", str(CASES / f"{lesson}.toml"), str(CASES / "handed-in")]) == 0
    before, _, after = capsys.readouterr().out.strip().partition(".")
    assert (before, bool(after)) == (f"A: {total}", bool(remark))
    assert after.endswith(remark)


@pytest.mark.parametrize(
    ("theirs", "own", "expected"),
    [
        ([], [('["Yes", "No"]', '["No", "Yes"]')], [1, 1, None, 2, 1]),
        ([], [('"Yes"', '"It is"')], [1, None, None, 2, 1]),
        ([], [("answer = 0.25", "answer = 0.5")], [0, 1, None, 2, 1]),
        ([], [("= 0.25", "= 0.5"), ("budget = 100", "budget = 90")], [None, 1, None, 2, 1]),
        ([], [("high = 0.6", "high = 0.7")], [1, 1, None, 2, 1]),
        ([], [('"uniform-line"', '"uniform-line"\nthreshold = 0.58')], [1, 1, None, None, 1]),
        ([("low = 0.55", "low = 0.45")], [("budget = 100", "budget = 90")], [1, 1, None, 0, 1]),
        ([], [("queries >= 3", "queries >= 4")], [1, 1, None, 2, None]),
        ([], [("budget = 5", "budget = 5\nseed = 9")], [1, 1, None, 2, None]),
    ],
)
def test_an_edit_is_not_blamed_on_the_student(folder, theirs, own, expected):
    hand_in(folder, changes=theirs)
    assert marks(sheet_of(folder, edited(*own))) == expected


def test_a_forged_lesson_earns_no_marks(folder):
    """Both their scenario and the one that they claim to have been given move the threshold."""
    moved = r"\"uniform-line\"", r"\"uniform-line\"\nthreshold = 0.9"
    hand_in(folder, changes=[moved, ("low = 0.55", "low = 0.41")])
    sheet = sheet_of(folder)
    assert marks(sheet)[GOAL] is None
    assert "threshold = 0.9" in " ".join(sheet.students[0].remarks)


def test_no_file_that_the_lesson_in_a_hand_in_names_is_read(folder, tmp_path, monkeypatch):
    (tmp_path / "private.toml").write_text(LINE)
    (tmp_path / "private.csv").write_text("x,label\n" + "1,a\n2,b\n" * 20)
    table = r"\"plane\"\npool_size = 40", r"\"table\"\npath = \"private.csv\""
    scene = r"\"A number\"\nscenario = \"scenario-1\"", r"\"A number\"\nscenario = \"private.toml\""
    hand_in(folder, changes=[table, scene])
    opened, real = [], Path.open
    monkeypatch.setattr(Path, "open", lambda p, *a, **k: opened.append(p.name) or real(p, *a, **k))
    assert marks(sheet_of(folder))[4] is None
    assert "ada.homework" in opened
    assert not [name for name in opened if name.startswith("private")]


def test_a_look_at_the_truth_follows_its_exercise(folder):
    hand_in(folder)
    text = edited(('"A choice"', '"Two"'), ('"A number"', '"A choice"'))
    assert sheet_of(folder, text).students[0].pairing.saw_truth == ("Two",)


@pytest.mark.parametrize("is_stored_by_title", [False, True])
def test_a_given_mark_stays_with_its_answer(folder, is_stored_by_title):
    hand_in(folder)
    if is_stored_by_title:
        (kept := answers_folder() / "homework").mkdir(parents=True)
        shutil.copy(SAMPLE / "given.marks.json", kept / "Week 3-b51b7096.marks.json")
    else:
        sheet = sheet_of(folder)
        sheet.give(sheet.students[0], 2, 2.5)
    titles = ('"A text"', '"Three"'), ('"A number"', '"A text"'), ("Week 3", "Week three")
    for changes in (titles, [("Why?", "Why so?")], [("budget = 100", "budget = 90")]):
        assert marks(sheet_of(folder, edited(*changes))) == [1, 1, 2.5, 2, 1]


def test_a_given_mark_does_not_pass_to_the_same_answer_to_another_task(folder):
    hand_in(folder)
    sheet = sheet_of(folder)
    sheet.give(sheet.students[0], 2, 3)
    hand_in(folder, changes=[("Why?", "How?")])
    assert marks(sheet_of(folder, edited(("Why?", "How?"))))[2] is None


def test_the_frozen_sample_of_format_2_keeps_its_marks():
    sample = FORMATS / "homework-2"
    (kept := answers_folder() / "homework").mkdir(parents=True)
    shutil.copy(sample / "given.marks.json", kept / "Week 3-b51b7096.marks.json")
    sheet = sheet_of(sample, (sample / "lesson.toml").read_text("utf-8"))
    assert marks(sheet) == [0, 1, 2, 2, 1]
    assert sheet.students[0].remarks == (
        "For “A text”, their copy has the task “Why?”.",
        "Your lesson does not ask “A half of a half?”, which they answered: 1/4.",
    )


def test_of_two_lessons_with_one_title_the_students_own_is_taken(folder, tmp_path):
    hand_in(folder)
    (other := tmp_path / "other.toml").write_text(edited(("Why?", "How?")), "utf-8")
    own = SAMPLE / "lesson.toml"
    assert marking_copy(read_folder(folder), [other, own]).path == own


@pytest.mark.parametrize("path", gallery(), ids=lambda path: path.stem)
@pytest.mark.quick_cases("07-three-regions", "20-tiny-pool", "26-four-experts")
def test_any_change_is_carried_into_an_edited_scenario(path):
    theirs, given = Document.open(path), Document.parse(LINE)
    work = SceneWork(scene="", given=LINE, scenario=theirs.text)
    carried = StageWork.of(work, given.with_settings(["given_labels=0", "seed=77"])).document
    seed = theirs.scenario.seed or 77
    assert carried.scenario == theirs.scenario.model_copy(update={"seed": seed})


class Lecturer:
    """Each version of each exercise has a right answer of its own, so none is right by chance."""

    def __init__(self, seed):
        self.random, self.numbers, self.title = Random(seed), count(1), "Week 3"
        self.scenes = [self.new_scene() for _ in range(4)]
        self.renumber()

    def new_scene(self):
        """Half of the tasks are worded alike, and differ only in their scenario or text."""
        number, is_alike = next(self.numbers), self.random.random() < 0.5
        exercise = {"kind": "number", "task": "How many?" if is_alike else f"What is {number}?"}
        scene = {"title": "New", "scenario": "line", "exercise": exercise | {"answer": number}}
        if self.random.random() < 0.3:
            choices = [f"Right {number}", f"Wrong {number}"]
            scene["exercise"] |= {"kind": "choice", "choices": choices, "answer": choices[0]}
        return scene | self.random.choice([{"set": [f"seed={number}"]}, {"text": f"See {number}"}])

    def renumber(self):
        for number, scene in enumerate(self.scenes, 1):
            scene["title"] = f"Question {number}"

    def edit(self):
        scenes, random, number = self.scenes, self.random, next(self.numbers)
        scene = random.choice(scenes)
        exercise = scene["exercise"]
        edits = "move renumber retitle rename duplicate insert delete reword scenario text choices"
        match edit := random.choice(edits.split()):
            case "move":
                random.shuffle(scenes)
            case "renumber":
                self.renumber()
            case "retitle":
                scene["title"] = random.choice([f"Part {number}", scenes[0]["title"]])
            case "rename":
                self.title = f"Week {number + 100}"
            case "duplicate" | "insert":
                new = self.new_scene() if edit == "insert" else json.loads(json.dumps(scene))
                scenes.insert(random.randrange(len(scenes) + 1), new)
            case "delete" if scenes[1:]:
                scenes.remove(scene)
            case "choices":
                exercise.get("choices", []).reverse()
            case "reword" | "scenario" | "text":
                if edit == "reword":
                    exercise["task"] = f"What is {number}?"
                else:
                    scene |= {"text": f"See {number}"} if edit == "text" else {}
                    scene |= {"set": [f"seed={number}"]} if edit == "scenario" else {}
                exercise["answer"] = number
                if exercise["kind"] == "choice":
                    choices = [f"Right {number}", *exercise["choices"][:3]]
                    exercise |= {"answer": choices[0], "choices": choices}

    @property
    def text(self):
        top = {"format": 2, "lesson": self.title, "scenarios": {"line": LINE}}
        return tomlkit.dumps(top | {"scenes": self.scenes})


@pytest.mark.parametrize("seed", range(300))
@pytest.mark.quick_cases(*map(str, range(40)), "258")
def test_after_any_edits_an_answer_is_marked_against_its_task_or_remarked_on(folder, seed):
    lecturer = Lecturer(seed)
    given, random = Lesson.parse(lecturer.text, folder / "given.toml"), lecturer.random
    work, earned = [], {}
    for index, blank in Exercises(given).blank.items():
        right, is_right = given.scenes[index].exercise.answer, random.random() < 0.7
        answer = f"{right:g}" if isinstance(right, float) else right
        if not is_right:
            answer = answer.replace("Right", "Wrong") if "Right" in answer else f"-{answer}"
        if random.random() < 0.85:
            left_out = {"details": "", "given": ""} if seed % 2 else {}
            work.append(blank.model_copy(update={"answer": answer, **left_out}))
            earned[answer] = right, int(is_right), blank.task
    kept = HandIn(student="A", lesson="Week 3", work=tuple(work), lesson_text=students_copy(given))
    (folder / "a.homework").write_bytes(encoded(kept))

    for _ in range(6):
        lecturer.edit()
        sheet = sheet_of(folder, lecturer.text)
        if not sheet.students:
            assert lecturer.title != "Week 3"
            assert "another lesson" in sheet.left_out[0].reason
            continue
        (student,) = sheet.students
        remarks = " ".join(student.remarks)
        found = {mark.answer: index for index, mark in student.marks.items() if mark.answer}
        assert len(found) == sum(bool(mark.answer) for mark in student.marks.values())
        for answer, (right, expected, task) in earned.items():
            index = found.get(answer)
            is_still_set = any(each.answer == right for each in sheet.exercises.values())
            if index is None:
                assert f"“{task}”, which they answered: {answer}." in remarks
                assert not is_still_set
            elif (mark := student.marks[index].marks) is None:
                assert f"“{sheet.titles[index]}”" in remarks
                assert not is_still_set
            else:
                assert (sheet.exercises[index].answer, mark) == (right, expected)
