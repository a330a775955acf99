import csv
import os
import random
import shutil
from collections import Counter
from itertools import combinations
from zipfile import ZipFile

import numpy as np
import pytest

from balaf_gui.core.answers import Answers
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import Stop
from balaf_gui.core.progress import Cancelled
from balaf_gui.engine import metrics
from balaf_gui.engine.replay import ReplayLog
from balaf_gui.engine.run import Run
from balaf_gui.explain.canvas import Canvas
from balaf_gui.lessons.homework.whole_class import read_class
from balaf_gui.recordings.cohort import Cohort, Student, disputed, save_answers, save_items, skipped
from balaf_gui.recordings.entries import (
    ChangeEntry,
    QueryEntry,
    RelabelEntry,
    UnaskedEntry,
    UndoEntry,
)
from balaf_gui.recordings.journal import save
from balaf_gui.recordings.opening import load
from balaf_gui.recordings.recording import Recording
from balaf_gui.scenario.build import build, build_data, raw_data
from balaf_gui.scenario.document import Document
from tests.helpers import FORMATS, built

MOONS = 'kind = "plane"\nunrelated_fraction = 0.4\npool_size = 24'
TABLE = 'kind = "table"\npath = "data.csv"\nlabel = "kind"'


def document_at(path, dataset=MOONS, seed=0, oracle="human", learners=("gibbs",)):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = f'format = 1\nseed = {seed}\n[dataset]\n{dataset}\n[oracle]\nkind = "{oracle}"\n'
    return Document.parse(text + "".join(f'[[learners]]\nkind = "{k}"\n' for k in learners), path)


def write_table(folder, classes=("a", "b"), shift=0):
    folder.mkdir(parents=True, exist_ok=True)
    rows = "".join(f"{3 * n + shift},{n * 7 % 11},{classes[n % 2]}\n" for n in range(24))
    (folder / "data.csv").write_text(f"x,y,kind\n{rows}", encoding="utf-8")


def hand_in(path, habit, count=8, epiphany="", **scenario):
    """Scripted answers, with a change and an undo. Returns the first and the standing ones."""
    document, luck = document_at(path, **scenario), random.Random(habit)
    data = build_data(document.scenario, document.folder)
    experiment, recording = build(document.scenario, data), Recording.of(document, data)
    first, late, run = {}, {}, Run.of(experiment, 0)
    for turn in range(count):
        run.follow(recording.replay(data).log(0), recording.replay(data))
        while not isinstance(run.step(), Stop):
            pass
        item = run.questions[0].item
        first[item] = None if turn == 1 else luck.choice([*data.classes, None][: 2 + bool(turn)])
        asked = QueryEntry(
            learner=0, item=item, answer=first[item], after=run.passed_since, seconds=turn + 1.0
        )
        recording = recording.plus(asked)
        if epiphany and turn == 4:
            late = {item: data.classes[0] for item, answer in first.items() if answer is None}
            recording = recording.plus(RelabelEntry(name=epiphany, answers=tuple(late.items())))
            run = Run.of(experiment, 0)
    item = next(iter(first))
    first[item] = luck.choice(data.classes)
    undone = ChangeEntry(item=item, answer=None), UndoEntry(event="undo")
    save(recording.plus(ChangeEntry(item=item, answer=first[item]), *undone), path)
    return first, first | late


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def handed_in(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    scripts = {
        f"student-{n}/answers": hand_in(
            folder / f"student-{n}" / "answers.balaf", n, n, "=strays" * (n % 2)
        )
        for n in range(7, 12)
    }
    before = contents(folder)
    (cohort,) = read_class(folder).cohorts
    assert contents(folder) == before
    return cohort, scripts


@pytest.mark.parametrize("at_first", [False, True])
def test_counts_and_rankings_match_a_tally_of_the_scripts(handed_in, at_first):
    cohort, scripts = handed_in
    assert [student.name for student in cohort.students] == list(scripts)
    data, given = cohort.canvas.data, {}
    for student, both in zip(cohort.students, scripts.values(), strict=True):
        answers = both[not at_first]
        share = list(both[0].values()).count(None) / len(answers)
        assert student.abstained == share
        assert student.median_seconds == (len(answers) + 1) / 2
        for item, answer in answers.items():
            given.setdefault(item, []).append(answer)
    splits = cohort.splits(at_first=at_first)
    assert {split.item: (*split.labels, split.abstained) for split in splits} == {
        item: tuple(map(answers.count, (*data.classes, None))) for item, answers in given.items()
    }
    pairs = {item: sum(a != b for a, b in combinations(all_, 2)) for item, all_ in given.items()}
    expected = sorted(filter(pairs.get, pairs), key=lambda item: (-pairs[item], item))
    assert len(expected) > 3
    assert [split.item for split in disputed(splits)] == expected
    counts = [answers.count(None) for answers in given.values() if None in answers]
    assert [split.abstained for split in skipped(splits)] == sorted(counts, reverse=True)


def test_curves_are_those_of_the_stage_and_the_mean_keeps_those_who_stopped(handed_in):
    cohort, _ = handed_in
    for student in cohort.students:
        loaded = load(student.path)
        run = Run.of(loaded.experiment, 0, loaded.replay)
        run.finish()
        assert student.accuracies.tolist() == run.accuracies
        assert student.stars == (5,) * len(student.replay.epiphanies)
    assert len(cohort.mean) == 12
    assert cohort.mean[-1] == pytest.approx(np.mean([s.accuracies[-1] for s in cohort.students]))


def test_both_tables(handed_in, tmp_path):
    cohort, scripts = handed_in
    save_answers(cohort, tmp_path / "answers.csv")
    save_items(cohort, tmp_path / "items.csv")
    rows = rows_of(tmp_path / "answers.csv")
    assert all(row.pop("description").startswith("Point") for row in rows)
    assert all(row.pop("source") == row["item"] for row in rows)
    assert [tuple(row.values())[:-3] for row in rows] == [
        (
            *(name, str(item), str(order), first[item] or "did not know", answer or "did not know"),
            *("'=strays" * (answer != first[item]), f"{order}.0"),
        )
        for name, (first, standing) in scripts.items()
        for order, (item, answer) in sorted(
            enumerate(standing.items(), 1), key=lambda pair: pair[1][0]
        )
    ]
    now = Counter((row["item"], row["standing answer"]) for row in rows)
    first = Counter((row["item"], row["first answer"]) for row in rows)
    items = rows_of(tmp_path / "items.csv")
    assert sum(int(row["asked"]) for row in items) == len(rows)
    for row in items:
        assert int(row["said A"]) == now[row["item"], "A"]
        assert int(row["did not know"]) == now[row["item"], "did not know"]
        assert int(row["did not know at first"]) == first[row["item"], "did not know"]


def test_bad_files_are_listed_and_other_seeds_kept_apart(tmp_path):
    hand_in(tmp_path / "another seed.balaf", 0, 2, seed=1)
    for n in (1, 2):
        hand_in(tmp_path / f"student-0{n}.balaf", n, n + 1)
    good = (tmp_path / "student-01.balaf").read_bytes()
    (tmp_path / "student-01 (1).balaf").write_bytes(good)
    (tmp_path / "._student-01.balaf").write_bytes(b"\0")
    (tmp_path / "torn.balaf").write_bytes(good.replace(b'"item"', b"", 1))
    (tmp_path / "empty.BALAF").touch()
    for name, oracle in (("simulated", "unrelated"), ("blank", "human")):
        document = document_at(tmp_path / f"{name}.balaf", oracle=oracle)
        save(Recording.of(document, build_data(document.scenario, tmp_path)), document.path)
    for name in ("changed", "missing"):
        write_table(tmp_path / name)
        hand_in(tmp_path / name / f"{name}.balaf", 0, 2, dataset=TABLE)
    write_table(tmp_path / "changed", shift=0.123)
    (tmp_path / "missing" / "data.csv").unlink()
    room = read_class(tmp_path)
    names = [[student.name for student in cohort.students] for cohort in room.cohorts]
    assert names == [["student-01", "student-02"], ["another seed"]]
    expected = {
        "blank.balaf": "no answers",
        "changed/changed.balaf": "data has changed",
        "empty.BALAF": "not a recording",
        "missing/missing.balaf": "data.csv",
        "simulated.balaf": "simulated",
        "student-01 (1).balaf": "copy of student-01.balaf",
        "torn.balaf": "damaged: this line cannot be read (line 2)",
    }
    assert [name for name, _ in room.left_out] == list(expected)
    for name, reason in room.left_out:
        assert expected[name] in reason


def test_copies_of_the_data_are_built_once_and_never_saved_over(tmp_path, monkeypatch):
    for n in (1, 2, 3):
        write_table(tmp_path / str(n))
        hand_in(tmp_path / str(n) / "answers.balaf", n, n + 1, dataset=TABLE)
    built = []
    monkeypatch.setattr(
        "balaf_gui.recordings.recording.raw_data", lambda *a: built.append(a) or raw_data(*a)
    )
    room = read_class(tmp_path)
    assert (len(built), len(room.cohorts[0].students)) == (1, 3)
    for name in ("data.csv", "answers.balaf"):
        with pytest.raises(BalafError, match="another name"):
            room.check_target(tmp_path / "3" / name)
    room.check_target(tmp_path / "class.csv")


def test_without_accuracy_the_curves_count_abstentions(tmp_path, monkeypatch):
    first, _ = hand_in(tmp_path / "student-01.balaf", 1)
    monkeypatch.setattr(metrics, "accuracy", lambda *_: float("nan"))
    (cohort,) = read_class(tmp_path).cohorts
    assert cohort.mean.tolist() == [list(first.values())[:q].count(None) for q in range(9)]


def test_a_cancel_is_not_taken_for_a_bad_file(tmp_path):
    hand_in(tmp_path / "student-01.balaf", 1)
    calls = iter(range(4))

    def progress(task, share):
        if next(calls, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_class(tmp_path, progress=progress)


def test_a_folder_that_is_not_there_is_reported(tmp_path):
    with pytest.raises(BalafError, match="is no folder"):
        read_class(tmp_path / "gone")


def test_a_subfolder_that_cannot_be_read_is_named(tmp_path, monkeypatch):
    hand_in(tmp_path / "locked" / "ada.balaf", 1)
    scan = os.scandir

    def refusing(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scan(path)

    monkeypatch.setattr(os, "scandir", refusing)
    ((name, reason),) = read_class(tmp_path).left_out
    assert (name, reason[:14]) == ("locked", "cannot be read")


def test_a_zip_with_homework_and_recordings_gives_each_student_one_row(tmp_path):
    sample, ada = FORMATS / "homework-1", "Ada_1_assignsubmission_file"
    with ZipFile(tmp_path / "class.zip", "w") as packed:
        packed.write(sample / "ada.homework", f"{ada}/work.homework")
        packed.writestr("essay.pdf", "%PDF")
        for habit, name in enumerate(
            (f"{ada}/mine.balaf", "Ben_2_assignsubmission_file/ben.balaf")
        ):
            hand_in(tmp_path / f"{habit}.balaf", habit, 4 + habit)
            packed.write(tmp_path / f"{habit}.balaf", name)
    room = read_class(tmp_path / "class.zip", [sample / "lesson.toml"])
    assert room.left_out == [("essay.pdf", "is no homework file.")]
    loose, inside = room.cohorts
    assert [(row.name, bool(row.marked), row.number) for row in room.rows(loose)] == [
        ("Ada", True, 0),
        ("ben", False, 1),
    ]
    assert [len(each.replay.answers) for each in (*loose.students, *inside.students)] == [4, 5, 3]
    assert [(row.name, row.number) for row in room.rows(inside)] == [("Ada", 0)]
    assert room.sheet.total(room.sheet.students[0]) == 5
    with pytest.raises(BalafError, match="another name"):
        room.check_target(tmp_path / "class.zip")


def test_a_slow_recording_does_not_hold_up_the_marks(monkeypatch):
    monkeypatch.setattr("balaf_gui.lessons.homework.whole_class.MAX_SECONDS", -1)
    room = read_class(FORMATS / "homework-1", own=FORMATS / "homework-1" / "lesson.toml")
    assert (room.cohorts, room.sheet.total(room.sheet.students[0])) == ([], 5)
    assert any("seconds to replay" in reason for _, reason in room.left_out)


def test_a_recording_beside_somebody_s_homework_is_not_taken_for_theirs(tmp_path):
    sample = FORMATS / "homework-1"
    hand_in(tmp_path / "group A" / "ben.balaf", 0, 2)
    shutil.copy(sample / "ada.homework", tmp_path / "group A")
    room = read_class(tmp_path, own=sample / "lesson.toml")
    (loose,) = (each for each in room.cohorts if not each.exercise)
    assert [(row.name, row.number) for row in room.rows(loose)] == [("Ada", None), ("ben", 0)]


def test_a_contrary_student_is_doubted_and_their_labels_are_likely_wrong(tmp_path):
    document = document_at(tmp_path / "s.toml", 'kind = "plane"')
    made = built(document.scenario)
    recording = Recording.of(document, made.data)
    truth, students = made.data.pool.labels[:20].tolist(), []
    for name in ("Ada", "Ben", "Cy", "Eve"):
        own = Answers.of({item: label ^ (name == "Eve") for item, label in enumerate(truth)})
        own.seconds.update(dict.fromkeys(range(20), 1.0))
        replay = ReplayLog((), {"": own})
        students.append(Student(name, tmp_path, recording, replay, {}, *np.zeros((2, 1)), ()))
    cohort = Cohort(Canvas.of(made.data), tuple(students))
    save_answers(cohort, tmp_path / "a.csv"), save_items(cohort, tmp_path / "i.csv")
    for row in rows_of(tmp_path / "a.csv"):
        assert (float(row["chance wrong"]) > 0.9) == (row["student"] == "Eve")
        assert (
            (float(row["reliability"]) < 0.5)
            == (row["doubted"] == "True")
            == (row["student"] == "Eve")
        )
    classes = made.data.classes
    assert [row["consensus"] for row in rows_of(tmp_path / "i.csv")] == [classes[y] for y in truth]


@pytest.mark.parametrize(
    "entries",
    [
        [UnaskedEntry(event="check", answers=((1, "a"),))],
        [
            QueryEntry(learner=0, item=1, answer="a", seconds=1.0, labeller="Ann"),
            UndoEntry(event="set-aside", labeller="Ann"),
        ],
    ],
)
def test_a_recording_in_which_no_answer_to_a_query_counts_is_left_out(tmp_path, entries):
    write_table(tmp_path)
    hand_in(tmp_path / "usual.balaf", 0, dataset=TABLE)
    document = document_at(tmp_path / "odd.balaf", TABLE)
    data = build_data(document.scenario, document.folder)
    save(Recording.of(document, data).added(document, data, entries), document.path)
    found = read_class(tmp_path)
    assert [each.abstained > 0 for cohort in found.cohorts for each in cohort.students] == [True]
    assert any("no answer to a query" in each.reason for each in found.left_out)
