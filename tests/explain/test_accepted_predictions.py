"""A person sorts a table of two classes. A third of its rows are something they do not know."""

import csv

import numpy as np
import pytest

from balaf_gui.cli import main
from balaf_gui.core.events import Query
from balaf_gui.explain.outlook import Outlook
from balaf_gui.explain.predictions import Predictions
from balaf_gui.explain.spot_check import ROUND, next_to_check
from balaf_gui.recordings.entries import UnaskedEntry
from balaf_gui.recordings.journal import save
from balaf_gui.recordings.tables import save_labels
from balaf_gui.scenario.gallery import blank
from tests.helpers import LINE, built, epiphany, experiment, finished
from tests.person import Person

CLASSES = ("yes", "no", None)
CENTRES = np.array([[1.5, 0, 0], [-1.5, 0, 0], [0, 3, 0]])
ROWS = 300


def rows_of(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def answered(folder, kind="balaf-average", seed=0, kinds=3):
    """Row n is of kind n % kinds, and the third kind gets ⊥."""
    random = np.random.default_rng(seed)
    x = CENTRES[np.arange(ROWS) % kinds] + random.normal(size=(ROWS, 3))
    np.savetxt(folder / "t.csv", x, "%.4f", ",", header="a,b,c", comments="")
    table = {"kind": "table", "path": "t.csv", "unlabelled": True, "classes": ["yes", "no"]}
    keys = {"dataset": table, "oracle": {"kind": "human"}, "learners": [{"kind": kind}]}
    changes = [((key,), value) for key, value in (keys | {"seed": seed}).items()]
    document = blank().moved_to(folder / "s.toml").edited(changes)
    person = Person(built(document.scenario, folder), document=document)
    for _ in range(30):
        person.answer((0, 1, None)[person.labelling.question.item % kinds])
    person.look()
    return person


def say(person, event, answers):
    entry = UnaskedEntry(event=event, answers=tuple((i, CLASSES[y]) for i, y in answers.items()))
    person.recording = person.recording.plus(entry)
    person.session.follow(person.recording.replay(person.data))
    person.look()


def exported(person, folder):
    save_labels(person.session, 0, 99, folder / "out.csv")
    return rows_of(folder / "out.csv")


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["balaf-average", "gibbs"])
def test_the_headline_is_the_accuracy_of_the_exported_labels(tmp_path, kind):
    results = {1: [], 0.5: []}
    for seed in range(40):
        person = answered(tmp_path, kind, seed)
        taken, checks = set(person.labelling.taken), {}
        for _ in range(2 * ROUND):
            item = next_to_check(person.data, seed, {*taken, *checks})
            checks[item] = item % 3
        say(person, "check", checks)
        outlook = Outlook.of(person.session, 0)
        assert person.labelling.spot_checks[0] == outlook.spot_check(len(outlook.items))
        for share, found in results.items():
            count = int(share * len(outlook.items))
            say(person, "accept", outlook.surest(count))
            rows = [row for row in exported(person, tmp_path) if row["status"] == "predicted"]
            assert len(rows) == count
            truth = np.mean([row["label"] == CLASSES[int(row["item"]) % 3] for row in rows])
            check = outlook.spot_check(count)
            low, high = check.interval
            found.append((check.right / check.judged, truth, low <= truth <= high))
    for found in results.values():
        headline, truth, covered = np.mean(found, axis=0)
        print(f"headline {headline:.1%}, exported {truth:.1%}, in the interval {covered:.1%}")
        assert headline == pytest.approx(truth, abs=0.03)
        assert covered >= 0.875
        assert truth > 0.75  # A class for every item would be right for at most two thirds.


@pytest.mark.parametrize("kind", ["balaf-average", "balaf-robust", "gibbs", "passive-online"])
def test_items_that_are_probably_unknown_are_marked_and_get_no_label(tmp_path, kind):
    person = answered(tmp_path, kind)
    outlook = Outlook.of(person.session, 0)
    say(person, "accept", outlook.surest(ROWS))
    asked = person.labelling.replay.answers
    rest = [row for row in exported(person, tmp_path) if int(row["item"]) not in asked]
    save(person.recording, tmp_path / "r.balaf")
    paths = [str(tmp_path / name) for name in ("r.balaf", "t.csv", "new.csv")]
    assert main(["predict", *paths[:2], "--out", paths[2]]) == 0
    new = rows_of(tmp_path / "new.csv")
    for row in rest:
        is_unknown = float(row["abstention"]) > 0.5
        expected = ("probably unknown", "") if is_unknown else ("predicted", row["prediction"])
        assert (row["status"], row["label"]) == expected
        twin = new[int(row["item"])]
        assert twin["status"] == row["status"]
        assert float(twin["abstention"]) == pytest.approx(float(row["abstention"]), abs=2e-4)
    unknown = [int(row["item"]) % 3 == 2 for row in rest if not row["label"]]
    assert len(unknown) == outlook.unknown > 40
    assert np.mean(unknown) > 0.6


@pytest.mark.parametrize("kind", ["balaf-average", "balaf-robust", "gibbs"])
def test_nothing_is_probably_unknown_to_a_person_who_always_knew(tmp_path, kind):
    save(answered(tmp_path, kind, kinds=2).recording, tmp_path / "r.balaf")
    far = 1000 * np.vstack([np.eye(3), -np.eye(3)])
    np.savetxt(tmp_path / "far.csv", far, "%d", ",", header="a,b,c", comments="")
    paths = [str(tmp_path / name) for name in ("r.balaf", "far.csv", "new.csv")]
    assert main(["predict", *paths[:2], "--out", paths[2]]) == 0
    assert {row["status"] for row in rows_of(tmp_path / "new.csv")} == {"predicted"}


def test_what_was_accepted_stays_accepted_whatever_its_chance_of_abstention(tmp_path):
    person = answered(tmp_path)
    item = next(int(r["item"]) for r in exported(person, tmp_path) if "unknown" in r["status"])
    say(person, "accept", {item: 1})
    row = exported(person, tmp_path)[item]
    assert (row["status"], row["label"]) == ("predicted", "no")


def test_an_item_that_was_only_shown_is_no_abstention():
    made = experiment(LINE, epiphany(0), ["epical-showing"], budget=12)
    (run,) = finished(made)
    asked = [event for event in run.events if not (isinstance(event, Query) and event.shown)]
    assert len(asked) < len(run.events)
    told, untold = (
        Predictions.of(made, 0, run.learner, events, made.data.test.points).abstention
        for events in (run.events, asked)
    )
    assert told.tolist() == untold.tolist()
