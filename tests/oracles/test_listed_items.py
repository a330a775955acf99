import numpy as np
import pytest

from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN
from balaf_gui.oracles.shapes import MAX_LISTED
from tests.helpers import LINE, experiment, finished, scenario

ROWS = list(range(40, 100))


def blind(kind="regions", **keys):
    return {"kind": kind, "regions": [{"kind": "items", "items": ROWS}], **keys}


@pytest.mark.parametrize("seed", [0, 1])
def test_the_same_rows_are_blind_whatever_the_seed_puts_in_the_pool(seed):
    made = experiment("wine", blind(), seed=seed)
    rows = [int(made.data.card(item).title.split()[1]) - 1 for item in range(len(made.data.pool))]
    assert np.array_equal(made.oracle.pattern(), np.isin(rows, ROWS))
    assert f"only {np.isin(rows, ROWS).sum()} of the 60 items" in made.notices()[0]


def test_an_epiphany_lifts_all_the_listed_items():
    made = experiment("wine", blind("epiphany", beta=0.3), ["passive"], budget=100)
    (run,) = finished(made)
    inside = [query for query in run.queries if int(made.data.source(query.item)) in ROWS]
    at = [query.epiphany for query in inside].index(0)
    assert [query.reply is ABSTAIN for query in inside] == [n < at for n in range(len(inside))]
    assert len(inside) > at + 5


def test_a_stream_goes_past_the_listed_items():
    (run,) = finished(experiment(LINE, blind(), ["passive-version-space"], budget=150))
    assert [query.item for query in run.queries if query.reply is ABSTAIN] == ROWS


def test_too_many_items_are_refused_in_words():
    with pytest.raises(BalafError, match=r"5,?000"):
        scenario(oracle=blind(regions=[{"kind": "items", "items": [*range(MAX_LISTED + 1)]}]))
