"""Format 1 had other defaults. A file of that format is read as if it had written them out."""

from collections.abc import Mapping
from typing import Any

from balaf_gui.core.spec import keyword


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
    if isinstance(pins := tables.get("pins"), list):
        defaults = {"model.representation": "raw"}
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
