"""The contract of every model, and scikit-learn's classifiers as models."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from balaf_gui.core.arrays import Points
from balaf_gui.core.errors import BalafError
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.session import Session, View
from balaf_gui.explain.why import explain
from balaf_gui.models import MODELS
from balaf_gui.models.estimator import EstimatorModel
from balaf_gui.models.prior import Replies
from balaf_gui.models.spec import ModelSpec
from balaf_gui.sweeps.plan import Plan
from tests.helpers import experiment, finished, from_gallery

LABELS = np.arange(45) % 3
X = np.random.default_rng(0).normal(size=(45, 3)) + 5 * np.eye(3)[LABELS]
POOL, ROWS = Points(X), np.arange(45)


def assert_learns(blank, pool=POOL):
    assert np.allclose(blank.probabilities(pool), 1 / 3)
    model = blank
    for item in (0, 3, 2, 5, 1):  # One class, then two, then all.
        model = model.given(item, LABELS[item])
        p = model.probabilities(pool)
        assert p.shape == (45, 3)
        assert np.allclose(p.sum(axis=1), 1)
    assert np.allclose(model.given(7, 0).without(np.array([7])).probabilities(pool), p, atol=1e-4)
    assert np.allclose(blank.probabilities(pool), 1 / 3)
    assert np.mean(blank.refitted(ROWS[:30], LABELS[:30]).scores(pool).argmax(1) == LABELS) > 0.9


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("kind", MODELS)
def test_every_model_keeps_the_contract(kind, form):
    pool, spec = Points(form(X)), ModelSpec(classifier=kind, abstention_classifier=kind)
    assert_learns(spec.label_model(pool, 3), pool)
    skips = LABELS == 0
    for r in spec.known_rates(pool, skips, 0), spec.rate_model(pool, Replies(pool, skips)):
        assert np.mean((r.probabilities(pool)[:, 1] > 0.5) == skips) > 0.9


@pytest.mark.parametrize(
    "estimator",
    [
        SVC(),
        RidgeClassifier(),
        GaussianNB(),
        QuadraticDiscriminantAnalysis(),
        CalibratedClassifierCV(LinearSVC(), cv=3),
        OutputCodeClassifier(RidgeClassifier(), code_size=4),
        make_pipeline(StandardScaler(copy=False), KNeighborsClassifier(7)),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_any_classifier_keeps_it(estimator):
    before = X.copy()
    assert_learns(EstimatorModel.prior(estimator, POOL, 3, 0))
    assert not hasattr(estimator, "classes_")
    assert np.array_equal(X, before)


def test_it_predicts_counts_and_then_what_scikit_learn_does():
    forest = RandomForestClassifier(5, random_state=3)
    model = EstimatorModel.prior(forest, POOL, 4, 0)
    assert np.allclose(
        model.given(0, 2).given(1, 2).probabilities(POOL), np.array([1, 1, 3, 1]) / 6
    )
    labels = np.array([0, 2, 3])[LABELS]
    p = model.refitted(ROWS[:9], labels[:9]).probabilities(POOL)
    assert np.allclose(p[:, [0, 2, 3]], forest.fit(X[:9], labels[:9]).predict_proba(X))


def test_an_open_random_state_follows_the_seed():
    pipeline = make_pipeline(RandomForestClassifier(3))
    models = (EstimatorModel.prior(pipeline, POOL, 3, seed) for seed in (1, 1, 2**62))
    a, b, c = (model.refitted(ROWS[:6], LABELS[:6]).probabilities(POOL) for model in models)
    assert np.array_equal(a, b)
    assert not np.array_equal(a, c)


@pytest.mark.parametrize(
    ("estimator", "words"),
    [
        (MultinomialNB(), "MultinomialNB cannot be fitted.*Negative"),
        (SVC(C=-1), "'C' parameter"),
        (LinearRegression(), "not a scikit-learn classifier"),
        ("forest", "not a scikit-learn classifier"),
        (SVC, r"as in SVC\(\)"),
    ],
)
def test_a_fault_that_more_answers_would_not_mend_is_reported(estimator, words):
    with pytest.raises(BalafError, match=words):
        EstimatorModel.prior(estimator, POOL, 3, 0).refitted(ROWS, LABELS).probabilities(POOL)


def test_a_learners_own_model_overrides_the_scenarios_key_by_key():
    own = {"kind": "balaf-average", "model": {"classifier": "neighbours", "gamma": 2}}
    shared = {"prior_variance": 3, "gamma": 9}
    mixed = finished(experiment(learners=[own, "balaf-average"], model=shared))
    assert mixed[0].events == finished(experiment(model=shared | own["model"]))[0].events
    assert mixed[1].events == finished(experiment(model=shared))[0].events != mixed[0].events


def test_the_maps_and_the_reasons_show_any_classifier():
    model = {"classifier": "neighbours", "abstention_classifier": "network", "posterior": "laplace"}
    made = experiment(model=model)
    snapshot = Session(made, Canvas.of(made.data)).snapshot(View(8))
    assert snapshot.frames[0].picture.on_grid.abstention.rate.std() > 0
    assert explain(snapshot, 0).cases[0].equations


def test_classifiers_are_set_and_swept_by_name_and_by_key():
    document = from_gallery("01").with_settings(
        ["model.classifier=forest", "model.classifier.trees=7", "learners.*.model.gamma=2"]
    )
    assert {each.model.classifier.trees for each in document.scenario.learners} == {7}
    axes = {
        "model.classifier": ["logistic", "forest", "network"],
        "model.classifier.trees": [2, 7, 9],
    }
    for path in ("model.classifier", "model.classifier.trees"):
        settings = Plan(document, 1, {path: axes[path]}).settings
        assert len({each.scenario.model.classifier for each in settings}) == len(axes[path]) > 2
    assert document.with_settings(["model.classifier.kind=network"]).scenario.model.classifier.units
    for setting, words in (
        ("model.classifier=forrest", r'model\.classifier: .*Did you mean "forest"'),
        ("model.classifier=sklearn.svm.SVC", "there is no kind"),
        ("learners.0.model.classifier={kind='forest', tree=3}", 'Did you mean "trees"'),
    ):
        with pytest.raises(BalafError, match=words):
            document.with_settings([setting])
