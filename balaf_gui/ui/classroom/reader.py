"""Reading a class in the background. The thread holds no Qt object, so the window may go first."""

import threading
from pathlib import Path

from balaf_gui.core.progress import Cancelled
from balaf_gui.recordings.classroom import Classroom, read_class


class Reader:
    def __init__(self, folder: Path) -> None:
        self.progress: tuple[str, float | None] = ("Looking for recordings", None)
        self.outcome: Classroom | Exception | None = None
        self._cancel = threading.Event()
        self._thread = threading.Thread(
            target=self._read, args=(folder,), name="balaf-class", daemon=True
        )
        self._thread.start()

    def close(self) -> None:
        if not self._cancel.is_set():
            self._cancel.set()
            self._thread.join(2.0)  # A step that takes longer ends by itself, unheard.

    def _read(self, folder: Path) -> None:
        try:
            self.outcome = read_class(folder, self._report)
        except Cancelled:
            pass
        except Exception as error:
            self.outcome = error

    def _report(self, task: str, share: float | None) -> None:
        if self._cancel.is_set():
            raise Cancelled
        self.progress = task, share
