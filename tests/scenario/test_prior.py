import numpy as np
import pytest

from balaf_gui.core.errors import BalafError
from balaf_gui.explain.frames import replies_of
from balaf_gui.explain.learners import layers_of
from balaf_gui.scenario.prior_file import save_prior
from tests.helpers import FORMATS, MOONS, experiment, finished, reference_probabilities, wasted

WITH_PRIOR = {"kind": "balaf-average", "abstention_prior": "prior.json"}


def saved(folder, *args, **top):
    made = experiment(*args, **top)
    (run,) = finished(made)
    replies = replies_of(made.data, run.queries)
    save_prior(replies, made.data, folder / "prior.json")
    return made.data.unscaled(replies.points).dense(), replies.abstained


@pytest.mark.parametrize(
    "dataset",
    [MOONS, {"kind": "wine", "classes": ["class_0", "class_1"], "unrelated_fraction": 0.3}, "deck"],
)
def test_it_goes_on_as_one_model_of_the_replies_of_both_runs(tmp_path, dataset):
    model = {"kernel": "linear", "prior_variance": 0.7}
    earlier, abstained = saved(tmp_path, dataset, model=model)
    made = experiment(
        dataset, learners=[WITH_PRIOR], seed=1, budget=5, model=model, folder=tmp_path
    )
    (run,) = finished(made)
    now, pool = replies_of(made.data, run.queries), made.data.pool.points
    x = np.vstack([made.data.embed(earlier).dense(), now.points.dense()])
    rates = reference_probabilities(
        x, np.append(abstained, now.abstained) * 1, 2, pool.dense(), 0.7
    )
    assert layers_of(run.learner, pool).abstention.rate == pytest.approx(rates[:, 1], abs=1e-5)


@pytest.mark.slow
def test_it_saves_queries_on_new_data(tmp_path):
    totals = np.zeros(2)
    for seed in range(15):
        saved(tmp_path, budget=40, seed=100 + seed)
        made = experiment(learners=["balaf-average", WITH_PRIOR], seed=seed, folder=tmp_path)
        totals += [wasted(run) for run in finished(made)]
    assert totals[1] < 0.85 * totals[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "learned on other data"), ("{}", "not an abstention model"), ("x", "not an abst")],
)
def test_a_wrong_file_is_explained(tmp_path, content, cause):
    saved(tmp_path, "deck")
    if content:
        (tmp_path / "prior.json").write_text(content)
    with pytest.raises(BalafError, match=cause) as caught:
        experiment(learners=[WITH_PRIOR], folder=tmp_path)
    assert caught.value.fix.place == ("learners", 0, "abstention_prior")


def test_the_frozen_sample_still_knows_the_clusters():
    made = experiment(
        learners=[WITH_PRIOR | {"abstention_prior": "abstention-1.json"}], folder=FORMATS
    )
    rates, labels = (
        layers_of(made.learners[0], made.data.pool.points).abstention.rate,
        made.data.pool.labels,
    )
    assert rates[labels < 0].mean() > 0.6 > 0.25 > rates[labels >= 0].mean()
