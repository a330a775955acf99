"""Which recordings were left half-way, by a crash or by quitting. A marker file names each."""

import contextlib
import hashlib
import os
from pathlib import Path

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import answers_folder
from balaf_gui.recordings import file
from balaf_gui.recordings.journal import locked
from balaf_gui.recordings.recording import Recording


def mark(path: Path) -> None:
    with contextlib.suppress(OSError):  # The answers are safe all the same.
        if (marker := _marker(path)).exists() and marker.stat().st_size:
            os.utime(marker)  # A full room comes here many times a second, and writing is slow.
        else:
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.write_bytes(os.fsencode(path))


def forget(path: Path) -> None:
    with contextlib.suppress(OSError):
        _marker(path).unlink()


def latest() -> tuple[Path, Recording] | None:
    """Find the newest unfinished recording that has answers, and that no window is writing."""
    markers: list[Path] = []
    with contextlib.suppress(OSError):
        markers = sorted(answers_folder().glob(".unfinished/*"), key=os.path.getmtime)
    for marker in reversed(markers):
        with contextlib.suppress(OSError, ValueError, BalafError):
            path = Path(os.fsdecode(marker.read_bytes()))
            if path.is_file():
                with locked(path):
                    recording = file.read(path)[0]
                if recording.answers:
                    return path, recording
    return None


def _marker(path: Path) -> Path:
    return answers_folder() / ".unfinished" / hashlib.sha256(os.fsencode(path)).hexdigest()[:20]
