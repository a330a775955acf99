"""Qt's event loop, in the form that the application asks for."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from balaf_gui.app.jobs import JobRunner


class QtLoop(QObject):
    """What is still due when its parent is deleted is dropped."""

    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def call_soon_threadsafe(self, callback: Callable[[], object]) -> None:
        self._posted.emit(callback)

    def call_later(self, seconds: float, callback: Callable[[], object]) -> None:
        QTimer.singleShot(round(1000 * seconds), self, callback)

    def _call(self, callback: Callable[[], object]) -> None:
        callback()


def jobs_of(owner: QObject) -> JobRunner:
    """Return a runner whose jobs end with this object."""
    jobs = JobRunner(QtLoop(owner), "background")
    owner.destroyed.connect(lambda: jobs.cancel(2.0))
    return jobs
