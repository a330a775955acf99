"""The application in asyncio's loop, with no Qt."""

import shutil
import subprocess
import sys

import pytest

from balaf_gui.app.commands import COMMANDS
from balaf_gui.app.labelling import CLASS_KEYS, answer_keys
from balaf_gui.app.view import Page, Tool
from balaf_gui.core.events import ABSTAIN
from balaf_gui.recordings import file
from balaf_gui.recordings.item_keys import OtherDataError
from balaf_gui.recordings.recorder import open_file, recording_to
from balaf_gui.scenario.document import Document
from tests.helpers import FORMATS, from_gallery


def answer(app, *replies):
    """Return each card's text with its answer."""
    given = {}
    for reply in replies:
        given[app.player.snapshot.card(app.labelling.shown.item).text] = reply
        app.labelling.answer(reply)
        app.settle()
    return given


def standing(app):
    snapshot = app.player.snapshot
    return {snapshot.card(i).text: reply for i, reply in snapshot.labelling.replay.answers.items()}


def test_it_loads_no_qt():
    code = "import sys, balaf_gui.app.commands; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_first_answer_goes_into_a_new_recording(start, tmp_path):
    path = tmp_path / "new.balaf"
    app = start(*recording_to(path, from_gallery("16").path, None))
    assert file.read(path)[0].is_blank
    app.labelling.answer(ABSTAIN)
    assert file.read(path)[0].answers == 1
    app.settle()
    assert [query.reply for query in app.player.snapshot.frames[0].queries] == [ABSTAIN]


@pytest.fixture
def notes(tmp_path):
    """A released recording of a folder with no labels, cut to two answers."""
    own = shutil.copytree(FORMATS / "release-1/recordings", tmp_path / "own")
    path = own / "unlabelled-folder.balaf"
    path.write_bytes(b"".join(path.read_bytes().splitlines(True)[:4]))
    return path


def test_answers_follow_their_items_when_files_come_and_go(start, notes):
    app, folder = start(*open_file(notes)), notes.parent / "notes"
    answer(app, 0, ABSTAIN, 1)
    late = app.labelling.labelling.tray[0][0]
    app.labelling.relabel("late", {late: 1})
    app.settle()
    before = standing(app)
    assert len(before) == 5
    for number in range(4):
        (folder / f"a{number}.txt").write_text(f"A fresh crate, number {number}, from the market.")
    (folder / "keep").rename(folder / "moved")
    app = start(*open_file(notes))
    assert (standing(app), app.player.snapshot.labelling.replay.notices) == (before, ())
    before |= answer(app, 1, 0)
    gone = next(f for f in folder.rglob("*.txt") if f.read_text("utf-8").strip() in before)
    text = gone.read_text("utf-8")
    gone.unlink()
    app = start(*open_file(notes))
    assert standing(app) == {card: y for card, y in before.items() if card != text.strip()}
    assert "about 1 item " in app.player.snapshot.notices[-1]
    before |= answer(app, 0)
    gone.write_text(text, "utf-8-sig", newline="\r\n")
    assert standing(start(*open_file(notes))) == before


def test_a_released_recording_has_no_keys_so_changed_data_is_refused(start, notes):
    (notes.parent / "notes/new.txt").write_text("A fresh crate from the market.")
    assert isinstance(start(*open_file(notes)).player.problem, OtherDataError)


@pytest.mark.parametrize(
    ("classes", "keys"),
    [("3 5 8", "358"), ("0 1", "O1"), ("pear 1 apple", "213"), ("9 10 11", "912"), ("a b", "12")],
)
def test_a_class_that_is_a_digit_has_that_key(classes, keys):
    assert answer_keys(classes.split()) == {**dict(enumerate(keys)), ABSTAIN: "0"}


def test_no_two_commands_or_answers_share_a_key():
    keys = [*CLASS_KEYS, "0", *(key for each in COMMANDS.values() for key in each.keys.split())]
    assert len(keys) == len(set(keys))


def test_commands_replace_the_view_and_the_run_follows(start):
    app = start(from_gallery("01"))
    first = app.view.state
    for command in ("run.step", "run.step", "run.follow", "tool.paint", "view.present"):
        COMMANDS[command].run(app)
        app.settle()
    state, snapshot = app.view.state, app.player.snapshot
    assert (state.query, state.focus, state.tool, state.set_up) == (2, 1, Tool.PAINT, False)
    assert (snapshot.query, snapshot.truth is not None) == (2, True)
    app.view.change(**vars(first))
    app.settle()
    assert (app.view.state, app.player.snapshot.query) == (first, 0)
    app.view.change(speed=1000)
    COMMANDS["run.play"].run(app)
    app.settle()
    assert app.player.snapshot.query == 60
    COMMANDS["view.next-page"].run(app)
    COMMANDS["run.start"].run(app)  # It belongs to the stage.
    assert (app.view.state.page, app.view.state.query) == (Page.SWEEP, 60)


def test_a_blind_region_keeps_its_rows_when_they_are_numbered_again(start, tmp_path):
    def write(values):
        lines = "".join(f"{n},{x}.5,{x % 7},{'ab'[x % 2]}\n" for n, x in enumerate(values, 1))
        (tmp_path / "d.csv").write_text(f"id,x,y,label\n{lines}")

    def blind(app):
        data = app.player.data
        (region,) = app.editor.document.scenario.oracle.blind_spots(data)
        return {data.card(i).cells for i, d in enumerate(region.depth(data.pool)) if d > 0}

    write(range(40))
    (tmp_path / "test.csv").write_text("x,y,label\n0.1,1,a\n1.1,2,b\n")
    text = """format = 2
    dataset = { kind = "table", path = "d.csv", test_path = "test.csv" }
    oracle = { kind = "perfect" }
    learners = [{ kind = "gibbs" }]"""
    app = start(Document.parse(text, tmp_path / "s.toml"))
    region = {"kind": "items", "items": [str(app.player.data.key(item)) for item in range(3)]}
    app.editor.edit((("oracle",), {"kind": "regions", "regions": [region]}))
    app.settle()
    before = blind(app)
    write(reversed(range(41)))
    assert blind(start(app.editor.document)) == before
    assert len(before) == 3


def test_a_late_picture_with_a_learner_that_was_undone_is_not_drawn(start):
    app, drawn = start(from_gallery("01")), []
    player, before = app.player, app.player.snapshot
    app.editor.edit((("learners", 2), {"kind": "passive"}))
    app.settle()
    late = player.worker.newest, player.snapshot
    player.snapshot = before  # As if that picture were still on its way.
    player.drawn.connect(lambda: drawn.append(len(player.snapshot.frames)))
    app.editor.undo()
    player.worker.finished.emit(*late)
    app.settle()
    assert drawn == [2]
