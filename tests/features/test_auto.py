from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer

from balaf_gui.api import ActiveLearner
from balaf_gui.core.cache import Cache
from balaf_gui.core.contents import Contents
from balaf_gui.core.errors import BalafError
from balaf_gui.explain.frames import replies_of
from balaf_gui.features.directions import main_directions
from balaf_gui.features.tf_idf import TfIdf, terms
from balaf_gui.recordings.fingerprint import fingerprint
from balaf_gui.scenario.gallery import blank
from balaf_gui.scenario.prior_file import load_prior, save_prior
from tests.benchmarks.features import TASKS, calibration_error, measure
from tests.helpers import MOONS, experiment, finished

AUTO = {"representation": "auto"}
CHINESE = Path(__file__).parents[1] / "datasets" / "cases" / "chinese.csv"


def table(path, rows):
    path.write_text("\n".join(rows), encoding="utf-8")
    return {"kind": "table", "path": str(path), "label": "label"}


def test_tf_idf_and_its_centring_are_those_of_scikit_learn():
    texts = experiment("deck").data.contents(False).texts[""]
    own = TfIdf(texts, Cache()).transform(texts)
    theirs = TfidfVectorizer(
        analyzer=lambda text: list(terms(text, with_pieces=True)), sublinear_tf=True, min_df=2
    ).fit_transform(texts)
    centred = main_directions(own)(own)[:, :-20]
    expected = PCA().fit_transform(theirs.toarray())
    gaps = np.abs(centred @ centred.T - expected @ expected.T)
    assert np.median(gaps) < 1e-4
    assert gaps.max() < 0.03  # A few terms share a hash.


def test_the_items_stay_the_same_and_only_their_vectors_change():
    dataset = {"kind": "table", "path": str(CHINESE)}
    raw, auto = (experiment(dataset, model=model).data for model in ({}, AUTO))
    assert auto.features.dimension != raw.features.dimension
    assert (fingerprint(auto), auto.identity is None) == (fingerprint(raw), raw.identity is None)
    assert (auto.card(3), auto.source(3)) == (raw.card(3), raw.source(3))


def test_a_script_without_spaces_is_learned_and_raw_says_so():
    dataset = {"kind": "table", "path": str(CHINESE)}
    raw, auto = (experiment(dataset, model=model) for model in ({}, AUTO))
    assert 'representation = "auto"' in " ".join(raw.notices())
    assert "no spaces" not in " ".join(auto.notices())
    assert finished(auto)[0].accuracies[-1] > 0.95


@pytest.mark.parametrize("kind", ["easy", "hard"])
def test_an_oracle_skips_the_same_items_under_every_representation(kind):
    raw, auto = (experiment("deck", kind, model=model) for model in ({}, AUTO))
    assert np.array_equal(raw.oracle.pattern(), auto.oracle.pattern())
    spots = (made.oracle.blind_spots[0].depth(made.data.pool) for made in (raw, auto))
    assert np.array_equal(*spots)


def test_new_scenarios_have_auto_and_the_plane_runs_as_ever():
    assert blank().scenario.model.representation == "auto"
    raw, auto = (finished(experiment(MOONS, model=model))[0] for model in ({}, AUTO))
    assert (raw.queries, raw.accuracies) == (auto.queries, auto.accuracies)


def test_the_fit_sees_no_test_item_and_embeds_new_ones(tmp_path):
    pool = table(tmp_path / "pool.csv", CHINESE.read_text("utf-8").splitlines())
    made = []
    for name, text in (("a", "今天台风下雨"), ("b", "饺子豆腐")):
        test = table(tmp_path / f"{name}.csv", ["text,label", f"{text},food", "晴天,weather"])
        made.append(experiment(pool | {"test_path": test["path"]}, model=AUTO).data)
    assert np.array_equal(made[0].pool.points.matrix, made[1].pool.points.matrix)
    new = made[0].representation.transform(Contents(texts={"text": ["饺子豆腐", ""]}))
    np.testing.assert_allclose(new[0], made[1].test.points.matrix[0])
    assert np.isfinite(new).all()


@pytest.mark.parametrize("values", [("red", "red", "blue"), ("1", "2", "3")])
def test_that_a_cell_is_missing_can_be_learned(tmp_path, values):
    noise = np.random.default_rng(0)
    rows = [
        f"{noise.choice(values) if row % 2 else ''},{noise.random()},{noise.random()},{row % 2}"
        for row in range(120)
    ]
    dataset = table(tmp_path / "gaps.csv", ["answer,x,y,label", *rows])
    raw, auto = (finished(experiment(dataset, budget=30, model=m))[0] for m in ({}, AUTO))
    assert auto.accuracies[-1] > 0.9 > raw.accuracies[-1]


def test_shapes_are_told_apart_wherever_they_are_and_in_any_colour(tmp_path):
    noise = np.random.default_rng(0)
    for number in range(100):
        shape = ("ellipse", "rectangle")[number % 2]
        back, fore = (tuple(noise.integers(low, low + 100, 3).tolist()) for low in (0, 150))
        picture, (x, y) = Image.new("RGB", (80, 80), back), noise.integers(2, 45, 2).tolist()
        getattr(ImageDraw.Draw(picture), shape)((x, y, x + 30, y + 30), fore)
        (tmp_path / shape).mkdir(exist_ok=True)
        picture.save(tmp_path / shape / f"{number}.png")
    dataset = {"kind": "folder", "path": str(tmp_path)}
    raw, auto = (finished(experiment(dataset, budget=40, model=m))[0] for m in ({}, AUTO))
    assert auto.accuracies[-1] > 0.9 > raw.accuracies[-1]


def test_trials_with_one_pool_share_its_vectors():
    first, second = (experiment("deck", oracle, model=AUTO) for oracle in ("easy", "hard"))
    assert first.data.pool.points is second.data.pool.points


def test_a_saved_abstention_model_serves_another_representation(tmp_path):
    earlier = experiment("deck", budget=40)
    queries = finished(earlier)[0].queries
    save_prior(replies_of(earlier.data, queries), earlier.data, tmp_path / "r.json")
    data = experiment("deck", model=AUTO).data
    loaded, exact = load_prior(tmp_path / "r.json", data), replies_of(data, queries)
    np.testing.assert_allclose(loaded.points.matrix, exact.points.matrix, atol=0.05)


def test_a_learner_cannot_have_a_representation_of_its_own():
    with pytest.raises(BalafError, match=r"learners.0.model.representation: all the learners"):
        experiment("deck", learners=[{"kind": "gibbs", "model": AUTO}])
    with pytest.raises(BalafError, match="X is used as it is"):
        ActiveLearner(np.eye(4), ["a", "b"], representation="auto")


@pytest.mark.parametrize("task", ["med", "space", "four"])
@pytest.mark.slow
def test_posts_are_learned_from_forty_answers_with_honest_probabilities(task, needs_download):
    needs_download("newsgroups")
    accuracies, confidence, right = measure(TASKS[task], "auto", 4)
    assert accuracies.mean() >= 0.85
    assert abs(np.median(confidence) - right.mean()) < 0.07
    assert calibration_error(confidence, right) < 0.1
