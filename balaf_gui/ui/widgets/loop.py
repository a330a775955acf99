"""Qt's event loop, in the form that the application asks for."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from balaf_gui.app.jobs import JobRunner


def later(owner: QObject, callback: Callable[[], object], milliseconds: int = 0) -> None:
    """Call back once, unless the owner is deleted first.

    With no delay, PySide's `QTimer.singleShot` would then keep the callback for ever.
    """
    timer = QTimer(owner, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(callback)
    timer.timeout.connect(timer.deleteLater)
    timer.start(milliseconds)


class QtLoop(QObject):
    """What is still due when its parent is deleted is dropped."""

    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def call_soon_threadsafe(self, callback: Callable[[], object]) -> None:
        self._posted.emit(callback)

    def call_later(self, seconds: float, callback: Callable[[], object]) -> None:
        later(self, callback, round(1000 * seconds))

    def _call(self, callback: Callable[[], object]) -> None:
        callback()


def jobs_of(owner: QObject) -> JobRunner:
    """Return a runner whose jobs end with this object."""
    jobs = JobRunner(QtLoop(owner), "background")
    owner.destroyed.connect(lambda: jobs.cancel(2.0))
    return jobs
