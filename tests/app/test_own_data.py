"""Somebody labels their own data over several days, and edits it and the set-up in between."""

import numpy as np
import openpyxl
import pytest

from balaf_gui.cli import main
from balaf_gui.core.cache import Cache
from balaf_gui.core.progress import silent
from balaf_gui.explain.why import explain
from balaf_gui.recordings.class_names import renaming
from balaf_gui.recordings.opening import load
from balaf_gui.recordings.recorder import open_file
from balaf_gui.scenario.gallery import blank
from balaf_gui.scenario.starters import with_folder
from balaf_gui.ui.data.preview import look
from tests.app.test_application import answer


@pytest.fixture
def table(tmp_path):
    """A third of its labels are blank."""
    rows = enumerate(np.random.default_rng(0).normal(size=(45, 3)).round(3))
    lines = (
        f"{a},{b},{c},{('apple' if a > 0 else 'pear') * (n % 3 > 0)}\n" for n, (a, b, c) in rows
    )
    (path := tmp_path / "t.csv").write_text("a,b,c,label\n" + "".join(lines))
    return path


def imported(path, **keys):
    return blank().edited(look(blank(), {"path": str(path), **keys}, Cache(), silent).changes)


def unlabelled(path):
    return imported(path, unlabelled=True, classes=["apple", "pear"], ignore=["label"])


def rename(app, old, new):
    app.editor.edit(*renaming(app.editor.document.scenario, app.player.data.classes, old, new))
    app.settle()


def said(app):
    app.settle()
    return [app.player.data.classes[y] for y in app.labelling.labelling.replay.answers.values()]


def test_the_labels_that_a_table_came_with_follow_a_renaming(start, table):
    app = start(imported(table))
    known = app.player.data.known_labels
    rename(app, "apple", "crab")
    rename(app, "crab", "Malus")
    assert len(known) == 30
    assert app.player.data.known_labels == known
    assert not any("no class" in notice for notice in app.player.snapshot.notices)


def test_undo_takes_back_an_answer_after_the_scenario_is_saved(start, table):
    app = start(unlabelled(table))
    rename(app, "apple", "crab")
    answer(app, 0, 1, 0)
    for folder in (table.parent, table.parent / "elsewhere"):
        folder.mkdir(exist_ok=True)
        app.editor.save_as(folder / "s.toml")
    app.editor.undo()
    assert app.editor.document.scenario.dataset.classes == ("crab", "pear")
    assert said(app) == ["crab", "pear"]
    assert len(load(app.editor.recording_file.kept_in).replay.answers) == 2


def test_answers_that_were_undone_past_an_edit_of_the_data_can_be_redone(start, table):
    app = start(unlabelled(table))
    answer(app, 0, 1)
    header, *rows = table.read_text().splitlines(True)
    table.write_text("".join([header, *reversed(rows)]))
    app = start(*open_file(app.editor.recording_file.kept_in))
    answer(app, 1)
    before = app.labelling.labelling.replay.answers
    for turn in [app.editor.undo] * 3 + [app.editor.redo] * 3:
        turn()
        app.settle()
    assert app.labelling.labelling.replay.answers == before
    assert load(app.editor.recording_file.kept_in).replay.answers == before


def test_saving_a_recording_where_it_is_keeps_a_renaming(start, table):
    app = start(unlabelled(table))
    answer(app, 0, 1)
    app = start(*open_file(path := app.editor.recording_file.kept_in))
    rename(app, "apple", "crab")
    assert app.editor.is_modified
    app.editor.recorder.save_as(app.editor.document, path)
    assert load(path).experiment.data.classes == ("crab", "pear")
    assert not app.editor.is_modified


def test_a_learner_that_has_only_picked_labels_does_not_only_guess(start, table, capsys):
    app = start(unlabelled(table))
    for item in range(4):
        app.labelling.pick(item)
        answer(app, item % 2)
    path, out = app.editor.recording_file.kept_in, table.with_name("out.csv")
    assert main(["predict", str(path), str(table), "--out", str(out)]) == 0
    assert "guesses" not in capsys.readouterr().err


def test_the_runner_up_is_no_item_of_the_spot_check(start, table):
    app = start(unlabelled(table))
    answer(app, 0, 1)
    app.labelling.begin_check()
    app.settle()
    answer(app, *[0, 1] * 10)
    checks = app.labelling.labelling.replay.unasked.checks
    for turn in range(10):
        _, runner_up = explain(app.player.snapshot, 0).cases
        assert runner_up.item not in checks
        answer(app, turn % 2)


def test_an_edit_of_the_scenario_reads_a_file_that_was_edited_in_a_subfolder(start, tmp_path):
    for n in range(12):
        (folder := tmp_path / "d" / "ab"[n % 2]).mkdir(parents=True, exist_ok=True)
        (folder / f"{n}.txt").write_text(f"crisp and sweet, number {n}")
    app = start(blank().edited(with_folder(blank(), tmp_path / "d")))
    path = tmp_path / "d" / app.player.data.source(0)
    path.write_text("crisp and sour")
    app.editor.edit((("budget",), 5))
    app.settle()
    data = app.player.data
    assert "crisp and sour" in [data.card(item).text for item in range(len(data.pool))]


def test_answers_stay_when_the_sheet_or_the_label_column_gets_a_name(start, table):
    def workbook(title):
        book = openpyxl.Workbook()
        book.active.title = title
        for line in table.read_text().splitlines():
            book.active.append(line.split(","))
        book.save(path := table.with_suffix(".xlsx"))
        return path

    app = start(unlabelled(workbook("Sheet1")))
    answer(app, 0, 1)
    workbook("Fruit")
    app = start(*open_file(app.editor.recording_file.kept_in))
    app.editor.edit((("dataset", "sheet"), "Fruit"))
    assert said(app) == ["apple", "pear"]
    app.editor.edit((("dataset", "ignore"), None), (("dataset", "label"), "label"))
    assert said(app) == ["apple", "pear"]
    answer(app, 0)
    app.editor.edit((("dataset", "features"), ["a", "b"]), (("dataset", "label"), "c"))
    assert said(app) == []
