"""The layout of the open data. t-SNE is a job of its own, so the runs go on meanwhile."""

from collections.abc import Callable
from dataclasses import replace

from balaf_gui.app.jobs import JobRunner
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Cancelled, Progress, listening
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.layout import PCA, Layout, usual_layout

WAITING = "until the layout by similarity is ready"
_DELAY = 0.2
"""A dragged slider makes new data several times a second, so t-SNE waits this long to start."""


class LayoutKeeper:
    def __init__(self, ready: Callable[[], object]) -> None:
        """`ready` is called on the layout's thread."""
        self._ready, self._jobs = ready, JobRunner(None, "layout")
        self._made: dict[tuple[Canvas, Layout], Canvas] = {}

    def canvas(self, plain: Canvas, layout: Layout) -> Canvas:
        """Until a slow layout is made, return the PCA with a remark."""
        if (key := (plain, layout)) not in self._made:
            self._jobs.cancel()
            made = {key: replace(plain, remark=WAITING)}
            try:
                self._begin(made, layout)
            except BalafError:  # The columns were chosen for other data.
                self._begin(made, usual_layout())
            self._made = made
        return self._made[key]

    def close(self) -> None:
        self._jobs.close(1.0)

    def _begin(self, made: dict[tuple[Canvas, Layout], Canvas], layout: Layout) -> None:
        (key,) = made

        def work(progress: Progress) -> None:
            self._jobs.rest(_DELAY)
            try:
                with listening(progress):
                    made[key] = key[0].laid_out(layout)
            except Cancelled:
                raise
            except Exception as error:
                made[key] = replace(key[0].laid_out(PCA), remark=f"since t-SNE failed: {error}")
            progress("", None)
            self._ready()

        if key[0].is_slow_to_lay_out(layout):
            self._jobs.submit(work)
        else:
            made[key] = key[0].laid_out(layout)
