"""Which recordings were left half-way, by a crash or by quitting. A marker file names each."""

import contextlib
import hashlib
import os
from pathlib import Path

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import answers_folder, same_file
from balaf_gui.recordings import file
from balaf_gui.recordings.journal import locked
from balaf_gui.recordings.recording import Recording

_MOST_READ = 50


def mark(path: Path) -> None:
    with contextlib.suppress(OSError):  # The answers are safe all the same.
        # A full room comes here many times a second, and writing is slow.
        if not ((marker := _marker(path)).exists() and marker.stat().st_size):
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.write_bytes(os.fsencode(path))


def forget(path: Path) -> None:
    """Its table still leads to it, or an older copy in the answers folder would be offered."""
    with contextlib.suppress(OSError):
        _marker(path).replace(_marker(path).with_suffix(".done"))


def latest(table: Path | None = None) -> tuple[Path, Recording] | None:
    """Find the newest recording that has answers, and that no window is writing.

    It is an unfinished one, or any that answers about the given table.
    """
    paths: list[Path] = []
    with contextlib.suppress(OSError, ValueError):
        markers = (m for m in answers_folder().glob(".unfinished/*") if table or not m.suffix)
        found = {Path(os.fsdecode(marker.read_bytes())) for marker in markers}
        found.update(answers_folder().glob(f"*{file.SUFFIX}") if table else ())
        paths = sorted(filter(os.path.isfile, found), key=os.path.getmtime, reverse=True)
    for path in paths[:_MOST_READ]:
        with contextlib.suppress(OSError, ValueError, BalafError):
            with locked(path):
                recording = file.read(path)[0]
            inputs = recording.document.inputs
            if recording.answers and (not table or any(same_file(table, own) for own in inputs)):
                return path, recording
    return None


def _marker(path: Path) -> Path:
    return answers_folder() / ".unfinished" / hashlib.sha256(os.fsencode(path)).hexdigest()[:20]
