"""A part of the league table, from the shipped sweep."""

import pytest

from balaf_gui.cli import main
from balaf_gui.core.files import shipped
from balaf_gui.scenario.document import Document
from balaf_gui.sweeps.plan import Plan
from tests.benchmarks.league import read

LEAGUE = shipped("scenarios") / "ours" / "league.toml"


def test_no_learner_has_a_model_or_knowledge_of_its_own():
    settings = Plan.full(Document.open(LEAGUE)).settings
    assert len(settings) == 72
    for scenario in (setting.scenario for setting in settings):
        classes = getattr(scenario.dataset, "classes", "ab")
        classes = "abc" if getattr(scenario.dataset, "shape", "") == "three-classes" else classes
        assert (scenario.model.representation, scenario.given_labels) == (
            "auto",
            int(len(classes) == 2),
        )
        assert not any(each.own_model or each.knows_abstention for each in scenario.learners)


@pytest.mark.slow
def test_ours_are_level_with_each_other_and_ahead_of_those_that_ignore_skips(tmp_path, qapp):
    kinds = ("passive", "gibbs", "balaf-robust", "balaf-lookahead")
    tables = ", ".join(f'{{kind = "{kind}"}}' for kind in kinds)
    changes = [f"learners=[{tables}]", "sweep.trials=3", 'sweep.axes.data=["4, 9", "circles"]']
    words = [word for change in changes for word in ("--set", change)]
    assert main(["sweep", str(LEAGUE), "--out", str(tmp_path), "--jobs", "1", *words]) == 0
    passive, gibbs, robust, lookahead = read(tmp_path)[-1].mean(axis=(0, 1, 3))
    assert min(robust, lookahead) > max(passive, gibbs) + 2
    assert lookahead == pytest.approx(robust, abs=1.5)
