import argparse
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from balaf_gui.cli.terminal import TerminalProgress, note, scenario_parser
from balaf_gui.core.errors import BalafError
from balaf_gui.core.system import advice, missing_libraries

if TYPE_CHECKING:
    from balaf_gui.sweeps.plan import Plan
    from balaf_gui.sweeps.results import Results


def sweep(words: list[str]) -> int:
    """Run many trials of a scenario into a folder. The same command resumes."""
    parser = scenario_parser("sweep", sweep.__doc__)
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
    from balaf_gui.sweeps.folder import out_of_date
    from balaf_gui.sweeps.labels import cautions
    from balaf_gui.sweeps.plan import Plan
    from balaf_gui.sweeps.summary import Summary

    original = open_file(options.file)[0]
    document = original.with_settings(options.set)
    plan = Plan.preview(document) if options.preview else Plan.full(document)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        results = _sweep_with_a_bar(plan, options)
    except BalafError as error:
        raise original.locate(error, options.set) if error.place else error from None
    print(f"{results.finished - len(results.failures):,} trials are in {options.out}")
    if notes := cautions(Summary.of(results)):
        note(" ".join(notes))
    note(*out_of_date(options.out))
    if results.failures:
        print(f"balaf: {results.describe_failures()} See failures.csv.", file=sys.stderr)
    return 1 if results.failures else 0


def _sweep_with_a_bar(plan: "Plan", options: argparse.Namespace) -> "Results":
    from tqdm import tqdm

    from balaf_gui.sweeps import execute

    latest = None
    told: tuple[str, ...] = ()
    with tqdm(total=plan.units, unit="trial", disable=None, smoothing=0.05) as bar:

        def watch(results: "Results", seconds_left: float | None) -> None:
            nonlocal latest, told
            if latest is None and (done := results.finished):
                bar.initial = bar.n = bar.last_print_n = done
                bar.write(f"balaf: resuming after {done:,} of {plan.units:,} trials.", sys.stderr)
            for notice in results.notices[len(told) :]:
                bar.write(f"balaf: note: {notice}", sys.stderr)
            latest, told = results, results.notices
            bar.update(results.finished - bar.n)

        try:
            results = execute.sweep(
                plan,
                options.out,
                watch,
                jobs=options.jobs,
                scheduler=options.scheduler,
                progress=TerminalProgress(),
            )
        except KeyboardInterrupt:
            bar.write("balaf: cancelled. The same command resumes.", sys.stderr)
            if latest:
                _draw(latest, options.out)
            raise
    _draw(results, options.out)
    return results


def _draw(results: "Results", folder: Path) -> None:
    if missing := missing_libraries(window=False):
        note(f"there is no figure. {advice(missing)}")
        return
    from balaf_gui.ui.exploring.sweep.export import save_figures

    save_figures(results, folder)
