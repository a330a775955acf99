"""Scenarios for tests, and the independent implementations that they are checked against."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel

from balaf_gui.core.cache import Cache
from balaf_gui.core.events import ABSTAIN
from balaf_gui.core.files import shipped
from balaf_gui.engine.run import Run
from balaf_gui.scenario.build import build, build_data
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.validation import validate

FORMATS = Path(__file__).parent / "formats"
DATA_CACHE = Cache()
MOONS = {"kind": "plane", "unrelated_fraction": 0.4, "pool_size": 120}
LINE = {"kind": "uniform-line"}


def link(path, target):
    """Make a symbolic link, and say whether there is one: Windows needs a right, Wine has none."""
    with suppress(OSError):
        Path(path).symlink_to(target)
    return Path(path).is_symlink()


def epiphany(beta, low=0.4, high=0.6):
    return {
        "kind": "epiphany",
        "beta": beta,
        "regions": [{"kind": "interval", "low": low, "high": high}],
    }


def table_of(kind):
    return {"kind": kind} if isinstance(kind, str) else kind


def scenario(dataset=MOONS, oracle="unrelated", learners=("balaf-average",), **top):
    parts = {"dataset": table_of(dataset), "oracle": table_of(oracle)}
    return validate(
        {"format": 1, "budget": 20, **parts, "learners": [*map(table_of, learners)], **top}
    )


def experiment(*args, folder=Path(), **top):
    return built(scenario(*args, **top), folder)


def built(made, folder=Path()):
    return build(made, build_data(made, folder, cache=DATA_CACHE), folder)


def finished(made):
    runs = [Run.of(made, index) for index in range(len(made.learners))]
    for run in runs:
        run.finish()
    return runs


def wasted(run):
    return sum(query.reply is ABSTAIN for query in run.queries)


def agreement(run):
    """Return the share of a run's labels that are the item's true class."""
    truth = run.data.pool.labels
    labelled = [query for query in run.queries if query.reply is not ABSTAIN]
    return sum(query.reply == truth[query.item] for query in labelled) / max(len(labelled), 1)


def from_gallery(prefix):
    (path,) = shipped("scenarios").glob(f"{prefix}*.toml")
    return Document.open(path)


def reference_probabilities(x, labels, classes, at, variance, gamma=None):
    """scikit-learn's primal fit, with the intercept as an ordinary, penalised feature."""
    if gamma is not None:  # Explicit features whose inner products are the RBF kernel.
        values, vectors = np.linalg.eigh(rbf_kernel(np.vstack([x, at]), gamma=gamma))
        features = (vectors * np.sqrt(values.clip(0)))[:, values > 1e-13]
        x, at = features[: len(x)], features[len(x) :]
    x, at = (
        sparse.hstack([sparse.csr_array(m), np.ones((m.shape[0], 1))]).tocsr() for m in (x, at)
    )
    # An all-zero row of each class adds only a constant to the loss, and makes every class present.
    x = sparse.vstack([x, sparse.csr_array((classes, x.shape[1]))]).tocsr()
    labels = np.concatenate([labels, np.arange(classes)])
    model = LogisticRegression(
        C=variance, fit_intercept=False, solver="newton-cg", tol=1e-11, max_iter=500
    )
    logits = model.fit(x, labels).decision_function(at)
    return softmax(np.column_stack([0 * logits, logits]) if classes == 2 else logits, axis=1)


def pictures(folder):
    """Ten noisy pictures that are dark on the left, and ten that are dark on the right."""
    noise = np.random.default_rng(0)
    for name, half in (("left", slice(0, 10)), ("right", slice(10, 20))):
        (folder / name).mkdir(parents=True)
        for number in range(10):
            light = noise.integers(150, 256, (24, 20, 3), dtype=np.uint8)
            light[:, half] -= 140
            Image.fromarray(light).save(folder / name / f"{number}.png")
    return folder


class Trials(NamedTuple):
    runs: tuple

    def mean(self, measure):
        return np.mean([measure(run) for run in self.runs])

    @property
    def wasted(self):
        return self.mean(wasted)

    @property
    def queries(self):
        return self.mean(lambda run: len(run.queries))

    @property
    def accuracy(self):
        return self.mean(lambda run: run.accuracies[-1])

    def unlocks(self, region):
        return self.mean(lambda run: any(query.epiphany == region for query in run.queries))


_TRIALS = {}


def trials_of(made, seeds):
    """For each learner, its runs from the scenario's seed on. The gallery and the lessons share."""
    key = made.model_copy(update={"title": "", "description": "", "sweep": None})
    for other in [each for each in _TRIALS if each != key and each.budget < 1000]:
        del _TRIALS[other]  # Pool learners' runs are large, and quick to make again.
    runs = _TRIALS.setdefault(key, [])
    for seed in range(made.seed + len(runs), made.seed + seeds):
        runs.append(finished(built(made.model_copy(update={"seed": seed}))))
    return [Trials(own) for own in zip(*runs[:seeds], strict=True)]


def has_final_spread(explorer):
    """The trials end on another thread, a moment before their last figures are shown."""
    live = explorer.live_spread
    return live is not None and live.is_over and explorer.spread is live.latest
