"""Where files live, and how they are read and written."""

import csv
import io
import os
import re
import shutil
import unicodedata
import uuid
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import platformdirs

from balaf_gui.core.errors import BalafError
from balaf_gui.core.limits import MAX_FILE_BYTES, MAX_ROWS

_PACKAGE = Path(__file__).resolve().parent.parent
_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252",
    "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030",
)  # fmt: skip
"""Windows-1250 and Big5 are not among them, since French is often taken for those."""
_SIGNED_NUMBER = re.compile(r"[+-]\d+\.?\d*(e[+-]\d+)?")
_IN_USE = (5, 32)
"""These are Windows' codes for replacing a file that some program has open."""


def shipped(folder: str) -> Path:
    """Find `resources`, `scenarios` or `docs`: inside the package in a wheel, else beside it."""
    inside = _PACKAGE / folder
    return inside if inside.is_dir() else _PACKAGE.parent / folder


def data_folder() -> Path:
    chosen = os.environ.get("BALAF_DATA_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("balaf", False)


def cache_folder() -> Path:
    chosen = os.environ.get("BALAF_CACHE_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("balaf", False)


def answers_folder() -> Path:
    """A person's answers are kept here when no file was named for them."""
    chosen = os.environ.get("BALAF_ANSWERS_DIR")
    usual = platformdirs.user_data_path("balaf", False) / "answers"
    return Path(chosen).expanduser() if chosen else usual


def read_bytes(path: Path, most_bytes: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.stat().st_size > most_bytes:
            raise BalafError(f"is too large: over {most_bytes / 1e6:,.0f} MB.", file=path)
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise BalafError(f"cannot be read: {why(error)}.", file=path) from error


def encoding_of(raw: bytes, declared: str | None = None) -> str:
    """Name the encoding as a scenario's `encoding` key would. Unicode overrules `declared`."""
    import chardet

    found = chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=len(raw) + 1)["encoding"]
    name = (found or "ascii").lower()
    return name if name.startswith("utf") else declared or name.replace("ascii", "utf-8")


def decode(raw: bytes, encoding: str, path: Path) -> str:
    try:
        return raw.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        cause = f"is not {encoding} text. Save it as UTF-8."
        raise BalafError(cause, file=path, line=line) from error


def read_text(path: Path, most_bytes: int = MAX_FILE_BYTES) -> str:
    raw = read_bytes(path, most_bytes)
    return decode(raw, encoding_of(raw), path)


class InUseError(PermissionError):
    """Windows cannot replace a file that is open, as in Excel or a PDF viewer."""


@contextmanager
def replacing(
    path: Path, *, is_private: bool = False, spare: Path | None = None
) -> Iterator[BinaryIO]:
    """Write a file atomically: after any failure or crash it is wholly old or wholly new.

    While the file is in use, the content goes to `spare`, which a later writing removes.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        mode = 0o600 if is_private else 0o666
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists() and not is_private:
            shutil.copymode(target, draft)
        try:
            _move(draft, target)
        except InUseError:
            if spare is None:
                raise
            _move(draft, spare)
        else:
            if spare:
                with suppress(OSError):
                    spare.unlink()
    finally:
        with suppress(FileNotFoundError):
            draft.chmod(0o600)  # Windows deletes no read-only file.
            draft.unlink()


def _move(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError as error:
        if getattr(error, "winerror", None) in _IN_USE and os.access(target, os.W_OK):
            cause = f"The file {target.name} is open in another program. Close it there"
            raise InUseError(error.errno, cause) from error
        raise


def write_file(
    path: Path, content: bytes, *, is_private: bool = False, spare: Path | None = None
) -> None:
    """Write a file atomically, or raise with the reason. Only its owner may read a private one."""
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(13, "It is read-only")
        with replacing(path, is_private=is_private, spare=spare) as file:
            file.write(content)
    except OSError as error:
        raise BalafError(f"could not be saved: {why(error)}.", file=path) from error


def same_file(a: Path, b: Path) -> bool:
    """Say whether two paths reach one file, also through a link or in another case of letters."""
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


def write_csv(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], spare: Path | None = None
) -> None:
    """Write for a spreadsheet: marked as UTF-8, with no text that it would take for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [inert(cell) if isinstance(cell, str) else cell for cell in row]
        for row in chain([header], rows)
    )
    write_file(path, text.getvalue().encode("utf-8-sig", "replace"), spare=spare)


def inert(cell: str) -> str:
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula and not _SIGNED_NUMBER.fullmatch(cell) else cell


def why(error: Exception) -> str:
    """Word an operating-system error without its number and path."""
    text = getattr(error, "strerror", None) or str(error)
    return text[:1].lower() + text[1:]


def beside(folder: Path, name: str) -> Path:
    """Resolve a scenario's path. Backslashes count as slashes, so it works on any system."""
    return folder / os.path.expanduser(name.replace("\\", "/"))  # noqa: PTH111 (never raises)


def is_hidden(name: str) -> bool:
    """Say whether a file or folder is hidden, or is one that an operating system adds."""
    return name.startswith((".", "__MACOSX")) or name.lower() in ("thumbs.db", "desktop.ini")


def files_in(folder: Path, failed: Callable[[OSError], object] | None = None) -> list[Path]:
    """List the files at any depth, in one order on every system, without hidden ones."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=failed):
        folders[:] = [name for name in folders if not is_hidden(name)]
        found += filter(os.path.isfile, (Path(parent, n) for n in names if not is_hidden(n)))
        if len(found) > MAX_ROWS:
            raise BalafError(f"holds more than {MAX_ROWS:,} files.", file=folder)
    return sorted(found, key=lambda file: unicodedata.normalize("NFC", file.as_posix()))
