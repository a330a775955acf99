import math
import re
from dataclasses import replace

import numpy as np
import pytest

from balaf_gui.core.events import ABSTAIN
from balaf_gui.explain import layout
from balaf_gui.explain.arithmetic import number
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.layers import Phase, Score
from balaf_gui.explain.learners import layers_of
from balaf_gui.explain.session import Session, View
from balaf_gui.explain.why import explain, phase_sentence
from balaf_gui.learners import LEARNERS
from tests.helpers import LINE, MOONS, built, epiphany, experiment, from_gallery

PLANE = {"kind": "plane", "unrelated_fraction": 0, "pool_size": 120}
ON_LINE = (LINE, epiphany(0.1))
SET_UPS = dict.fromkeys(LEARNERS, (MOONS, "unrelated", {})) | {
    "by-hand": (MOONS, "unrelated", {"items": list(range(20))}),
    "epical": (*ON_LINE, {"epsilon": 1e-6}),
    "passive-version-space": (*ON_LINE, {}),
    "oracular-epical": (*ON_LINE, {"slack": 0.001}),
    "oracular-cal": (*ON_LINE, {"slack": 0.001}),
    "oracular-epical-online": (PLANE, "hard", {"slack": 2}),
    "passive-online": (PLANE, "hard", {}),
}


def session_of(made):
    return Session(made, Canvas.of(made.data))


def running(kind, **top):
    dataset, oracle, own = SET_UPS[kind]
    return session_of(experiment(dataset, oracle, [{"kind": kind, **own}], **top))


def by_hand(shown):
    """What a calculator makes of the shown text."""
    for old, new in zip("−×≤^[]∞", ("-", "*", "<=", "**", "(", ")", "inf"), strict=True):
        shown = shown.replace(old, new)
    shown = shown.replace("}{", ")/(").replace("\\frac", "").replace("√", "sqrt")
    shown = shown.replace("{", "((").replace("}", "))")
    names = {"sqrt": math.sqrt, "ln": math.log, "max": max, "inf": math.inf}
    return float(eval(shown, {"__builtins__": {}}, names))


def check(why):
    """Each line follows from its own text to its last digit, and the score is the learner's."""
    checked = 0
    for line in [*why.shared, *(line for case in why.cases for line in case.equations)]:
        if line.worked:
            unit = 10.0 ** -len(line.value.partition(".")[2])
            allowed = 0 if line.worked.startswith("[") else 1.5 * unit
            assert by_hand(line.worked) == pytest.approx(by_hand(line.value), abs=allowed), line
            checked += 1
    for case in why.cases:
        layers, row = case.reading
        for line in case.equations:
            if line.symbol == "score":
                assert by_hand(line.value) == pytest.approx(layers.score.values[row], abs=5.001e-4)
    return checked


@pytest.mark.parametrize("kind", SET_UPS)
def test_the_score_can_be_recomputed_from_what_is_shown(kind):
    session, checked = running(kind), 0
    for query in (0, 1, 2, 5, 11, 19):
        snapshot = session.snapshot(View(query))
        checked += sum(check(explain(snapshot, 0, phase)) for phase in (None, Phase.SCORE))
        checked += sum(check(explain(snapshot, 0, pointed=item)) for item in range(0, 120, 7))
    if kind in ("by-hand", "passive-version-space", "passive-online", "activeml"):  # No formula.
        assert explain(snapshot, 0).formula.words
    else:
        assert checked > 50


@pytest.mark.parametrize("prefix", ["11", "12", "13"])
def test_more_classes_rectangles_and_noise_recompute_too(prefix):
    session = session_of(built(from_gallery(prefix).scenario))
    snapshot = session.snapshot(View(120 if prefix == "13" else 20))
    whys = [explain(snapshot, 0, pointed=item) for item in (None, *range(40))]
    assert all(map(check, whys))
    assert len({why.cases[0].equations[-1].value for why in whys}) > 1


@pytest.mark.parametrize("kind", ["epical", "oracular-epical", "oracular-epical-online"])
def test_an_item_of_the_stream_that_was_asked_passes_the_test_shown(kind):
    session = running(kind, budget=40)
    for query in range(1, 41):
        snapshot = session.snapshot(View(query))
        score = explain(snapshot, 0).cases[0].equations[-1]
        assert by_hand(score.worked or score.value) == 1
    assert session.histories[0].run.seen > snapshot.query  # Some went by.


@pytest.mark.parametrize("kind", ["balaf-average", "balaf-worst", "gibbs"])
def test_the_runner_up_is_what_it_asks_without_the_chosen_item(kind, monkeypatch):
    monkeypatch.setattr(layout, "MAX_SAMPLE", 10)  # Most of the pool has no dot.
    session = session_of(experiment({"kind": "digits"}, "hard", [kind]))
    for query in (1, 4, 9):
        chosen, second = explain(session.snapshot(View(query)), 0).cases
        twin = session.histories[0].learner_at(query - 1).copy()
        assert twin.propose().item == chosen.item
        twin.unlabelled = twin.unlabelled[twin.unlabelled != chosen.item]
        assert twin.propose().item == second.item


def test_ties_and_narrow_wins_are_told_apart():
    session = running("balaf-average")
    assert "tie" in explain(session.snapshot(View(1)), 0).verdict
    for query in range(2, 20):
        why = explain(session.snapshot(View(query)), 0)
        first, second = (by_hand(case.equations[-1].value) for case in why.cases)
        assert first > second or "wins by only" in why.verdict


def test_the_last_item_of_a_pool_has_no_runner_up():
    session = session_of(experiment({**MOONS, "pool_size": 10}, learners=["gibbs", "passive"]))
    snapshot = session.snapshot(View(20, (0, 1)))
    assert [len(explain(snapshot, learner).cases) for learner in (0, 1)] == [1, 1]


def test_a_learner_that_supplies_nothing_still_has_an_explanation(monkeypatch):
    expected = explain(running("balaf-worst").snapshot(View(9)), 0)

    def bare(learner, points, labeller):
        own = layers_of(learner, points)
        return replace(own, score=Score(own.score.values, "my score", 1.0, 1 / 3))

    monkeypatch.setattr("balaf_gui.explain.frames.layers_of", bare)
    why = explain(running("balaf-worst").snapshot(View(9)), 0, Phase.UPDATE)
    assert [case.item for case in why.cases] == [case.item for case in expected.cases]
    assert [line.symbol for line in why.cases[0].equations] == ["r̃", "p", "score"]
    assert (why.formula.written, "smallest" in why.formula.words) == ("my score", True)
    assert [line.phase for line, is_lit in why.pseudocode if is_lit] == [Phase.UPDATE]


@pytest.mark.parametrize("kind", SET_UPS)
def test_each_phase_lights_its_lines_and_keeps_the_reply_until_its_turn(kind):
    session = running(kind)
    for query in range(1, 9):
        for phase in Phase:
            snapshot = session.snapshot(View(query - (phase is not Phase.UPDATE)))
            why, asked = explain(snapshot, 0, phase), session.histories[0].run.queries[query - 1]
            lit = [line for line, is_lit in why.pseudocode if is_lit]
            assert {line.phase for line in lit} == {phase}
            assert (why.number, why.cases[0].item) == (query, asked.item)
            assert why.query == (asked if phase >= Phase.REPLY else None)
            assert phase_sentence(snapshot, 0, phase).startswith(f"Query {query}")
        for line, is_lit in why.pseudocode:
            if line.text.startswith(("if ⊥", "if a label")):
                assert is_lit == (line.text.startswith("if ⊥") == (asked.reply is ABSTAIN))


def test_the_update_tells_how_the_rate_moved():
    session = running("balaf-average")
    for query in range(1, 12):
        snapshot = session.snapshot(View(query))
        said = phase_sentence(snapshot, 0, Phase.UPDATE)
        old, new = map(float, re.search(r"r̃ there goes from (\S+) to (\S+)\.$", said).groups())
        assert (new > old) == (snapshot.frames[0].queries[-1].reply is ABSTAIN)


def test_numbers_have_no_exponent():
    shown = [number(value) for value in (7e-9, -0.12345, 123456.7, 12, np.inf)]
    assert shown == ["0.000000007", "−0.123", "123457", "12", "∞"]


@pytest.mark.parametrize("kind", ["gibbs", "balaf-average", "balaf-robust"])
def test_in_a_batch_the_pseudocode_has_the_learners_own_updates(kind):
    def updates(batch_size):
        why = explain(running(kind, batch_size=batch_size).snapshot(View(2)), 0, Phase.SCORE)
        return [line for line, _ in why.pseudocode if line.phase is Phase.UPDATE]

    assert updates(5) == updates(1)
