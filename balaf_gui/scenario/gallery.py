"""The scenarios that come with BALAF. The first is the one that it opens on."""

from pathlib import Path

import tomlkit

from balaf_gui.core.files import shipped
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.schema import FORMAT


def gallery() -> list[Path]:
    return sorted(shipped("scenarios").glob("*.toml"))


def first_scenario() -> Document:
    """Open the one that BALAF starts on. It is ours, so its encoding need not be guessed."""
    path = gallery()[0]
    return Document.parse(path.read_text(encoding="utf-8"), path)


def papers() -> list[Path]:
    return sorted(shipped("scenarios").glob("papers/*.toml"))


def is_shipped(path: Path) -> bool:
    return any(path.resolve().is_relative_to(shipped(each)) for each in ("scenarios", "resources"))


def blank() -> Document:
    top = {"format": FORMAT, "title": "Untitled", "seed": 0, "budget": 60}
    parts = {"dataset": {"kind": "plane"}, "oracle": {"kind": "perfect"}}
    return Document.parse(tomlkit.dumps({**top, **parts, "learners": [{"kind": "balaf-average"}]}))
