"""Keeping each scenario of a lesson once, under a name in its `[scenarios]`."""

import re
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from balaf_gui.core.errors import BalafError
from balaf_gui.lessons.lesson import named_scenarios, scenario_of
from balaf_gui.lessons.lesson_text import LessonText
from balaf_gui.scenario.document import Document


def keys_for(text: LessonText, document: Document, path: Path) -> dict[str, Any]:
    """Return the `scenario` and `set` that give this document. It is stored if need be."""
    document, tables = document.moved_to(path), text.tables
    for scene in (each for each in tables.get("scenes", ()) if "scenario" in each):
        name, settings = str(scene["scenario"]), scene.get("set", [])
        with suppress(BalafError):
            known = scenario_of(name, tables.get("scenarios", {}), path).with_settings(settings)
            if (known.scenario, known.pins) == (document.scenario, document.pins):
                return {"scenario": name, "set": settings}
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


def drop_unused(text: LessonText, used_before: set[str]) -> None:
    """Remove scenarios whose last scene is gone. One that never had a scene is a draft."""
    tables = text.tables
    unused = used_before - {str(scene.get("scenario")) for scene in tables.get("scenes", ())}
    for name in unused & tables.get("scenarios", {}).keys():
        text.put(("scenarios", name), None)
