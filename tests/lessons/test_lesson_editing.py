import shutil
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from balaf_gui.core.errors import BalafError
from balaf_gui.lessons.editing import ChangedOnDiskError, LessonFile, picture_beside
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.lessons.lesson_text import LessonText
from balaf_gui.lessons.markup import plain
from balaf_gui.scenario.document import Document
from tests.helpers import FORMATS, from_gallery

HEAD = """\
# For Tuesday's class.
format = 2
lesson   =   "Café"  # Short.
"""
ONE = '''
# About one.
[[scenes]]
title = "One"   # Keep it brief.
scenario = "line"
text = """
{wasted} were wasted.
[[scenes]]
# No comment."""

# Its arrow.
[[scenes.callouts]]
at = [0.5, 0.5]
# step = 3
'''
TWO = """
# ---- Second half ----

[[ scenes ]]  # About two.
  title = 'Two'
  scenario = "05-region-on-boundary"
  callouts = [
    # The first.
    { text = "a", target = "last" },
    { text = "b", target = "next" },
  ]
"""
STORED = """
[scenarios]
# The small one.
line = '''
format = 1
budget = 9  # Few.
[dataset]
kind = "plane"
[oracle]
kind = "perfect"
[[learners]]
kind = "gibbs"
'''
"""
END = "\n# The end.\n"
TEXT = HEAD + ONE + TWO + STORED + END


@pytest.fixture
def file(tmp_path):
    (tmp_path / "lesson.toml").write_bytes(TEXT.encode())
    return LessonFile(tmp_path / "lesson.toml")


def written(file):
    assert Lesson.open(file.path) == file.lesson
    return file.path.read_text(encoding="utf-8")


def test_scenes_move_with_their_comments_and_each_step_is_undone(file):
    versions = [TEXT]
    for edit, expected in (
        (lambda: file.move(0, 1), HEAD + TWO + ONE + STORED + END),
        (lambda: file.duplicate(1), HEAD + TWO + ONE + ONE + STORED + END),
        (lambda: file.delete(2), HEAD + TWO + ONE + STORED + END),
        (lambda: file.delete(1), HEAD + TWO + END),
    ):
        edit()
        assert written(file) == expected
        versions.append(expected)
    with pytest.raises(BalafError, match="at least one scene"):
        file.delete(0)
    for expected in versions[-2::-1]:
        file.undo()
        assert written(file) == expected
    file.redo()
    assert (written(file), file.scene) == (versions[1], 1)


@pytest.mark.parametrize(
    ("index", "place", "value", "old", "new"),
    [
        (0, ("title",), "Uno", '"One"', '"Uno"'),
        (0, ("title",), "One", "", ""),
        (0, ("step",), 0, "", ""),
        (0, ("notes",), r"$\beta$", 'comment."""\n', 'comment."""\nnotes = \'$\\beta$\'\n'),
        (0, ("callouts", 0, "at"), (1, 2), "[0.5, 0.5]", "[1, 2]"),
        (1, ("title",), "", "  title = 'Two'\n", ""),
        (1, ("callouts", 1, "text"), "c", '"b"', '"c"'),
        (1, ("callouts", 1), None, '    { text = "b", target = "next" },\n', ""),
    ],
)
def test_an_edit_touches_only_its_own_key(file, index, place, value, old, new):
    file.change(index, {place: value})
    assert (written(file), file.can_undo) == (TEXT.replace(old, new), bool(old))


def test_callouts_and_an_exercise_come_and_go(file):
    file.add(2, from_gallery("05"), {})
    for index, count in enumerate((1, 2, 0)):
        file.change(index, {("callouts", count): {"text": "new", "at": (0.1, 0.2)}})
        file.change(index, {("exercise", "kind"): "text", ("exercise", "task"): "Why?"})
        file.change(index, {("callouts", count + 1): {"at": (0.3, 0.4)}, ("step",): 4})
        scene = file.lesson.scenes[index]
        assert [each.at for each in scene.callouts[count:]] == [(0.1, 0.2), (0.3, 0.4)]
        assert (scene.exercise.task, scene.step) == ("Why?", 4)
        file.change(index, {("exercise",): None, ("callouts",): None})
    assert "callouts" not in written(file)
    assert "exercise" not in written(file)


@given(st.text(st.sampled_from("a'\"\\\n\r\t#[]{}= \x1b\x7f\xa0\u2028⊥"), max_size=12))
@settings(max_examples=150)
def test_any_words_come_back_as_they_were_typed(words):
    text = LessonText(TEXT)
    text.put(("scenes", 0, "text"), words)
    text = LessonText(str(text))
    text.move(0, 1)
    expected = tomllib.loads(TEXT)
    expected["scenes"].reverse()
    expected["scenes"][1]["text"] = words
    assert text.tables == expected


def test_a_bad_edit_is_named_and_loses_nothing(file):
    with pytest.raises(BalafError, match=r'scenes.0.text: .*Did you mean "wasted"'):
        file.change(0, {("title",): "Fine", ("text",): "{waisted}"})
    assert (written(file), file.can_undo) == (TEXT, False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_writes_utf_8_with_the_same_line_endings(tmp_path, encoding, newline):
    path, text = tmp_path / "lesson.toml", TEXT.replace("\n", newline)
    path.write_bytes(text.encode(encoding))
    file = LessonFile(path)
    file.change(0, {("title",): "Été"})
    assert path.read_bytes() == text.replace('"One"', '"Été"').encode()
    file.change(0, {("title",): "⊥"})
    assert (Lesson.open(path).title, Lesson.open(path).scenes[0].title) == ("Café", "⊥")
    file.undo()
    file.undo()
    assert path.read_bytes() == text.encode(encoding)


def test_a_list_of_scenes_on_one_line_can_be_edited(tmp_path):
    scenes = 'scenes = [  # Mine.\n{ scenario = "05-region-on-boundary", step = 2 }]'
    (path := tmp_path / "lesson.toml").write_text(HEAD + scenes, encoding="utf-8")
    (file := LessonFile(path)).duplicate(0)
    assert [scene.step for scene in file.lesson.scenes] == [2, 2]
    assert "# Mine." in written(file)


def test_a_scenario_is_stored_once_and_goes_with_its_last_scene(tmp_path):
    path, first, other = tmp_path / "new.toml", from_gallery("05"), from_gallery("01")
    documents = [first, first, first.edited([(("oracle", "beta"), 0.7), (("seed",), 8)]), other]
    for document in documents:
        file = LessonFile.with_scene(path, document, {"step": 3})
    assert [each.scenario for each in file.lesson.documents] == [d.scenario for d in documents]
    texts = [each.text for each in documents[1:]]
    assert [*tomllib.loads(written(file))["scenarios"].values()] == texts
    file.change(3, {}, first)
    assert [*tomllib.loads(written(file))["scenarios"].values()] == texts[:2]


def test_a_scene_never_lands_in_a_scenario(tmp_path):
    path = tmp_path / "scenario.toml"
    shutil.copy(FORMATS / "scenario-1.toml", path)
    with pytest.raises(BalafError, match="is not a lesson"):
        LessonFile.with_scene(path, from_gallery("01"), {})
    assert path.read_bytes() == (FORMATS / "scenario-1.toml").read_bytes()


def test_format_1_is_upgraded_by_its_first_edit_and_shows_the_same(tmp_path):
    shutil.copy(FORMATS / "scenario-1.toml", tmp_path)
    words, path = r"*Not* $5 or 6$, {wasted} \ long.", tmp_path / "lesson.toml"
    text = (FORMATS / "lesson-1.toml").read_text(encoding="utf-8")
    path.write_text(text := text.replace('"Not long."', f"'{words}'"), encoding="utf-8")
    file = LessonFile(path)
    before = file.lesson
    file.change(0, {("step",): 9})
    assert written(file) == text
    file.duplicate(2)
    tables, after = tomllib.loads(written(file)), file.lesson
    assert tables["format"] == 2
    assert plain(after.scenes[0].text) == words
    assert (after.scenes[:2], after.documents[:3]) == (before.scenes[:2], before.documents)
    assert after.scenes[2].model_dump(exclude={"scenario"}, exclude_defaults=True) == {
        "page": "debrief"
    }
    file.undo()
    assert written(file) == text


def test_another_programs_changes_are_not_overwritten(file):
    file.change(0, {("step",): 1})
    mine = written(file)
    file.path.write_text(theirs := TEXT.replace("Two", "Theirs"), encoding="utf-8")
    for edit in (lambda: file.delete(0), file.undo):
        with pytest.raises(ChangedOnDiskError):
            edit()
    file.reload(0)
    assert written(file) == theirs
    file.undo()
    assert written(file) == mine


def test_a_shipped_lesson_is_only_copied(tmp_path):
    for shipped in lessons():
        lesson, content = Lesson.open(shipped), shipped.read_bytes()
        with pytest.raises(BalafError, match="BALAF's own files"):
            LessonFile(shipped).duplicate(0)
        copy = LessonFile.copy_of(lesson, tmp_path / shipped.name)
        copy.move(0, len(lesson.scenes) - 1)
        copy.move(len(lesson.scenes) - 1, 0)
        assert shipped.read_bytes() == content
        moved = [each.moved_to(copy.path).scenario for each in lesson.documents]
        assert [each.scenario for each in copy.lesson.documents] == moved
        assert [each.text for each in copy.lesson.scenes] == [each.text for each in lesson.scenes]


def test_a_copy_takes_its_pictures_and_scenarios_along(file, tmp_path):
    (other := tmp_path / "other").mkdir()
    Image.new("RGB", (4, 3), "red").save(tmp_path / "a.png")
    Image.new("RGB", (4, 3), "blue").save(other / "a.png")
    shutil.copy(FORMATS / "scenario-1.toml", tmp_path)
    name = picture_beside(file.path, tmp_path / "a.png")
    file.change(0, {("picture",): name, ("scenario",): "scenario-1.toml"})
    copy = LessonFile.copy_of(file.lesson, other / "copy.toml").lesson
    assert (name, copy.scenes[0].picture) == ("a.png", "a-2.png")
    assert (other / "a-2.png").read_bytes() == (tmp_path / "a.png").read_bytes()
    assert copy.documents[0].scenario == Document.open(FORMATS / "scenario-1.toml").scenario
