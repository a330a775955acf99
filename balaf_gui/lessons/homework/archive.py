"""The ZIP file of a class, as Moodle or Canvas gives it. It is read in memory, never unpacked."""

import io
import re
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Final
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import read_bytes
from balaf_gui.lessons.homework.hand_in import MAX_BYTES

MAX_FILES: Final = 5000
MAX_TOTAL: Final = 500_000_000
_FAULTS = BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError


def members(archive: Path) -> dict[Path, Callable[[], bytes]]:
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
    found: dict[Path, Callable[[], bytes]] = {}
    for each in files:
        parts = [part for part in re.split(r"[/\\:]", each.filename) if part.strip(".")]
        if parts and not any(part.startswith((".", "__MACOSX")) for part in parts):
            path = archive.joinpath(*parts)
            if path in found:
                path = path.with_stem(f"{path.stem} ({len(found)})")
            found[path] = partial(_read, opened, each)
    return found


def _read(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.file_size > MAX_BYTES:
        raise BalafError(f"is too large: over {MAX_BYTES / 1e6:.0f} MB.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Others unpack without a bound.
        raise BalafError("is compressed in an unusual way. Unpack the archive, and mark that.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except _FAULTS:
        raise BalafError("is damaged or has a password.") from None
