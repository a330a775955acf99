"""The overview, the blank screen, the pointer and the notes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QLabel

from balaf_gui.lessons.lesson import lessons
from balaf_gui.scenario.gallery import gallery
from balaf_gui.ui.teaching.gallery import thumbnail_of
from balaf_gui.ui.widgets import theme
from tests.ui.lesson_samples import SAMPLE, sample_lesson

Key, Button = Qt.Key, Qt.MouseButton
CONTROL = Qt.KeyboardModifier.ControlModifier
SHORT = SAMPLE[: SAMPLE.index('[[scenes]]\ntitle = "Trees"')]


@pytest.fixture
def lecture(show, tmp_path):
    driver = show()
    assert driver.window.files.open(sample_lesson(tmp_path, SHORT).path)
    driver.settle()
    return driver


def test_the_overview_jumps_by_keys_and_mouse_and_keeps_an_answer_back(lecture, qtbot):
    view = lecture.window.view
    lecture.press(Key.Key_F5)
    lecture.press(Key.Key_J, modifier=CONTROL)
    for key in (Key.Key_Down, Key.Key_Return):
        qtbot.keyClick(QApplication.activePopupWidget(), key)
    assert (view.state.scene_index, view.state.is_revealed) == (1, False)
    assert view.state.presenting
    lecture.press(Key.Key_J, modifier=CONTROL)
    menu = QApplication.activePopupWidget()
    assert menu.activeAction() is menu.actions()[1]
    qtbot.mouseClick(menu, Button.LeftButton, pos=menu.actionGeometry(menu.actions()[0]).center())
    assert view.state.scene_index == 0


def test_a_key_or_click_on_the_blank_screen_only_brings_the_picture_back(show, qtbot):
    driver = show("18")
    window = driver.window
    for blanks, returns in ((Key.Key_B, Key.Key_1), (Key.Key_Period, Key.Key_B)):
        driver.press(blanks, Key.Key_Alt)
        window.resize(1300, 740)
        picture = window.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
        assert not any(bytes(picture.constBits()))
        assert driver.press(returns).query == 0
        assert window.blank.isHidden()
    driver.press(Key.Key_B)
    qtbot.mouseClick(window.childAt(600, 400), Button.LeftButton)
    assert driver.press(Key.Key_1).query == 1


def test_the_notes_have_live_numbers_once_the_run_has_played(lecture):
    notes = lecture.window.notes
    lecture.press(Key.Key_N)
    assert "Say 2 aloud." in notes.text.text()
    lecture.press(Key.Key_PageDown)
    assert "The answer: Surprise: … queries" in notes.text.text()
    notes.close()
    assert not lecture.window.view.state.notes


def test_the_notes_are_never_on_the_screen_that_the_class_sees(lecture):
    window = lecture.window
    assert not [each for each in window.findChildren(QLabel) if "aloud" in each.text()]
    lecture.press(Key.Key_N)
    assert window.notes.isVisible()
    for key in (Key.Key_F5, Key.Key_N):
        lecture.press(key)
        assert (window.notes.isVisible(), window.view.state.notes) == (False, False)
    assert "second screen" in window.centre.news.text.text()


_PLUGGING_IN = """
import sys
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.scenario.gallery import first_scenario
from balaf_gui.ui.shell.window import Window
from tests.screenshots import until

app = QApplication([])
window = Window(first_scenario(), QSettings("settings.ini", QSettings.Format.IniFormat))
window.show()
window.app.lessons.begin(Lesson.open(lessons()[0]))
window.view.change(presenting=True, notes=True)
for screen in app.screens()[::-1]:
    app.screenAdded.emit(screen)
    until(lambda: window.screen() is screen and window.isFullScreen())
    until(lambda: window.notes.screen() is not screen)
    print(window.screen().name(), window.notes.screen().name())
window.close()
"""


@pytest.mark.slow
def test_the_stage_goes_to_a_new_screen_and_the_notes_keep_off_it(tmp_path):
    screens = [
        {"name": name, "x": 1280 * k, "y": 0, "width": 1280, "height": 720}
        for k, name in enumerate(("laptop", "projector"))
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    own = {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"}
    own["PYTHONPATH"] = str(Path(__file__).parents[2])
    command = [sys.executable, "-c", _PLUGGING_IN]
    said = subprocess.check_output(
        command, cwd=tmp_path, env=os.environ | own, text=True, timeout=90
    )
    assert said.splitlines() == ["projector laptop", "laptop projector"]


def test_a_lesson_that_was_opened_is_on_the_home_page(lecture, show):
    path, driver = lecture.window.view.state.lesson.path, show()

    def first_card():
        driver.press(Key.Key_G, modifier=CONTROL)
        return driver.window.help.page.gallery.cards[0]

    first_card().click()
    assert driver.window.view.state.lesson.path == path
    path.write_text(SHORT.replace("step = 2", "step = -2"), encoding="utf-8")
    first_card().click()
    assert "step" in driver.window.centre.alert.text.text()
    assert driver.window.centre.alert.isVisible()
    path.unlink()
    assert first_card().entry.title != path.name


def test_all_that_is_shipped_has_a_small_thumbnail_in_each_theme(qapp):
    sources = (*gallery(), *lessons())
    paths = {thumbnail_of(each, colours) for each in sources for colours in theme.THEMES.values()}
    stored = {*thumbnail_of(sources[0], theme.LIGHT).parent.parent.glob("*/*")}
    assert stored == paths, "run: python -m tests.screenshots thumbnails"
    assert {QImage(path).size().toTuple() for path in paths} == {(320, 180)}
    assert sum(path.stat().st_size for path in paths) < 600_000
