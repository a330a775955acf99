"""The commands. Each imports what it needs late, so that `balaf run` never loads Qt."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from balaf_gui.cli import fetch, mark, predict, render, room, run, sweep
from balaf_gui.core.errors import BalafError, nearest
from balaf_gui.core.system import require_window

_BAD_INPUT = 2
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices are small: more threads make the fits slower, and change their rounding.
    # NumPy reads these as it loads, so no command's module may import it at the top.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    for stream in (sys.stdout, sys.stderr):  # On Windows a pipe's own code page has no ≤ or ⊥.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    command = _COMMANDS[words.pop(0)] if words and words[0] in _COMMANDS else _window
    try:
        return command(words)
    except BalafError as error:
        print(f"balaf: {error}", file=sys.stderr)
        return _BAD_INPUT
    except MemoryError:
        print("balaf: there is not enough memory. Try a smaller pool or budget.", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # As in `balaf run … | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _window(words: list[str]) -> int:
    """Active learning when the labeller may say "I don't know". Opens the window."""
    others = "\n".join(f"  balaf {name:8}{each.__doc__}" for name, each in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        "balaf",
        description=_window.__doc__,
        epilog=f"other commands, each with its own --help:\n{others}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a scenario, lesson, recording or table, or a folder of recordings or of data",
    )
    parser.add_argument(
        "--record",
        type=Path,
        metavar="OUT.balaf",
        help="where a human's answers are kept; a file that exists is continued",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    if len(words) > 1 and words[0].isalpha() and not Path(words[0]).exists():
        raise BalafError(f'there is no command "{words[0]}". {nearest(words[0], _COMMANDS)}')
    options = parser.parse_args(words)
    if options.version:
        from importlib.metadata import version

        print(f"balaf {version('balaf-gui')}")
        return 0

    gc.disable()  # The imports leave no garbage, and the window collects its own.
    is_bare = not (options.file or options.record)
    frame = _first_frame() if is_bare else None  # A bad file is reported before any window opens.
    from balaf_gui.recordings.recorder import Recorder, open_file, recording_to
    from balaf_gui.scenario.gallery import first_scenario, gallery

    then = options.file if options.file and _opens_in_the_window(options.file) else None
    file = None if then else options.file
    if options.record:
        document, recorder = recording_to(options.record, file, gallery()[0])
    else:
        document, recorder = open_file(file) if file else (first_scenario(), Recorder())
    frame = frame or _first_frame()
    from balaf_gui.ui.shell.start import show

    return show(document, recorder, then, room.listen, offers_tour=is_bare, first_frame=frame)


def _first_frame() -> Any:
    require_window()
    from balaf_gui.ui.shell.first_frame import show_first_frame

    return show_first_frame()


def _opens_in_the_window(path: Path) -> bool:
    """Whether it is something else than a scenario or a recording. A bad lesson raises."""
    from balaf_gui.datasets.tables.keys import is_table
    from balaf_gui.lessons.homework.hand_in import is_hand_in
    from balaf_gui.lessons.lesson import Lesson, is_lesson

    is_zip = path.suffix.lower() == ".zip"
    if os.path.isfile(path) and (is_zip or is_hand_in(path) or is_table(path)):  # noqa: PTH113
        return True
    return os.path.isdir(path) or (is_lesson(path) and bool(Lesson.open(path)))  # noqa: PTH112


_COMMANDS: dict[str, Callable[[list[str]], int]] = {
    "run": run.run,
    "sweep": sweep.sweep,
    "render": render.render,
    "predict": predict.predict,
    "room": room.room,
    "mark": mark.mark,
    "fetch": fetch.fetch,
}
