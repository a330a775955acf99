"""Adding to a recording's file, so that each answer is on disk before the next is asked."""

import contextlib
import io
import os
from pathlib import Path

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import write_file
from balaf_gui.recordings import file
from balaf_gui.recordings.entries import VoteEntry
from balaf_gui.recordings.recording import Recording


class TakenError(BalafError):
    """Another window has the file, or has added to it."""


class Journal:
    """`written` entries are in the file, which is `size` bytes long."""

    def __init__(self, path: Path, written: int = 0, size: int = 0) -> None:
        self.path = path.absolute()
        self._written, self._size = written, size
        self._owed = b""
        self._is_resuming = size > 0
        self._lock = contextlib.ExitStack()
        self._is_claimed = False

    def claim(self) -> None:
        """Keep other windows out. Raises `TakenError`, or `OSError` in a read-only folder."""
        if not self._is_claimed:
            self._lock.enter_context(locked(self.path))
            self._is_claimed = True

    def write(self, recording: Recording) -> None:
        """Append what the file lacks. After an `OSError`, the next call writes the rest."""
        self.claim()
        with io.FileIO(self.path, "a+") as out:
            size = out.seek(0, os.SEEK_END)
            if not size:  # It is new, or has been deleted.
                self._written, self._size, self._owed = 0, 0, b""
                _sync_folder(self.path.parent)
            elif size != self._size:
                raise TakenError("was changed by another window or program.", file=self.path)
            elif self._is_resuming:
                out.seek(-1, os.SEEK_END)
                self._owed = b"\n" * (out.read(1) != b"\n") + file.RESUMED
            new = recording.entries[self._written :]
            self._owed += file.encode(new, self.path, from_the_start=not self._written)
            self._written, self._is_resuming = len(recording.entries), False
            while self._owed:
                done = out.write(self._owed)
                self._owed, self._size = self._owed[done:], self._size + done
            os.fsync(out.fileno())

    def rewrite(self, recording: Recording) -> None:
        """Replace the whole file at once, so that what was taken out is gone from it."""
        self.claim()
        content = file.encode(recording.entries, self.path, from_the_start=True)
        write_file(self.path, content)
        self._written, self._size, self._owed = len(recording.entries), len(content), b""

    def close(self) -> None:
        self._lock.close()
        self._is_claimed = False


def _sync_folder(folder: Path) -> None:
    """So that a new file's name survives a power cut too."""
    with contextlib.suppress(OSError):
        opened = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(opened)
        finally:
            os.close(opened)


def locked(path: Path) -> contextlib.AbstractContextManager[object]:
    """The lock is the system's, so it ends with its process, even a killed one."""
    import filelock

    real = Path(os.path.realpath(path))
    real.parent.stat()  # The lock would make a folder whose name was mistyped.
    try:
        return filelock.FileLock(real.with_name(f".{real.name}.lock"), blocking=False).acquire()
    except filelock.Timeout:
        raise TakenError("is being written by another window.", file=path) from None


def save(recording: Recording, path: Path) -> int:
    """Write a whole recording, and return its size. A person's answers are never saved over."""
    content = file.encode(recording.entries, path, from_the_start=True)
    with contextlib.ExitStack() as lock:
        if os.path.isfile(path) and path.stat().st_size:  # noqa: PTH113 (never raises)
            with contextlib.suppress(OSError):  # Writing will say what is wrong.
                lock.enter_context(locked(path))
            try:
                earlier = file.read(path)[0]
            except BalafError:
                cause = "exists, and is no recording that could be replaced. Choose another name."
                raise BalafError(cause, file=path) from None
            if earlier.answers or any(isinstance(each, VoteEntry) for each in earlier.entries):
                raise BalafError("holds somebody's answers. Choose another name.", file=path)
        write_file(path, content)
    return len(content)
