"""The layout of the open data. t-SNE is made on a thread of its own, while the runs go on."""

import threading
from collections.abc import Callable
from dataclasses import replace

from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Cancelled, listening
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.layout import PCA, Layout, usual_layout

WAITING = "until the layout by similarity is ready"
_DELAY = 0.2
"""A dragged slider makes new data several times a second, so t-SNE waits this long to start."""


class LayoutJob:
    """Its `canvas` is the PCA with a remark, until the layout is made and `ready` is called."""

    def __init__(self, plain: Canvas, layout: Layout, ready: Callable[[], object]) -> None:
        self.wanted = plain, layout
        self._ready, self._cancelled = ready, threading.Event()
        self._thread = threading.Thread(target=self._run, name="balaf-layout", daemon=True)
        if plain.is_slow_to_lay_out(layout):
            self.canvas = replace(plain, remark=WAITING)
            self._thread.start()
        else:
            self.canvas = plain.laid_out(layout)

    def cancel(self, patience: float = 0.0) -> None:
        """End the work, and wait up to this many seconds for that."""
        self._cancelled.set()
        if self._thread.is_alive():
            self._thread.join(patience)

    def _run(self) -> None:
        plain, layout = self.wanted
        if self._cancelled.wait(_DELAY):
            return
        try:
            with listening(self._check):
                self.canvas = plain.laid_out(layout)
        except Cancelled:
            return
        except Exception as error:
            self.canvas = replace(plain.laid_out(PCA), remark=f"since t-SNE failed: {error}")
        if not self._cancelled.is_set():
            self._ready()

    def _check(self, task: str, share: float | None) -> None:
        if self._cancelled.is_set():
            raise Cancelled


class LayoutKeeper:
    """It keeps the layout that was last asked for, and cancels the one before."""

    def __init__(self, ready: Callable[[], object]) -> None:
        self._ready = ready
        self._job: LayoutJob | None = None
        self._wanted: object = None

    def canvas(self, plain: Canvas, layout: Layout) -> Canvas:
        if self._job is None or self._wanted != (plain, layout):
            self.close()
            try:
                self._job = LayoutJob(plain, layout, self._ready)
            except BalafError:  # The columns were chosen for other data.
                self._job = LayoutJob(plain, usual_layout(), self._ready)
            self._wanted = plain, layout
        return self._job.canvas

    def close(self) -> None:
        job, self._job = self._job, None
        if job:
            job.cancel(1.0)
