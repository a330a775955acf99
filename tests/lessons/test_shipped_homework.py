"""The shipped homework's answers are right, and only right work earns its marks."""

import numpy as np
import pytest

from balaf_gui.core.events import Stopped
from balaf_gui.learners.balaf_average import expected_gain
from balaf_gui.lessons.homework.folder import read_folder
from balaf_gui.lessons.homework.hand_in import HandIn, SceneWork, encoded
from balaf_gui.lessons.homework.mark_sheet import MarkSheet
from balaf_gui.lessons.homework.stage_work import StageWork
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.models.policies import Objective, ratio
from tests.helpers import built, finished, wasted
from tests.person import Person

COVERAGE = [
    "dataset.abstention=[{rates=[0,0,0,0,0]}]",
    'dataset.labellings=[{labels="AAAAA",weight=1000},{labels="BBAAA"},{labels="BABAA"},'
    '{labels="ABAAA",weight=0.99},{labels="AABAA",weight=0.99}]',
]


@pytest.fixture(scope="module")
def lesson():
    return Lesson.open(next(path for path in lessons() if path.stem == "9-homework"))


def part(lesson, number):
    index = next(k for k, scene in enumerate(lesson.scenes) if scene.title.startswith(f"{number}."))
    return lesson.scenes[index], lesson.documents[index]


def is_right(scene, value):
    return abs(value - scene.exercise.answer) <= scene.exercise.tolerance


def runs(document, seeds, *settings):
    scenario = document.with_settings(settings).scenario
    return [finished(built(scenario.model_copy(update={"seed": seed}))) for seed in seeds]


def region(low, high):
    return f"oracle.regions.0.low={low}", f"oracle.regions.0.high={high}"


def test_the_scores_are_those_of_the_learner(lesson):
    assert is_right(
        part(lesson, "1a")[0], expected_gain(np.array([[0.8, 0.2]]), np.array([0.3]))[0]
    )
    r = np.linspace(0, 1, 3001)
    two, four = (r[expected_gain(np.full((len(r), k), 1 / k), r).argmax()] for k in (2, 4))
    assert two == pytest.approx(1 / 3)
    assert is_right(part(lesson, "1b")[0], four)


def test_the_wait_is_as_long_as_over_many_seeds(lesson):
    scene, document = part(lesson, "3")
    settings = "oracle.beta=0.125", 'learners=[{kind="epical"}]'
    waits = [wasted(each[0]) for each in runs(document, range(1000), *settings)]
    assert abs(np.mean(waits) - scene.exercise.answer) < 3 * np.std(waits) / len(waits) ** 0.5
    assert not is_right(scene, 8)


@pytest.mark.parametrize(
    ("low", "high", "converges"), [(0.55, 1, True), (0.49, 0.51, True), (0.45, 0.55, False)]
)
def test_epical_bypasses_what_is_clear_or_narrow_and_no_other(lesson, low, high, converges):
    scene, document = part(lesson, "4b")
    assert scene.exercise.answer == "Those clear of the threshold, and those narrower than ε"
    found = runs(document, range(10), 'learners=[{kind="epical"}]', *region(low, high))
    assert {each[0].stop.kind is Stopped.CONVERGED for each in found} == {converges}


@pytest.mark.slow
def test_one_given_label_leaves_a_third_of_the_gap(lesson):
    scene, document = part(lesson, "5b")
    cold, warm = (
        np.mean(
            [b.accuracies[-1] - a.accuracies[-1] for a, b in runs(document, range(3, 23), given)]
        )
        for given in ("given_labels=0", "given_labels=1")
    )
    assert is_right(scene, warm / cold)


def test_greedy_can_be_brought_to_its_bound(lesson):
    scene, document = part(lesson, "6b")
    prior = document.with_settings(COVERAGE).scenario.dataset.exact_prior
    assert scene.exercise.answer == 1 - (1 - 1 / 2) ** 2
    assert is_right(scene, ratio(prior, 2, Objective.AVERAGE))


def test_no_scene_gives_its_answer_away(lesson):
    for scene in (each for each in lesson.scenes if each.exercise):
        answer = scene.exercise.answer
        assert not scene.notes
        assert answer is None or f"{answer}".removesuffix(".0") not in scene.text


def played(document, *, has_epiphany):
    person, unknown = Person(built(document.scenario), document=document), []
    for _ in range(20):
        label = person.truth()
        unknown += [person.answer(label)] * (label is None)
    if has_epiphany:
        person.relabel("Not the sport", {unknown[0]: 0})
    return StageWork(document, person.recording)


def test_right_work_earns_full_marks_and_wrong_work_none(lesson, tmp_path):
    race = part(lesson, "2a")[1]
    good, stuck = ([q.item for q in run.queries] for run in runs(part(lesson, "2b")[1], [0])[0])
    deck = part(lesson, "7")[1]
    answers = {
        "1a": ("0.577", "0.423"),
        "1b": ("1/5", "1/3"),
        "2a": ([f"learners.1.items={good}"], [f"learners.1.items={stuck}"]),
        "2b": ("I saw the clusters.", ""),
        "3": ("7", "8"),
        "4a": (region(0.6, 0.8), ["oracle.beta=1"]),
        "4b": tuple(part(lesson, "4b")[0].exercise.choices[1:3]),
        "5a": ("It stays on one side.", " "),
        "5b": ("0,33", "0.67"),
        "6a": (COVERAGE, COVERAGE[:1]),
        "6b": ("3/4", "0.63"),
        "7": (played(deck, has_epiphany=True), played(deck, has_epiphany=False)),
    }
    assert race.scenario.learners[1].kind == "by-hand"
    for side, name in enumerate(("Right", "Wrong")):
        work = []
        for number, both in answers.items():
            (scene, written), own = part(lesson, number), both[side]
            if not isinstance(own, str | StageWork):
                own = StageWork(written.with_settings(own))
            keys = {"answer": own} if isinstance(own, str) else own.stored(written)
            work.append(SceneWork(scene=scene.title, task=scene.exercise.task, **keys))
        hand_in = HandIn(student=name, lesson=lesson.title, work=tuple(work))
        (tmp_path / f"{name}.homework").write_bytes(encoded(hand_in))
    sheet = MarkSheet(lesson, read_folder(tmp_path))
    right, wrong = sheet.students
    assert sheet.unmarked(right) == 2
    for index, exercise in sheet.exercises.items():
        if exercise.kind == "text":
            sheet.give(right, index, exercise.marks)
    assert (sheet.total(right), sheet.unmarked(right)) == (sheet.out_of, 0)
    assert (sheet.total(wrong), sheet.unmarked(wrong)) == (0, 0)
