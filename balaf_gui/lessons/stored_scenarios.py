"""Keeping each scenario of a lesson once, under a name in its `[scenarios]`."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from balaf_gui.core.errors import BalafError, Place, dotted
from balaf_gui.lessons.lesson import named_scenarios, scenario_of
from balaf_gui.lessons.lesson_text import LessonText
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.edits import format_values

MAX_SETTINGS = 4
"""A scenario that differs from one of the lesson's in more places is stored whole."""
_MAX_SETTING_LENGTH = 100


def keys_for(text: LessonText, document: Document, path: Path) -> dict[str, Any]:
    """Return the `scenario` and `set` that give this document. It is stored if need be."""
    document, tables = document.moved_to(path), text.tables
    stored = tables.get("scenarios", {})
    used = (str(scene["scenario"]) for scene in tables.get("scenes", ()) if "scenario" in scene)
    ways = []
    for name in dict.fromkeys([*used, *stored]):
        with suppress(BalafError):
            settings = _settings(scenario_of(name, stored, path), document)
            if settings is not None and "\n" not in name:
                ways.append({"scenario": name, "set": settings})
    if ways:
        return min(ways, key=lambda keys: len(keys["set"]))
    return {"scenario": store(text, document.text), "set": []}


def store(text: LessonText, scenario: str) -> str:
    stored: dict[str, str] = text.tables.get("scenarios", {})
    for name, other in stored.items():
        if other.strip() == scenario.strip():
            return name
    title = str(Document.parse(scenario).scenario.title)
    stem = "-".join(re.findall(r"[a-z0-9]+", title.lower())[:4]) or "scenario"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    taken = {*stored, *named_scenarios()}
    name = next(each for each in names if each not in taken)
    text.put(("scenarios", name), scenario.rstrip("\n") + "\n")
    return name


def fold(text: LessonText) -> None:
    for index, scene in enumerate(text.tables.get("scenes", ())):
        if "\n" in str(scene.get("scenario")):
            text.put(("scenes", index, "scenario"), store(text, scene["scenario"]))


def drop_unused(text: LessonText, used_before: set[str]) -> None:
    """Remove scenarios whose last scene is gone. One that never had a scene is a draft."""
    tables = text.tables
    unused = used_before - {str(scene.get("scenario")) for scene in tables.get("scenes", ())}
    for name in unused & tables.get("scenarios", {}).keys():
        text.put(("scenarios", name), None)


def setting(place: Place, value: object) -> str:
    return f"{dotted(place)}={format_values([value])}"


def _settings(base: Document, wanted: Document) -> list[str] | None:
    if (base.scenario, base.pins) == (wanted.scenario, wanted.pins):
        return []
    changes = _differences(tomllib.loads(base.text), tomllib.loads(wanted.text), ())
    settings = [setting(*change) for change in changes]
    if len(settings) > MAX_SETTINGS or any(len(each) > _MAX_SETTING_LENGTH for each in settings):
        return None
    changed = base.with_settings(settings)
    return settings if (changed.scenario, changed.pins) == (wanted.scenario, wanted.pins) else None


def _differences(old: object, new: object, place: Place) -> Iterator[tuple[Place, object]]:
    """A setting cannot remove a key, so a table that has lost one is given whole."""
    if isinstance(old, dict) and isinstance(new, dict) and (old.keys() <= new.keys() or not place):
        for key, value in new.items():
            yield from _differences(old.get(key), value, (*place, key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(*pair, (*place, index))
    elif old != new:
        yield place, new
