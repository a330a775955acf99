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


def test_from_the_suggestion_to_a_group_that_is_edited_recalled_and_debriefed(show, qtbot):
    app = show(from_gallery("17").with_settings(["learners.0.kind=gibbs"]))
    tray, card = app.window.tray, app.window.centre.labelling_panel.card

    def click(widget):
        qtbot.mouseClick(widget, LEFT)
        return {g.name: [*g.labels.values()] for g in app.settle().labelling.replay.groups}

    def come_back():
        app.window.activateWindow()
        qtbot.waitUntil(app.window.isActiveWindow)

    play_until(app, tray.suggestion.isVisible)
    queries = app.settle().query
    click(tray.more)
    dialog, form = tray.side_by_side, tray.side_by_side.form
    texts = [tile.card.text.toPlainText() for tile in dialog.tiles.values()]
    assert texts == [app.player.data.card(item).text for item in dialog.tiles]
    assert (len(texts), app.settle().query) == (7, queries)
    click([*dialog.tiles.values()][-1])
    qtbot.keyClicks(form.name, "<b>odd")
    form.label.setCurrentIndex(1)
    assert (click(form.know), dialog.isVisible()) == ({"<b>odd": [0] * 6}, False)

    come_back()
    qtbot.mouseClick(
        tray.groups.viewport(), LEFT, pos=tray.groups.visualItemRect(tray.groups.item(0)).center()
    )
    dialog.name.setText("mine")
    qtbot.keyClick(dialog.name, Qt.Key.Key_Return)
    app.settle()
    qtbot.keyClick(dialog.flip, Qt.Key.Key_Down)
    app.settle()
    assert click(dialog.more) == {"mine": [1] * 6}
    assert click(form.know) == {"mine": [1] * 10}
    click(next(iter(dialog.tiles.values())))
    form.label.setCurrentIndex(1)
    assert click(form.know) == {"mine": [1] * 9, "group 2": [0]}
    click(next(iter(dialog.tiles.values())))
    assert click(dialog.back) == {"mine": [1] * 8, "group 2": [0]}
    on_disk = file.read(app.editor.recording_file.kept_in)[0].replay(app.player.data)
    assert on_disk.groups == app.settle().labelling.replay.groups
    dialog.reject()

    come_back()
    app.press(Qt.Key.Key_Backspace, Qt.Key.Key_Backspace)
    assert [tray.groups.item(n).text() for n in range(tray.groups.count())] == ["★ mine: no (10)"]
    assert not card.recall.isVisible()
    app.press(Qt.Key.Key_E, modifier=Qt.KeyboardModifier.ControlModifier)
    view = app.window.centre.debrief
    assert f"after query {queries} (“mine”)" in view.story.text()
    view.pages.tabs[1].click()
    assert (view.maps.isVisible(), view.maps.groups.text()) == (True, "Your groups: mine: no (10)")
    view.grab()


@pytest.mark.slow
def test_a_card_that_resembles_a_group_recalls_its_ruling(show):
    app = show(from_gallery("18").with_settings(["learners.0.kind=passive", "budget=60"]))
    panel, data = app.window.centre.labelling_panel, app.player.data
    assert not panel.examples.accessibleDescription()
    play_until(app, lambda: len(app.settle().labelling.replay.tray) == 3)
    assert "New examples" in panel.examples.accessibleDescription()
    panel.examples.grab()
    app.window.app.labelling.relabel("odd", dict.fromkeys(app.settle().labelling.replay.tray, 0))
    app.settle()
    play_until(app, panel.card.recall.isVisible)
    assert panel.card.recall.text() == "★ This resembles your group “odd”, which you ruled “yes”."
    assert data.groups[data.pool.groups[app.settle().labelling.question.item]] == "ambiguous"


def test_a_conflict_names_an_item_that_was_only_fetched(show):
    app = show(from_gallery("05").with_settings(["oracle.kind=human", "learners.*.epsilon=1e-6"]))
    app.press("0")
    tray = app.window.tray
    tray.read.click()
    tray.side_by_side.more.click()
    items = sorted(app.settle().labelling.replay.tray, key=app.settle().canvas.position)
    app.window.app.labelling.relabel("upside down", {items[0]: 1, items[-1]: 0})
    app.settle()
    assert "in one of your groups" in app.window.centre.labelling_panel.conflict.text.text()
