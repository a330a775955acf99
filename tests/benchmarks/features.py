"""What each representation learns from 40 answers: python -m tests.benchmarks.features."""

import argparse

import numpy as np

from tests.helpers import experiment, finished


def pair(*classes):
    return {"kind": "newsgroups", "classes": classes, "pool_size": 800, "unrelated_fraction": 0.5}


FOUR = ["comp.graphics", "misc.forsale", "rec.sport.hockey", "sci.space"]
TASKS = {
    "motorcycles": pair("rec.motorcycles", "rec.sport.baseball"),
    "med": pair("sci.med", "talk.politics.guns"),
    "space": pair("sci.space", "rec.sport.hockey"),
    "graphics": pair("comp.graphics", "soc.religion.christian"),
    "mac": pair("comp.sys.mac.hardware", "comp.sys.ibm.pc.hardware"),
    "four": {"kind": "newsgroups", "classes": FOUR, "pool_size": 600},
    "basketball": {"kind": "deck"},
    "digits": {"kind": "digits"},
    "mnist": {"kind": "mnist", "classes": ["4", "7", "9"], "pool_size": 1000},
}


def measure(dataset, representation, seeds):
    """Return each seed's accuracy, and each test item's confidence and whether it was right."""
    accuracies, confidence, right = [], [], []
    for seed in range(seeds):
        made = experiment(dataset, seed=seed, budget=40, model={"representation": representation})
        p = finished(made)[0].learner.p.probabilities(made.data.test.points)
        confidence.append(p.max(axis=1))
        right.append(p.argmax(axis=1) == made.data.test.labels)
        accuracies.append(right[-1].mean())
    return np.array(accuracies), np.concatenate(confidence), np.concatenate(right)


def calibration_error(confidence, right):
    """Return the mean gap between confidence and accuracy, over ten bins of confidence."""
    bins = np.minimum(10 * confidence, 9).astype(int)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(right)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("representation", choices=["raw", "auto", "pretrained"])
    parser.add_argument("tasks", nargs="*", default=list(TASKS))
    parser.add_argument("--seeds", type=int, default=10)
    given = parser.parse_args()
    for name in given.tasks:
        accuracies, confidence, right = measure(TASKS[name], given.representation, given.seeds)
        print(
            f"{name:12} accuracy {accuracies.mean():.1%} (worst {accuracies.min():.1%}), median "
            f"confidence {np.median(confidence):.2f}, "
            f"calibration error {calibration_error(confidence, right):.3f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
