"""The system libraries that Qt needs on Linux. The launcher uses this too: standard library only.

When one is missing Qt aborts, and always blames xcb-cursor0. So they are tried here first.
"""

import ctypes
import os
import shutil
import sys

from balaf_gui.core.errors import BalafError

_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libX11.so.6": "libx11-6",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_ON_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb.so.1": "libxcb1",
} | {
    f"libxcb-{name[:-1]}.so.{name[-1]}": f"libxcb-{name}"
    for name in (
        "cursor0", "icccm4", "keysyms1", "image0", "randr0", "render0", "render-util0", "shape0",
        "shm0", "sync1", "util1", "xfixes0", "xkb1",
    )
}  # fmt: skip


def missing_libraries(*, window: bool) -> dict[str, str]:
    """List each library that cannot be loaded, with its Debian package."""
    if not sys.platform.startswith("linux"):
        return {}
    needed = _ALWAYS | _ON_X11 if window else _ALWAYS
    return {library: package for library, package in needed.items() if not _loads(library)}


def advice(missing: dict[str, str]) -> str:
    if shutil.which("apt-get"):
        command = f"sudo apt-get update && sudo apt-get install -y {' '.join(missing.values())}"
        return f"Qt needs system libraries that are missing. Install them with:\n  {command}"
    return f"Qt needs these system libraries. Install their packages: {', '.join(missing)}"


def uses_x11() -> bool:
    chosen = os.environ.get("QT_QPA_PLATFORM")
    return chosen.startswith("xcb") if chosen else bool(os.environ.get("DISPLAY"))


def require_libraries(*, window: bool = False) -> None:
    if missing := missing_libraries(window=window):
        raise BalafError(advice(missing))


def require_window() -> None:
    """Raise an error where Qt would abort."""
    require_libraries(window=uses_x11())
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform.startswith("linux") and not any(map(os.environ.get, screens)):
        raise BalafError("there is no display to open a window on. `balaf run FILE` needs none.")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
