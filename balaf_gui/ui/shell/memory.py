"""Collecting garbage on the window's thread alone, and giving what is free back to the system.

A collection that started on another thread would destroy Qt objects there, and crash.
"""

import builtins
import ctypes
import gc
import itertools
import sys

from PySide6.QtCore import QObject, QTimer

_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_glibc = _libc if hasattr(_libc, "malloc_trim") else None
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call this before any thread starts: glibc gives each a heap that `tidy` cannot trim."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)


def drop_import_hook() -> None:
    """Undo PySide's hook for `from __feature__ import`, which we do not use.

    It reads the source of every module that is imported and leaves it in `linecache`: about 90 MB.
    """
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def keep_tidy(owner: QObject) -> None:
    """Collect in Python's place: the young objects twice a second, and all every 30 s."""
    rounds = itertools.count(1)
    timer = QTimer(owner, interval=500)
    timer.timeout.connect(lambda: gc.collect(1) if next(rounds) % 60 else tidy())
    timer.start()


def tidy() -> None:
    """glibc keeps freed pages that lie between used ones, and over hours they add up."""
    gc.collect()
    if _glibc:
        _glibc.malloc_trim(0)
