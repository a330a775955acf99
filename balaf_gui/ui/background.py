"""Reading for a dialog, on a thread that holds no Qt object, so the dialog may go first."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from balaf_gui.core.progress import Cancelled, Progress

T = TypeVar("T")


class Background(Generic[T]):
    """The dialog polls `progress` and `outcome`."""

    def __init__(self, task: str, work: Callable[[Progress], T]) -> None:
        self.progress: tuple[str, float | None] = (task, None)
        self.outcome: T | Exception | None = None
        self._cancel = threading.Event()
        self._thread = threading.Thread(
            target=self._run, args=(work,), name="balaf-background", daemon=True
        )
        self._thread.start()

    @property
    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def cancel(self, patience: float = 0.0) -> None:
        """Wait this many seconds for the thread. A slower one ends later, and is ignored."""
        self._cancel.set()
        self._thread.join(patience)

    def _run(self, work: Callable[[Progress], T]) -> None:
        try:
            self.outcome = work(self._report)
        except Cancelled:
            pass
        except Exception as error:
            self.outcome = error

    def _report(self, task: str, share: float | None) -> None:
        if self._cancel.is_set():
            raise Cancelled
        self.progress = task, share
