import numpy as np
import pytest

from balaf_gui.datasets.shapes import _examples, _members
from balaf_gui.datasets.shapes_figure import ANGULAR, PART_ROUND, ROUND, GameFigure
from balaf_gui.datasets.shapes_picture import draw
from balaf_gui.datasets.shapes_rules import RULES
from tests.helpers import experiment, finished, wasted

SOLUTIONS = {
    "a": lambda has: has["curve"],
    "b": lambda has: (has["3 marks"] | has["4 marks"]) & ~has["rings"],
    "c": lambda has: has["large"] & has["blue"],
}


@pytest.fixture(params=RULES)
def game(request):
    return {"kind": "shapes", "rule": request.param}


def test_the_labels_follow_the_solution_in_the_manual(game):
    data = experiment(game).data
    for items in (data.pool, data.test):
        has = dict(zip(data.feature_names, items.points.matrix.T > 0, strict=True))
        assert np.array_equal(items.labels == 0, SOLUTIONS[game["rule"]](has))
        assert np.mean(items.groups == data.groups.index("ambiguous")) == 0.2


@pytest.mark.parametrize("name", RULES)
def test_the_examples_fit_both_readings_and_no_other_simple_rule(name):
    rule = RULES[name]

    def traits_and_pairs(figures):
        has = np.array([list(figure.features().values()) for figure in figures]) > 0
        has = np.hstack([has, ~has])
        both = (has[:, :, None] & has[:, None, :]).reshape(len(has), -1)
        return np.hstack([both, ~both])

    yeses, noes, _ = _members(rule, set())
    is_yes = np.arange(len(yeses + noes)) < len(yeses)
    agreement = (traits_and_pairs(yeses + noes) == is_yes[:, None]).mean(axis=0)
    for seed in range(30):
        labels, figures = zip(*_examples(rule, seed), strict=True)
        wanted = [label == 0 for label in labels]
        assert [*map(rule.holds, figures)] == [*map(rule.other_reading, figures)] == wanted
        assert not set(figures) & set().union(*_members(rule, set(figures)))
        fits = np.equal(traits_and_pairs(figures).T, wanted).all(axis=1)
        assert agreement[fits].min() == 1


@pytest.mark.slow
def test_thirty_queries_teach_the_rule(game):
    runs = [finished(experiment(game, "perfect", budget=30, seed=seed))[0] for seed in range(20)]
    assert min(run.accuracies[-1] for run in runs) >= 0.98


def test_the_ambiguous_family_lies_together_and_can_be_understood(game):
    region = {"kind": "group", "groups": ["ambiguous"]}
    never, at_once = (
        experiment(game, {"kind": "epiphany", "beta": beta, "regions": [region]}, budget=30)
        for beta in (0, 1)
    )
    assert wasted(finished(never)[0]) >= 3
    assert wasted(finished(at_once)[0]) == 0
    pool = never.data.pool
    unit = pool.points.matrix / np.sqrt(pool.points.squared_norms)[:, None]
    nearest = np.argsort(-unit @ unit.T)[:, 1:6]
    assert np.all(pool.groups[nearest[pool.groups == 2]] == 2)


def test_the_seed_fixes_the_pictures_and_their_order():
    first, again, other = (experiment("shapes", seed=seed).data for seed in (1, 1, 2))
    assert np.array_equal(first.card(5).image, again.card(5).image)
    assert not np.array_equal(first.pool.groups, other.pool.groups)
    assert first.card(5).title == other.card(5).title == "Shape 6"
    assert [label for label, _ in first.examples] == [0] * 4 + [1] * 4


@pytest.mark.parametrize("outline", ROUND + ANGULAR + PART_ROUND)
def test_a_picture_fits_on_its_white_ground(outline):
    for tilt in (-0.35, 0, 0.35):
        image = draw(GameFigure(outline, "blue", True, True, 4, 1, "red"), tilt)
        assert image.shape == (160, 160, 3)
        assert 0 <= image.min() < 0.2
        assert np.all(image[[0, -1]] == 1)
        assert np.all(image[:, [0, -1]] == 1)


@pytest.mark.parametrize("name", RULES)
def test_new_examples_come_with_the_ambiguous_and_refute_the_other_reading(name, monkeypatch):
    monkeypatch.setattr("balaf_gui.datasets.shapes.draw", lambda figure, _tilt=0: figure)
    data, rule = experiment({"kind": "shapes", "rule": name}).data, RULES[name]
    is_odd = data.pool.groups == data.groups.index("ambiguous")
    odd = np.flatnonzero(is_odd).tolist()
    assert data.evidence([*np.flatnonzero(~is_odd), odd[0]]) == ()
    assert [len(data.evidence(odd[:count])) for count in (2, 3, 4, 9)] == [2, 2, 4, 4]
    shown = [(label == 0, card.image) for label, card in data.evidence(odd)]
    assert all(rule.holds(figure) == is_yes for is_yes, figure in shown)
    assert [rule.other_reading(figure) == is_yes for is_yes, figure in shown] == [False, True] * 2
    in_pool = {data.card(item).image for item in range(len(data.pool))}
    assert in_pool.isdisjoint(figure for _, figure in shown)
