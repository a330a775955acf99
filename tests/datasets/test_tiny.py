from collections import Counter

import pytest

from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import Ask
from balaf_gui.models.policies import REPLIES
from balaf_gui.scenario.starters import switch_kind
from tests.helpers import built, experiment, from_gallery, scenario


@pytest.mark.slow
def test_over_many_seeds_the_oracle_replies_as_the_priors_say():
    made = from_gallery("20").scenario
    oracles = [built(made.model_copy(update={"seed": seed})).oracle for seed in range(1000)]
    for item, chances in enumerate(made.dataset.exact_prior.chances):
        counts = Counter(oracle.answer(Ask(item)).reply for oracle in oracles)
        assert [counts[reply] / 1000 for reply in REPLIES] == pytest.approx(chances, abs=0.05)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"labellings": [{"labels": "ABC"}]}, "labellings.0.labels: must be A or B"),
        ({"labellings": [{"labels": "A" * 7}]}, "2 to 6 items"),
        ({"labellings": [{"labels": "ab b"}]}, "has 3 items, and abstention.0 has 5"),
        ({"labellings": [{"labels": "AAAAB", "weight": 0}]}, "one weight must be above 0"),
        ({"labellings": [{"labels": "AAAAB"}] * 9}, "at most 8"),
        ({"abstention": [{"rates": [0, 0, 2, 0, 0]}]}, "rates.2: must be at most 1"),
        ({"abstention": []}, "at least 1"),
    ],
)
def test_a_bad_prior_is_refused_in_words(keys, words):
    with pytest.raises(BalafError, match=words):
        scenario({"kind": "tiny"} | keys)


def test_a_hypothesis_of_no_weight_is_never_the_truth():
    rows = [{"labels": "AAAAA", "weight": 0}, {"labels": "BBBBB"}, {"labels": "ABABA", "weight": 0}]
    for seed in range(20):
        made = experiment({"kind": "tiny", "labellings": rows}, "column", seed=seed)
        assert made.data.pool.labels.all()


def test_its_budget_and_oracle_come_and_go_with_it():
    document = from_gallery("08")
    for kind, expected in (("tiny", (2, "column")), ("plane", (60, "perfect"))):
        document = document.edited(switch_kind(document, ("dataset",), kind, None))
        made = built(document.scenario).scenario
        assert (made.budget, made.oracle.kind) == expected
