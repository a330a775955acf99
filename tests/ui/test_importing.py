import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit

from balaf_gui.scenario.document import Document
from balaf_gui.ui.data.dialog import ImportDialog
from tests.helpers import built, finished, from_gallery

KINDS = ("crème brûlée", "<i>pear</i> & co")
FRUIT = "Survey\n\nid;weight;topic;skip;<b>fruit</b>\n" + "".join(
    f"{n};{n * 7 % 11},5;{('', 'odd', 'far')[n % 3]};{n % 4 == 0};{KINDS[n % 2]}\n"
    for n in range(24)
)


@pytest.fixture
def importing(qtbot, tmp_path):
    def opened(content=FRUIT, document=None, *, wait=True):
        (path := tmp_path / "fruit.csv").write_bytes(content.encode("cp1252"))
        document = document or from_gallery("01").moved_to(tmp_path / "s.toml")
        dialog = ImportDialog(document, path, None)
        qtbot.addWidget(dialog)
        dialog.settle = lambda: qtbot.waitUntil(lambda: not dialog.is_busy)
        dialog.document = document
        dialog.show()
        if wait:
            dialog.settle()
        return dialog

    yield opened
    assert not [thread for thread in threading.enumerate() if thread.name == "balaf-background"]


def choose(dialog, chooser, text):
    chooser.setCurrentIndex(at := chooser.findText(text))
    chooser.activated.emit(at)
    dialog.settle()


def imported(dialog):
    dialog.go.click()
    assert dialog.result() == ImportDialog.DialogCode.Accepted
    document = dialog.document.edited(dialog.preview.changes)
    made = built(document.scenario, document.folder)
    if not document.scenario.oracle.is_human:
        assert all(run.queries for run in finished(made))
    return Document.parse(document.text, document.path)


def test_what_was_detected_is_shown_and_only_the_columns_are_written(importing):
    dialog = importing()
    roles = [chooser.currentText() for chooser in dialog.sheet.choosers.values()]
    assert roles == ["Ignore", "Number", "Category", "Category", "Label"]
    shown = [each.box.currentText() for each in dialog.form.keys.values() if each.isVisible()]
    assert shown == ["Western (Windows-1252)", "Semicolon", "Comma: 1,5", "3"]
    assert 'not learn from "id": an ID only tells the rows apart' in dialog.notices.text.text()
    scenario = imported(dialog).scenario
    assert (scenario.title, scenario.oracle.kind) == ("fruit", "perfect")
    assert scenario.dataset.model_dump(exclude_defaults=True) == {
        "path": "fruit.csv", "label": "<b>fruit</b>", "features": ("weight", "topic", "skip"),
    }  # fmt: skip


def test_a_choice_is_written_and_the_features_follow_the_roles(importing):
    dialog = importing(document=imported(importing()))
    choose(dialog, dialog.form.keys["encoding"].box, "Central European")
    for name, role in (("id", "Number"), ("topic", "Ignore"), ("skip", "Label")):
        choose(dialog, dialog.sheet.choosers[name], role)
    assert imported(dialog).scenario.dataset.model_dump(exclude_defaults=True) == {
        "path": "fruit.csv", "label": "skip", "features": ("weight", "id"), "numbers": ("id",),
        "ignore": ("topic",), "encoding": "windows-1250",
    }  # fmt: skip


def test_an_ascii_table_may_gain_a_column_and_accents_and_a_mark(importing, tmp_path):
    rows = [f"{n * n},{('Oslo', 'Bergen')[n % 3 == 0]},{'xy'[n % 2]}" for n in range(20)]
    document = imported(importing("\n".join(["size,town,kind", *rows])))
    grown = [f"{row},{n % 4}" for n, row in enumerate([*rows, *["5,Tromsø,x"] * 9])]
    (tmp_path / "fruit.csv").write_text("\n".join(["size,town,kind,new", *grown]), "utf-8-sig")
    data = built(document.scenario, tmp_path).data
    assert data.classes == ("x", "y")
    cells = {cell for item in range(len(data.pool)) for cell in data.card(item).cells}
    assert ("town", "Tromsø") in cells
    assert {name for name, _ in cells} == {"size", "town"}


@pytest.mark.parametrize(
    ("name", "role", "oracle"), [("skip", "Abstention", "column"), ("topic", "Group", "epiphany")]
)
def test_a_role_brings_its_oracle(importing, name, role, oracle):
    dialog = importing(document=imported(importing()))
    choose(dialog, dialog.sheet.choosers[name], role)
    scenario = imported(dialog).scenario
    assert scenario.oracle.kind == oracle
    if role == "Group":
        assert [region.groups for region in scenario.oracle.regions] == [("far",), ("odd",)]


def test_the_scenarios_own_table_starts_from_its_keys(importing):
    changes = [
        (("title",), "Mine"),
        (("dataset", "test_fraction"), 0.5),
        (("oracle", "kind"), "hard"),
    ]
    document = imported(importing()).edited(changes)
    assert imported(importing(document=document)).scenario == document.scenario


def test_the_first_question_is_which_column_to_learn(importing, qtbot):
    rows = "".join(f"{('wren', 'crow')[n % 2]},{n * 7.5},{2020 + n % 3}\n" for n in range(12))
    dialog = importing(f"species,mass,year\n{rows}")
    choice = dialog.question.choice
    assert (choice.isVisible(), choice.currentText()) == (True, "species:  wren (6), crow (6)")
    assert dialog.minimumSizeHint().height() <= dialog.height() <= 700
    qtbot.keyClick(choice, Qt.Key.Key_Down)
    dialog.settle()
    assert choice.currentData() == "year"
    assert imported(dialog).scenario.dataset.label == "year"
    assert not importing(f"label,mass,year\n{rows}").question.isVisible()


def test_another_label_frees_the_old_one(importing):
    dialog = importing()
    choose(dialog, dialog.sheet.choosers["skip"], "Label")
    assert dialog.sheet.choosers["<b>fruit</b>"].currentText() == "Category"
    assert imported(dialog).scenario.dataset.label == "skip"


def test_a_table_with_no_labels_is_for_a_person(importing, qtbot):
    dialog = importing("text\n" + "".join(f"Some words about item {n}\n" for n in range(30)))
    assert (dialog.go.isEnabled(), dialog.unlabelled.isChecked()) == (True, True)
    dialog.classes.selectAll()
    qtbot.keyClicks(dialog.classes, 'spam, "a, b", ham')
    qtbot.keyClick(dialog.classes, Qt.Key.Key_Return)
    assert dialog.isVisible()
    dialog.settle()
    scenario = imported(dialog).scenario
    assert (scenario.oracle.kind, scenario.dataset.classes) == ("human", ("spam", "a, b", "ham"))


def test_an_error_is_shown_in_place_with_its_line_and_a_way_out(importing):
    dialog = importing("a;kind\n" + "1;x\n2;y\n" * 40 + "1,234;x\n")
    assert 'line 82: column "a" holds "1,234"' in dialog.error.text.text()
    dialog.accept()
    assert dialog.isVisible()
    dialog.error.action.click()
    dialog.settle()
    assert imported(dialog).scenario.dataset.decimal == "comma"


def test_a_wrong_correction_can_be_taken_back(importing):
    dialog = importing()
    choose(dialog, dialog.form.keys["separator"].box, "Comma")
    assert dialog.error.isVisible()
    assert dialog.sheet.item(1, 0).text() == "Survey"
    choose(dialog, dialog.form.keys["separator"].box, "Semicolon")
    assert dialog.go.isEnabled()


def test_markup_is_shown_as_typed_and_every_input_has_a_name(importing):
    dialog = importing()
    assert dialog.sheet.horizontalHeaderItem(4).text() == "<b>fruit</b>"
    assert "&lt;i&gt;pear" in dialog.sheet.item(2, 4).toolTip()
    assert {each.textFormat() for each in dialog.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    inputs = [each for kind in (QComboBox, QLineEdit) for each in dialog.findChildren(kind)]
    assert all(each.accessibleName() or each.parent().accessibleName() for each in inputs)
    assert dialog.minimumSizeHint().width() <= dialog.width() <= 1024
    assert dialog.minimumSizeHint().height() <= dialog.height() <= 700


def test_a_wide_table_shows_both_its_ends_and_all_is_imported(importing):
    rows = [[f"p{n}" for n in range(130)], *([row % 3] * 130 for row in range(9))]
    dialog = importing("\n".join(",".join(map(str, row)) for row in rows))
    assert dialog.sheet.choosers["p129"].currentText() == "Label"
    assert dialog.left_out.text() == "10 columns in the middle are not shown"
    assert imported(dialog).scenario.dataset.features == tuple(rows[0][:-1])


def test_a_large_file_can_be_given_up_while_it_is_read(importing, qtbot):
    dialog = importing("a,b,kind\n" + "1.5,2.5,x\n3.5,4.5,y\n" * 90_000, wait=False)
    assert dialog.is_busy
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    qtbot.waitUntil(lambda: all(t.name != "balaf-background" for t in threading.enumerate()))
    assert dialog.preview.changes == []


MOODS = ["sunny", "rainy"]


def answers(header, row):
    rows = (
        row.format(
            n=n, who=who, mood=MOODS[n % 2] if (n + k) % 5 else ("I can't tell", "off")[k % 2]
        )
        + f",so {MOODS[n % 2]} here {'x' * n}"
        for n in range(30)
        for k, who in enumerate(["ann", "bo", "cy"])
    )
    return "\n".join([header, *rows])


def roles_in(dialog):
    return [chooser.currentText() for chooser in dialog.sheet.choosers.values()]


def test_a_crowd_is_recognised_and_only_its_unknown_answers_are_asked(importing):
    dialog = importing(answers("_unit_id_,worker_id,emotion,body", "{n},{who},{mood}"))
    assert roles_in(dialog) == ["Item", "Labeller", "Answer", "Text"]
    assert not dialog.question.isVisible()
    boxes = {
        box.text().rpartition(" (")[0]: box for box in dialog.unknown.choices if box.isVisible()
    }
    assert [name for name, box in boxes.items() if box.isChecked()] == ["I can't tell"]
    boxes["off"].click()
    dialog.settle()
    document = imported(dialog)
    scenario = document.scenario
    assert scenario.dataset.model_dump(exclude_defaults=True) == {
        "path": "fruit.csv", "features": ("body",), "item_column": "_unit_id_",
        "labeller_column": "worker_id", "answer_column": "emotion",
        "unknown": ("I can't tell", "off"),
    }  # fmt: skip
    assert (scenario.oracle.kind, scenario.learners[0].routing) == ("recorded", "learned")
    assert [learner.kind for learner in scenario.learners] == ["balaf-robust", "gibbs"]
    again = importing(answers("_unit_id_,worker_id,emotion,body", "{n},{who},{mood}"), document)
    assert imported(again).scenario == scenario


def test_a_large_crowd_gets_the_queries_to_judge_each_labeller(importing):
    rows = (
        f"{n % 40},w{n // 8},{MOODS[n % 2]},so {MOODS[n % 2]} {'x' * (n % 40)}" for n in range(400)
    )
    dialog = importing("\n".join(["item,worker,answer,text", *rows]))
    assert dialog.document.edited(dialog.preview.changes).scenario.budget == 6 * 50


def test_a_crowd_with_other_names_is_told_column_by_column(importing):
    dialog = importing(answers("nr,von,urteil,satz", "{n},{who},{mood}"))
    choose(dialog, dialog.sheet.choosers["nr"], "Item")
    assert (roles_in(dialog)[0], dialog.go.isEnabled()) == ("Item", False)
    choose(dialog, dialog.sheet.choosers["von"], "Labeller")
    assert roles_in(dialog) == ["Item", "Labeller", "Answer", "Text"]
    assert imported(dialog).scenario.oracle.kind == "recorded"


def test_columns_that_agree_are_labellers_until_told_otherwise(importing):
    rows = (
        f"{n * n},{MOODS[n % 2]},{MOODS[n % 2] * (n % 3 > 0)},{MOODS[n % 2 or n < 4]}"
        for n in range(30)
    )
    dialog = importing("\n".join(["size,ann,bo,cy", *rows]))
    assert roles_in(dialog) == ["Number", *["One labeller"] * 3]
    choose(dialog, dialog.sheet.choosers["cy"], "Label")
    dataset = imported(dialog).scenario.dataset
    assert (dataset.labeller_columns, dataset.label) == (("ann", "bo"), "cy")


def test_the_dialog_asks_whether_minus_one_means_unlabelled(importing):
    dialog = importing(
        "size,label\n" + "".join(f"{n * n},{max(n % 4 - 2, -1)}\n" for n in range(20))
    )
    assert dialog.unknown.choices[0].text() == "-1 (10)"
    dialog.unknown.choices[0].click()
    dialog.settle()
    dataset = imported(dialog).scenario.dataset
    assert (dataset.start_from_labels, dataset.classes) == (True, ("0", "1"))


@pytest.mark.parametrize("rows", [12, 500])
@pytest.mark.parametrize(
    "form", ["id,text\n{n},{text}", "text,id\n{text},{n}", "id,text,label\n{n},{text},"]
)
def test_ids_and_texts_open_as_unlabelled(importing, form, rows):
    header, row = form.split("\n")
    texts = (f"some words {'abc'[n % 3]} on {min(n, rows - 3)}" for n in range(rows))
    lines = (row.format(n=n, text=text) for n, text in enumerate([*texts, "some words a on 0"]))
    scenario = imported(importing("\n".join([header, *lines]))).scenario
    assert (scenario.oracle.kind, scenario.dataset.features) == ("human", ("text",))


def test_one_click_imports_right_after_the_classes_were_typed(importing, qtbot):
    dialog = importing(
        "id,text\n" + "".join(f"{n},a few words about {'xyz'[n % 3] * n}\n" for n in range(20))
    )
    dialog.classes.selectAll()
    qtbot.keyClicks(dialog.classes, "good, bad")
    dialog.classes.editingFinished.emit()
    qtbot.mouseClick(dialog.go, Qt.MouseButton.LeftButton)
    dialog.settle()
    assert dialog.result() == ImportDialog.DialogCode.Accepted
    assert dialog.preview.data.classes == ("good", "bad")


def test_gaps_in_a_table_of_two_numbers_are_said_to_be_filled(importing):
    rows = (f"{n / 7 if n % 5 else ''},{n * 7 % 11}.5,{'ab'[n % 2]}\n" for n in range(24))
    dialog = importing("width,height,label\n" + "".join(rows))
    assert 'Filled in 5 missing values: 5 in "width"' in dialog.notices.text.text()
    assert "the pool's median" in dialog.summary.text()
