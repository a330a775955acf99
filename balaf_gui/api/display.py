"""A scenario as a picture, or in the window. Qt is loaded only when one of these is called."""

import gc
import hashlib
import os
import signal
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from threadpoolctl import threadpool_limits

from balaf_gui.api.registry import in_another_process
from balaf_gui.api.scenarios import Scenario, warn_of
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import answers_folder, write_file
from balaf_gui.core.progress import silent
from balaf_gui.core.system import require_libraries, require_window
from balaf_gui.recordings.recorder import Recorder, open_file


@dataclass(frozen=True)
class StagePicture:
    """A notebook shows it when it is the value of a cell."""

    png: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        if Path(path).suffix.lower() != ".png":
            raise BalafError("a picture's file must end in .png.", file=Path(path))
        write_file(Path(path), self.png)

    def _repr_png_(self) -> bytes:
        return self.png


def picture(
    scenario: Scenario,
    *,
    step: int | None = None,
    plot: str | None = None,
    learners: Sequence[str | int] = (),
    size: tuple[int, int] = (1280, 720),
    truth: bool = False,
    dark: bool = False,
) -> StagePicture:
    """Draw it as `balaf render` does, with no display.

    Another process draws, since a Qt that has started without a display can open no window later.
    """
    require_libraries()
    names = [learners] if isinstance(learners, str | int) else learners
    options = {"step": step, "plot": plot, "learners": [*map(str, names)]}
    options |= {"size": "x".join(map(str, size)), "truth": truth, "dark": dark}
    with scenario._as_file() as (path, settings):
        png, notices = in_another_process(_drawn, path, settings, options)
    warn_of(notices)
    return StagePicture(png)


def _drawn(path: Path, settings: Sequence[str], options: dict[str, Any]) -> tuple[bytes, list[str]]:
    from balaf_gui.ui.stage.slides.render import RenderOptions, render

    with TemporaryDirectory(prefix="balaf-") as folder, threadpool_limits(1):
        out = Path(folder, "picture.png")
        notices = render(path, out, RenderOptions(settings, **options), silent)
        return out.read_bytes(), notices


def show(scenario: Scenario) -> None:
    """Open it in the window, and return when that is closed.

    Its arrays are first copied to a lasting file, which a saved scenario or a recording can name.
    """
    require_window()
    from balaf_gui.ui.shell import start as app

    document = scenario._current()
    if scenario._arrays:
        content = b"".join(map(Path.read_bytes, sorted(scenario._arrays.folder.iterdir())))
        digest = hashlib.sha256(content).hexdigest()[:16]
        document = scenario._with_arrays_in(answers_folder().absolute() / f"arrays-{digest}.npz")
    recorder = open_file(document.path)[1] if document.path else Recorder()
    hook, interval, collects = sys.excepthook, sys.getswitchinterval(), gc.isenabled()
    on_interrupt = signal.getsignal(signal.SIGINT)
    try:
        with threadpool_limits(1):
            app.show(document, recorder)
    finally:  # The window takes over the interpreter, and the caller goes on using it.
        sys.excepthook = hook
        sys.setswitchinterval(interval)
        signal.signal(signal.SIGINT, on_interrupt or signal.SIG_DFL)
        gc.unfreeze()
        gc.collect()  # Qt's objects must die on this thread.
        if collects:
            gc.enable()
