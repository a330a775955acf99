import pytest
from PySide6.QtCore import Qt

from balaf_gui.recordings import file
from tests.helpers import from_gallery

LEFT = Qt.MouseButton.LeftButton


def play_until(app, is_done):
    """Label what has a class, and skip the rest and the ambiguous."""
    while not is_done():
        data, item = app.player.data, app.settle().labelling.question.item
        is_open = data.groups[data.pool.groups[item]] == "ambiguous"
        app.press("0" if is_open else str(data.pool.labels[item] + 1))


def test_from_the_suggestion_to_a_group_that_is_flipped_added_to_and_debriefed(show, qtbot):
    app = show(from_gallery("17").with_settings(["learners.0.kind=gibbs"]))
    tray = app.window.tray

    def click(widget):
        qtbot.mouseClick(widget, LEFT)
        return {g.name: [*g.labels.values()] for g in app.settle().labelling.replay.groups}

    def come_back():
        app.window.activateWindow()
        qtbot.waitUntil(app.window.isActiveWindow)

    play_until(app, tray.suggestion.isVisible)
    queries = app.settle().query
    click(tray.more)
    dialog = tray.side_by_side
    texts = [tile.card.text.toPlainText() for tile in dialog.tiles.values()]
    assert texts == [app.player.data.card(item).text for item in dialog.tiles]
    assert (len(texts), app.settle().query) == (7, queries)
    click([*dialog.tiles.values()][-1])
    qtbot.keyClicks(dialog.name, "<b>odd")
    dialog.label.setCurrentIndex(0)
    assert (click(dialog.know), dialog.isVisible()) == ({"<b>odd": [0] * 6}, False)

    come_back()
    assert (click(tray.take_back), dialog.isVisible()) == ({}, True)
    dialog.label.setCurrentIndex(1)
    assert click(dialog.know) == {"<b>odd": [1] * 6}

    come_back()
    click(tray.rule)
    assert not dialog.know.isEnabled()
    click(dialog.more)
    dialog.label.setCurrentText("Add to “<b>odd”")
    assert click(dialog.know) == {"<b>odd": [1] * 10}
    on_disk = file.read(app.editor.recording_file.kept_in)[0].replay(app.player.data)
    assert (on_disk.groups, on_disk.epiphanies) == (
        app.settle().labelling.replay.groups,
        ("<b>odd",),
    )

    come_back()
    app.press(Qt.Key.Key_Backspace)
    assert tray.groups.currentText() == "★ <b>odd: no (6)"
    app.press(Qt.Key.Key_E, modifier=Qt.KeyboardModifier.ControlModifier)
    view = app.window.centre.debrief
    assert (view.map.isVisible(), view.story.isVisible()) == (True, False)
    view.pages.tabs[2].click()
    assert f"after query {queries} (“<b>odd”)" in view.story.text()
    view.grab()


@pytest.mark.slow
def test_new_examples_come_with_the_open_family(show):
    app = show(from_gallery("18").with_settings(["learners.0.kind=passive", "budget=60"]))
    panel = app.window.centre.labelling_panel
    assert not panel.examples.accessibleDescription()
    play_until(app, lambda: len(app.settle().labelling.replay.tray) == 3)
    assert "New examples" in panel.examples.accessibleDescription()
    panel.examples.grab()


def test_items_that_have_left_the_tray_cannot_be_ruled_on(show):
    app = show("17")
    app.press("0")
    app.window.tray.rule.click()
    assert app.window.tray.side_by_side.isVisible()
    app.editor.undo()
    app.settle()
    assert not app.window.tray.side_by_side.isVisible()


def test_side_by_side_closes_when_another_file_opens(show):
    app = show("16")
    app.press(Qt.Key.Key_0)
    tray = app.window.tray
    tray.rule.click()
    assert tray.side_by_side.isVisible()
    app.editor.open(from_gallery("17"))
    assert (tray.side_by_side.isVisible(), tray.isEnabled()) == (False, False)
    app.settle()
    assert tray.isEnabled()
