"""The Help menu's sheets, and the terms that explain themselves."""

from PySide6.QtCore import QEvent, QPoint, Qt, QUrl
from PySide6.QtGui import QHelpEvent, QTextDocument
from PySide6.QtWidgets import QApplication, QToolTip

from balaf_gui.app.commands import COMMANDS
from balaf_gui.explain.glossary import Glossary
from balaf_gui.ui.shell.help_sheets import CommandSheet, ManualSheet
from balaf_gui.ui.widgets.keys import sequences, written
from balaf_gui.ui.widgets.terms import with_terms


def as_shown(html):
    document = QTextDocument()
    document.setHtml(html)
    return document.toPlainText()


def tip_at(widget, point):
    QToolTip.showText(QPoint(), "none", widget)
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, point, QPoint(5, 5)))
    return as_shown(QToolTip.text())


def test_terms_are_whole_words_and_the_longest_wins():
    text = "Oracular-EPICAL maps Queries, a wasted query, r̃(x) and ⊥ in a local whirlpool. β=1"
    names = [term.name for term in Glossary().terms_in(text)]
    assert names == ["Oracular-EPICAL", "query", "wasted query", "r̃", "⊥", "β"]


def test_no_wording_stands_for_two_terms():
    glossary = Glossary()
    for term in glossary.terms.values():
        for form in (term.name, *term.forms):
            assert glossary.terms_in(form) == [term]


def test_a_term_is_marked_once_and_markup_stays_text(qapp):
    text, seen = 'An <a href="x">oracle</a> & an oracle\nspend a budget', {"budget"}
    html = with_terms(text, seen)
    assert as_shown(html) == text
    assert html.count("<a ") == 1
    assert seen == {"budget", "oracle"}


def test_a_click_on_a_term_explains_it_and_leaves_the_keys(show, qtbot):
    app = show()
    description = app.window.centre.description
    qtbot.mouseClick(description, Qt.MouseButton.LeftButton, pos=QPoint(12, 8))
    assert Glossary().terms["Gibbs"].text in as_shown(QToolTip.text())
    assert app.press(Qt.Key.Key_Right).query == 1


def test_painted_words_explain_themselves(show):
    app = show()
    app.press(Qt.Key.Key_End)
    stage, terms = app.stage.viewport(), Glossary().terms
    area = app.stage.maps_shown()[1].area.toRect()
    assert terms["r̃"].text in tip_at(stage, area.topLeft() + QPoint(20, -33))
    assert terms["r̃"].text in tip_at(stage, area.bottomLeft() + QPoint(10, 9))
    assert terms["BALAF"].text in tip_at(stage, QPoint(60, area.top() - 10))
    assert terms["AUAC"].text in tip_at(stage, stage.rect().bottomRight() - QPoint(60, 60))
    assert any(terms["⊥"].text in tip_at(stage, QPoint(x, 9)) for x in range(20, 300, 40))
    assert terms["r̃"].text in tip_at(app.window.inspector.formula, QPoint(80, 18))
    assert terms["oracle"].text in as_shown(app.window.setup.sections["Oracle"].heading.toolTip())


def test_the_menus_are_short_and_the_search_finds_and_runs_any_command(show, qtbot):
    app = show()
    entries = [
        entry for title in app.window.menuBar().actions() for entry in title.menu().actions()
    ]
    entries += [inner for entry in entries if entry.menu() for inner in entry.menu().actions()]
    assert 30 < sum(not entry.isSeparator() for entry in entries) <= 50
    app.press(Qt.Key.Key_F1)
    sheet = app.window.findChild(CommandSheet)
    lines = map(sheet.list.topLevelItem, range(sheet.list.topLevelItemCount()))
    listed = {line.text(0): line.text(1) for line in lines}
    assert listed == {
        each.caption: " or ".join(map(written, sequences(each.keys))) for each in COMMANDS.values()
    }
    qtbot.keyClicks(sheet.search, "END run\r")
    assert app.settle().query == 60


def test_the_manual_opens_and_its_links_lead_to_their_headings(show):
    window = show().window
    window.commands["help.manual"].trigger()
    sheet = window.findChild(ManualSheet)
    assert sheet.text.toPlainText().startswith("For newcomers")
    sheet.text.anchorClicked.emit(QUrl("window.md#keys"))
    assert sheet.text.toPlainText().startswith("The window")
    assert (height := sheet.text.verticalScrollBar().value()) > 500
    sheet.text.anchorClicked.emit(QUrl("sweeps.md"))
    sheet.back.click()
    assert sheet.text.toPlainText().startswith("The window")
    assert sheet.text.verticalScrollBar().value() == height
    sheet.back.click()
    assert sheet.text.toPlainText().startswith("For newcomers")
    assert not sheet.back.isEnabled()


def test_the_glossary_is_a_page_of_the_manual(show):
    window = show().window
    window.commands["help.glossary"].trigger()
    shown = window.findChild(ManualSheet).text.toPlainText()
    assert [term.name for term in Glossary().terms.values() if term.text not in shown] == []


def test_a_text_gets_the_height_of_all_its_lines(show):
    app = show()
    description = app.window.centre.description
    heights = []
    for words in ("A few words.", "Many words. " * 80):
        app.editor.edit((("description",), words))
        app.settle()
        app.qtbot.wait(10)
        heights.append(description.height())
    assert heights[1] > 4 * heights[0]
