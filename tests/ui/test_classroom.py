import gc
import threading
import time

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QWidget
from shiboken6 import isValid

from balaf_gui.core.events import ABSTAIN
from balaf_gui.engine import metrics
from balaf_gui.ui.teaching.classroom import dialog as class_dialog
from balaf_gui.ui.teaching.classroom.dialog import ClassDialog
from balaf_gui.ui.widgets import theme
from tests.recordings.test_classroom import TABLE, hand_in, rows_of, write_table
from tests.ui.plotted import at, charts

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key


def readers():
    return [thread for thread in threading.enumerate() if thread.name == "balaf-background"]


def delete_closed():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("class")
    write_table(made, ("R&D", "<b>b"))
    for n in (1, 2, 3, 4):
        hand_in(made / f"student-0{n}.balaf", n, 6 + n, "<i>odd" * (n % 2), dataset=TABLE)
    hand_in(made / "line.balaf", 0, 2, dataset='kind = "uniform-line"')
    (made / "torn.balaf").write_text("{")
    return made


@pytest.fixture
def open_class(qtbot):
    theme.apply(theme.LIGHT)
    parent = QWidget()

    def opened(folder, wait=True):
        dialog = ClassDialog(folder, [], parent)
        dialog.resize(1024, 700)
        with qtbot.waitActive(dialog):
            dialog.show()
            dialog.activateWindow()
        if wait:
            qtbot.waitUntil(lambda: dialog.classroom is not None, timeout=30_000)
            QApplication.processEvents()
        return dialog

    gc.disable()
    yield opened
    parent.deleteLater()
    delete_closed()
    gc.collect()
    gc.enable()
    assert not readers()


def test_the_keyboard_sorts_the_students_and_opens_one(qtbot, open_class, folder):
    dialog = open_class(folder)
    picked = []
    dialog.stage_wanted.connect(lambda work, path, words: picked.append(path))
    for key in (Key.Key_Right, Key.Key_Space, Key.Key_Space, Key.Key_Up, Key.Key_Return):
        qtbot.keyClick(dialog.focusWidget(), key)
    page = dialog.page
    assert [page.table.item(line, 1).text() for line in range(4)] == ["10", "9", "8", "7"]
    assert picked == [folder.resolve() / "student-02.balaf"]
    assert page.curves.selected == 1
    reached = []
    for _ in range(10):
        qtbot.keyClick(dialog.focusWidget(), Key.Key_Tab)
        reached.append(dialog.focusWidget())
    assert {page.open, page.lists[0].list, dialog.sets, dialog.save} <= set(reached)
    page.side.tabs[1].setFocus()
    qtbot.keyClick(dialog.focusWidget(), Key.Key_Space)
    assert page.side.currentWidget().list.accessibleName() == "Items: Most ⊥"


def test_a_curve_leads_to_its_student_and_skips_count_as_first_given(qtbot, open_class, folder):
    page = open_class(folder).page
    curve = page.cohort.curves[3]
    end = at(charts(page.curves)[0], len(curve) - 1, 100 * curve[-1])
    qtbot.mouseClick(page.curves.viewport(), LEFT, pos=end.toPoint() - QPoint(1, 0))
    assert page.table.student.name == "student-04"
    students = page.cohort.students
    first = sum([*each.replay.first_replies.values()].count(ABSTAIN) for each in students)
    assert first > sum(split.abstained for split in page.cohort.splits())
    assert sum(split.abstained for split in page.lists[1].ranked) == first


def test_every_set_fits_has_names_and_shows_markup_as_typed(open_class, folder):
    dialog = open_class(folder)
    assert "torn.balaf: is not a recording" in dialog.reasons.toPlainText()
    page = dialog.page
    assert "<i>odd" in charts(page.curves)[0].shown.series[-1].note
    assert "&lt;i&gt;odd" in page.table.item(0, page.table.keys.index("Epiphanies")).toolTip()
    assert "said <b>b" in page.lists[0].list.item(0).text()
    for index, students in enumerate((4, 1)):
        dialog.sets.setCurrentIndex(index)
        dialog.sets.activated.emit(index)
        assert dialog.page.table.model().rowCount() == students
        assert dialog.grab().size().toTuple() == (1024, 700)
        for widget in filter(QWidget.isVisible, dialog.findChildren(QWidget)):
            if isinstance(widget, QLabel):
                assert widget.textFormat() == Qt.TextFormat.PlainText
            elif widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                assert widget.accessibleName() or QAbstractButton.text(widget)
    assert dialog.page.lists[0].note.text().startswith("0 of the 2 items")


def test_saving_asks_for_a_file_and_spares_the_data(open_class, folder, tmp_path):
    dialog = open_class(folder)
    dialog.save.menu().actions()[0].trigger()
    chooser = dialog.findChild(QFileDialog)
    chooser.fileSelected.emit(str(tmp_path / "class.csv"))
    chooser.reject()
    assert len(rows_of(tmp_path / "class.csv")) == 7 + 8 + 9 + 10
    chooser.fileSelected.emit(str(folder / "data.csv"))
    assert dialog.alert.isVisible()
    assert list(rows_of(folder / "data.csv")[0]) == ["x", "y", "kind"]


def test_data_without_accuracy_plots_abstentions(open_class, folder, monkeypatch):
    monkeypatch.setattr(metrics, "accuracy", lambda *_: float("nan"))
    page = open_class(folder).page
    assert "⊥" in page.curves.measure.title
    assert "Accuracy" not in page.table.keys


def test_an_empty_folder_says_so(open_class, tmp_path):
    dialog = open_class(tmp_path)
    assert "no homework or recording" in dialog.summary.text()
    assert not dialog.save.isVisible()


@pytest.mark.parametrize("way", ["cancel", "escape", "deleted"])
def test_leaving_while_it_reads_ends_the_thread(qtbot, open_class, tmp_path, monkeypatch, way):
    def endless(folder, recent, lesson, progress):
        while True:
            progress("Reading", 0.5)
            time.sleep(0.005)

    monkeypatch.setattr(class_dialog, "read_class", endless)
    dialog = open_class(tmp_path, wait=False)
    qtbot.waitUntil(lambda: dialog.bar.value() == 500)
    if way == "cancel":
        qtbot.mouseClick(dialog.cancel, LEFT)
    elif way == "escape":
        qtbot.keyClick(dialog, Key.Key_Escape)
    else:
        dialog.deleteLater()
    delete_closed()
    assert not isValid(dialog)
    assert not readers()
