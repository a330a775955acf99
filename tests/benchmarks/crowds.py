"""The tables of docs/crowds.md: `python -m tests.benchmarks.crowds NAME`.

The names are experts, unrelated, weather, careless and tables. The last needs crowd-kit.
`careless 100 150` uses the seeds from 100 to 149, in place of 0 to 9.
"""

import sys
from itertools import product

import numpy as np
from scipy.stats import spearmanr

from balaf_gui.core.arrays import Points
from balaf_gui.core.events import ABSTAIN
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.reliability import judge
from balaf_gui.scenario.edits import format_values
from tests.benchmarks.league import line
from tests.helpers import agreement, built, experiment, finished, from_gallery, wasted

BALAF = {"kind": "balaf-average", "weigh_labellers": False}
LEARNERS = [
    BALAF | {"kind": "passive", "routing": "random"},
    BALAF | {"kind": "gibbs", "routing": "random"},
    BALAF | {"shared_abstention": True},
    BALAF | {"routing": "best-pair"},
    BALAF,
    BALAF | {"routing": "learned"},
    BALAF | {"routing": "learned", "known_abstention": True},
    BALAF | {"routing": "learned", "weigh_labellers": True},
]
SETTINGS = {
    "experts": ("26", 40, []),
    "unrelated": ("26", 40, ["dataset.pool_size=800", "dataset.unrelated_fraction=0.5"]),
    "weather": ("28", 20, []),
}


def measures(run):
    people = len({query.labeller for query in run.queries})
    return run.auac, wasted(run), 100 * run.accuracies[-1], 100 * agreement(run), people


def main(name):
    prefix, seeds, settings = SETTINGS[name]
    settings = [*settings, f"learners=[{format_values(LEARNERS)}]"]
    scenario = from_gallery(prefix).with_settings(settings).scenario
    trials = (finished(built(scenario.model_copy(update={"seed": seed}))) for seed in range(seeds))
    values = np.array([[*map(measures, runs)] for runs in trials])
    print(f"Means ± standard errors of {seeds} seeds: AUAC, wasted, accuracy, agreement, people")
    errors = values.std(axis=0, ddof=1) / seeds**0.5
    for caption, *own in zip(scenario.captions, values.mean(axis=0), errors, strict=True):
        print(f"{caption:46}", *(f"{m:5.1f} ± {e:.1f}" for m, e in zip(*own, strict=True)))


def careless(first=0, end=10):
    """Ten labellers slip on 2% of the items. In the bad crowd, the four in `bad` are worse."""
    bad, groups = {0: 0.5, 3: 0.5, 5: 0.92, 9: 0.5}, ["comp.sys.mac.hardware", "comp.windows.x"]
    tasks = {
        "circles": {"kind": "plane", "shape": "circles"},
        "three classes": {"kind": "plane", "shape": "three-classes"},
        "mac, x": {"kind": "newsgroups", "classes": groups},
    }
    weighing = BALAF | {"weigh_labellers": True}
    cases = [({}, BALAF), (bad, BALAF), (bad, BALAF | {"routing": "learned"}), (bad, weighing)]
    cases.append((bad, weighing | {"routing": "learned"}))
    print("honest | turns | learned | weighed turns | weighed learned | doubted: bad | honest")
    for name, dataset in tasks.items():
        ends, doubted = [], []
        for seed, (noises, learner) in product(range(first, end), cases):
            people = [{"kind": "perfect", "noise": noises.get(k, 0.02)} for k in range(10)]
            parts = dataset | {"pool_size": 500}, {"kind": "crowd", "labellers": people}, [learner]
            (run,) = finished(experiment(*parts, format=2, budget=150, seed=seed))
            ends.append(100 * run.accuracies[-1])
            if judged := run.learner.innermost.judgement:
                doubted.append([*map(judged.is_doubted, run.learner.labellers)])
        shares, is_bad = 100 * np.mean(doubted, axis=0), np.isin(range(10), [*bad])
        means = np.reshape(ends, (-1, len(cases))).mean(axis=0)
        line(
            name,
            *means,
            shares[is_bad].mean(),
            shares[~is_bad].mean(),
        )


def tables():
    """Each tweet keeps a few of its 20 answers. The commonest of the others is the truth."""
    import pandas as pd
    from crowdkit.aggregation import DawidSkene

    data = experiment({"kind": "weather"}, "recorded").data
    rows = [
        (item, name, reply)
        for name, own in data.crowd_answers.items()
        for item, reply in own.standing.items()
        if reply is not ABSTAIN and data.pool.labels[item] >= 0
    ]
    whole = pd.DataFrame(rows, columns=["task", "worker", "label"])
    blind = Points(np.zeros((len(data.pool), 1)))  # Dawid–Skene sees no features, so nor do we.
    print("answers kept | consensus: majority, ours, theirs | ranking: ours, theirs")
    for kept in (3, 5, 8):
        found = []
        for seed in range(10):
            own = whole.sample(frac=1, random_state=seed).groupby("task").head(kept)
            commonest = lambda table: table.groupby("task").label.agg(lambda y: y.mode()[0])  # noqa: E731
            truth = commonest(whole.drop(own.index))
            right = whole.label == whole.task.map(truth)
            skill = right.groupby(whole.worker).mean()[
                own.worker.value_counts()[lambda n: n >= 10].index
            ]
            ours = judge(Kernel(1), blind, 3, own.task.values, own.label.values, [*own.worker])
            theirs = DawidSkene().fit(own)
            consensus = pd.Series(ours.consensus.argmax(axis=1), ours.items)
            agrees = [
                theirs.probas_.loc[task, label]
                for task, label in zip(own.task, own.label, strict=True)
            ]
            skills = (
                [*map(ours.reliability, skill.index)],
                pd.Series(agrees, own.index).groupby(own.worker).mean()[skill.index],
            )
            guesses = commonest(own), consensus, theirs.labels_
            found.append(
                [100 * np.mean(each[truth.index] == truth) for each in guesses]
                + [100 * spearmanr(each, skill)[0] for each in skills]
            )
        line(str(kept), *np.mean(found, axis=0))


if __name__ == "__main__":
    name, *numbers = sys.argv[1:]
    {"careless": careless, "tables": tables}.get(name, lambda: main(name))(*map(int, numbers))
