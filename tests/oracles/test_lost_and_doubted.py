import json

import numpy as np
import pytest

from balaf_gui.cli import main
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN, Ask
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.narration import sentence
from balaf_gui.explain.session import Session, View
from tests.helpers import LINE, built, epiphany, experiment, finished, from_gallery

BLOBS = {"kind": "plane", "shape": "blobs", "pool_size": 2000}


def doubting(beta, doubt):
    return epiphany(beta, 0, 1) | {"kind": "doubting", "doubt": doubt}


def replies(oracle, items):
    return [oracle.answer(Ask(item)) for item in items]


@pytest.mark.parametrize(("beta", "doubt"), [(0.3, 0.1), (1, 0.5), (0.2, 1)])
def test_a_doubting_region_is_a_markov_chain_of_two_states(beta, doubt):
    asked = replies(experiment(LINE, doubting(beta, doubt), ["epical"]).oracle, range(20_000))
    knows = np.array([False, *(query.reply is not ABSTAIN for query in asked)])
    before, after = knows[:-1], knows[1:]
    assert after[~before].mean() == pytest.approx(beta, abs=0.02)
    assert 1 - after[before].mean() == pytest.approx(doubt, abs=0.02)
    assert [query.epiphany == 0 for query in asked] == list(after & ~before)
    assert [query.doubt == 0 for query in asked] == list(before & ~after)


@pytest.mark.parametrize("seed", range(5))
def test_without_doubt_it_is_the_epiphany_oracle(seed):
    plain, sure = (
        finished(experiment(LINE, oracle, ["epical"], seed=seed, budget=500))[0].queries
        for oracle in (epiphany(0.1, 0, 1), doubting(0.1, 0))
    )
    assert plain == sure


def test_only_a_new_item_changes_its_mind_and_a_copy_has_a_mind_of_its_own():
    oracle = experiment(LINE, doubting(1, 1), ["epical"]).oracle
    asked = replies(oracle.copy(), [0, 0, 1, 1, 2])
    assert [(query.epiphany, query.doubt, query.reply is ABSTAIN) for query in asked] == [
        (0, None, False),
        (None, None, False),
        (None, 0, True),
        (None, None, True),
        (0, None, False),
    ]
    assert replies(oracle, [0, 0, 1, 1, 2]) == asked


def test_a_lost_epiphany_is_narrated_and_rewound():
    made = built(from_gallery("31").scenario)
    (run,), session = finished(made), Session(made, Canvas.of(made.data))
    at = next(index for index, query in enumerate(run.queries) if query.doubt is not None)
    session.snapshot(View(len(run.queries)))
    lost, before = session.snapshot(View(at + 1)), session.snapshot(View(at))
    assert "Epiphany lost" in sentence(lost, 0)
    assert [point.knows for point in lost.frames[0].turning_points] == [True, False]
    assert (list(lost.frames[0].epiphanies), list(before.frames[0].epiphanies)) == ([], [0])


def test_a_fork_can_give_back_a_lost_epiphany_which_is_then_lost_again():
    fork = {"kind": "epical", "fork": {"of": 0, "at": 2, "epiphanies": [0]}}
    parent, child = finished(experiment(LINE, doubting(1, 1), ["epical", fork], budget=3))
    assert [query.doubt for query in parent.queries] == [None, 0, None]
    assert [query.doubt for query in child.queries] == [None, 0, 0]
    assert len(child.relabels) == 1


@pytest.mark.parametrize("prefix", ["30", "31"])
def test_a_recording_replays_the_same(prefix, tmp_path, capsys):
    main(["run", str(from_gallery(prefix).path), "--json", "--out", str(tmp_path / "a.balaf")])
    live = json.loads(capsys.readouterr().out)["runs"]
    main(["run", str(tmp_path / "a.balaf"), "--json"])
    assert json.loads(capsys.readouterr().out)["runs"] == live
    assert any("doubt" in event for event in live[0]["events"]) == (prefix == "31")


def channel(**keys):
    made = experiment(BLOBS, {"kind": "channel", **keys}, ["passive"])
    asked = replies(made.oracle, range(2000))
    lost = np.array([query.reply is ABSTAIN for query in asked])
    assert list(lost) == list(made.oracle.pattern())
    assert replies(made.oracle, range(2000)) == asked
    assert [q.reply for q in asked if q.reply is not ABSTAIN] == list(made.data.pool.labels[~lost])
    return lost, made.data


@pytest.mark.parametrize("attack", ["none", "easy", "hard", "class"])
@pytest.mark.parametrize("loss", [0, 0.3, 0.8, 1])
def test_every_attack_loses_the_same_share(attack, loss):
    assert channel(attack=attack, loss=loss)[0].mean() == pytest.approx(loss, abs=0.03)


def test_the_attacks_choose_what_they_say():
    lost, data = channel(attack="none")
    labels = data.pool.labels
    assert [lost[labels == k].mean() for k in (0, 1)] == pytest.approx([0.4, 0.4], abs=0.05)
    assert set(labels[channel(attack="class")[0]]) == {1}
    assert set(labels[channel(attack="class", victim=data.classes[0])[0]]) == {0}
    for attack in ("easy", "hard"):
        same = experiment(BLOBS, {"kind": attack, "fraction": 0.4}, ["passive"]).oracle
        assert list(channel(attack=attack)[0]) == list(same.pattern())
    with pytest.raises(BalafError, match='no class "nope"'):
        channel(attack="class", victim="nope")
