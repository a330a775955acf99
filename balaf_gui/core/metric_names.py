"""The metrics by which a classifier can be judged, and what each is called."""

from typing import Final, Literal, NamedTuple

Metric = Literal["accuracy", "balanced_accuracy", "f1"]


class MetricNames(NamedTuple):
    title: str
    noun: str
    """This is the title as it stands within a sentence."""
    area: str
    """This is the output field for 100 × its mean over the queries."""
    area_title: str


METRICS: Final[dict[Metric, MetricNames]] = {
    "accuracy": MetricNames("Test accuracy", "accuracy", "auac", "AUAC"),
    "balanced_accuracy": MetricNames(
        "Balanced accuracy", "balanced accuracy", "balanced_auac", "AUBAC"
    ),
    "f1": MetricNames("Macro F1", "macro F1", "f1_auc", "AUF1"),
}
