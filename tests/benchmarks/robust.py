"""`balaf-robust` against the paper's four learners, in paired trials. See docs/beyond.md.

On texts its side models have TF-IDF features, which the other learners lack.

python -m tests.benchmarks.robust [digits|plane|newsgroups]… [--trials 30]
"""

import argparse
from time import process_time

import numpy as np

from balaf_gui.engine.run import Run
from tests.helpers import built, scenario

KINDS = ("passive", "gibbs", "balaf-average", "balaf-worst", "balaf-robust")
SHARES = (0.2, 0.4, 0.6, 0.8)
HELD_OUT_PAIRS = (
    ["comp.sys.mac.hardware", "comp.windows.x"],
    ["sci.crypt", "sci.electronics"],
    ["sci.space", "soc.religion.christian"],
)
TASKS = {
    "plane": [({"kind": "plane", "shape": shape}, 60) for shape in ("moons", "circles")],
    "digits": [({"kind": "digits", "classes": list(pair)}, 60) for pair in ("38", "17", "49")],
    "newsgroups": [({"kind": "newsgroups", "classes": pair}, 300) for pair in HELD_OUT_PAIRS],
}


def setting(dataset, budget, oracle, share):
    if oracle != "unrelated":
        return scenario(dataset, {"kind": oracle, "fraction": share}, KINDS, budget=budget)
    size = {"pool_size": 1322} if dataset["kind"] == "newsgroups" else {}
    return scenario(dataset | size | {"unrelated_fraction": share}, oracle, KINDS, budget=budget)


def auacs(made, seed):
    experiment = built(made.model_copy(update={"seed": seed}))
    runs = [Run.of(experiment, index) for index in range(len(KINDS))]
    return [run.finish() and run.auac for run in runs]


def seconds(made, kind):
    """Of a whole trial alone, on data of its own, so that no other learner warms its caches."""
    alone = made.model_copy(update={"learners": [made.learners[KINDS.index(kind)]], "seed": 999})
    started = process_time()
    Run.of(built(alone), 0).finish()
    return process_time() - started


def report(dataset, budget, trials):
    print(dataset, f"\n{'':14}", *(f"{kind:>13}" for kind in KINDS), "  lead over the best")
    means, costs = [], []
    for oracle in ("unrelated", "easy", "hard"):
        for share in SHARES:
            made = setting(dataset, budget, oracle, share)
            found = np.array([auacs(made, seed) for seed in range(trials)])
            means.append(found.mean(axis=0))
            lead = found[:, -1] - found[:, means[-1][:-1].argmax()]
            margin = f"{lead.mean():+6.1f}"
            if np.ptp(found[:, -1]) > 1e-9:  # On a fixed pool its trials are all one trial.
                margin += f" ± {1.96 * lead.std(ddof=1) / trials**0.5:.1f}"
            print(
                f"{oracle:10} {share:.0%}", *(f"{m:13.1f}" for m in means[-1]), margin, flush=True
            )
            costs.append([seconds(made, kind) for kind in ("balaf-robust", "balaf-average")])
    best = np.max(np.array(means)[:, :-1], axis=1).mean()
    print(f"{'mean':14}", *(f"{m:13.1f}" for m in np.mean(means, axis=0)), f"  bests: {best:.1f}")
    robust, average = np.transpose(costs)
    print(f"cost: {robust.sum() / average.sum():.1f}×, at worst {max(robust / average):.1f}×\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("tasks", nargs="*", default=list(TASKS))
    parser.add_argument("--trials", type=int, default=30)
    options = parser.parse_args()
    for task in options.tasks:
        for dataset, budget in TASKS[task]:
            report(dataset, budget, options.trials)
