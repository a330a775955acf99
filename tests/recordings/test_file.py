import csv
import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from balaf_gui.cli import main
from balaf_gui.core.errors import BalafError
from balaf_gui.engine.run import Run
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.recordings import file
from balaf_gui.recordings.journal import save
from balaf_gui.recordings.opening import load
from balaf_gui.recordings.tables import save_labels
from balaf_gui.scenario.document import Document
from tests.helpers import FORMATS, built, from_gallery
from tests.person import Person

SAMPLE = (FORMATS / "recording-1.balaf").read_bytes()
TABLE = """format = 1
budget = 6
dataset = { kind = "table", path = "data/t.csv", test_path = "data/t.csv" }
oracle = { kind = "human" }
learners = [{ kind = "balaf-average" }]
"""


@pytest.fixture
def run(capsys):
    def reported(*words):
        code = main(["run", *map(str, words), "--json"])
        out, err = capsys.readouterr()
        return json.loads(out)["runs"] if code == 0 else (code, err)

    return reported


@pytest.fixture
def student(tmp_path):
    home = tmp_path / "home" / "student"
    (home / "data").mkdir(parents=True)
    rows = "".join(f"{n},{n * n % 7},{'=cat' if n < 6 else 'dog'}\n" for n in range(12))
    (home / "data" / "t.csv").write_text("a,b,kind\n" + rows)
    document = Document.parse(TABLE, home / "s.toml")
    person = Person(built(document.scenario, home), document=document)
    for label in (0, None, 1):
        person.answer(label)
    save(person.recording, home / "r.balaf")
    return person, home


@pytest.mark.parametrize("prefix", ["01", "07", "13", "15"])
def test_a_simulated_run_replays_whole_or_in_part(run, tmp_path, prefix):
    path = tmp_path / "r.balaf"
    live = run(from_gallery(prefix).path, "--out", path)
    assert run(path) == live
    path.write_text("".join(path.read_text().splitlines(True)[:25]))
    assert run(path) == live


def test_a_replay_does_not_choose_again(run, tmp_path, monkeypatch):
    live = run(from_gallery("01").path, "--out", tmp_path / "r.balaf")
    monkeypatch.setattr(PoolLearner, "propose", lambda *_: None)
    assert run(tmp_path / "r.balaf") == live


def test_the_frozen_sample_gives_what_it_gave(run):
    expected = json.loads((FORMATS / "recording-1.runs.json").read_text())
    for own, before in zip(run(FORMATS / "recording-1.balaf"), expected, strict=True):
        assert own["auac"] == pytest.approx(before.pop("auac"))
        assert {key: own[key] for key in before} == before


def test_a_cut_at_any_byte_loses_only_that_line(student, tmp_path):
    raw = (student[1] / "r.balaf").read_bytes()
    for end in range(raw.index(b"\n"), len(raw), 3):
        (tmp_path / "cut.balaf").write_bytes(raw[:end])
        assert file.read(tmp_path / "cut.balaf")[0].answers == raw[: end + 1].count(b"\n") - 1


@pytest.mark.parametrize("layout", ["data/t.csv", "t.csv", "../t.csv"])
def test_it_opens_on_another_machine(run, student, tmp_path, layout):
    here, there = run(student[1] / "r.balaf"), tmp_path / "lecturer" / "class"
    (there / "data").mkdir(parents=True)
    shutil.move(student[1] / "r.balaf", there)
    assert run(there / "r.balaf") == here
    shutil.move(student[1] / "data" / "t.csv", tmp_path / "elsewhere.csv")
    assert "there is no file" in run(there / "r.balaf")[1]
    assert run(there / "r.balaf", "--set", f"dataset.path={tmp_path}/elsewhere.csv",
               "--set", f"dataset.test_path={tmp_path}/elsewhere.csv") == here  # fmt: skip
    shutil.move(tmp_path / "elsewhere.csv", there / layout)
    assert run(there / "r.balaf") == here


@pytest.mark.parametrize("change", [("3,2,", "3,2.01,"), ("0,0,=cat\n1,1,", "1,1,=cat\n0,0,")])
def test_changed_data_is_refused_where_items_have_no_keys(run, student, change):
    lines = [json.loads(line) for line in (student[1] / "r.balaf").read_text().splitlines()]
    keyless = (json.dumps({key: line[key] for key in line if key != "keys"}) for line in lines)
    (student[1] / "r.balaf").write_text("\n".join(keyless))
    table = student[1] / "data" / "t.csv"
    table.write_text(table.read_text().replace(*change))
    code, words = run(student[1] / "r.balaf")
    assert (code, "r.balaf" in words, "the data has changed" in words) == (2, True, True)


def test_out_never_replaces_answers_or_another_kind_of_file(run, student):
    for name in ("r.balaf", "data/t.csv"):
        before = (student[1] / name).read_bytes()
        assert run(from_gallery("01").path, "--out", student[1] / name)[0] == 2
        assert (student[1] / name).read_bytes() == before


def test_a_later_format_and_a_damaged_line_are_named(run, tmp_path):
    for content, cause in (
        (SAMPLE.replace(b'"format": 1', b'"format": 2'), "later BALAF"),
        (SAMPLE.replace(b'"query"', b"query", 1), "line 2: is damaged"),
    ):
        (tmp_path / "r.balaf").write_bytes(content)
        assert cause in run(tmp_path / "r.balaf")[1]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(
    st.integers(0, len(SAMPLE)),
    st.integers(0, 60),
    st.binary(max_size=4) | st.sampled_from([b"7", b"0", b"99999", b"-1", b"null", b"\n"]),
)
def test_any_bytes_give_a_run_or_our_own_error(tmp_path, start, length, other):
    (tmp_path / "r.balaf").write_bytes(SAMPLE[:start] + other + SAMPLE[start + length**2 // 60 :])
    try:
        loaded = load(tmp_path / "r.balaf")
        runs = [
            Run.of(loaded.experiment, k, loaded.replay)
            for k in range(len(loaded.experiment.learners))
        ]
        outcome = [run.finish().reason for run in runs]
    except BalafError as error:
        outcome = [error.cause]
    assert all(outcome)


def test_the_labels_and_predictions_are_exported_as_text(student, tmp_path):
    person = student[0]
    probabilities = person.look().frames[0].picture.at_items.belief.probabilities
    save_labels(person.session, 0, 3, tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    given_ = [
        (rows[item]["status"], rows[item]["label"]) for item in person.labelling.replay.answers
    ]
    assert given_ == [("labelled", "'=cat"), ("did not know", ""), ("labelled", "dog")]
    rest = [row for row in rows if row["status"] != "labelled"]
    assert len(rest) == 10
    for row in rest:
        p = probabilities[int(row["item"])]
        assert row["prediction"] == ("'=cat", "dog")[p.argmax()]
        assert float(row["probability"]) == pytest.approx(p.max(), abs=1e-4)
