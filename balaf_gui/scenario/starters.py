"""Edits that put a new kind into a scenario, with values that make it do something at once."""

from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import Place
from balaf_gui.oracles import ORACLES
from balaf_gui.oracles.shapes import RegionalSpec, suggested_region
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import is_shipped


def table_for(place: Place, kind: str, data: Dataset | None) -> dict[str, object]:
    """A new entry of a list. A region is put where the data is, if that is known."""
    if "regions" in place:
        return suggested_region(data, kind, int(place[-1]))
    return {"kind": kind}


def switch_kind(
    document: Document, place: Place, kind: str, data: Dataset | None
) -> list[tuple[Place, object]]:
    if "regions" in place:
        return [(place, table_for(place, kind, data))]
    scenario = document.scenario
    changes: list[tuple[Place, object]] = [((*place, "kind"), kind)]
    if place == ("dataset",):
        # Keys such as `classes`, a model's scales and a shipped description belong to the old data.
        changes[:0] = [((*place, key), None) for key in scenario.dataset.model_fields_set]
        changes += [(("model", key), None) for key in scenario.model.model_fields_set]
        if document.path and is_shipped(document.path):
            changes += [(("title",), "Untitled"), (("description",), None)]
    if place == ("oracle",) and issubclass(ORACLES[kind], RegionalSpec):
        has_regions = isinstance(scenario.oracle, RegionalSpec) and scenario.oracle.regions
        if not has_regions:
            changes.append((("oracle", "regions"), [suggested_region(data)]))
    return changes
