"""The commands. Each imports what it needs late, so that `balaf run` never loads Qt."""

import argparse
import io
import json
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balaf_gui.core.errors import BalafError, nearest

if TYPE_CHECKING:
    from balaf_gui.sweeps.plan import Plan
    from balaf_gui.sweeps.results import Results

_BAD_INPUT = 2
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices are small: more threads make the fits slower, and change their rounding.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    command = _COMMANDS[words.pop(0)] if words and words[0] in _COMMANDS else _window
    try:
        return command(words)
    except BalafError as error:
        print(f"balaf: {error}", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # As in `balaf run … | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _window(words: list[str]) -> int:
    """Active learning when the labeller may say "I don't know". Opens the window."""
    others = "\n".join(f"  balaf {name:7}{each.__doc__}" for name, each in _COMMANDS.items())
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

    from balaf_gui.core.system import require_window
    from balaf_gui.recordings.recorder import open_file, recording_to
    from balaf_gui.scenario.gallery import gallery

    then = options.file if options.file and _opens_in_the_window(options.file) else None
    file = None if then else options.file
    if options.record:
        document, recorder = recording_to(options.record, file, gallery()[0])
    else:
        document, recorder = open_file(file or gallery()[0])
    require_window()
    from balaf_gui.ui.app import show

    return show(document, recorder, then)


def _opens_in_the_window(path: Path) -> bool:
    """Whether it is something else than a scenario or a recording. A bad lesson raises."""
    from balaf_gui.datasets.tables.keys import TABLE_SUFFIXES
    from balaf_gui.lessons.lesson import Lesson, is_lesson

    if os.path.isfile(path) and path.suffix.lower() in TABLE_SUFFIXES:  # noqa: PTH113
        return True
    return os.path.isdir(path) or (is_lesson(path) and bool(Lesson.open(path)))  # noqa: PTH112


def _scenario_parser(command: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"balaf {command}", description=description)
    parser.add_argument("file", type=Path, metavar="FILE", help="a scenario or a recording")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="PATH=VALUE",
        help="change a value, as in oracle.beta=0.5 or learners.0.epsilon=0.01",
    )
    return parser


def _run(words: list[str]) -> int:
    """Run a scenario, or replay a recording, with no display."""
    parser = _scenario_parser("run", _run.__doc__)
    parser.add_argument(
        "--json", action="store_true", help="print one JSON object, with every query"
    )
    parser.add_argument("--out", type=Path, metavar="OUT.balaf", help="save the run as a recording")
    options = parser.parse_args(words)

    from balaf_gui.recordings.journal import save
    from balaf_gui.recordings.opening import finish, load
    from balaf_gui.recordings.recording import Recording

    loaded = load(options.file, options.set, _TerminalProgress())
    experiment, scenario = loaded.experiment, loaded.document.scenario
    notices = experiment.notices()
    for notice in notices:
        print(f"balaf: note: {notice}", file=sys.stderr)
    runs, reports = finish(loaded, options.file)
    if options.out:
        by_hand = loaded.recording if scenario.oracle.is_human else None
        save(by_hand or Recording.of(loaded.document, experiment.data, runs), options.out)
    if options.json:
        steps = experiment.data.preparation
        print(json.dumps({"runs": reports, "notices": notices, "preparation": steps}))
    else:
        print(f"{scenario.title}\n\n{_table(reports)}")
    return 0


def _sweep(words: list[str]) -> int:
    """Run many trials of a scenario into a folder. The same command resumes."""
    parser = _scenario_parser("sweep", _sweep.__doc__)
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder to write"
    )
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="processes to use (default: all cores)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    parser.add_argument("--preview", action="store_true", help="only the scenario's quick preview")
    options = parser.parse_args(words)
    if options.jobs is not None and not (options.jobs == -1 or 1 <= options.jobs <= 1024):
        parser.error("--jobs must be from 1 to 1024")

    from balaf_gui.recordings.recorder import open_file
    from balaf_gui.sweeps.plan import Plan

    original = open_file(options.file)[0]
    document = original.with_settings(options.set)
    plan = Plan.preview(document) if options.preview else Plan.full(document)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        results = _sweep_with_a_bar(plan, options)
    except BalafError as error:
        raise original.locate(error, options.set) if error.place else error from None
    print(f"{results.finished - len(results.failures):,} trials are in {options.out}")
    if results.failures:
        print(f"balaf: {results.describe_failures()} See failures.csv.", file=sys.stderr)
    return 1 if results.failures else 0


def _sweep_with_a_bar(plan: "Plan", options: argparse.Namespace) -> "Results":
    from tqdm import tqdm

    from balaf_gui.sweeps.execute import sweep

    latest = None
    with tqdm(total=plan.units, unit="trial", disable=None, smoothing=0.05) as bar:

        def watch(results: "Results", seconds_left: float | None) -> None:
            nonlocal latest
            if latest is None and (done := results.finished):
                bar.initial = bar.n = bar.last_print_n = done
                bar.write(f"balaf: resuming after {done:,} of {plan.units:,} trials.", sys.stderr)
            latest = results
            bar.update(results.finished - bar.n)

        try:
            results = sweep(
                plan,
                options.out,
                watch,
                jobs=options.jobs,
                scheduler=options.scheduler,
                progress=_TerminalProgress(),
            )
        except KeyboardInterrupt:
            bar.write("balaf: cancelled. The same command resumes.", sys.stderr)
            if latest:
                _draw(latest, options.out)
            raise
    _draw(results, options.out)
    return results


def _draw(results: "Results", folder: Path) -> None:
    from balaf_gui.core.system import advice, missing_libraries
    from balaf_gui.sweeps.folder import FIGURE
    from balaf_gui.sweeps.summary import Summary

    if missing := missing_libraries(window=False):
        print(f"balaf: note: there is no figure. {advice(missing)}", file=sys.stderr)
        return
    from balaf_gui.ui.sweep.export import save_figure

    save_figure(Summary.of(results, results.plan.document.scenario.sweep), folder / FIGURE)


def _render(words: list[str]) -> int:
    """Draw the stage, one plot or the whole run into a file, with no display."""
    parser = _scenario_parser("render", _render.__doc__)
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="PICTURE",
        help="the ending picks .png, .svg, .pdf, .gif, .mp4, or .csv for the curves",
    )
    parser.add_argument("--step", type=int, metavar="N", help="up to this query (default: the end)")
    parser.add_argument(
        "--plot", metavar="NAME", help="only belief, abstention, score, funnel, accuracy or wasted"
    )
    parser.add_argument(
        "--learner",
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME",
        help="only these learners, by name or by number from 0",
    )
    parser.add_argument(
        "--size", metavar="WxH", help="in pixels (default: 1920x1080, or 1280x720 if it moves)"
    )
    parser.add_argument("--truth", action="store_true", help="show the truth")
    parser.add_argument("--dark", action="store_true", help="use the dark theme")
    given = parser.parse_args(words)

    from balaf_gui.core.system import advice, missing_libraries

    if missing := missing_libraries(window=False):
        raise BalafError(advice(missing))
    from balaf_gui.ui.slides.render import Options, render

    options = Options(
        given.set, given.step, given.plot, given.learner, given.size, given.truth, given.dark
    )
    for note in render(given.file, given.out, options, _TerminalProgress()):
        print(f"balaf: note: {note}", file=sys.stderr)
    return 0


def _fetch(words: list[str]) -> int:
    """Download a dataset into BALAF_DATA_DIR, or else into the user's data folder."""
    from balaf_gui.datasets import DOWNLOADS

    parser = argparse.ArgumentParser("balaf fetch", description=_fetch.__doc__)
    parser.add_argument("name", choices=DOWNLOADS)
    download = DOWNLOADS[parser.parse_args(words).name]
    download.fetch(_TerminalProgress())
    print(*download.paths(), sep="\n")
    return 0


_COMMANDS: dict[str, Callable[[list[str]], int]] = {
    "run": _run,
    "sweep": _sweep,
    "render": _render,
    "fetch": _fetch,
}


def _table(reports: list[dict[str, Any]]) -> str:
    width = max(len("learner"), *(len(each["learner"]) for each in reports))
    lines = [f"{'learner':{width}}  queries  wasted  epiphanies  accuracy   AUAC  stopped"]
    row = (
        "{learner:{width}}  {queries:7}  {abstentions:6}  {epiphanies:10}  {measures}  "
        "{stopped}: {reason}"
    )
    for each in reports:
        measures = f"{'-':>8}  {'-':>5}"
        if each["accuracy"] is not None:
            measures = f"{each['accuracy']:8.1%}  {each['auac']:5.1f}"
        lines.append(row.format(width=width, measures=measures, **each))
    return "\n".join(lines)


class _TerminalProgress:
    """A percentage on standard error, when that is a terminal."""

    def __init__(self) -> None:
        self._shown = ""

    def __call__(self, task: str, share: float | None) -> None:
        if (
            share is not None
            and sys.stderr.isatty()
            and (line := f"{task}: {share:.0%}") != self._shown
        ):
            self._shown = line
            print(f"\r{line}", end="\n" if line.endswith("100%") else "", file=sys.stderr)
