import re

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QInputDialog, QPushButton

from balaf_gui.cli import main
from balaf_gui.scenario.gallery import gallery
from balaf_gui.ui.shell.handout_dialog import HandoutDialog
from balaf_gui.ui.teaching.presenting import handout
from balaf_gui.ui.widgets import prose, theme
from tests.ui.lesson_samples import SAMPLE, sample_lesson

EXERCISE = """
[[scenes]]
title = "Homework"
scenario = "line"
picture = "photo.png"
[scenes.exercise]
kind = "number"
task = "Halve $2^5$."
answer = 16
solution = "Count on your fingers."
"""


def pages(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


@pytest.fixture
def printed(qapp, monkeypatch):
    """This lists the words that are drawn, each block with its lower edge on the page."""
    blocks, draw = [], QTextDocument.drawContents

    def note(block, painter):
        blocks.append((block.toPlainText(), painter.transform().map(0, block.size().height())[1]))
        draw(block, painter)

    monkeypatch.setattr(
        prose, "QTextDocument", type("Noted", (QTextDocument,), {"drawContents": note})
    )
    return blocks


@pytest.mark.parametrize("flags", [[], ["--answers"]])
def test_a_page_for_each_scene_with_or_without_answers(tmp_path, printed, flags):
    Image.new("RGB", (60, 40), "teal").save(tmp_path / "photo.png")
    lesson, out = sample_lesson(tmp_path, SAMPLE + EXERCISE), tmp_path / "out.PDF"
    assert main(["render", str(lesson.path), "--out", str(out), *flags]) == 0
    assert pages(out) == 7
    words = " ".join(text for text, _ in printed)
    for always in ("2 queries. <i>Plain</i> & simple.", "How many will it ask?", "☐ many", "Halve"):
        assert always in words
    for secret in (
        "Surprise: 5 queries",
        "100 seeds",
        "☑ few",
        "Whisper",
        "Say 2",
        "16",
        "fingers",
    ):
        assert (secret in words) == (flags == ["--answers"]), secret


def test_the_longest_words_fit_and_missing_data_is_noted(tmp_path, printed, monkeypatch, capsys):
    monkeypatch.setenv("BALAF_DATA_DIR", str(tmp_path / "empty"))
    text = SAMPLE.replace("Say {queries} aloud.", "line\\n" * 1900).replace('"shapes"', '"mnist"')
    lesson, out = (
        sample_lesson(tmp_path, text.replace("{mean.queries} over {seeds}", "")),
        tmp_path / "o.pdf",
    )
    assert main(["render", str(lesson.path), "--out", str(out), "--answers"]) == 0
    assert pages(out) == 6
    assert max(bottom for _, bottom in printed) < 1060
    assert re.search("page 5 has no picture.*balaf fetch mnist", capsys.readouterr().err)


@pytest.mark.parametrize(
    ("out", "flags", "cause"),
    [
        ("o.png", [], "must be .pdf or .html"),
        ("no/o.pdf", [], "folder does not exist"),
        ("link.pdf", [], "one of the inputs"),
        ("o.pdf", ["--step", "0"], "--step has no meaning with a lesson"),
        ("o.pdf", ["--set", "seed=1"], "--set has no meaning with a lesson"),
        ("o.pdf", ["--dark"], "--dark has no meaning with a lesson"),
    ],
)
def test_what_a_lesson_cannot_do_is_refused(tmp_path, capsys, out, flags, cause):
    lesson = sample_lesson(tmp_path)
    (tmp_path / "link.pdf").hardlink_to(lesson.path)
    assert main(["render", str(lesson.path), "--out", str(tmp_path / out), *flags]) == 2
    assert cause in capsys.readouterr().err
    assert {path.name for path in tmp_path.iterdir()} == {"mine.toml", "link.pdf"}


def test_only_a_lesson_has_answers(tmp_path, capsys):
    assert main(["render", str(gallery()[0]), "--out", str(tmp_path / "o.pdf"), "--answers"]) == 2
    assert "--answers is for a lesson" in capsys.readouterr().err


def test_the_window_cancels_a_handout_and_makes_one_on_white(show, qtbot, tmp_path, monkeypatch):
    window, out = show().window, tmp_path / "o.pdf"
    window.files.open(sample_lesson(tmp_path).path)
    window.view.change(dark=True)
    monkeypatch.setattr(window.files, "choose", lambda *_, **__: out)
    themes, paint = set(), handout.paint_still
    monkeypatch.setattr(handout, "paint_still", lambda *a: themes.add(theme.current()) or paint(*a))

    monkeypatch.setattr(QInputDialog, "getItem", lambda *given, **_: (given[3][0], True))

    def started():
        window.commands["lesson.handout"].trigger()
        (dialog,) = (each for each in window.findChildren(HandoutDialog) if each.isVisible())
        return dialog

    qtbot.mouseClick(started().findChild(QPushButton), Qt.MouseButton.LeftButton)
    qtbot.wait(120)
    assert not out.exists()
    started()
    qtbot.waitUntil(out.exists, timeout=60_000)
    assert (pages(out), themes, theme.current()) == (6, {theme.LIGHT}, theme.DARK)
    assert str(out) in window.centre.news.text.text()


@pytest.mark.parametrize("flags", [[], ["--answers"]])
def test_the_result_of_a_guessed_number_comes_with_the_answers(tmp_path, printed, flags):
    (lesson := tmp_path / "lesson.toml").write_text(
        'format = 2\nlesson = "A"\n[[scenes]]\nscenario = "05-region-on-boundary"\nstep = 3\n'
        'question = "How many?"\nnumber = [0, 9]\nresult = "{queries}"\n'
    )
    assert main(["render", str(lesson), "--out", str(tmp_path / "out.pdf"), *flags]) == 0
    assert any("The result: 3" in text for text, _ in printed) == bool(flags)
