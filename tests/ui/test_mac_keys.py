"""The keys on a Mac. Qt's way of writing them there is simulated."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from balaf_gui.app.commands import COMMANDS
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.ui.widgets import keys

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
SIGNS = {"Alt": "⌥", "Shift": "⇧", "Ctrl": "⌘", "Return": "↵", "Backspace": "⌫"}
SIGNS |= {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}
NOT_ON_A_MAC = re.compile(r"Ctrl|Alt\+|Shift\+|Backspace|Page (Up|Down)|\((Home|End)\)| F5")


@pytest.fixture
def mac(monkeypatch):
    def written(sequence):
        *held, key = re.split(r"\+(?=.)", sequence.toString())
        return "".join(SIGNS[name] for name in SIGNS if name in held) + SIGNS.get(key, key)

    monkeypatch.setattr(keys, "IS_MAC", True)
    monkeypatch.setattr(keys, "written", written)


def words_in(window):
    names = ("text", "toolTip", "placeholderText", "accessibleName", "accessibleDescription")
    found = (each.property(name) for each in window.findChildren(QWidget) for name in names)
    return "\n".join(words for words in found if isinstance(words, str))


SENTENCES = {
    "Open it (Ctrl+Shift+O), then Ctrl+Enter.": "Open it (⇧⌘O), then ⌘↵.",
    "Backspace undoes, and Ctrl+← moves.": "⌫ undoes, and ⌘← moves.",
    "Press End, Page Down or F5 (Home).": "Press ⌘→, ⌘↓ or ⇧⌘P (⌘←).",
    "Home games End with a macro F1 of Shift+nothing.": None,
}


@pytest.mark.parametrize("sentence", SENTENCES)
def test_a_sentence_changes_only_on_a_mac(qapp, request, monkeypatch, sentence):
    monkeypatch.setattr(keys, "IS_MAC", False)
    monkeypatch.setattr(keys, "written", lambda sequence: sequence.toString())
    assert keys.native_words(sentence) == sentence
    request.getfixturevalue("mac")
    assert keys.native_words(sentence) == (SENTENCES[sentence] or sentence)


def test_each_menu_entry_shows_a_key_that_needs_no_fn(mac, show):
    window = show().window
    shown = [window.commands[id].shortcut().toString() for id in COMMANDS]
    assert not [key for key in shown if re.search(r"F\d|Home|End|Pg|Del|Ins", key)]
    assert [*map(keys.written, window.commands["view.present"].shortcuts())] == ["⇧⌘P", "F5"]


def test_the_window_and_the_lessons_name_a_macs_keys(mac, show, tmp_path):
    app, seen = show(), []
    for lesson in map(Lesson.open, lessons()):
        for index, scene in enumerate(lesson.scenes):
            if NOT_ON_A_MAC.search(scene.model_dump_json()):
                app.window.app.lessons.begin(lesson, index)
                app.settle()
                app.window.view.change(has_played=True, notes=True)
                seen.append(words_in(app.window))
    app.window.files.choose = lambda *_, **__: tmp_path / "copy.toml"
    app.window.app.dialog_wanted.emit("lesson.edit")
    app.settle()
    everything = "\n".join([*seen, words_in(app.window)])
    assert not [*filter(NOT_ON_A_MAC.search, everything.splitlines())]
    for words in ("⌘R repeats the run", "Press ⇧⌘O", "⌫ undoes", "the end (⌘→)", "one (⌘K)"):
        assert words in everything


def test_ctrl_and_the_arrows_stand_in_for_the_keys_behind_fn(show):
    app = show()
    horizon = app.player.horizon
    assert app.press(Key.Key_Right, modifier=CTRL).query == horizon
    assert app.press(Key.Key_Left, modifier=CTRL).query == 0
    assert app.press(Key.Key_Down, Key.Key_Down, Key.Key_Up, modifier=CTRL).query == 1
