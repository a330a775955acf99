"""The file that holds a student's work: JSON, with their answers and no marks."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Final, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from balaf_gui.core.errors import BalafError, dotted
from balaf_gui.core.files import read_bytes
from balaf_gui.core.words import distinct
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.lessons.schema import LessonSpec

FORMAT: Final = 2
SUFFIX: Final = ".homework"
MAX_BYTES: Final = 20_000_000
MAX_NAME: Final = 100
MAX_ANSWER: Final = 4000
_START = b'{"balaf":"homework"'


class StoredTable(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class SceneWork(StoredTable):
    scene: str
    task: str = ""
    details: str = ""
    """A digest of the rest of the scene, such as its text and its choices."""
    given: str = ""
    """The text of the scenario that they started from."""
    answer: str = Field(default="", max_length=MAX_ANSWER)
    scenario: str = ""
    """The scenario's text, if they changed it."""
    recording: tuple[dict[str, Any], ...] = ()
    """The lines of a recording, if they were the oracle."""

    @property
    def is_blank(self) -> bool:
        return not (self.answer.strip() or self.scenario or self.recording)


class HandIn(StoredTable):
    balaf: Literal["homework"] = "homework"
    format: int = Field(default=FORMAT, ge=1)
    student: str = Field(default="", max_length=MAX_NAME)
    student_id: str = Field(default="", max_length=MAX_NAME)
    """A student number or an e-mail address, as they typed it."""
    lesson: str = Field(max_length=200)
    saved: str = Field(default="", max_length=40)
    """The time by the student's own clock."""
    saw_truth: tuple[Annotated[str, Field(max_length=300)], ...] = Field(default=(), max_length=400)
    """They turned the truth on in these scenes, which did not show it."""
    work: tuple[SceneWork, ...] = Field(default=(), max_length=400)
    set_aside: tuple[SceneWork, ...] = ()
    """Work on exercises that their copy of the lesson no longer has."""
    lesson_file: str = ""
    lesson_text: str = ""
    """The students' copy, with which the file can be continued anywhere."""

    @property
    def time(self) -> datetime:
        """A time with no zone is taken as UTC, and one that cannot be read as the earliest."""
        try:
            time = datetime.fromisoformat(self.saved)
        except ValueError:
            time = datetime.min
        return time.replace(tzinfo=time.tzinfo or UTC)


def scene_names(lesson: Lesson | LessonSpec) -> list[str]:
    return distinct([scene.title or "Exercise" for scene in lesson.scenes])


def is_hand_in(path: Path) -> bool:
    """Recognise a hand-in by its suffix, or by its first bytes if it was renamed."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        with path.open("rb") as file:
            return starts_as_hand_in(file.read(60))
    except (OSError, ValueError):
        return False


def starts_as_hand_in(raw: bytes) -> bool:
    return _START in b"".join(raw[:60].split())


def encoded(table: StoredTable) -> bytes:
    return (json.dumps(table.model_dump(mode="json"), indent=1) + "\n").encode()


S = TypeVar("S", bound=StoredTable)


def read_stored(kind: type[S], path: Path, raw: bytes | None = None) -> S:
    """Read a file whose first two keys, `balaf` and `format`, say what it is."""
    name, latest = (kind.model_fields[key].default for key in ("balaf", "format"))
    if not (raw := read_bytes(path, MAX_BYTES) if raw is None else raw).strip():
        raise BalafError("is empty.", file=path)
    try:
        tables = json.loads(raw)
    except (ValueError, RecursionError):
        is_ours = f'"{name}"'.encode() in raw[:60]
        cause = "is damaged: it is cut short or was edited." if is_ours else f"is no {name} file."
        raise BalafError(cause, file=path) from None
    if not isinstance(tables, dict) or tables.get("balaf") != name:
        raise BalafError(f"is no {name} file.", file=path)
    if isinstance(version := tables.get("format"), int) and version > latest:
        raise BalafError("was written by a later BALAF. Update BALAF.", file=path)
    try:
        return kind.model_validate(tables)
    except ValidationError as error:
        place = dotted(error.errors()[0]["loc"])
        raise BalafError(f"is damaged: its {place} cannot be read.", file=path) from None


def read_hand_in(path: Path) -> HandIn:
    return read_stored(HandIn, path)
