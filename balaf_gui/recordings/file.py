"""A recording as a file: JSON, an entry a line, with the format and the scenario in the first.

A line that a crash has torn is skipped if it is the last, or if a "resumed" line follows it.
"""

import codecs
import json
import os
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from balaf_gui.core.errors import BalafError, Place
from balaf_gui.core.files import beside, read_bytes
from balaf_gui.core.identity import Columns
from balaf_gui.oracles.recorded import Recorded
from balaf_gui.recordings.entries import Action, Entry, Item, RecordingLine, ScenarioEntry
from balaf_gui.recordings.recording import Recording
from balaf_gui.scenario.document import Document

FORMAT = 1
SUFFIX = ".balaf"
RESUMED = b'{"event": "resumed"}\n'
MAX_BYTES = 1 << 30


class _Header(RecordingLine):
    balaf: Literal["recording"]
    format: int = Field(ge=1)


class _SetupLine(RecordingLine):
    event: Literal["scenario"] = "scenario"
    text: str
    data: str
    files: tuple[str, ...] = ()
    """This is where the scenario's files were, in case the recording is moved without them."""
    columns: Columns | None = None
    carried: dict[str, tuple[tuple[Item, Item, str], ...]] = Field(default={})


class _Resumed(RecordingLine):
    event: Literal["resumed"]


@cache
def _parser() -> TypeAdapter[Action | _SetupLine | _Resumed]:
    return TypeAdapter(Annotated[Action | _SetupLine | _Resumed, Field(discriminator="event")])


def is_recording(path: Path) -> bool:
    """Tell a recording by its ending, or by its start if it was renamed."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        with path.open("rb") as file:
            return b'{"balaf": "recording"' in file.read(30)
    except (OSError, ValueError):
        return False


def encode(entries: Sequence[Entry], path: Path, *, from_the_start: bool) -> bytes:
    lines = []
    for entry in entries:
        line = _setup_line(entry, path) if isinstance(entry, ScenarioEntry) else entry
        lines.append({"event": line.event} | line.model_dump(exclude_defaults=True))
    if from_the_start:
        lines[0] = {"balaf": "recording", "format": FORMAT} | lines[0]
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def read(path: Path, raw: bytes | None = None) -> tuple[Recording, int]:
    """Return the recording, and the size of the file as it was read."""
    raw = read_bytes(path, MAX_BYTES) if raw is None else raw
    lines = raw.removeprefix(codecs.BOM_UTF8).split(b"\n")
    try:
        header = _Header.model_validate_json(lines[0])
    except ValidationError:
        raise BalafError("is not a recording of BALAF's.", file=path, line=1) from None
    if header.format > FORMAT:
        raise BalafError("was written by a later BALAF. Update BALAF.", file=path)
    entries = tuple(_entries(lines, path))
    if not entries or not isinstance(entries[0], ScenarioEntry):
        raise BalafError("is damaged: it does not begin with a scenario.", file=path, line=1)
    return Recording(entries), len(raw)


def _entries(lines: list[bytes], path: Path) -> Iterator[Entry]:
    torn = 0
    for number, raw in enumerate(lines, 1):
        if not raw.strip():
            continue
        try:
            line = _parser().validate_json(raw)
        except ValidationError as error:
            if error.errors()[0]["type"] != "json_invalid":
                raise BalafError("is damaged: this is no event.", file=path, line=number) from None
            torn = torn or number
            continue
        if isinstance(line, _Resumed):
            torn = 0
        elif torn:
            raise BalafError("is damaged: this line cannot be read.", file=path, line=torn)
        else:
            yield _setup(line, path, number) if isinstance(line, _SetupLine) else line


def _setup_line(setup: ScenarioEntry, path: Path) -> _SetupLine:
    document = setup.document
    files = (beside(document.folder, name).resolve() for name in document.scenario.files.values())
    names = tuple(file.as_posix() for file in files)
    text, carried = document.moved_to(path).text, dict(setup.carried)
    return _SetupLine(
        text=text, data=setup.fingerprint, files=names, columns=setup.columns, carried=carried
    )


def _setup(line: _SetupLine, path: Path, number: int) -> ScenarioEntry:
    try:
        document = Document.parse(line.text, path.absolute())
        moved: list[tuple[Place, object]] = []
        for (place, name), origin in zip(document.scenario.files.items(), line.files, strict=False):
            found = next(filter(os.path.exists, _places(path.parent, name, origin)), None)
            if found and found != beside(path.parent, name):
                moved.append((place, document.name_for(found)))
        oracle, is_own = document.scenario.oracle, document.scenario.dataset.is_own
        if is_own and line.columns is None and isinstance(oracle, Recorded) and not oracle.items_by:
            moved.append((("oracle", "items_by"), "row"))  # Version 0.1 read numbers so.
        document = document.edited(moved) if moved else document
        return ScenarioEntry(document, line.data, line.columns, line.carried)
    except BalafError as error:
        error.file, error.line = path, number
        raise


def _places(folder: Path, name: str, origin: str) -> Iterator[Path]:
    """Look where the recording says, then beside it and its folder, then where the file was."""
    yield beside(folder, name)
    parts = PurePosixPath(origin).parts[1:]
    for near in (folder, folder.absolute().parent):
        yield from (near.joinpath(*parts[-depth:]) for depth in (1, 2, 3) if parts)
    yield Path(origin)
