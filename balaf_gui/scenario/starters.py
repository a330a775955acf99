"""Edits that put a new kind into a scenario, with values that make it do something at once."""

from pathlib import Path
from typing import Any

import numpy as np

from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import Place
from balaf_gui.core.files import files_in
from balaf_gui.core.spec import Catalogue, Parameter, Slider, Spec, parameters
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
        changes += _companions(scenario, kind)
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


def possible_axes(scenario: ScenarioSpec) -> list[tuple[str, str, list[object]]]:
    """List the path, the title and some values of each parameter that a sweep could vary."""
    owners: list[tuple[str, str, Spec]] = [
        ("dataset.", "Dataset: ", scenario.dataset),
        ("oracle.", "Oracle: ", scenario.oracle),
    ]
    if isinstance(scenario.oracle, Crowd):
        for index, (name, labeller) in enumerate(scenario.oracle.by_name.items()):
            owners.append((f"oracle.labellers.{index}.", f"{name}: ", labeller))
    owners += [("learners.*.", "Learners: ", learner) for learner in scenario.learners]
    owners += [
        ("model.", "Model: ", scenario.model),
        ("model.classifier.", "Classifier: ", scenario.model.classifier),
        ("model.abstention_classifier.", "Model of ⊥: ", scenario.model.abstention_classifier),
    ]
    axes: dict[str, tuple[str, list[Any]]] = {}
    for prefix, heading, spec in owners:
        for parameter in parameters(type(spec)).values():
            if not scenario.learners_use(parameter.name):
                continue
            if values := _some_values(parameter, getattr(spec, parameter.name)):
                axes[prefix + parameter.name] = heading + parameter.label, values
    budgets = [max(scenario.budget // 2, 1), scenario.budget + (scenario.budget == 1)]
    axes["budget"] = "Budget", budgets
    return [(path, title, values) for path, (title, values) in axes.items()]


def _some_values(parameter: Parameter, now: Any) -> list[Any]:
    low, high = parameter.bound("ge") or parameter.bound("gt") or 0, parameter.bound("le")
    if (catalogue := parameter.marker(Catalogue)) and catalogue.by_name:
        return list(catalogue)
    if parameter.name == "representation":  # A suggested sweep needs no download.
        return list(dict.fromkeys(["raw", "auto", now]))
    if parameter.name in ("unlabelled", "start_from_labels", "items_by"):
        return []
    if parameter.type is bool:
        return [False, True]
    if parameter.type not in (int, float) or high is None:
        return [option for option in parameter.options if option not in ("auto", "same")]
    if (slider := parameter.marker(Slider)) and slider.log_from:
        spread = np.geomspace(max(slider.log_from, high / 64), high, 4)
    elif slider:
        spread = np.linspace(0.1, 0.9, 5) * (high if high <= 0.5 else 1)
    else:
        spread = np.array([0.25, 1, 4]) * (now or (100 if parameter.type is int else 1))
    rounded = (parameter.type(float(f"{value:.3g}")) for value in spread.clip(low, high))
    return list(dict.fromkeys(rounded))
