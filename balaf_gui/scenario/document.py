"""A scenario file: its text, with the user's comments, and the valid scenario that it states.

A `Document` is immutable. An edit gives a new one or raises, so undo is a list of documents.
"""

import contextlib
import os
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Table

from balaf_gui.core.errors import BalafError, Place
from balaf_gui.core.files import beside, read_text, write_file
from balaf_gui.scenario import comments
from balaf_gui.scenario.edits import parse_setting, put, steps
from balaf_gui.scenario.mending import mended
from balaf_gui.scenario.schema import Scenario
from balaf_gui.scenario.validation import validate

_MARK = "balaf-4f1c9e-mark"
_MOST_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Document:
    text: str
    scenario: Scenario
    path: Path | None = None
    newline: str = "\n"

    @classmethod
    def open(cls, path: Path) -> "Document":
        return cls.parse(read_text(path, 4 * _MOST_CHARACTERS), path)

    @classmethod
    def parse(cls, text: str, path: Path | None = None) -> "Document":
        newline = "\r\n" if "\r\n" in text else "\n"
        try:
            text = _as_read(text)
            tables = _tables(text)
            scenario = validate(tables)
        except BalafError as error:
            raise _located(error, text, path) from None
        return cls(text, scenario, path, newline)

    @property
    def folder(self) -> Path:
        """What the paths in the scenario are relative to."""
        return self.path.parent if self.path else Path()

    def edited(self, changes: Iterable[tuple[Place, object]]) -> "Document":
        """With these places set, or removed where the value is None. Comments are kept."""
        text, leads = comments.fold(self.text)
        for change in changes:
            for place, value in steps(tomllib.loads(text), *change):
                tree = tomlkit.parse(text)  # Afresh: with dotted keys, a tree bears one deletion.
                put(tree, place, value)
                text = tree.as_string()
        text = comments.unfold(text, leads)
        return replace(self, text=text, scenario=validate(_tables(text)))

    def with_settings(self, settings: Iterable[str]) -> "Document":
        """With each `PATH=VALUE` of the command line applied."""
        if not (settings := list(settings)):
            return self
        try:
            return self.edited(map(parse_setting, settings))
        except BalafError as error:
            raise self.locate(error, settings, blame_all=True) from None

    def moved_to(self, path: Path) -> "Document":
        """In another folder, its paths are changed so that they reach the same files."""
        changes = self._paths_from(path.parent)
        return replace(self.edited(changes) if changes else self, path=path)

    def saved_as(self, path: Path) -> "Document":
        """Move it there and write it, atomically."""
        moved = self.moved_to(path)
        write_file(path, moved.text.replace("\n", self.newline).encode())
        return moved

    def locate(
        self, error: BalafError, settings: Sequence[str] = (), *, blame_all: bool = False
    ) -> BalafError:
        """Add this file and the line of the error's place, or the `--set` that changed it."""
        blamed = [
            each for each in settings if blame_all or _overlap(parse_setting(each)[0], error.place)
        ]
        if not blamed or error.file:
            return _located(error, self.text, self.path)
        error.file = self.path
        error.cause += f" (with --set {' --set '.join(blamed)})"
        return error

    def differs_on_disk(self) -> bool:
        """Whether its file now holds another text. A file that is gone does not."""
        try:
            return self.path is not None and _as_read(read_text(self.path)) != self.text
        except BalafError:
            return False

    def name_for(self, file: Path) -> str:
        """How this scenario should refer to a data file: relatively, if they can move together."""
        near = self.path and file.resolve().is_relative_to(self.folder.resolve())
        return _relative(file, self.folder) if near else file.resolve().as_posix()

    def _paths_from(self, folder: Path) -> list[tuple[Place, object]]:
        if self.path and folder.resolve() == self.folder.resolve():
            return []
        changes: list[tuple[Place, object]] = []
        for place, name in self.scenario.files.items():
            file = beside(self.folder, name)
            is_near = file.resolve().is_relative_to(folder.resolve())
            if is_near or not beside(Path(), name).is_absolute():
                changes.append((place, _relative(file, folder)))
        return changes


def _overlap(a: Place, b: Place) -> bool:
    return all(left == right for left, right in zip(a, b, strict=False))


def _relative(file: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix()
    except ValueError:  # On Windows, another drive.
        return file.resolve().as_posix()


def _as_read(text: str) -> str:
    if len(text) > _MOST_CHARACTERS:
        raise BalafError(f"is too long for a scenario: over {_MOST_CHARACTERS:,} characters.")
    return mended(re.sub(r"\r\n?", "\n", text))


def _tables(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error))
        cause, line = (found[1], int(found[2])) if found else (str(error), None)
        source = text.split("\n")[line - 1].strip() if line else ""
        hint = f" The line reads: {source[:80]}" if source else ""
        if re.search(r"=\s*\d+,\d+\s*(#|$)", source):
            hint = " Write a thousand as 1000, and a decimal with a point, as in 1.125."
        elif bare := re.search(r"=\s*([A-Za-z][\w. -]*?)\s*(#|$)", source):
            hint = f' Text needs quotes, as in "{bare[1]}".'
        elif "\\" in source:
            hint = " Write / in a path, or put the path in 'single quotes'."
        elif re.search("[“”‘’„]", source):
            hint = ' Write straight quotes, as in "plane".'
        raise BalafError(
            f"is not valid TOML: {cause[:1].lower()}{cause[1:]}.{hint}", line=line
        ) from None


def _located(error: BalafError, text: str, path: Path | None) -> BalafError:
    if error.file is None:
        error.file = path
        error.line = error.line or _line_of(text, error.place)
    return error


def _line_of(text: str, place: Place) -> int | None:
    """The line of a place, or of the nearest table around it. TOML parsers keep no positions, so
    this marks the place and looks where the mark comes out."""
    with contextlib.suppress(TOMLKitError, RecursionError):
        tree: Any = tomlkit.parse(text)
        parent, key, item = None, None, tree
        for step in place:
            in_table = isinstance(item, Mapping) and step in item
            if not in_table and not (
                isinstance(item, list) and isinstance(step, int) and step < len(item)
            ):
                break
            parent, key, item = item, step, item[step]
        if isinstance(item, AoT):
            item = item[0]
        if isinstance(item, Table):
            item.comment(_MARK)
        elif parent is not None:
            parent[key] = _MARK
        before, found, _ = tree.as_string().partition(_MARK)
        if found:
            return int(before.count("\n")) + 1
    return None
