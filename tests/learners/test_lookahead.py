"""balaf-lookahead, against refits that take no short cut."""

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.special import expit, softmax
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel

from balaf_gui.core.arrays import Points
from balaf_gui.core.events import ABSTAIN, SOLE_LABELLER, Query
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.laplace import Laplace
from balaf_gui.models.lookahead import SOFTNESS, _logistic_pull
from tests.helpers import experiment, finished, reference_probabilities

KIND = ["balaf-lookahead"]
DIGITS = {"kind": "digits", "classes": ["3", "8"], "pool_size": 80}


def plane(shape):
    return {"kind": "plane", "shape": shape, "pool_size": 80}


@pytest.mark.parametrize("gamma", [None, 0.7])
def test_covariances_are_those_of_the_inverse_hessian(gamma):
    x = np.random.default_rng(0).normal(size=(30, 3))
    model = Laplace.prior(Kernel(2.0, gamma), Points(x), 2)
    for item in range(10):
        model = model.given(item, int(x[item, 0] > 0))
    prior = 2 * (1 + (rbf_kernel(x, gamma=gamma) if gamma else x @ x.T))
    p = reference_probabilities(x[:10], model.labels, 2, x[:10], 2.0, gamma)
    noise = np.diag(1 / p.prod(axis=1))
    expected = prior - prior[:, :10] @ np.linalg.solve(prior[:10, :10] + noise, prior[:10])
    found = model.covariances(np.array([3, 20]), Points(x[5:]), 0)
    assert found == pytest.approx(expected[[3, 20], 5:], abs=1e-3)


@pytest.mark.parametrize("variance", [0, 0.1, 20, 1e4])
def test_a_new_answers_weight_is_the_root_that_scipy_finds(variance):
    logits = np.array([-27.0, -5, -0.1, 0, 3, 27])
    roots = [optimize.brentq(lambda a, f=f: expit(-f - variance * a) - a, 0, 1) for f in logits]
    assert _logistic_pull(logits, np.full(6, variance)) == pytest.approx(roots, abs=1e-5)


def refitted_gain(learner, item):
    """Give it each label in turn, and measure p's softened accuracy as the new q sees it."""

    def predictions(one):
        return softmax(one.p.scores(learner.pool) / SOFTNESS, axis=1)

    gains = []
    for label in range(learner.p.classes):
        after = learner.copy()
        after.learn(Query(item, label))
        change = predictions(after) - predictions(learner)
        gains.append((change * after.second_opinion(learner.pool)).sum(axis=1).mean())
    return 100 * learner.second_opinion(learner.pool)[item] @ gains


@pytest.mark.parametrize(
    ("dataset", "agreement"),
    [(plane("moons"), 0.95), (DIGITS, 0.95), (plane("three-classes"), 0.8)],
)
def test_the_foreseen_gain_is_close_to_that_of_a_refit(dataset, agreement):
    (run,) = finished(experiment(dataset, "perfect", KIND, budget=3, given_labels=1))
    items = run.learner.unlabelled[:40]
    exact = np.array([refitted_gain(run.learner, item) for item in items]).clip(0)
    foreseen = run.learner.gain(run.learner.pool)[items]
    assert stats.pearsonr(exact, foreseen).statistic > agreement
    assert foreseen.mean() == pytest.approx(exact.mean(), rel=0.35)


def test_it_predicts_with_the_papers_classifier_from_the_labels_alone():
    (run,) = finished(experiment(DIGITS, "hard", KIND))
    items, labels = np.array([q[:2] for q in run.queries if q.reply is not ABSTAIN]).T
    x = run.data.pool.points.matrix
    found = run.learner.classifier.probabilities(run.data.pool.points)
    assert found == pytest.approx(reference_probabilities(x[items], labels, 2, x, 0.5), abs=1e-4)


@pytest.mark.parametrize("dataset", [plane("three-classes"), DIGITS])
def test_the_map_shows_the_scores_by_which_it_chooses(dataset):
    learner = finished(experiment(dataset, "hard", KIND, budget=8))[0].learner
    elsewhere = learner.scores(Points(learner.pool.matrix.copy()))
    assert elsewhere == pytest.approx(learner.scores(learner.pool), abs=1e-4)


def test_skips_of_one_classs_clearest_items_warn_of_the_others():
    """The model of ⊥ in balaf-robust, which has neither part of the prior, does not see that."""
    easy = {"kind": "easy", "fraction": 0.3}
    made = experiment(DIGITS | {"pool_size": 240}, easy, [*KIND, "balaf-robust"])
    skips, unseen = made.oracle.pattern(), made.data.pool.labels == 1
    areas = []
    for learner in (each.copy() for each in made.learners):
        for item in np.flatnonzero(~unseen)[:40]:
            learner.learn(Query(item, ABSTAIN if skips[item] else 0))
        areas.append(roc_auc_score(skips[unseen], learner.rates(learner.pool)[unseen]))
    assert areas[0] > 0.6 > areas[1]


def test_each_labeller_has_a_share_in_which_given_labels_do_not_count():
    learner = experiment(DIGITS, "hard", KIND).learners[0].copy()
    learner.add_label(0, 1, None)
    learner.learn(Query(1, ABSTAIN, "Ann"))
    learner.learn(Query(1, 0, "Bob"))
    assert [learner.share(name) for name in (SOLE_LABELLER, "Ann", "Bob")] == [0.5, 0.75, 0.25]
