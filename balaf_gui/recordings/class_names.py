"""Answers are the names of classes, and follow a class that is renamed or merged into another."""

from collections.abc import Iterator, Sequence

from balaf_gui.core.errors import Place
from balaf_gui.datasets.base import name_after
from balaf_gui.recordings.entries import Entry, ScenarioEntry
from balaf_gui.scenario.schema import ScenarioSpec


def renaming(
    scenario: ScenarioSpec, classes: Sequence[str], old: str, new: str
) -> list[tuple[Place, object]]:
    """Return the edits that rename a class. The name of another class merges the two."""
    names = dict.fromkeys(new if name == old else name for name in classes)
    pairs = [*map(list, scenario.renamed), [old, new]]
    return [(("dataset", "classes"), list(names)), (("renamed",), pairs)]


def renamed(entries: Sequence[Entry], scenario: ScenarioSpec) -> Iterator[Entry]:
    """Give each answer the renamings that came after it. A name may since have been used anew."""
    later = scenario.renamed
    for entry in entries:
        if isinstance(entry, ScenarioEntry):
            then = entry.document.scenario.renamed
            later = scenario.renamed[len(then) * (scenario.renamed[: len(then)] == then) :]
        elif later and hasattr(entry, "answer"):
            entry = entry.model_copy(update={"answer": name_after(later, entry.answer)})
        elif later and hasattr(entry, "answers"):
            answers = tuple((item, name_after(later, name)) for item, name in entry.answers)
            entry = entry.model_copy(update={"answers": answers})
        yield entry
