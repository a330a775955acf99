"""Edits that put a new kind into a scenario, with values that make it do something at once."""

from pathlib import Path

from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import Place
from balaf_gui.core.files import files_in
from balaf_gui.core.spec import parameters
from balaf_gui.datasets import DATASETS
from balaf_gui.learners import LEARNERS
from balaf_gui.oracles import ORACLES
from balaf_gui.oracles.crowd import Crowd
from balaf_gui.oracles.shapes import RegionalSpec, suggested_region
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import is_shipped
from balaf_gui.scenario.schema import ScenarioSpec


def table_for(place: Place, kind: str, data: Dataset | None) -> dict[str, object]:
    """Make a new entry of a list. A region is put where the data is, if that is known."""
    if "regions" in place:
        return suggested_region(data, kind, int(place[-1]))
    if place[-2:-1] == ("labellers",) and issubclass(ORACLES[kind], RegionalSpec):
        return {"kind": kind, "regions": [suggested_region(data, number=int(place[-1]))]}
    return {"kind": kind}


def switch_kind(
    document: Document, place: Place, kind: str, data: Dataset | None
) -> list[tuple[Place, object]]:
    if "regions" in place:
        return [(place, table_for(place, kind, data))]
    if place[-1] in ("classifier", "abstention_classifier"):
        return [(place, kind)]
    scenario = document.scenario
    changes: list[tuple[Place, object]] = [((*place, "kind"), kind)]
    if place == ("dataset",):
        # Keys such as `classes`, a model's scales and a shipped description belong to the old data.
        changes[:0] = [((*place, key), None) for key in scenario.dataset.model_fields_set]
        kept = {"representation", "classifier", "abstention_classifier"}
        scales = scenario.model.model_fields_set - kept
        changes += [(("model", key), None) for key in scales]
        changes += [(("frame",), None), *_companions(scenario, kind)]
        if document.path and is_shipped(document.path):
            changes += [(("title",), "Untitled"), (("description",), None)]
    if place[:-1] == ("learners",):  # A key of the same name may mean another thing there.
        learner, new = scenario.learners[int(place[1])], parameters(LEARNERS[kind])
        for name, old in parameters(type(learner)).items():
            if name in new and new[name] != old and getattr(learner, name) not in new[name].options:
                changes.insert(0, ((*place, name), None))
    if place == ("oracle",) and issubclass(ORACLES[kind], RegionalSpec):
        has_regions = isinstance(scenario.oracle, RegionalSpec) and scenario.oracle.regions
        if not has_regions:
            changes.append((("oracle", "regions"), [suggested_region(data)]))
    if place == ("oracle",) and kind == Crowd.kind:
        pair = [table_for(("labellers", number), "regions", data) for number in range(2)]
        changes.append((("oracle", "labellers"), pair))
    if place[-2:-1] == ("labellers",) and isinstance(scenario.oracle, Crowd):
        has_own = getattr(scenario.oracle.labellers[int(place[-1])], "regions", ())
        if not has_own and (regions := table_for(place, kind, data).get("regions")):
            changes.append(((*place, "regions"), regions))
    return changes


def with_folder(document: Document, folder: Path) -> list[tuple[Place, object]]:
    """Put a folder's files into a blank scenario. Without subfolders they have no labels."""
    dataset: dict[str, object] = {"kind": "folder", "path": document.name_for(folder)}
    has_classes = len({file.parent for file in files_in(folder)}) > 1
    if not has_classes:
        dataset |= {"unlabelled": True, "classes": ["yes", "no"]}
    kinds = ["balaf-robust", "gibbs"] if has_classes else ["balaf-robust"]
    return [
        (("dataset",), dataset),
        (("oracle",), {"kind": "perfect" if has_classes else "human"}),
        (("learners",), [{"kind": kind} for kind in kinds]),
        (("title",), folder.resolve().name[:200]),
    ]


def _companions(scenario: ScenarioSpec, kind: str) -> list[tuple[Place, object]]:
    """Drop what came with the old kind of dataset, and set what comes with the new one."""
    if scenario.oracle.is_human or kind == scenario.dataset.kind:
        return []
    dropped: dict[Place, object] = dict.fromkeys(old := scenario.dataset.companions)
    if oracle := old.get(("oracle", "kind")):
        now = scenario.oracle.kind
        dropped["oracle", "kind"] = "perfect" if oracle == now else now
    return list({**dropped, **DATASETS[kind].companions}.items())
