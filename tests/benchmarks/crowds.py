"""The tables of docs/crowds.md: `python -m tests.benchmarks.crowds experts|unrelated|weather`."""

import sys

import numpy as np

from balaf_gui.scenario.edits import format_values
from tests.helpers import agreement, built, finished, from_gallery, wasted

BALAF = {"kind": "balaf-average"}
LEARNERS = [
    {"kind": "passive", "routing": "random"},
    {"kind": "gibbs", "routing": "random"},
    BALAF | {"shared_abstention": True},
    BALAF | {"routing": "best-pair"},
    BALAF,
    BALAF | {"routing": "learned"},
    BALAF | {"routing": "learned", "known_abstention": True},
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


if __name__ == "__main__":
    main(sys.argv[1])
