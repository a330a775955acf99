import numpy as np
import pytest

from balaf_gui.core.data import NO_CLASS
from balaf_gui.features.words import WordCounts, words
from tests.helpers import experiment, finished

BORDERLINE = {
    "basketball": ("jerseys", "video games", "movies"),
    "sandwich": ("hot dogs", "wraps", "open-faced"),
}


@pytest.fixture(params=BORDERLINE)
def deck(request):
    return {"kind": "deck", "name": request.param}


def test_borderline_items_have_no_class_and_are_all_in_the_pool(deck):
    data = experiment(deck).data
    assert data.groups == ("yes", "no", *BORDERLINE[deck["name"]])
    assert data.classes == ("yes", "no")
    assert data.question.endswith("?")
    assert np.bincount(data.pool.groups).tolist() == [63, 63, 20, 20, 20]
    assert np.array_equal(data.pool.labels == NO_CLASS, data.pool.groups >= 2)
    assert np.bincount(data.test.groups).tolist() == [27, 27]


def test_a_card_holds_the_words_of_its_features(deck):
    data = experiment(deck).data
    cards = [data.card(item) for item in range(len(data.pool))]
    assert len({card.title for card in cards}) == len({card.text for card in cards}) == len(cards)
    for card, row in zip(cards, data.pool.points.dense(), strict=True):
        named = {data.feature_names[column] for column in np.flatnonzero(row)}
        assert named
        assert named == set(words(f"{card.title} {card.text}")) & set(data.feature_names)


def test_the_number_of_an_item_says_nothing_of_its_group(deck):
    groups = np.array([experiment(deck, seed=seed).data.pool.groups for seed in range(30)])
    places = [np.nonzero(groups == group)[1].mean() / groups.shape[1] for group in range(5)]
    assert places == pytest.approx([0.5] * 5, abs=0.05)


def test_a_borderline_item_is_nearest_to_another_of_its_group(deck):
    pool = experiment(deck).data.pool
    alike = pool.points.dots(pool.points)
    np.fill_diagonal(alike, 0)
    is_own = pool.groups[alike.argmax(axis=1)] == pool.groups
    assert all(is_own[pool.groups == group].mean() >= 0.95 for group in (2, 3, 4))


@pytest.mark.slow
def test_forty_queries_teach_the_task_and_meet_a_borderline_group(deck):
    accuracies = []
    for seed in range(30):
        made = experiment(deck, budget=40, seed=seed)
        (run,) = finished(made)
        asked = made.data.pool.groups[[query.item for query in run.queries]]
        assert np.bincount(asked)[2:].max() >= 3
        accuracies.append(run.accuracies[-1])
    assert min(accuracies) >= 0.8
    assert np.mean(accuracies) >= 0.9


def test_words_of_any_script_are_found():
    text = "The CAFÉ, cafe\u0301 and Straße: 42 x_y Привет हिन्दी"
    assert words(text) == ["café", "café", "strasse", "привет", "हिन्दी"]


def test_a_vocabulary_transforms_texts_that_it_has_not_seen():
    texts = ["red fox", "red hen hen", "fox cub", "red red red red fox owl", "owl", ""]
    vocabulary, matrix = WordCounts.of(texts).bags(np.arange(3))
    assert vocabulary == ("fox", "red")
    rows = matrix[3:].toarray()
    assert rows == pytest.approx(np.array([[1, 2], [0, 0], [0, 0]]) * 3 / np.sqrt(5))
    assert WordCounts.of(["owl"]).bags()[1].shape == (1, 0)
