"""The lesson that is being edited, with the stage kept at its latest version.

What is typed is a draft until it makes a valid scene. A draft that does not stays with its scene.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from balaf_gui.app.application import Application
from balaf_gui.app.signals import Signal
from balaf_gui.app.view import scene_view
from balaf_gui.core.errors import BalafError, Place
from balaf_gui.lessons.editing import ChangedOnDiskError, LessonFile, picture_beside
from balaf_gui.lessons.homework.marking import check_marking_copy
from balaf_gui.lessons.schema import PANELS, Scene

_STAGING = ("kind", "step", "start", "learners", "others", "follow", "page", "controls")
_OF_THE_QUESTION = ("question", "choices")


class LessonAuthor:
    def __init__(self, app: Application) -> None:
        self.changed: Signal[[]] = Signal()
        self.file: LessonFile | None = None
        self.index = 0
        self.callout: int | None = None
        self.problem: BalafError | None = None
        """Why the latest edit is not in the file."""
        self._app = app
        self._drafts: dict[int, dict[Place, object]] = {}
        self._is_showing = False
        app.view.watch(self._follow_stage, "lesson", "scene_index")

    @property
    def scene(self) -> Scene:
        return self._file.lesson.scenes[self.index]

    @property
    def is_on_stage(self) -> bool:
        """False while the stage has another scenario, from which a scene may be made."""
        lesson = self._app.view.state.lesson
        return bool(lesson and self.file and lesson.path == self.file.path)

    @property
    def fault(self) -> BalafError | None:
        """Why `balaf mark` would refuse the lesson as it is saved."""
        try:
            if self._file.lesson.exercises:
                check_marking_copy(self._file.lesson)
        except BalafError as error:
            return error
        return None

    @property
    def has_drafts(self) -> bool:
        return any(self._drafts.values())

    def open(self, file: LessonFile, index: int) -> None:
        self.file, self._drafts, self.problem = file, {}, None
        self._show(index, afresh=self._app.view.state.lesson != file.lesson)
        self._show_where({"text"})

    def close(self) -> None:
        self.file, self._drafts, self.problem, self.callout = None, {}, None, None
        self.changed.emit()

    def select(self, index: int) -> None:
        self.commit()
        self._show(index)

    def select_callout(self, number: int | None) -> None:
        """The stage moves to a moment at which the callout is shown."""
        self.callout, state = number, self._app.view.state
        if number is not None and (callout := self.scene.callouts[number]) not in state.callouts:
            self._app.lessons.go_to(self.index, at_its_end=callout.when != "question")
        self.changed.emit()

    def value(self, place: Place) -> Any:
        if place in (drafts := self._drafts.get(self.index, {})):
            return drafts[place]
        found: Any = self.scene.model_dump()
        for key in place:
            found = found[key] if found else None
        return found

    def draft(self, place: Place, value: object) -> None:
        drafts = self._drafts.setdefault(self.index, {})
        for each in [*drafts]:
            if each[: len(place)] == place or place[: len(each)] == each:
                del drafts[each]
        drafts[place] = value

    def change(self, changes: Mapping[Place, object]) -> None:
        self.commit()
        for place, value in changes.items():
            self.draft(place, value)
        self.commit(is_typed=False)

    def commit(self, *, is_typed: bool = True) -> None:
        """Write the drafts. One that is not valid does not hold back those of other keys."""
        if self.file is None or not self.has_drafts:
            return
        before, typed = self.file.lesson, {place[0] for place in self._drafts.get(self.index, {})}
        self.problem = None
        for index, drafts in self._drafts.items():
            keys = dict.fromkeys(place[0] for place in drafts)
            for together in [keys, *([key] for key in keys if len(keys) > 1)]:
                self._write(index, {p: v for p, v in drafts.items() if p[0] in together}, is_typed)
        self.problem = self.problem if self.has_drafts else None
        if self.file.lesson is not before and self.is_on_stage:
            self._show(self.index)
            self._show_where(typed)
        self.changed.emit()

    def describe(self, key: str, words: str) -> None:
        with self._step(afresh=False) as file:
            file.describe(self.index, key, words)

    def add_view(self) -> None:
        document, keys = self._app.editor.document, self._app.scene_keys()
        with self._step(takes_stage=True) as file:
            file.add(self.index + 1, document, keys | {"title": document.scenario.title[:200]})

    def use_view(self) -> None:
        app, state = self._app, self._app.view.state
        keys = app.scene_keys()
        if self.is_on_stage and not state.is_revealed:
            keys["start"] = keys.pop("step") or None
            del keys["page"]
        if not self.is_on_stage:
            keys["controls"] = [name for name in self.scene.controls if name in PANELS]
        with self._step(takes_stage=True) as file:
            changes: dict[Place, object] = {(key,): value for key, value in keys.items()}
            file.change(self.index, changes, app.editor.document)

    def use_kind(self, kind: str) -> None:
        """A slide with no scenario takes the one behind it, once it needs one."""
        document = self._app.editor.document if kind in ("stage", "algorithm") else None
        with self._step() as file:
            file.change(self.index, {("kind",): kind}, None if self.scene.scenario else document)

    def use_picture(self, picture: Path) -> None:
        with self._step(afresh=False) as file:
            file.change(self.index, {("picture",): picture_beside(file.path, picture)})

    def duplicate(self) -> None:
        with self._step() as file:
            file.duplicate(self.index)

    def delete(self) -> None:
        with self._step() as file:
            file.delete(self.index)

    def move(self, to: int) -> None:
        if 0 <= to < len(self._file.lesson.scenes) and to != self.index:
            with self._step() as file:
                file.move(self.index, to)

    def add_callout(self, keys: Mapping[str, object]) -> None:
        """If placed during the question, it is shown with that."""
        when = {} if self._app.view.state.is_revealed else {"when": "question"}
        count = len(self.scene.callouts)
        with self._step(afresh=False) as file:
            file.change(self.index, {("callouts", count): {**keys, **when}})
            self.callout = count

    def delete_callout(self) -> None:
        if self.callout is not None:
            place = ("callouts", self.callout) if self.scene.callouts[1:] else ("callouts",)
            with self._step(afresh=False) as file:
                file.change(self.index, {place: None})
                drafts, self.callout = self._drafts.get(self.index, {}), None
                self._drafts[self.index] = {p: v for p, v in drafts.items() if p[0] != "callouts"}

    def undo(self) -> None:
        """A draft that is not valid is taken back first."""
        self.commit()
        if self._drafts.pop(self.index, None):
            self.problem = None
            self.changed.emit()
        else:
            with self._step(afresh=False) as file:
                file.undo()

    def redo(self) -> None:
        with self._step(afresh=False) as file:
            file.redo()

    def reload(self) -> None:
        """Take what another program has saved. Undo brings this version back."""
        with self._step() as file:
            file.reload(self.index)
        self.commit()

    def save_over(self) -> None:
        with self._step(afresh=False) as file:
            file.save_over()
        self.commit()

    @property
    def _file(self) -> LessonFile:
        assert self.file is not None
        return self.file

    def _write(self, index: int, changes: dict[Place, object], is_typed: bool) -> None:
        try:
            if changes:
                self._file.change(index, changes, gesture=tuple(changes) if is_typed else None)
        except BalafError as error:
            if not isinstance(self.problem, ChangedOnDiskError):
                self.problem = error
        else:
            for place in changes:
                del self._drafts[index][place]

    @contextmanager
    def _step(self, *, afresh: bool = True, takes_stage: bool = False) -> Iterator[LessonFile]:
        """Make an edit that is not typed, and show its scene. Drafts follow their own scenes."""
        self.commit()
        file, before = self._file, self._file.lesson
        try:
            yield file
        except BalafError as error:
            self.problem = error
            self.changed.emit()
            return
        scenes, drafts = file.lesson.scenes, self._drafts.items()
        self._drafts = {
            index if scenes[index : index + 1] == (old,) else scenes.index(old): typed
            for index, typed in drafts
            if (old := before.scenes[index]) in scenes
        }
        self.problem = self.problem if self.has_drafts else None
        is_new = file.lesson is not before
        if takes_stage or (is_new and self.is_on_stage):
            self._show(file.scene, afresh=afresh)
            return
        if is_new:
            self.index, self.callout = file.scene, None
        self.changed.emit()

    def _show(self, index: int, *, afresh: bool = False) -> None:
        """A change of words or plots leaves the run as it stands."""
        app, lesson, state = self._app, self._file.lesson, self._app.view.state
        scene, shown, is_same = lesson.scenes[index], state.scene, index == state.scene_index
        if index != self.index or (self.callout or 0) >= len(scene.callouts):
            self.callout = None
        self.index, self._is_showing = index, True
        try:
            if afresh or not (
                shown and state.lesson and state.lesson.documents == lesson.documents
            ):
                app.lessons.begin(lesson, index)
                app.lessons.go_to(index, at_its_end=True)
            elif is_same and all(getattr(shown, key) == getattr(scene, key) for key in _STAGING):
                old, new = scene_view(shown), scene_view(scene)
                app.view.change(
                    lesson=lesson,
                    built=len(scene.build) if state.has_played else 0,
                    **{name: value for name, value in new.items() if value != old[name]},
                )
                if not (state.is_revealed or scene.question):
                    app.lessons.go_to(index, at_its_end=True)
            else:
                app.view.change(lesson=lesson)
                app.lessons.go_to(index, at_its_end=True)
        finally:
            self._is_showing = False
        self.changed.emit()

    def _show_where(self, keys: set[str | int]) -> None:
        is_revealed = self._app.view.state.is_revealed
        if keys & {*_OF_THE_QUESTION} and self.scene.question:
            if is_revealed:
                self._app.lessons.go_to(self.index)
        elif "callouts" in keys:
            self.select_callout(self.callout)
        elif not is_revealed and keys - {"title"}:
            self._app.lessons.go_to(self.index, at_its_end=True)

    def _follow_stage(self) -> None:
        state = self._app.view.state
        if self.file is None or self._is_showing:
            return
        if state.lesson and state.lesson != self.file.lesson:
            self.close()
            return
        if state.lesson and state.scene_index != self.index:
            self.index, self.callout = state.scene_index, None
        self.changed.emit()
