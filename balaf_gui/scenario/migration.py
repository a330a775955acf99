"""Format 1 had other defaults. A file of that format is read as if it had written them out."""

from collections.abc import Mapping
from typing import Any

from balaf_gui.core.spec import keyword

_SEVERAL = ("crowd", "recorded", "human")
"""These oracles can be several labellers."""


def migrated(tables: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return the tables in the latest format. Whatever is invalid is left for validation."""
    if tables.get("format") not in (1, "1") or tables["format"] is True:
        return tables
    new = {**tables, "format": 2}
    if isinstance(model := tables.get("model", {}), Mapping):
        new["model"] = {"representation": "raw", **model}
    dataset = tables.get("dataset")
    if isinstance(dataset, Mapping) and keyword(dataset.get("kind")) == "folder":
        new["dataset"] = {"stretch": False, **dataset}
    oracle, learners = tables.get("oracle"), tables.get("learners")
    is_several = isinstance(oracle, Mapping) and keyword(oracle.get("kind")) in _SEVERAL
    defaults: dict[str, Any] = {"model.representation": "raw"}
    if is_several and isinstance(learners, list) and all(isinstance(e, Mapping) for e in learners):
        new["learners"] = [{"weigh_labellers": False, **each} for each in learners]
        defaults |= {f"learners.{k}.weigh_labellers": False for k in range(len(learners))}
    if isinstance(pins := tables.get("pins"), list):
        new["pins"] = [
            {**pin, "settings": defaults | own | _stretch(own)}
            if isinstance(pin, Mapping) and isinstance(own := pin.get("settings", {}), dict)
            else pin
            for pin in pins
        ]
    return new


def _stretch(settings: dict[str, Any]) -> dict[str, Any]:
    is_folder = settings.get("dataset") == "folder"
    return {"dataset.stretch": settings.get("dataset.stretch", False)} if is_folder else {}
