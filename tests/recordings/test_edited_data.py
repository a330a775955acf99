"""The day after: the data or a setting has been edited, and every answer is still on its item."""

import csv
import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balaf_gui import api
from balaf_gui.app.room.cards import PhoneCards
from balaf_gui.app.room.dealer import Dealer
from balaf_gui.app.room.roster import RefusedError, Roster
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import silent
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.session import Session
from balaf_gui.recordings import file
from balaf_gui.recordings.entries import QueryEntry
from balaf_gui.recordings.opening import load
from balaf_gui.recordings.recording import Recording, recorded_data
from balaf_gui.scenario.build import build
from balaf_gui.scenario.document import Document
from tests.helpers import FORMATS
from tests.person import Person

CASES = Path(__file__).parent / "changed-data"
SCENARIO = """format = 2
budget = 200
dataset = { kind = "table", path = "d.csv", %s }
oracle = { kind = "human" }
model = { representation = "raw" }
learners = [{ kind = "gibbs" }]
"""
UNLABELLED, LABELLED = 'unlabelled = true, classes = ["a", "b"]', 'label = "kind"'


def write(folder, rows, encoding="utf-8"):
    names = [name for name in rows[0] if not name.startswith("_")]
    with (folder / "d.csv").open("w", newline="", encoding=encoding) as out:
        writer = csv.DictWriter(out, names, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


def sit_down(document, recording=None):
    data = recorded_data(recording, document.scenario, document.folder, silent, None)
    person = Person(build(document.scenario, data, document.folder), document=document)
    if recording:
        person.recording = recording.under(document)
        person.session = Session(
            person.session.experiment, Canvas.of(data), person.recording.replay(data)
        )
    return person


@pytest.mark.parametrize("case", sorted(path.name for path in CASES.iterdir()))
def test_a_released_recording_follows_its_rows_into_changed_data(case, tmp_path):
    folder = shutil.copytree(CASES / case, tmp_path / case)
    recording = file.read(folder / "r.balaf")[0]
    before = list(csv.DictReader((folder / "before.csv").open(encoding="utf-8-sig")))
    asked = [entry for entry in recording.entries if isinstance(entry, QueryEntry)]
    loaded = load(folder / "r.balaf")
    data, answers = loaded.experiment.data, loaded.replay.answers
    found = {data.source(item): data.classes[label] for item, label in answers.items()}
    assert found == {before[entry.item]["id"]: entry.answer for entry in asked}
    assert not loaded.replay.notices


def new_row(rng, serial, ids):
    words = ["crisp", "sweet", "sour", "soft", "très", "red", "firm"]
    row = {"id": f"K{serial * 7}" if ids == "lasting" else serial + 1} if ids else {}
    row |= {"text": " ".join(rng.sample(words, 3)), "size": f"{serial * 1.5 + rng.random():.12f}"}
    return row | {"notes": "", "kind": "ab"[serial % 2], "_serial": serial}


def edit(rows, how, rng, ids):
    """Do to the table what its owner might. Each row keeps its hidden serial number."""
    fresh = max(row["_serial"] for row in rows) + 1000
    if how == "sort":
        rows.sort(key=lambda row: row["text"], reverse=rng.random() < 0.5)
    elif how == "insert":
        rows.insert(rng.randrange(len(rows)), dict.fromkeys(rows[0], "") | new_row(rng, fresh, ids))
    elif how == "delete":
        del rows[rng.randrange(len(rows))]
    elif how == "excel":
        for row in rows:
            row["size"] = f"{float(row['size']):.10g}"
    elif how == "note":
        rng.choice(rows)["notes"] = "look at this again"
    elif how == "column":
        for row in rows:
            row["extra"] = rng.random()
    elif how == "reword" and ids == "lasting":
        rng.choice(rows)["text"] += " indeed"
    elif how == "copy" and ids == "lasting":
        rows.insert(0, rng.choice(rows) | {"id": f"K{fresh * 7}", "_serial": fresh})
    for number, row in enumerate(rows if ids == "counting" else (), 1):
        row["id"] = number


EDITS = [
    "sort",
    "insert",
    "delete",
    "excel",
    "note",
    "column",
    "reword",
    "copy",
    "seed",
    "answer",
    "answer",
]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from(EDITS), min_size=2, max_size=9),
    st.sampled_from(["lasting", "counting", None]),
    st.sampled_from([UNLABELLED + ', ignore = ["kind"]', LABELLED]),
    st.integers(0, 1000),
)
def test_after_any_edits_each_answer_is_on_its_item_or_counted(
    tmp_path_factory, edits, ids, keys, seed
):
    folder, rng = tmp_path_factory.mktemp("edits"), random.Random(seed)
    rows = [new_row(rng, serial, ids) for serial in range(30)]
    document, recording, said = Document.parse(SCENARIO % keys, folder / "s.toml"), None, {}
    for step, how in enumerate(["answer", *edits]):
        edit(rows, how, rng, ids)
        write(folder, rows, "utf-8-sig" if how == "excel" else "utf-8")
        document = document.edited([(("seed",), step)]) if how == "seed" else document
        person = sit_down(document, recording)
        serials = [rows[row]["_serial"] for row in person.data.pool_rows[0]]
        for _ in range(4 * (how == "answer")):
            label = rng.randrange(2)
            if person.labelling.question:
                said[serials[person.answer(label)]] = label
        (folder / "r.balaf").write_bytes(
            file.encode(person.recording.entries, folder / "r.balaf", from_the_start=True)
        )
        recording, replay = file.read(folder / "r.balaf")[0], person.session.replay
        there = {row["_serial"] for row in rows}
        assert {serials[i]: y for i, y in replay.answers.items()} == {
            s: y for s, y in said.items() if s in there
        }
        gone = len(said.keys() - there)
        assert [f"about {gone} item" in notice for notice in replay.notices] == [True] * bool(gone)
        assert "extra" not in person.data.identity.columns.features


def answers_by_serial(person, rows):
    serials = [rows[row]["_serial"] for row in person.data.pool_rows[0]]
    return {serials[item]: label for item, label in person.session.replay.answers.items()}


def answered_table(folder, rows, keys):
    write(folder, rows)
    person = sit_down(Document.parse(SCENARIO % keys, folder / "s.toml"))
    for turn in range(12):
        person.answer(turn % 2)
    return person.recording, answers_by_serial(person, rows)


@pytest.mark.parametrize(
    ("first", "step", "printed"),
    [(1.2345e-6, 1.37e-8, ".2E"), (1.7e12, 123456789, ".5E"), (1.7e12, 1, ".0f")],
)
def test_answers_outlast_excels_exponents_and_close_numbers_stay_apart(
    tmp_path, first, step, printed
):
    rows = [{"x": first + step * n * n, "y": n % 2, "_serial": n} for n in range(30)]
    recording, said = answered_table(tmp_path, rows, UNLABELLED)
    write(tmp_path, rows := [row | {"x": format(row["x"], printed)} for row in reversed(rows)])
    assert answers_by_serial(sit_down(recording.document, recording), rows) == said


def test_answers_outlast_another_spelling_of_their_classes(tmp_path):
    rows = [new_row(random.Random(serial), serial, None) for serial in range(30)]
    recording, said = answered_table(tmp_path, rows, LABELLED)
    write(tmp_path, rows := [row | {"kind": row["kind"].upper()} for row in rows])
    assert answers_by_serial(sit_down(recording.document, recording), rows) == said


def test_a_text_file_is_the_same_item_with_other_spaces(tmp_path):
    (folder := tmp_path / "d").mkdir()
    for n in range(12):
        (folder / f"{n}.txt").write_text(f"crisp and {['sweet', 'sour'][n % 2]}\nnumber {n}")
    text = (SCENARIO % UNLABELLED).replace('"table", path = "d.csv"', '"folder", path = "d"')
    person = sit_down(Document.parse(text, tmp_path / "s.toml"))
    said = {person.data.source(person.answer(turn % 2)): turn % 2 for turn in range(6)}
    for path in folder.iterdir():
        path.write_text(path.read_text().replace("\n", " \n") + "\n")
    later = sit_down(person.recording.document, person.recording)
    assert {later.data.source(i): y for i, y in later.session.replay.answers.items()} == said


def test_a_recorded_crowd_counts_the_answers_whose_rows_are_gone(tmp_path):
    rows = [new_row(random.Random(serial), serial, None) for serial in range(30)]
    recording, said = answered_table(tmp_path, rows, LABELLED)
    (path := tmp_path / "r.balaf").write_bytes(
        file.encode(recording.entries, path, from_the_start=True)
    )
    write(tmp_path, [row for row in rows if row["_serial"] != min(said)])
    crowd = recording.document.edited([(("oracle",), {"kind": "recorded", "path": path.name})])
    with pytest.warns(UserWarning, match="r.balaf: .* Set aside: the answers about 1 item"):
        api.run(api.load(crowd.saved_as(tmp_path / "crowd.toml").path))


def two_clouds(folder, learners):
    x = np.random.default_rng(0).normal(size=(200, 3)) + 2 * (np.arange(200) % 2)[:, None]
    write(folder, [{"a": a, "b": b, "c": c, "kind": "ab"[n % 2]} for n, (a, b, c) in enumerate(x)])
    document = Document.parse(SCENARIO % LABELLED, folder / "s.toml")
    person = sit_down(document.edited([(("learners",), [{"kind": kind} for kind in learners])]))
    for _ in range(20):
        person.answer(person.truth())
    return person


@pytest.mark.parametrize(
    "change",
    [(("learners", 0, "kind"), kind) for kind in ("passive", "balaf-robust", "passive-online")]
    + [(("seed",), 5), (("budget",), 3), (("given_labels",), 5)],
)
def test_every_learner_learns_from_all_the_answers_whatever_is_changed(tmp_path, change):
    before = two_clouds(tmp_path, ["gibbs"])
    document = before.recording.document.edited([change])
    assert before.recording.fits(document.scenario)
    after = sit_down(document, before.recording)
    (run,) = after.session.finish()
    assert len(after.session.replay.answers) == 20
    assert run.accuracies[-1] > 0.85
    if after.labelling.question:
        assert after.labelling.question.item not in after.session.replay.answers


def test_learners_take_turns_and_all_hear_each_answer(tmp_path):
    person = two_clouds(tmp_path, ["gibbs", "passive"])
    asked = [entry for entry in person.recording.entries if isinstance(entry, QueryEntry)]
    assert [entry.learner for entry in asked] == [0, 1] * 10
    for run in person.session.finish():
        assert [query.item for query in run.queries] == [entry.item for entry in asked]


def dealer_of(path):
    loaded, roster = load(path), Roster.read(path.with_name("room.balaf.room"))
    return Dealer(
        loaded.experiment, loaded.replay, PhoneCards(loaded.experiment.data), roster
    ), roster


def add_a_first_row(path):
    table = path.parent / file.read(path)[0].document.scenario.dataset.path
    header, first, *rest = table.read_text("utf-8").splitlines()
    table.write_text(
        "\n".join([header, "Z" + first.replace(" ", " new ", 1), first, *rest]), "utf-8"
    )


@pytest.fixture
def room(tmp_path):
    return shutil.copytree(FORMATS / "release-2/recordings", tmp_path / "own") / "room.balaf"


def test_a_released_room_keeps_its_open_cards_unless_the_table_has_changed(room):
    phones = json.loads(room.with_suffix(".phones.json").read_text("utf-8")).values()
    dealer, roster = dealer_of(room)
    for phone in phones:
        screen = dealer.screen(roster.find(phone["token"]))
        assert (screen["card"], screen["items"][0]["text"]) == (phone["card"], phone["text"])
    add_a_first_row(room)
    dealer, roster = dealer_of(room)
    for phone in phones:
        with pytest.raises(RefusedError, match="no longer open"):
            dealer.answer(roster.find(phone["token"]), phone["card"], None)


def test_an_open_card_stays_with_its_item_when_the_table_gains_a_row(room):
    dealer, roster = dealer_of(room)
    token = roster.join("Newcomer")
    screen = dealer.screen(roster.find(token))
    shown = dealer.run.data.card(roster.find(token).item)
    roster.write(room.with_name("room.balaf.room"))
    add_a_first_row(room)
    dealer, roster = dealer_of(room)
    (entry,) = dealer.answer(roster.find(token), screen["card"], None)
    assert dealer.run.data.card(entry.item) == shown


def test_a_recorded_crowd_has_no_names_on_stage_and_keeps_them_in_its_recording(room):
    document = file.read(room)[0].document
    document = document.edited([(("oracle",), {"kind": "recorded", "path": room.name})])
    path = document.saved_as(room.with_name("crowd.toml")).path
    hidden = load(path, hides_names=True).experiment
    (run, *_) = Session(hidden, Canvas.of(hidden.data)).finish()
    assert {query.labeller for query in run.queries} == {"Person 1", "Person 2", "Person 3"}
    saved = Recording.of(document, hidden.data, [run], hidden.aliases)
    named = api.run(api.load(path))[0]["events"]
    assert [entry.labeller for entry in saved.entries[1:]] == [each["labeller"] for each in named]


@pytest.mark.parametrize(
    ("first", "name", "deleted"), [(1, "id", 0), (1001, "id", 0), (1, "id", 2), (1, "sample", 0)]
)
def test_recorded_answers_name_items_by_id_or_row_and_never_by_a_guess(
    tmp_path, first, name, deleted
):
    rows = [{name: first + n, "x": n % 2 + n / 100, "kind": "ab"[n % 2]} for n in range(40)]
    write(tmp_path, rows[deleted:])
    lines = "".join(f"{row[name]},ann,{row['kind']}\n" for row in rows[:30])
    (tmp_path / "answers.csv").write_text(f"item,labeller,answer\n{lines}")
    text = (SCENARIO % LABELLED).replace('"human"', '"recorded", path = "answers.csv"')
    (path := tmp_path / "s.toml").write_text(text)
    if first == 1:
        with pytest.raises(BalafError, match="items_by"):
            load(path)
        path.write_text(text.replace('"recorded"', '"recorded", items_by = "row"'))
        assert api.run(api.load(path))[0]["accuracy"] == 0
        path.write_text(text.replace('"recorded"', '"recorded", items_by = "id"'))
    assert api.run(api.load(path))[0]["accuracy"] == 1
