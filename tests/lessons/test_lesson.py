import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from balaf_gui.core.errors import BalafError
from balaf_gui.lessons.homework.students_copy import students_copy
from balaf_gui.lessons.lesson import Lesson, is_lesson
from balaf_gui.lessons.markup import runs
from balaf_gui.scenario.document import Document
from tests.helpers import FORMATS, built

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


def test_the_frozen_lesson_of_format_2_opens_whole():
    path = FORMATS / "lesson-2.toml"
    lesson, tables = Lesson.open(path), tomllib.loads(path.read_text(encoding="utf-8"))
    assert (lesson.title, lesson.summary) == ("A frozen lesson", "It has the keys of format 2.")
    read = [scene.model_dump(mode="json", exclude_unset=True) for scene in lesson.scenes]
    assert read == tables["scenes"]
    assert [each.scenario.oracle.beta for each in lesson.documents[:2]] == [0.25, 0.5]
    assert len(built(lesson.documents[0].scenario).learners) == 2
    assert FORMATS / "lesson-2.png" in lesson.documents[0].inputs
    pieces = runs(lesson.scenes[0].text, lambda number: "|".join(map(str, number)))
    assert [piece for piece in pieces if piece.text.strip()] == [
        ("One", "emphasis"),
        ("wasted|None|", "strong"),
        ("1/β", "formula"),
        ("queries|0|mean", "plain"),
        ("auac|1|wins", "plain"),
        ("seeds|None|", "plain"),
        ("*", "plain"),
    ]


def test_a_slide_needs_a_scenario_only_for_a_run_or_its_numbers(tmp_path):
    def parsed(keys):
        return Lesson.parse(f'format = 2\nlesson = "L"\n[[scenes]]\n{keys}', tmp_path / "l.toml")

    assert "scenario =" not in students_copy(parsed('kind = "title"'))
    for keys in ("", 'kind = "algorithm"', 'kind = "summary"\npoints = ["{wasted}"]'):
        with pytest.raises(BalafError, match="needs a scenario"):
            parsed(keys)
    with pytest.raises(BalafError, match="is a slide"):
        parsed('kind = "theorem"\nquestion = "Why?"')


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


SCENE = 'format = 2\nlesson = "L"\n[[scenes]]\nscenario = "05-region-on-boundary"\n'


@pytest.mark.parametrize(
    ("keys", "place"),
    [
        ('notes = "{wasted.2}"', "notes"),
        ('points = ["{queries.2}"]', "points"),
        ('source = "{queries.2}"', "source"),
        ('callouts = [{ at = [0, 0], plot = "funnel.2" }]', "callouts.0.plot"),
        ('callouts = [{ at = [0, 0], text = "{queries.2}" }]', "callouts.0.text"),
        ('callouts = [{ target = "last" }, { target = "curve.2" }]', "callouts.1.target"),
    ],
)
def test_words_and_callouts_name_only_learners_that_exist(keys, place):
    assert Lesson.parse(SCENE + keys.replace("2", "1"), FROZEN).scenes
    with pytest.raises(BalafError, match=f"line 5, scenes.0.{place}: .* has 2 learners"):
        Lesson.parse(SCENE + keys, FROZEN)


def test_a_picture_is_checked_and_no_output_replaces_it(tmp_path):
    text, path, picture = SCENE + 'picture = "a.png"', tmp_path / "l.toml", tmp_path / "a.png"
    with pytest.raises(BalafError, match=r"line 5, scenes.0.picture: .*a.png cannot be read"):
        Lesson.parse(text, path)
    picture.write_text("no picture")
    with pytest.raises(BalafError, match=r"line 5, .*a.png is no readable picture"):
        Lesson.parse(text, path)
    Image.new("RGB", (4, 3)).save(picture)
    with pytest.raises(BalafError, match="is one of the inputs"):
        Lesson.parse(text, path).documents[0].check_output(picture)
