"""Collecting garbage on the window's thread alone, and giving what is free back to the system.

A collection that started on another thread would destroy Qt objects there, and crash.
"""

import ctypes
import gc
import itertools
import sys

from PySide6.QtCore import QObject, QTimer

_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def keep_tidy(owner: QObject) -> None:
    """In place of Python's own collector: the young objects twice a second, and all every 10 s."""
    rounds = itertools.count(1)
    timer = QTimer(owner, interval=500)
    timer.timeout.connect(lambda: gc.collect(1) if next(rounds) % 20 else tidy())
    timer.start()


def tidy() -> None:
    """glibc keeps freed pages that lie between used ones, and over hours they add up."""
    gc.collect()
    if _trim:
        _trim(0)
