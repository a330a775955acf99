"""A student's scenario and recording, put into their work and taken out again.

Whatever comes out names the lesson's own files. Nothing here reads a file that the work names.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from balaf_gui.core.errors import BalafError, Place
from balaf_gui.core.files import beside
from balaf_gui.core.spec import Kind, Spec, parameters
from balaf_gui.lessons.homework.hand_in import SceneWork
from balaf_gui.recordings import file
from balaf_gui.recordings.entries import ScenarioEntry
from balaf_gui.recordings.recording import Recording
from balaf_gui.scenario.comments import uncommented
from balaf_gui.scenario.differences import settings_of
from balaf_gui.scenario.document import Document


class StageWork(NamedTuple):
    document: Document
    recording: Recording | None = None

    @classmethod
    def of(cls, work: SceneWork, written: Document, *, as_given: bool = False) -> "StageWork":
        """Make the student's changes in `written`, the scenario that the lesson has now.

        With `as_given`, they stay in the scenario that the student started from.
        """
        try:
            given = given_in(work, written)
            document = _placed(Document.parse(work.scenario), written) if work.scenario else given
            if not as_given and given is not written:
                changes = list(_changes(given.scenario, document.scenario))
                document = written.edited(changes) if changes else written
            recording = _recording(work.recording, written) if work.recording else None
        except BalafError as error:
            raise BalafError(f"its scenario or recording cannot be read: {error.cause}") from None
        fits = recording and document.scenario.oracle.is_human and recording.fits(document.scenario)
        return cls(document, recording if fits else None)

    def stored(self, written: Document) -> dict[str, Any]:
        lines = b""
        if self.recording and written.path:
            lines = file.encode(self.recording.entries, written.path, from_the_start=True)
        is_changed = self.document.scenario != written.scenario
        return {
            "scenario": uncommented(self.document.text) if is_changed else "",
            "recording": tuple(_without_origins(json.loads(line)) for line in lines.splitlines()),
        }

    def foreign_file(self, written: Document) -> str | None:
        entries = self.recording.entries if self.recording else ()
        setups = (entry.document for entry in entries if isinstance(entry, ScenarioEntry))
        names = (name for each in (self.document, *setups) for name in each.scenario.files.values())
        own = written.scenario.files.values()
        return next((name for name in names if name not in own), None)


def given_in(work: SceneWork, written: Document) -> Document:
    """Return the scenario that the student started from, or `written` if it has those settings."""
    given = _placed(Document.parse(work.given), written) if work.given else written
    return written if settings_of(given.scenario) == settings_of(written.scenario) else given


def _changes(old: object, new: object, place: Place = ()) -> Iterator[tuple[Place, object]]:
    if isinstance(old, Spec) and type(old) is type(new):
        for key in parameters(type(old)):
            yield from _changes(getattr(old, key), getattr(new, key), (*place, key))
    elif isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _changes(*pair, (*place, index))
    elif old != new:
        yield place, _as_toml(new)


def _as_toml(value: object) -> object:
    if isinstance(value, Spec):
        keys = {key: _as_toml(getattr(value, key)) for key in parameters(type(value))}
        kind = {"kind": value.kind} if isinstance(value, Kind) else {}
        return kind | {key: each for key, each in keys.items() if each is not None}
    return [*map(_as_toml, value)] if isinstance(value, tuple) else value


def _placed(document: Document, written: Document) -> Document:
    """Replace each of the student's data files with the lesson's file of the same name."""
    own = written.scenario.files
    changes: list[tuple[Place, object]] = [
        (place, own[place])
        for place, name in document.scenario.files.items()
        if own.get(place, name) != name
        and beside(Path(), name).name == beside(Path(), own[place]).name
    ]
    document = document.edited(changes) if changes else document
    return replace(document, path=written.path, sources=written.sources)


def _recording(lines: tuple[dict[str, Any], ...], written: Document) -> Recording:
    raw = "".join(json.dumps(_without_origins(line)) + "\n" for line in lines).encode()
    entries = file.read(Path(f"work{file.SUFFIX}"), raw)[0].entries
    return Recording(
        tuple(
            each._replace(document=_placed(each.document, written))
            if isinstance(each, ScenarioEntry)
            else each
            for each in entries
        )
    )


def _without_origins(line: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in line.items() if key != "files"}
