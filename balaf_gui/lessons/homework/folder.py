"""The files that a class handed in: a folder, or the ZIP file that Moodle or Canvas gives.

A ZIP file is read in memory, and never unpacked.
"""

import hashlib
import io
import os
import re
import zlib
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import files_in, is_hidden, read_bytes, why
from balaf_gui.core.progress import Progress, silent
from balaf_gui.lessons.homework.hand_in import (
    MAX_BYTES,
    HandIn,
    encoded,
    is_hand_in,
    read_stored,
    starts_as_hand_in,
)
from balaf_gui.recordings import file

Reader = Callable[[], bytes]
MAX_FILES: Final = 5000
MAX_TOTAL: Final = 500_000_000
_FAULTS = BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError
NO_HOMEWORK: Final = "is no homework file."
A_RECORDING: Final = "is a recording, and not a file made by Hand in."
MOODLE: Final = "_assignsubmission_"
"""This is in the name that Moodle gives to each student's folder."""
_ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz")
_FROM_CANVAS = re.compile(r"[^\W_]+_(?:LATE_|late_)?(\d+)_\d+_.+")
"""Canvas names a file after its sender, their ID in Canvas, the file's ID and its own name."""


class LeftOut(NamedTuple):
    name: str
    reason: str


class Submissions(NamedTuple):
    folder: Path
    hand_ins: dict[Path, HandIn]
    recordings: dict[Path, Reader]
    left_out: list[LeftOut]
    """Every file that is no homework to mark is here, with the reason."""

    @property
    def lesson_title(self) -> str | None:
        titles = Counter(each.lesson for each in self.hand_ins.values())
        return titles.most_common(1)[0][0] if titles else None

    def shown(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()


def read_folder(folder: Path, progress: Progress = silent) -> Submissions:
    """Read a folder at any depth, a ZIP file, or one file such as a room's recording."""
    faults: list[OSError] = []
    is_file = os.path.isfile(folder)  # noqa: PTH113 (never raises)
    if is_zip := is_file and folder.suffix.lower() == ".zip":
        readers = _members(folder)
    elif is_file or os.path.isdir(folder):  # noqa: PTH112
        paths = [folder] if is_file else files_in(folder, faults.append)
        readers = {path: partial(_read_file, path) for path in paths}
    else:
        raise BalafError("is no folder and no ZIP file.", file=folder)
    unread = [LeftOut(Path(each.filename).name, f"cannot be read: {why(each)}.") for each in faults]
    found = Submissions(folder.parent if is_file and not is_zip else folder, {}, {}, unread)
    originals: dict[tuple[bytes, str], Path] = {}
    for path in sorted(readers, key=lambda path: (len(path.name), path)):  # "x (1)" is the copy.
        progress("Looking for homework and recordings", None)
        try:
            if file.is_recording(path):
                found.recordings[path] = readers[path]
                raise BalafError(A_RECORDING)
            if path.suffix.lower() in _ARCHIVES:
                raise BalafError("is an archive. Unpack it here, and mark the folder again.")
            if not (is_hand_in(path) or (is_zip and starts_as_hand_in(readers[path]()))):
                raise BalafError(NO_HOMEWORK)
            hand_in = read_stored(HandIn, path, readers[path]())
            digest = hashlib.sha256(encoded(hand_in.model_copy(update={"saved": ""}))).digest()
            if (original := originals.setdefault((digest, canvas_id(path)), path)) != path:
                both = found.hand_ins[original], hand_in
                found.hand_ins[original] = max(both, key=lambda each: each.time)
                raise BalafError(f"is a copy of {found.shown(original)}.")
            found.hand_ins[path] = hand_in
        except BalafError as error:
            found.left_out.append(LeftOut(found.shown(path), error.cause))
    return found


def canvas_id(path: Path) -> str:
    """Elsewhere than at the top of Canvas's archive, a file has the name that a student gave it."""
    is_canvas = path.parent.suffix.lower() == ".zip" and MOODLE not in path.name
    found = is_canvas and _FROM_CANVAS.fullmatch(path.name)
    return found[1] if found else ""


def _read_file(path: Path) -> bytes:
    return read_bytes(path, file.MAX_BYTES if file.is_recording(path) else MAX_BYTES)


def _members(archive: Path) -> dict[Path, Reader]:
    """Return a reader for each file but the hidden ones, under a path inside the archive's."""
    try:
        opened = ZipFile(io.BytesIO(read_bytes(archive, MAX_TOTAL)))
    except _FAULTS:
        raise BalafError("is damaged, or is no ZIP file.", file=archive) from None
    files = [each for each in opened.infolist() if not each.filename.endswith("/")]
    if len(files) > MAX_FILES:
        raise BalafError(f"holds more than {MAX_FILES:,} files.", file=archive)
    if sum(each.file_size for each in files if each.file_size <= MAX_BYTES) > MAX_TOTAL:
        raise BalafError(f"is too large: over {MAX_TOTAL / 1e6:.0f} MB unpacked.", file=archive)
    found: dict[Path, Reader] = {}
    for each in files:
        parts = [part for part in re.split(r"[/\\:]", each.filename) if part.strip(".")]
        if parts and not any(map(is_hidden, parts)):
            path = archive.joinpath(*parts)
            if path in found:
                path = path.with_stem(f"{path.stem} ({len(found)})")
            found[path] = partial(_read_member, opened, each)
    return found


def _read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.file_size > MAX_BYTES:
        raise BalafError(f"is too large: over {MAX_BYTES / 1e6:.0f} MB.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Others unpack without a bound.
        raise BalafError("is compressed in an unusual way. Unpack the archive, and mark that.")
    try:
        with archive.open(member) as opened:
            return opened.read(member.file_size)
    except _FAULTS:
        raise BalafError("is damaged or has a password.") from None
