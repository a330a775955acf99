"""Items ranked by disagreement, by ⊥, or by how likely a label is wrong."""

from PySide6.QtWidgets import (
    QWidget,
)

from balaf_gui.core.words import counted, isolated
from balaf_gui.datasets.tables.grid import shortened
from balaf_gui.recordings.cohort import AnswerCounts, Cohort, disputed, likely_wrong, skipped
from balaf_gui.ui.charts.item_labels import first_words
from balaf_gui.ui.widgets.controls import column, label
from balaf_gui.ui.widgets.item import ItemList

RANKINGS = {
    "Disagreed on": (disputed, "got different answers. Most pairs who differ come first."),
    "Most ⊥": (skipped, "got “I don't know” (⊥), counted before any epiphany."),
    "Likely wrong": (likely_wrong, "got a label that is more likely wrong than right."),
}


class Ranking(QWidget):
    def __init__(self, cohort: Cohort, ranking: str) -> None:
        super().__init__()
        (rank, rule), data = RANKINGS[ranking], cohort.canvas.data
        splits = cohort.splits(at_first=rank is skipped)
        self.ranked = rank(splits)
        words = f"{len(self.ranked):,} of the {counted(len(splits), 'item')} answered {rule}"
        self.note, self.list = label(words, "small", wrap=True), ItemList(f"Items: {ranking}")
        self.list.setSpacing(4)
        for split in self.ranked:
            card = data.card(split.item)
            what = isolated(shortened(first_words(card), 90))
            lines = what, split_words(split, data.classes), _verdict(split, data.classes)
            self.list.add(split.item, "\n".join(filter(None, lines)), card)
        column(self.note, self.list, on=self)


def _verdict(split: AnswerCounts, classes: tuple[str, ...]) -> str:
    chance, name = max(zip(split.consensus, classes, strict=False), default=(0, ""))
    return f"Consensus: {isolated(name)}, {min(chance, 0.99):.0%} sure" if chance else ""


def split_words(split: AnswerCounts, classes: tuple[str, ...]) -> str:
    counts = zip((*map(isolated, classes), "⊥"), (*split.labels, split.abstained), strict=True)
    commonest = sorted(counts, key=lambda each: -each[1])
    return ", ".join(f"{count:,} said {name}" for name, count in commonest if count)
