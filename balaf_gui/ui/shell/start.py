"""Starting the application."""

import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QWidget

from balaf_gui.app.room.room import Listener, Room
from balaf_gui.recordings.recorder import Recorder
from balaf_gui.scenario.document import Document
from balaf_gui.ui.shell.first_frame import show_first_frame, show_large, window_settings
from balaf_gui.ui.shell.help import note_first_start
from balaf_gui.ui.shell.memory import keep_tidy
from balaf_gui.ui.shell.window import Window
from balaf_gui.ui.widgets.loop import later


def show(
    document: Document,
    recorder: Recorder,
    then: Path | None = None,
    serve: Callable[[Room], Listener] | None = None,
    *,
    offers_tour: bool = False,
    first_frame: QWidget | None = None,
) -> int:
    """`then` is opened in the window: a lesson, a table or a folder."""
    first_frame = first_frame or show_first_frame()
    window = open_window(document, recorder, offers_tour=offers_tour, corner=first_frame.pos())
    first_frame.close()
    window.app.room.serve = serve
    if then:
        later(window, lambda: window.files.open(then))
    signal.signal(signal.SIGINT, lambda *_: window.close())
    return QApplication.exec()


def open_window(
    document: Document,
    recorder: Recorder | None = None,
    *,
    offers_tour: bool = False,
    corner: QPoint | None = None,
) -> Window:
    # Pure Python on the worker would otherwise hold the interpreter for 5 ms at every Qt call.
    sys.setswitchinterval(0.0002)
    # Handing a small fill to other threads takes Qt longer than doing it.
    os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")
    gc.disable()
    gc.freeze()
    settings = window_settings()
    note_first_start(settings)
    window = Window(document, settings, recorder)
    if offers_tour:
        window.help.offer_tour()
        window.app.play_by_itself()
    keep_tidy(window)

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        traceback.print_exception(error)
        window.centre.alert.display(error)

    sys.excepthook = report
    if corner is not None:  # A window manager would put it beside the first frame.
        window.move(corner)
    show_large(window)
    return window
