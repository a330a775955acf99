"""The batch table of docs/beyond.md: `python -m tests.benchmarks.batches`."""

import numpy as np
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import Badge
from sklearn.linear_model import LogisticRegression

from balaf_gui.core.data import NO_CLASS
from tests.benchmarks.league import interval, line
from tests.helpers import experiment, finished

SIZE, BATCHES, SEEDS = 15, 4, range(100, 112)
GROUPS = ["comp.graphics", "rec.autos", "sci.med", "sci.space"]
TASKS = {
    "ten digits": {"kind": "digits", "classes": [*"0123456789"], "unrelated_fraction": 0.0},
    "the same, raw": {"kind": "digits", "classes": [*"0123456789"], "unrelated_fraction": 0.0},
    "five digits, 50% ⊥": {"kind": "digits", "classes": [*"01234"], "unrelated_fraction": 0.5},
    "four newsgroups, 30% ⊥": {"kind": "newsgroups", "classes": GROUPS, "unrelated_fraction": 0.3},
    "circles, 40% ⊥": {"kind": "plane", "shape": "circles", "unrelated_fraction": 0.4},
}
LEARNERS = (
    "passive",
    {"kind": "balaf-robust", "diverse_batches": False},
    {"kind": "activeml", "strategy": "badge"},
    "balaf-average",
    "balaf-robust",
)


def badge_in_its_own_loop(data, seed):
    """It gets the same vectors and an empty start, with scikit-learn's logistic regression."""
    x, truth = data.pool.points.dense(), data.pool.labels
    y, asked = np.full(len(x), np.nan), np.zeros(len(x), dtype=bool)
    classes = [*range(len(data.classes))]
    model = SklearnClassifier(LogisticRegression(max_iter=500), classes=classes, random_state=seed)
    strategy = Badge(random_state=seed)
    for _ in range(BATCHES):
        chosen = strategy.query(x, y, model, candidates=np.flatnonzero(~asked), batch_size=SIZE)
        asked[chosen], y[chosen] = True, np.where(truth[chosen] == NO_CLASS, np.nan, truth[chosen])
    return np.mean(model.fit(x, y).predict(data.test.points.dense()) == data.test.labels)


if __name__ == "__main__":
    line(
        "",
        "random",
        "top scores",
        "BADGE",
        "ALa",
        "robust",
        "BADGE's loop",
        "over random",
        "over BADGE",
    )
    for name, dataset in TASKS.items():
        rows = []
        for seed in SEEDS:
            rules = {"format": 2, "seed": seed, "budget": SIZE * BATCHES, "batch_size": SIZE}
            rules["model"] = {"representation": "raw" if name.endswith("raw") else "auto"}
            made = experiment(dataset | {"pool_size": 900}, "unrelated", LEARNERS, **rules)
            ends = [run.accuracies[-1] for run in finished(made)]
            rows.append([*ends, badge_in_its_own_loop(made.data, seed)])
        ends = 100 * np.array(rows).T
        badge = max(ends[2], ends[5], key=np.mean)
        line(name, *ends.mean(axis=1), interval(ends[4] - ends[0]), interval(ends[4] - badge))
