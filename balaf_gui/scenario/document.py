"""A scenario file: its text, with the user's comments, and the valid scenario that it states.

A `Document` is immutable. An edit gives a new one or raises, so undo is a list of documents.
"""

import os
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import tomlkit

from balaf_gui.core.errors import BalafError, Place
from balaf_gui.core.files import beside, protect, read_text, same_file, write_file
from balaf_gui.datasets.media import PICTURES, TEXTS
from balaf_gui.scenario import comments
from balaf_gui.scenario.edits import parse_setting, put, steps
from balaf_gui.scenario.mending import FILE_KEYS
from balaf_gui.scenario.pins import Pin, split_off_pins
from balaf_gui.scenario.schema import ScenarioSpec
from balaf_gui.scenario.toml_text import MAX_CHARACTERS, as_read, located, tables_of
from balaf_gui.scenario.validation import validate


@dataclass(frozen=True)
class Document:
    text: str
    scenario: ScenarioSpec
    path: Path | None = None
    newline: str = "\n"
    sources: tuple[Path, ...] = field(default=(), compare=False)
    """These inputs are not in its text: those of its lesson, and those that `--set` replaced."""
    pins: tuple[Pin, ...] = ()
    """They are kept out of `scenario`, since a pin changes no run."""

    @classmethod
    def open(cls, path: Path) -> "Document":
        return cls.parse(read_text(path, 4 * MAX_CHARACTERS), path)

    @classmethod
    def parse(cls, text: str, path: Path | None = None) -> "Document":
        newline = "\r\n" if "\r\n" in text else "\n"
        try:
            text = as_read(text)
            tables = tables_of(text)
            scenario = validate(tables)
        except BalafError as error:
            raise located(error, text, path) from None
        return cls(text, _without_pins(scenario), path, newline, pins=scenario.pins)

    @property
    def folder(self) -> Path:
        """The paths in the scenario are relative to this folder."""
        return self.path.parent if self.path else Path()

    @property
    def inputs(self) -> tuple[Path, ...]:
        """List its own file, and every file and folder that a run or a sweep of it reads."""
        own = [self.path] if self.path else []
        return (*own, *self.sources, *(beside(self.folder, name) for name in self._files.values()))

    @property
    def _files(self) -> dict[Place, str]:
        sweep = self.scenario.sweep.model_dump(mode="json")
        keys = {*FILE_KEYS, *(str(place[-1]) for place in self.scenario.files)}
        return self.scenario.files | dict(_named_by(keys - {*sweep["presets"]}, sweep, ("sweep",)))

    def check_output(self, path: Path, saved_in: Path | None = None) -> None:
        """Refuse to write over an input. Only a save may replace the file that it is `saved_in`."""
        if not (saved_in and same_file(saved_in, path)):
            protect(self.inputs, path, PICTURES | TEXTS)

    def edited(self, changes: Iterable[tuple[Place, object]]) -> "Document":
        """Set these places, or remove them where the value is None. Comments are kept."""
        changes = list(changes)
        touches_pins = any(place[:1] == ("pins",) for place, _ in changes)
        text, pins = (self.text, "") if touches_pins else split_off_pins(self.text)
        text, leads = comments.fold(text)
        for change in changes:
            for place, value in steps(tomllib.loads(text), *change):
                tree = tomlkit.parse(text)  # Afresh: with dotted keys, a tree bears one deletion.
                put(tree, place, value)
                text = tree.as_string()
        return self._with_text(comments.unfold(text, leads) + pins)

    def pinned(self, pin: Pin) -> "Document":
        """Add a pin, at the end of the text unless the file lists its pins in another way."""
        if "pins" in tomllib.loads(split_off_pins(self.text)[0]):
            return self.edited([(("pins", len(self.pins)), pin.model_dump(mode="json"))])
        return self._with_text(self.text.rstrip("\n") + "\n" + pin.as_toml())

    def _with_text(self, text: str) -> "Document":
        scenario = validate(tables_of(text))
        return replace(self, text=text, scenario=_without_pins(scenario), pins=scenario.pins)

    def with_settings(self, settings: Iterable[str]) -> "Document":
        """Apply each `PATH=VALUE` of the command line."""
        if not (settings := list(settings)):
            return self
        try:
            return replace(self.edited(map(parse_setting, settings)), sources=self.inputs)
        except BalafError as error:
            raise self.locate(error, settings, blame_all=True) from None

    def moved_to(self, path: Path) -> "Document":
        """In another folder, its paths are changed so that they reach the same files."""
        changes = self._paths_from(path.parent)
        return replace(self.edited(changes) if changes else self, path=path)

    def saved_as(self, path: Path) -> "Document":
        """Write the file atomically, with its paths adjusted to the new folder."""
        moved = self.moved_to(path)
        write_file(path, moved.text.replace("\n", self.newline).encode())
        return moved

    def locate(
        self, error: BalafError, settings: Sequence[str] = (), *, blame_all: bool = False
    ) -> BalafError:
        """Add this file and the line of the error's place, or the `--set` that changed it."""
        blamed = [s for s in settings if blame_all or _overlap(parse_setting(s)[0], error.place)]
        if not blamed or error.file:
            return located(error, self.text, self.path)
        error.file = self.path
        error.cause += f" (with --set {' --set '.join(blamed)})"
        return error

    def differs_on_disk(self) -> bool:
        """Say whether its file now holds another text. A file that is gone does not."""
        try:
            return self.path is not None and as_read(read_text(self.path)) != self.text
        except BalafError:
            return False

    def name_for(self, file: Path) -> str:
        """Name a data file for this scenario, by a relative path if the two can move together."""
        near = self.path and file.resolve().is_relative_to(self.folder.resolve())
        return _relative(file, self.folder) if near else file.resolve().as_posix()

    def _paths_from(self, folder: Path) -> list[tuple[Place, object]]:
        if self.path and folder.resolve() == self.folder.resolve():
            return []
        changes: list[tuple[Place, object]] = []
        for place, name in self._files.items():
            file = beside(self.folder, name)
            is_near = file.resolve().is_relative_to(folder.resolve())
            if is_near or not beside(Path(), name).is_absolute():
                changes.append((place, _relative(file, folder)))
        return changes


def _named_by(keys: set[str], value: object, place: Place) -> Iterator[tuple[Place, str]]:
    """Find the texts that these keys get, also as the end of an axis's path or in a preset."""
    if isinstance(value, dict | list):
        for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _named_by(keys, entry, (*place, key))
    elif isinstance(value, str) and value:
        path = next(key for key in reversed(place) if isinstance(key, str))
        if path.rpartition(".")[2] in keys:
            yield place, value


def _without_pins(scenario: ScenarioSpec) -> ScenarioSpec:
    return scenario.model_copy(update={"pins": ()}) if scenario.pins else scenario


def _overlap(a: Place, b: Place) -> bool:
    return all(left == right for left, right in zip(a, b, strict=False))


def _relative(file: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix()
    except ValueError:  # On Windows, another drive.
        return file.resolve().as_posix()
