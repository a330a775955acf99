"""The tables of docs/beyond.md, from the folder of the sweep scenarios/ours/league.toml.

python -m tests.benchmarks.league DIR
"""

import csv
import sys
from pathlib import Path

import numpy as np
from scipy import stats

OURS = "balaf-robust"


def read(folder, measure="auac"):
    """Return each axis's names, and a measure shaped (data, labellers, learners, trials)."""
    with (Path(folder) / "trials.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    names = [[*dict.fromkeys(row[key] for row in rows)] for key in ("data", "labeller", "learner")]
    return *names, np.reshape([float(row[measure]) for row in rows], (*map(len, names), -1))


def interval(differences):
    half = stats.t.ppf(0.975, len(differences) - 1) * stats.sem(differences)
    return f"{differences.mean():+.1f} ± {half:.1f}".replace("-", "−")


def line(*cells):
    print("|", " | ".join(f"{c:.1f}" if isinstance(c, float) else c for c in cells), "|")


def lead(auac, ours):
    """Compare with the other learner that has the best mean. The shape is (learners, trials)."""
    others = np.delete(auac, ours, axis=0)
    return auac[ours] - others[others.mean(axis=1).argmax()]


def _both_ways(values):
    return *values.mean(axis=(1, 2)), *values.mean(axis=(0, 2))


def report(folder):
    data, labellers, learners, auac = read(folder)
    ours, means = learners.index(OURS), auac.mean(axis=3)
    line("", *learners, "lead")
    line(*["---"] * (len(learners) + 2))
    rows = [*zip(data, auac.mean(axis=1), strict=True)]
    rows += [*zip(labellers, auac.mean(axis=0), strict=True), ("all", auac.mean(axis=(0, 1)))]
    for name, own in rows:
        line(name, *own.mean(axis=1), interval(lead(own, ours)))
    line("most behind", *(means.max(axis=2, keepdims=True) - means).max(axis=(0, 1)), "")
    last = read(folder, "accuracy")[3]
    is_far_behind = last < last[:, :, [learners.index("passive")]] - 0.1
    line("far below passive", *(f"{share:.1%}" for share in is_far_behind.mean(axis=(0, 1, 3))), "")
    print("\nThe share of its runs that end over 10 points below passive:")
    for name, own in zip((*data, *labellers), _both_ways(is_far_behind[:, :, ours]), strict=True):
        print(name, f"{own:.1%}")
    print("\nThe five worst settings, against the best other learner of each:")
    leads = {at: lead(auac[at], ours) for at in np.ndindex(means.shape[:2])}
    for at in sorted(leads, key=lambda at: leads[at].mean())[:5]:
        print(data[at[0]], labellers[at[1]], interval(leads[at]), learners[means[at].argmax()])
    print(f"Best in {np.sum(means.argmax(axis=2) == ours)} of {len(leads)} settings.")


if __name__ == "__main__":
    report(sys.argv[1])
