"""Simulated crowds, tables of answers, folders of recordings and the weather tweets."""

import csv
import json
from collections import Counter

import numpy as np
import pytest

from balaf_gui.cli import main
from balaf_gui.core.data import NO_CLASS
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN, Ask
from balaf_gui.datasets import DOWNLOADS
from balaf_gui.recordings.entries import ChangeEntry, QueryEntry
from balaf_gui.recordings.journal import save
from balaf_gui.recordings.opening import load
from balaf_gui.recordings.recording import Recording
from balaf_gui.scenario.build import build_data
from tests.helpers import epiphany, experiment, finished, from_gallery

PLANE = {"kind": "plane", "pool_size": 200}
ANSWERS = "item,labeller,answer\n0,Ann,low\n1,Ann,\n1,Bo,low\n7,Bo,high\n8,Bo,\n9,Bo,high\n"
SCENARIO = """format = 1
[dataset]
kind = "table"
path = "pool.csv"
test_path = "test.csv"
[oracle]
kind = "recorded"
path = "answers.csv"
[[learners]]
kind = "balaf-average"
"""


def crowd(*labellers):
    return {"kind": "crowd", "labellers": list(labellers)}


def replies(made, name):
    oracle = made.oracle.copy()
    return [oracle.answer(Ask(item, name)).reply for item in range(200)]


def run_json(capsys, *words):
    assert main(["run", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.fixture
def recorded(tmp_path):
    rows = "".join(f"{n}.5,{n * 7 % 10}.25,{'high' if n > 4 else 'low'}\n" for n in range(10))
    for name in ("pool.csv", "test.csv"):
        (tmp_path / name).write_text(f"x,y,label\n{rows}")
    (tmp_path / "answers.csv").write_text(ANSWERS)
    (tmp_path / "s.toml").write_text(SCENARIO)
    return tmp_path / "s.toml"


def standing(path, *settings):
    made = load(path, settings).experiment
    return {
        (name, int(item)): made.oracle.answer(Ask(item, name)).reply
        for name, items in made.oracle.askable.items()
        for item in items
    }


def test_luck_follows_the_name_and_not_the_place():
    a, b = (epiphany(0.05, -9, 9) | {"name": name, "noise": 0.3} for name in "ab")
    both, swapped = experiment(PLANE, crowd(a, b)), experiment(PLANE, crowd(b, a))
    assert replies(both, "a") == replies(swapped, "a") == replies(experiment(PLANE, crowd(a)), "a")
    assert replies(both, "a").count(ABSTAIN) != replies(both, "b").count(ABSTAIN)
    truth = both.data.pool.labels[100:]
    wrong_a, wrong_b = (np.array(replies(both, name)[100:]) != truth for name in "ab")
    assert 0.15 < wrong_a.mean() < 0.45
    assert (wrong_a & wrong_b).mean() < 0.2


def test_an_epiphany_is_one_labellers_and_a_fork_can_bring_it():
    never, soon = (epiphany(beta, -9, 9) | {"name": str(beta)} for beta in (0, 0.5))
    learners = ["passive", {"kind": "passive", "fork": {"of": 0, "at": 6, "epiphanies": [0]}}]
    run, fork = finished(experiment(PLANE, crowd({"kind": "hard"}, never, soon), learners))
    assert [(q.labeller, q.epiphany) for q in run.queries if q.epiphany is not None] == [("0.5", 1)]
    assert {q.reply for q in run.queries if q.labeller == "0"} == {ABSTAIN}
    assert ABSTAIN not in {q.reply for q in fork.queries[6:] if q.labeller == "0"}
    assert run.queries[0].labeller == "Labeller 1"


def test_given_labels_come_from_whoever_knows():
    left = {"kind": "regions", "regions": [{"kind": "interval", "low": 0.4, "high": 9}]}
    made = experiment(PLANE, crowd(left, epiphany(0.9, -9, 9)), given_labels=3)
    assert len(made.given.labels) == 6
    for item, label in made.given.labels:
        assert made.data.position(item)[0] < 0.4
        assert label == made.data.pool.labels[item]


@pytest.mark.parametrize(
    ("labellers", "words"),
    [
        ([{"kind": "perfect", "name": "a"}] * 2, 'two labellers with the name "a"'),
        ([{"kind": "human"}], 'oracle.labellers.0.kind: there is no kind "human"'),
        ([{"kind": "perfect"}, {"kind": "column"}], "oracle.labellers.1: this oracle needs"),
        ([], "at least 1"),
    ],
)
def test_a_bad_crowd_is_refused_at_its_place(labellers, words):
    with pytest.raises(BalafError, match=words):
        experiment(PLANE, crowd(*labellers))


def test_a_crowds_run_is_set_reported_recorded_and_swept(tmp_path, capsys):
    path, out = from_gallery("26").path, tmp_path / "r.balaf"
    settings = ["budget=16", "oracle.labellers.1.kind=epiphany", "oracle.labellers.1.beta=0.9"]
    words = [word for setting in settings for word in ("--set", setting)]
    runs = run_json(capsys, path, *words, "--out", out)["runs"]
    assert [event["labeller"] for event in runs[1]["events"]] == ["Ada", "Ben", "Cy", "Dee"] * 4
    assert runs[1]["epiphanies"]
    assert run_json(capsys, out)["runs"] == runs
    axis = 'sweep={trials=1, axes={"oracle.labellers.0.rate"=[0.0, 1.0]}}'
    assert main(["sweep", str(path), *words, "--set", axis, "--jobs=1", f"--out={tmp_path}/s"]) == 0
    with (tmp_path / "s" / "trials.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [int(row["abstentions"]) for row in rows[2:]] == [run["abstentions"] for run in runs]
    assert int(rows[1]["abstentions"]) < int(rows[3]["abstentions"])


@pytest.mark.parametrize("routing", ["turns", "learned", "random"])
def test_recorded_labellers_are_asked_only_what_they_answered(recorded, routing, capsys):
    (run,) = run_json(capsys, recorded, "--set", f"learners.0.routing={routing}")["runs"]
    events = [f"{e['item']},{e['labeller']},{e['answer'] or ''}" for e in run["events"]]
    assert len(events) == len(set(events))
    assert set(ANSWERS.splitlines()[1:]) - set(events) in (set(), {"1,Ann,"})
    assert set(events) <= set(ANSWERS.splitlines())
    assert run["stopped"] == "exhausted"


@pytest.mark.parametrize(
    "saved",
    [
        ANSWERS.replace(",", ";").replace("\n", "\r\n").encode("utf-16"),
        ("Answers of week 3\n\n" + ANSWERS.replace("labeller", "Labeler")).encode("utf-8-sig"),
        ANSWERS.replace("7,Bo,high", "7.0, bo ,High").replace("8,Bo,", "8,Bo,⊥").encode(),
        (ANSWERS + "0,Ann,low\n").encode(),
    ],
)
def test_answers_are_read_as_people_save_them(recorded, saved):
    clean = standing(recorded)
    recorded.with_name("answers.csv").write_bytes(saved)
    assert standing(recorded) == clean


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("10,Bo,low", "counted from 0 to 9"),
        ("first,Bo,low", "counted from 0 to 9"),
        ("2,Bo,hihg", 'Did you mean "high"'),
        ("2,,low", "needs a labeller's name"),
    ],
)
def test_a_bad_answer_is_refused_with_its_line(recorded, row, words):
    recorded.with_name("answers.csv").write_text(f"{ANSWERS}{row}\n")
    with pytest.raises(BalafError, match=f"answers.csv, line 8: .*{words}"):
        load(recorded)


@pytest.mark.parametrize(
    ("table", "keys"),
    [
        ("task,worker,label\n0,Ann,low\n1,Ann,low\n1,Ann,\n7,Bo,high\n", ""),
        ("item,Ann,Bo\n0,low,\n1,⊥,\n7,,high\n", ""),
        ("item,note,Ann,Bo\n0,a,low,\n1,b,?,\n7,c,,high\n", 'labeller_columns=["Ann","Bo"]'),
        ("n,by,response\n0,Ann,low\n1,Ann,?\n7,Bo,high\n", 'item_column="n" labeller_column="by"'),
    ],
)
def test_answers_come_in_rows_or_columns_and_the_last_stands(recorded, table, keys):
    recorded.with_name("answers.csv").write_text(table, "utf-8")
    settings = [f"oracle.{key}" for key in (*keys.split(), 'unknown=["?"]')]
    assert standing(recorded, *settings) == {("Ann", 0): 1, ("Ann", 1): ABSTAIN, ("Bo", 7): 0}


def test_a_tables_keys_need_the_table():
    with pytest.raises(BalafError, match=r"oracle.unknown: .*belongs in \[dataset]"):
        experiment("wine", {"kind": "recorded", "unknown": ["?"]})


def test_an_item_is_its_row_whatever_the_seed_holds_out(recorded):
    recorded.write_text(SCENARIO.replace('test_path = "test.csv"\n', ""))
    answers = "".join(f"{n},row {n},low\n" for n in range(10))
    recorded.with_name("answers.csv").write_text(f"item,labeller,answer\n{answers}")
    made = load(recorded, ["seed=3"]).experiment
    assert len(made.oracle.askable) == len(made.data.pool) < 10
    for name, (item,) in made.oracle.askable.items():
        assert made.data.position(item)[0] == int(name[-1]) + 0.5
    assert "outside the pool" in " ".join(made.notices())


def test_the_answers_are_an_input_and_a_recording_finds_them_again(recorded, capsys):
    answers, out = recorded.with_name("answers.csv"), recorded.parent / "runs" / "r.balaf"
    assert main(["run", str(recorded), "--out", str(answers)]) == 2
    assert answers.read_text() == ANSWERS
    out.parent.mkdir()
    words = ["--set", "given_labels=1", "--set", "learners.0.known_abstention=true"]
    assert run_json(capsys, recorded, *words, "--out", out) == run_json(capsys, out)
    answers.write_text(ANSWERS.replace("Bo", "Cy"))
    assert main(["run", str(out)]) == 2


def test_a_stream_learner_is_refused_recorded_answers(recorded):
    with pytest.raises(BalafError, match="Use a pool learner"):
        load(recorded, ["learners.0.kind=passive-online"])


def test_students_recordings_follow_their_items_to_another_seed(tmp_path):
    student = from_gallery("16")
    data, folder = build_data(student.scenario, tmp_path), tmp_path / "class"
    folder.mkdir()
    said = {}
    for name, items in (("ann", range(20)), ("bo", range(10, 30))):
        entries = [QueryEntry(learner=0, item=item, answer="yes", seconds=1.0) for item in items]
        changed = ChangeEntry(item=15, answer=None)
        save(Recording.of(student, data).plus(*entries, changed), folder / f"{name}.balaf")
        said |= {(name, data.card(item)): ABSTAIN if item == 15 else 0 for item in items}
    (folder / "broken.balaf").write_text("no")
    path = tmp_path / "s.toml"
    path.write_text(student.with_settings(['oracle={kind="recorded", path="class"}']).text, "utf-8")
    for seed, least in ((student.scenario.seed, 40), (99, 20)):
        made = load(path, [f"seed={seed}"]).experiment
        found = {(n, made.data.card(i)): r for (n, i), r in standing(path, f"seed={seed}").items()}
        assert found.items() <= said.items()
        assert len(found) >= least
        assert "broken.balaf is left out" in " ".join(made.notices())
    assert main(["run", str(path), "--out", str(folder / "ann.balaf")]) == 2


def test_the_weather_file_is_read_by_its_four_columns(tmp_path, monkeypatch):
    monkeypatch.setenv("BALAF_DATA_DIR", str(tmp_path))
    with pytest.raises(BalafError, match="balaf fetch weather"):
        experiment({"kind": "weather"}, "recorded")
    rows = [
        f"{tweet},Springfield,{900 + worker},{mood if worker else unsure},rain and sun {tweet}\n"
        for unsure in ["I can't tell"]
        for tweet, mood in enumerate(["Positive", "Negative"] * 5)
        for worker in range(3)
    ]
    path = tmp_path / DOWNLOADS["weather"].files[0].name
    path.write_text("_unit_id_,city,worker_id,emotion,tweet_body\n" + "".join(rows))
    made = experiment({"kind": "weather"}, "recorded")
    assert list(made.oracle.askable) == ["Worker 1", "Worker 2", "Worker 3"]
    assert made.oracle.pattern_of("Worker 1").all()
    for item, label in enumerate(made.data.pool.labels):
        assert label == made.oracle.answer(Ask(item, "Worker 2")).reply
        assert (
            made.data.classes[label]
            == ["positive", "negative"][int(made.data.card(item).text[-1]) % 2]
        )
    path.write_text("a,b\n1,2\n3,4\n")
    with pytest.raises(BalafError, match='has no column "_unit_id_"'):
        experiment({"kind": "weather"}, "recorded")


def test_the_weather_tweets_have_their_real_workers(needs_download):
    needs_download("weather")
    made = experiment({"kind": "weather"}, "recorded")
    answers = {name: own.standing for name, own in made.data.crowd_answers.items()}
    assert len(answers) == 102
    assert set(Counter(item for own in answers.values() for item in own).values()) == {20}
    abstains = np.mean([reply is ABSTAIN for own in answers.values() for reply in own.values()])
    assert abstains == pytest.approx((1137 + 3553) / 20_000, abs=0.01)
    assert 0.15 < np.mean(made.data.pool.labels == NO_CLASS) < 0.25
