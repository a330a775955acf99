import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from balaf_gui.core.errors import BalafError
from balaf_gui.lessons.lesson import Lesson, add_scene, is_lesson
from balaf_gui.lessons.markup import plain
from balaf_gui.scenario.document import Document
from tests.helpers import FORMATS, from_gallery

FROZEN = FORMATS / "lesson-1.toml"
TEXT = FROZEN.read_text(encoding="utf-8")


def test_the_frozen_lesson_opens_whole():
    lesson = Lesson.open(FROZEN)
    first, second, third = (each.scenario for each in lesson.documents)
    assert (lesson.title, first.oracle.beta, third.oracle.kind) == (
        "A frozen lesson",
        0.25,
        "human",
    )
    assert second == Document.open(FORMATS / "scenario-1.toml").scenario
    scene = lesson.scenes[0]
    assert (scene.start, scene.step, scene.learners, scene.enlarge) == (2, 9, (1,), "funnel")
    assert (is_lesson(FROZEN), is_lesson(FORMATS / "scenario-1.toml")) == (True, False)


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("05-region-on-boundary", "05-region", 'line 6.*Did you mean "05-region-on-boundary"'),
        ("oracle.beta=0.25", "oracle.beta=7", "line 7.*at most 1"),
        ('"why"', '"wy"', 'line 13.*Did you mean "why"'),
        ("learners = [1]", "learners = [2]", "line 15.*has 2 learners"),
        ('"funnel"', '"funel"', "line 17.*one of.*funnel"),
        ('"repeats"', '"trees"', "line 22.*tiny"),
        ("format = 1\nlesson", "format = 3\nlesson", "Update BALAF"),
    ],
)
def test_a_fault_is_named_with_its_line(right, wrong, words):
    with pytest.raises(BalafError, match=words):
        Lesson.parse(TEXT.replace(right, wrong), FROZEN)


@given(st.integers(0, len(TEXT)), st.integers(0, 30), st.text(max_size=8))
@pytest.mark.slow
def test_any_damage_gives_a_lesson_or_our_error(at, cut, put):
    try:
        assert Lesson.parse(TEXT[:at] + put + TEXT[at + cut :], FROZEN).scenes
    except BalafError as error:
        assert error.file  # noqa: PT017


def test_an_added_scene_keeps_the_rest_and_never_lands_in_a_scenario(tmp_path):
    for name in ("lesson-1.toml", "scenario-1.toml"):
        shutil.copy(FORMATS / name, tmp_path)
    document, words = from_gallery("01"), {"text": "It's '''odd''' \\ <b>\n", "step": 7}
    lesson = add_scene(tmp_path / "lesson-1.toml", document, words)
    assert lesson == Lesson.open(lesson.path)
    assert lesson.path.read_text(encoding="utf-8").startswith(TEXT)
    assert (plain(lesson.scenes[3].text), lesson.documents[3].scenario) == (
        words["text"],
        document.scenario,
    )
    with pytest.raises(BalafError, match="is not a lesson"):
        add_scene(tmp_path / "scenario-1.toml", document, words)
