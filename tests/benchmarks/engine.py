"""The engine against plain implementations, on one thread: `python -m tests.benchmarks.engine`."""

import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression, SGDClassifier

from balaf_gui.core.cache import Cache
from balaf_gui.core.files import shipped
from balaf_gui.learners.oracular_epical import C1, C2
from balaf_gui.scenario.build import build_data
from balaf_gui.sweeps.trials import run_batch
from tests.helpers import DATA_CACHE, LINE, built, epiphany, finished, scenario


def timed(work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def newsgroups():
    """Both sides start from the word counts in memory. Ours shares nothing between these trials."""
    dataset = {"kind": "newsgroups", "pool_size": 1322, "unrelated_fraction": 0.6}
    build_data(scenario(dataset), Path(), cache=DATA_CACHE)
    ours, theirs = [], []
    for seed in range(5):
        made = scenario(dataset, budget=300, seed=seed)
        DATA_CACHE._values.pop("points", None)
        ours.append(timed(lambda made: finished(built(made))[0].auac, made))
        theirs.append(timed(liblinear_trial, made))
    (ours, auac), (theirs, their_auac) = np.mean(ours, axis=0), np.mean(theirs, axis=0)
    print(f"newsgroups trial: {ours:.3f} s, liblinear {theirs:.2f} s: {theirs / ours:.1f}× as fast")
    print(f"  mean AUAC {auac:.1f} and {their_auac:.1f}")


def liblinear_trial(made):
    data = build_data(made, Path(), cache=DATA_CACHE)
    pool, labels = sparse.csr_matrix(data.pool.points.matrix), data.pool.labels
    p = r = np.full(len(labels), 0.5)
    asked, accuracy, total = [], 0.5, 0.0
    ties = np.random.default_rng(made.seed).random(len(labels)) * 1e-12

    def fit(rows, targets):
        model = LogisticRegression(C=0.5, solver="liblinear")
        return model.fit(pool[rows], targets) if len(set(targets)) == 2 else None

    for _ in range(300):
        score = 1 - r**2 - (1 - r) ** 2 * (p**2 + (1 - p) ** 2) + ties
        score[asked] = -1
        asked.append(int(score.argmax()))
        if model := fit(asked, labels[asked] < 0):
            r = model.predict_proba(pool)[:, 1]
        answered = [item for item in asked if labels[item] >= 0]
        if labels[asked[-1]] >= 0 and (model := fit(answered, labels[answered])):
            p = model.predict_proba(pool)[:, 1]
            accuracy = np.mean(model.predict(data.test.points.matrix) == data.test.labels)
        total += accuracy
    return total / 3


def mnist():
    """The plain loop is given our trial's length: as many items seen, queries and checks."""
    oracle = {"kind": "epiphany", "beta": 0.01, "regions": [{"kind": "group", "groups": ["3"]}]}
    target = {"error": 0.04, "first": 200, "every": 10}
    dataset = {"kind": "mnist", "positive": ["5"]}
    data = build_data(scenario(dataset), Path(), cache=DATA_CACHE)
    dense = data.pool.points.dense(), data.test.points.dense()
    for kind in ("oracular-epical-online", "passive-online"):
        ours = theirs = 0.0
        for seed in range(5):
            made = scenario(dataset, oracle, [kind], budget=13_000, target=target, seed=seed)
            seconds, (run,) = timed(lambda made: finished(built(made)), made)
            ours, theirs = ours + seconds, theirs + timed(sgd_trial, run, *dense)[0]
        print(
            f"MNIST {kind}: {ours / 5:.3f} s, SGDClassifier {theirs / 5:.2f} s: "
            f"{theirs / ours:.1f}× as fast"
        )


def sgd_trial(run, pool, test):
    """Tests each item, learns each label that our run got, and scores the test set as often."""
    model = SGDClassifier(loss="log_loss", penalty=None, learning_rate="constant", eta0=0.02)
    replies, queries, wanted = {query.item: query.reply for query in run.queries}, 0, 0
    active, fitted = run.seen > len(run.queries), False
    for t, item in enumerate(run.data._order[: run.seen].tolist(), 1):
        x = pool[item : item + 1]
        if active and fitted:
            wanted += abs(model.decision_function(x)[0]) < 0.02 * (x**2).sum() * (
                C1 + C2 * np.log(t)
            )
        if item in replies:
            queries += 1
            if isinstance(replies[item], int):
                model.partial_fit(x, [replies[item]], classes=[0, 1])
                fitted = True
            if queries % 10 == 0 and fitted:
                np.mean(model.predict(test) == run.data.test.labels)


def line():
    betas, trials = [2.0**-k for k in range(7)], 1500
    scenarios = {
        k: scenario(LINE, epiphany(beta), ["epical"], budget=10_000) for k, beta in enumerate(betas)
    }
    ours, bare = [], []
    for _ in range(9):
        ours.append(timed(run_batch, range(7 * trials), 7, scenarios, Path(), Cache()))
        bare.append(
            timed(lambda: [bare_epical(seed, beta) for seed in range(trials) for beta in betas])
        )
    queries = (
        np.mean([outcomes[0][0] for _, outcomes in ours[0][1].results]),
        np.mean(bare[0][1], axis=0)[0],
    )
    ours, bare = (
        1e6 * statistics.median(seconds for seconds, _ in side) / (7 * trials)
        for side in (ours, bare)
    )
    print(
        f"EPICAL trial on the line: {ours:.0f} µs, bare Python {bare:.1f} µs: "
        f"{ours / bare:.1f}× as slow"
    )
    print("  mean queries {:.1f} and {:.1f}".format(*queries))


def bare_epical(seed, beta):
    """The same algorithm and the same outputs: a seeded stream, of which only D is asked."""
    draw = random.Random(seed).random
    low, high, known, queries, wasted, area = 0.0, 1.0, False, 0, 0, 0.0
    while high - low > 0.05:
        x = draw()
        if low < x < high:
            queries += 1
            if 0.4 <= x <= 0.6 and not known and not (known := draw() < beta):
                wasted += 1
            elif x >= 0.5:
                high = x
            else:
                low = x
            area += 1.5 - high
    return queries, wasted, 1.5 - high, area


def long_run():
    """One learner on 10,000 moons points, whose oracle skips the hardest 30%. Set-up included."""
    plane, oracle = {"kind": "plane", "pool_size": 10_000}, {"kind": "hard", "fraction": 0.3}
    short, long = (
        timed(lambda budget: finished(built(scenario(plane, oracle, budget=budget))), budget)[0]
        for budget in (300, 3000)
    )
    print(f"RBF run: 300 queries {short:.1f} s, 3,000 {long:.1f} s: {long / short:.1f}× as long")


def million():
    made = scenario(
        {"kind": "plane", "pool_size": 10**6}, {"kind": "hard", "fraction": 0.3}, budget=200
    )
    seconds = timed(lambda: finished(built(made)))[0]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"200 queries among 1,000,000 points: {seconds:.1f} s, at most {peak:.0f} MB")


def twenty_classes():
    labels = np.arange(3000) % 20
    x = np.c_[labels % 5, labels // 5] + np.random.default_rng(0).normal(0, 0.25, (3000, 2))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "t.csv"
        np.savetxt(path, np.c_[x, labels], "%g", ",", header="x,y,label", comments="")
        made = built(scenario({"kind": "table", "path": str(path)}, "perfect", budget=300))
    print(f"300 queries with twenty classes in the plane: {timed(finished, made)[0]:.1f} s")


def jobs():
    """Whole commands, start-up included."""
    path = shipped("scenarios") / "10-newsgroups.toml"

    def seconds(count):
        with tempfile.TemporaryDirectory() as out:
            start = time.perf_counter()
            command = [
                "sweep",
                path,
                "--out",
                out,
                "--jobs",
                str(count),
                "--set",
                "sweep.trials=150",
            ]
            subprocess.run(
                [sys.executable, "-m", "balaf_gui", *command], check=True, capture_output=True
            )
            return time.perf_counter() - start

    one, two = seconds(1), seconds(2)
    print(
        f"a sweep of 150 newsgroups trials: one job {one:.1f} s, two {two:.1f} s: {one / two:.2f}×"
    )


if __name__ == "__main__":
    for benchmark in (million, long_run, twenty_classes, newsgroups, mnist, line, jobs):
        if benchmark.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            benchmark()
