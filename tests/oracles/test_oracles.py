import numpy as np
import pytest

from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN, Ask
from tests.helpers import LINE, MOONS, epiphany, experiment, reference_probabilities

BIG_PLANE = {"kind": "plane", "shape": "three-classes", "pool_size": 6000}


def replies(made, oracle=None):
    oracle = oracle or made.oracle.copy()
    return [oracle.answer(Ask(item)) for item in range(len(made.data.pool))]


def abstained(made):
    return np.array([query.reply is ABSTAIN for query in replies(made)])


def test_unrelated_abstains_on_exactly_the_items_of_no_class():
    made = experiment(MOONS)
    assert [query.reply for query in replies(made)] == [
        ABSTAIN if y < 0 else y for y in made.data.pool.labels
    ]


@pytest.mark.parametrize("dataset", ["breast-cancer", "wine"])
@pytest.mark.parametrize("kind", ["easy", "hard"])
def test_difficulty_follows_the_margins_of_an_independent_fit(kind, dataset):
    made = experiment(dataset, {"kind": kind, "fraction": 0.3})
    pool = made.data.pool
    p = reference_probabilities(
        pool.points.matrix, pool.labels, len(made.data.classes), pool.points.matrix, 0.5
    )
    top_two = np.log(np.sort(p, axis=1)[:, -2:])
    order = np.argsort((top_two[:, 1] - top_two[:, 0]) * (1 if kind == "hard" else -1))
    assert set(np.flatnonzero(abstained(made))) == set(order[: round(0.3 * len(pool))])
    assert np.array_equal(made.oracle.pattern(), abstained(made))


def test_difficulty_holds_its_share_beyond_the_pool():
    oracle = experiment(LINE, {"kind": "hard", "fraction": 0.3}).oracle
    assert np.mean(
        [oracle.answer(Ask(item)).reply is ABSTAIN for item in range(400, 4400)]
    ) == pytest.approx(0.3, abs=0.06)


@pytest.mark.parametrize(
    ("region", "inside"),
    [
        (
            {"kind": "disc", "x": 0.5, "y": 0, "radius": 0.8},
            lambda x, y: (x - 0.5) ** 2 + y**2 <= 0.64,
        ),
        ({"kind": "interval", "low": -1, "high": 0}, lambda x, y: (x >= -1) & (x <= 0)),
        (
            {"kind": "rectangle", "left": 0, "right": 2, "bottom": -1, "top": 0},
            lambda x, y: (x >= 0) & (x <= 2) & (y >= -1) & (y <= 0),
        ),
    ],
)
def test_regions_abstain_at_their_rate_inside_and_never_outside(region, inside):
    made = experiment(BIG_PLANE, {"kind": "regions", "rate": 0.7, "regions": [region]})
    expected, said = inside(*made.data.pool.positions.T), abstained(made)
    assert not said[~expected].any()
    assert said[expected].mean() == pytest.approx(0.7, abs=0.04)
    assert np.array_equal(made.oracle.pattern(), said)


def test_noise_goes_evenly_to_the_other_classes_and_is_fixed_for_an_item():
    made = experiment(BIG_PLANE, {"kind": "perfect", "noise": 0.2})
    shifts = (np.array([query.reply for query in replies(made)]) - made.data.pool.labels) % 3
    assert np.bincount(shifts) / len(shifts) == pytest.approx([0.8, 0.1, 0.1], abs=0.02)
    assert made.oracle.copy().answer(Ask(5000)) == replies(made)[5000]


def test_each_group_has_its_own_lasting_epiphany():
    regions = [{"kind": "group", "groups": [digit]} for digit in "358"]
    made = experiment("digits", {"kind": "epiphany", "beta": 0.1, "regions": regions})
    queries, labels = replies(made), made.data.pool.labels
    for region, digit in enumerate((3, 5, 8)):
        own = [query for query in queries if labels[query.item] == digit]
        (moment,) = (index for index, query in enumerate(own) if query.epiphany is not None)
        assert own[moment].epiphany == region
        assert [query.reply for query in own] == [ABSTAIN] * moment + [digit] * (len(own) - moment)
    assert all(
        query.reply is not ABSTAIN for query in queries if labels[query.item] not in (3, 5, 8)
    )


def test_asking_again_gives_no_new_chance():
    for seed in range(20):
        oracle = experiment(LINE, epiphany(0.5, 0, 1), seed=seed).oracle
        assert len({oracle.answer(Ask(0)).reply for _ in range(30)}) == 1


def test_the_first_listed_region_owns_an_overlap():
    regions = [{"kind": "interval", "low": 0, "high": high} for high in (0.5, 1)]
    made = experiment(LINE, {"kind": "epiphany", "beta": 1, "regions": regions})
    owners = {
        q.epiphany: made.data.position(q.item)[0] for q in replies(made) if q.epiphany is not None
    }
    assert owners[0] <= 0.5 < owners[1]
    assert not abstained(made).any()


@pytest.mark.parametrize(
    ("dataset", "region", "words"),
    [
        ("wine", {"kind": "interval", "low": 0, "high": 1}, "13 features"),
        (LINE, {"kind": "disc", "x": 0, "y": 0, "radius": 1}, "one feature"),
        ("wine", {"kind": "group", "groups": ["clas_1"]}, 'Did you mean "class_1"'),
    ],
)
def test_a_region_without_meaning_is_refused_and_its_fix_works(dataset, region, words):
    with pytest.raises(BalafError, match=words) as raised:
        experiment(dataset, {"kind": "regions", "regions": [region]})
    assert raised.value.fix.place == ("oracle", "regions", 0)
    assert abstained(
        experiment(dataset, {"kind": "regions", "regions": [raised.value.fix.value]})
    ).any()
