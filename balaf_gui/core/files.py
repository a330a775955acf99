"""Where files live, and how they are read and written."""

import codecs
import csv
import io
import os
import re
import shutil
import unicodedata
import uuid
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import platformdirs

from balaf_gui.core.errors import BalafError
from balaf_gui.core.limits import MAX_FILE_BYTES, MAX_ROWS

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped(folder: str) -> Path:
    """`resources` or `scenarios`: inside the package in a wheel, beside it in a checkout."""
    inside = _PACKAGE / folder
    return inside if inside.is_dir() else _PACKAGE.parent / folder


def data_folder() -> Path:
    chosen = os.environ.get("BALAF_DATA_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("balaf", False)


def cache_folder() -> Path:
    chosen = os.environ.get("BALAF_CACHE_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("balaf", False)


def answers_folder() -> Path:
    """Where a person's answers are kept when no file was named for them."""
    chosen = os.environ.get("BALAF_ANSWERS_DIR")
    usual = platformdirs.user_data_path("balaf", False) / "answers"
    return Path(chosen).expanduser() if chosen else usual


def read_text(path: Path, most_bytes: int = MAX_FILE_BYTES) -> str:
    """The text of a UTF-8 file, or of a UTF-16 one that has a byte-order mark."""
    try:
        if path.stat().st_size > most_bytes:
            raise BalafError(f"is too large: over {most_bytes / 1e6:,.0f} MB.", file=path)
        raw = path.read_bytes()
    except (OSError, ValueError) as error:
        raise BalafError(f"cannot be read: {why(error)}.", file=path) from error
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise BalafError("is not UTF-8 text. Save it as UTF-8.", file=path, line=line) from error
    if "\0" in text:
        raise BalafError("is not UTF-8 text. Save it as UTF-8.", file=path)
    return text


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file atomically: after any failure or crash it is wholly old or wholly new."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: Path, content: bytes) -> None:
    """Atomically, or with the reason in words."""
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(13, "It is read-only")
        with replacing(path) as file:
            file.write(content)
    except OSError as error:
        raise BalafError(f"could not be saved: {why(error)}.", file=path) from error


def same_file(a: Path, b: Path) -> bool:
    """Whether two paths reach one file, also through a link or in another case of letters."""
    try:
        return a.samefile(b)
    except (OSError, ValueError):
        return False


def protect(inputs: Iterable[Path], output: Path, data_endings: Container[str]) -> None:
    """Refuse an output that would replace an input, or add an item to a folder of data."""
    places = (Path(os.path.realpath(output)), Path(os.path.realpath(output.parent), output.name))
    above = [up for place in places if place.suffix.lower() in data_endings for up in place.parents]
    for source in inputs:
        if any(same_file(source, folder) for folder in above):
            cause = f"would change the data in the folder {source}. Choose a place outside it."
            raise BalafError(cause, file=output)
        items = (file for file in files_in(source) if file.suffix.lower() in data_endings)
        if any(same_file(file, places[0]) for file in (source, *items)):
            cause = "is one of the inputs, and would be lost. Choose another name."
            raise BalafError(cause, file=output)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """For a spreadsheet: marked as UTF-8, and with no text that it would take for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [inert(cell) if isinstance(cell, str) else cell for cell in row] for row in [header, *rows]
    )
    write_file(path, text.getvalue().encode("utf-8-sig", "replace"))


def inert(cell: str) -> str:
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula and not re.fullmatch(r"[+-]\d+\.?\d*", cell) else cell


def why(error: Exception) -> str:
    """An operating-system error without its number and path."""
    text = getattr(error, "strerror", None) or str(error)
    return text[:1].lower() + text[1:]


def beside(folder: Path, name: str) -> Path:
    """A path as a scenario gives it. Backslashes count as slashes, so it works on any system."""
    return folder / os.path.expanduser(name.replace("\\", "/"))  # noqa: PTH111 (never raises)


def files_in(folder: Path) -> list[Path]:
    """At any depth, in the same order on every system, without what systems hide there."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        shown = (n for n in names if n[0] != "." and n.lower() not in ("thumbs.db", "desktop.ini"))
        found += filter(os.path.isfile, (Path(parent, name) for name in shown))
        if len(found) > MAX_ROWS:
            raise BalafError(f"holds more than {MAX_ROWS:,} files.", file=folder)
    return sorted(found, key=lambda file: unicodedata.normalize("NFC", file.as_posix()))
