"""Editing a lesson's file. Each edit is checked, written at once, and can be undone.

After a `BalafError` neither the file nor the history has changed.
"""

import copy
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from balaf_gui.core.errors import BalafError, Place
from balaf_gui.core.files import beside, decode, encoding_of, read_bytes, write_file
from balaf_gui.core.spec import Spec, parameters
from balaf_gui.lessons import stored_scenarios
from balaf_gui.lessons.callout import Callout
from balaf_gui.lessons.exercise import Exercise
from balaf_gui.lessons.lesson import Lesson, check_picture, is_lesson
from balaf_gui.lessons.lesson_text import LessonText
from balaf_gui.lessons.schema import FORMAT, LessonSpec, Scene, migrate
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import is_shipped
from balaf_gui.scenario.toml_text import MAX_CHARACTERS, as_read

_SUBTABLES: dict[str | int, type[Spec]] = {"callouts": Callout, "exercise": Exercise}


class ChangedOnDiskError(BalafError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path.name} was changed by another program.")


class LessonVersion(NamedTuple):
    content: bytes
    text: str
    lesson: Lesson
    scene: int = 0
    """The scene at which the edit that made this version ended."""
    scene_before: int = 0
    """The scene at which that edit began."""

    @classmethod
    def read(cls, path: Path) -> "LessonVersion":
        content = read_bytes(path, 4 * MAX_CHARACTERS)
        text = decode(content, encoding_of(content), path)
        return cls(content, text, Lesson.parse(text, path))


class LessonFile:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._versions = [LessonVersion.read(self.path)]
        self._at = 0
        self._on_disk = self._versions[0].content
        self._gesture: Hashable = None
        self.scene = 0

    @classmethod
    def with_scene(cls, path: Path, document: Document, keys: Mapping[str, Any]) -> "LessonFile":
        if is_lesson(path):
            file = cls(path)
            file.add(len(file.lesson.scenes), document, keys)
            return file
        document.check_output(path)
        if path.exists():
            raise BalafError("is not a lesson. Choose a lesson, or a new name.", file=path)
        text = LessonText(f"format = {FORMAT}\n")
        text.put(("lesson",), path.stem[:200] or "Lesson")
        _add(text, 0, document, keys, path)
        return cls._begun(text, path)

    @classmethod
    def copy_of(cls, lesson: Lesson, path: Path) -> "LessonFile":
        """Save a lesson elsewhere, with its pictures, and so that it reaches the same data."""
        lesson.documents[0].check_output(path)
        _check_is_own(path)
        text = _upgraded(LessonVersion.read(lesson.path).text)
        for index, scene in enumerate(lesson.scenes):
            document = lesson.documents[index]
            is_local = document.scenario.files or scene.scenario.lower().endswith(".toml")
            if scene.scenario and is_local:
                name = stored_scenarios.store(text, document.moved_to(path).text)
                _change(text, index, {("scenario",): name, ("set",): None})
            if scene.picture:
                name = picture_beside(path, beside(lesson.path.parent, scene.picture))
                _change(text, index, {("picture",): name})
        stored_scenarios.drop_unused(text, {scene.scenario for scene in lesson.scenes})
        return cls._begun(text, path)

    @classmethod
    def _begun(cls, text: LessonText, path: Path) -> "LessonFile":
        _check_is_own(path)
        Lesson.parse(str(text), path)
        write_file(path, str(text).encode(errors="replace"))
        return cls(path)

    @property
    def lesson(self) -> Lesson:
        return self._versions[self._at].lesson

    @property
    def can_undo(self) -> bool:
        return self._at > 0

    @property
    def can_redo(self) -> bool:
        return self._at + 1 < len(self._versions)

    def change(
        self,
        index: int,
        changes: Mapping[Place, object],
        document: Document | None = None,
        gesture: Hashable = None,
    ) -> None:
        """Set places of a scene, such as ("callouts", 0, "text"), and perhaps its scenario.

        None or the default removes a key. One gesture is one step of undo.
        """
        with self._editing(index, index, gesture) as text:
            own = self.lesson.documents[index]
            had = (own.scenario, own.pins) if self.lesson.scenes[index].scenario else None
            if document and (document.scenario, document.pins) != had:
                keys = stored_scenarios.keys_for(text, document, self.path)
                _change(text, index, {(key,): value for key, value in keys.items()})
            _change(text, index, changes)

    def describe(self, index: int, key: str, words: str) -> None:
        with self._editing(index, index, key) as text:
            if text.tables.get(key, "") != words:
                text.put((key,), None if words == parameters(LessonSpec)[key].default else words)

    def add(self, index: int, document: Document, keys: Mapping[str, Any]) -> None:
        with self._editing(max(index - 1, 0), index) as text:
            _add(text, index, document, keys, self.path)

    def duplicate(self, index: int) -> None:
        with self._editing(index, index + 1) as text:
            text.duplicate(index)

    def move(self, index: int, to: int) -> None:
        with self._editing(index, to) as text:
            text.move(index, to)

    def delete(self, index: int) -> None:
        if len(self.lesson.scenes) == 1:
            raise BalafError("a lesson needs at least one scene.")
        with self._editing(index, min(index, len(self.lesson.scenes) - 2)) as text:
            text.delete(index)

    def undo(self) -> None:
        if self.can_undo:
            self._turn(self._at - 1, self._versions[self._at].scene_before)

    def redo(self) -> None:
        if self.can_redo:
            self._turn(self._at + 1, self._versions[self._at + 1].scene)

    def reload(self, index: int) -> None:
        """Take the version on disk, as one more step that can be undone."""
        version = LessonVersion.read(self.path)
        self._on_disk, last = version.content, len(version.lesson.scenes) - 1
        self._keep(version._replace(scene=min(index, last), scene_before=index), None)

    def save_over(self) -> None:
        write_file(self.path, content := self._versions[self._at].content)
        self._on_disk = content

    @contextmanager
    def _editing(self, before: int, after: int, gesture: Hashable = None) -> Iterator[LessonText]:
        current = self._versions[self._at]
        text = _upgraded(current.text)
        unedited = str(text)
        yield text
        if str(text) == unedited:
            self.scene = after
            return
        stored_scenarios.drop_unused(text, {scene.scenario for scene in current.lesson.scenes})
        newline = next((each for each in ("\r\n", "\r") if each in current.text), "\n")
        edited = str(text).replace("\n", newline)
        lesson = Lesson.parse(edited, self.path)
        self._write(content := edited.encode(errors="replace"))
        self._keep(LessonVersion(content, edited, lesson, after, before), gesture)

    def _keep(self, version: LessonVersion, gesture: Hashable) -> None:
        if gesture is None or (version.scene, gesture) != self._gesture:
            self._at += 1
        self._versions[self._at :] = [version]
        self._gesture, self.scene = (version.scene, gesture), version.scene

    def _turn(self, at: int, scene: int) -> None:
        self._write(self._versions[at].content)
        self._at, self._gesture, self.scene = at, None, scene

    def _write(self, content: bytes) -> None:
        _check_is_own(self.path)
        if self.path.exists() and read_bytes(self.path) != self._on_disk:
            raise ChangedOnDiskError(self.path)
        write_file(self.path, content)
        self._on_disk = content


def picture_beside(lesson: Path, picture: Path) -> str:
    """Name a picture for a lesson. One from another folder is copied, and replaces no file."""
    check_picture(picture)
    folder = lesson.parent.resolve()
    if picture.resolve().is_relative_to(folder):
        return picture.resolve().relative_to(folder).as_posix()
    content = read_bytes(picture)
    names = (f"{picture.stem}-{n}{picture.suffix}" if n > 1 else picture.name for n in count(1))
    places = (folder / name for name in names)
    place = next(each for each in places if not each.exists() or read_bytes(each) == content)
    if not place.exists():
        write_file(place, content)
    return place.name


def _check_is_own(path: Path) -> None:
    if is_shipped(path):
        raise BalafError("lies among BALAF's own files. Choose another folder.", file=path)


def _upgraded(source: str) -> LessonText:
    text = LessonText(as_read(source))
    old = text.tables
    migrate(new := copy.deepcopy(old))
    if new != old:
        text.put(("format",), new["format"])
        for index, scene in enumerate(new["scenes"]):
            for key in (key for key in scene if scene[key] != old["scenes"][index].get(key)):
                text.put(("scenes", index, key), scene[key])
    return text


def _add(
    text: LessonText, index: int, document: Document, keys: Mapping[str, Any], path: Path
) -> None:
    keys = {**keys, **stored_scenarios.keys_for(text, document, path)}
    order = list(parameters(Scene))
    text.insert(index, {})
    _change(text, index, {(key,): keys[key] for key in sorted(keys, key=order.index)})


def _change(text: LessonText, index: int, changes: Mapping[Place, object]) -> None:
    """A key that already has the wanted value is left as it is written."""
    for place, value in changes.items():
        written: Any = None
        with suppress(LookupError):
            found = text.tables["scenes"][index]
            for key in place:
                found = found[key]
            written = found
        wanted = list(value) if isinstance(value, tuple) else value
        if written != wanted:
            text.put(("scenes", index, *place), None if _is_default(place, value) else value)


def _is_default(place: Place, value: object) -> bool:
    parameter = parameters(_SUBTABLES[place[0]] if place[1:] else Scene).get(str(place[-1]))
    given = tuple(value) if isinstance(value, list) else value
    return parameter is not None and given == parameter.default
