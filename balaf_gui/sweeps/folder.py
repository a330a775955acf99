"""A sweep's folder. `journal.jsonl` is the record, and the other files are made from it.

Its first line gives the format, the release and the plan's fingerprint. Each further line holds new
notices or one finished batch, on disk before the next is taken. A torn line is skipped, and its
batch runs again.
"""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from itertools import permutations
from math import isnan
from pathlib import Path
from typing import Any, BinaryIO

import filelock
import numpy as np

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import replacing, why, write_csv, write_file
from balaf_gui.sweeps.curves import mean_curves, thin_curves
from balaf_gui.sweeps.latex import latex_table
from balaf_gui.sweeps.plan import Plan, shown
from balaf_gui.sweeps.results import STOPS, STORED, Results
from balaf_gui.sweeps.summary import Statistics, Summary, statistics
from balaf_gui.sweeps.trials import Batch

FORMAT = 1
JOURNAL = "journal.jsonl"
FIGURES = ("figure.png", "figure.svg", "figure.pdf")
CURVE_FIGURES = ("curves.png", "curves.svg", "curves.pdf")
_TABLES = ("trials.csv", "summary.csv", "paired.csv", "curves.csv", "failures.csv", "table.tex")
_MADE = (*_TABLES, *FIGURES, *CURVE_FIGURES)


def release() -> str:
    try:
        return version("balaf-gui")
    except PackageNotFoundError:
        return "source"


def spare_for(path: Path) -> Path:
    """Name the file that takes a table or a figure while another program has its own open."""
    return path.with_stem(f"{path.stem} (newer)")


def out_of_date(folder: Path) -> list[str]:
    """Say which files were in use, and where their content is."""
    pairs = ((folder / name, spare_for(folder / name)) for name in _MADE)
    return [
        f"{path.name} is open in another program, so its new content is in “{spare.name}”."
        for path, spare in pairs
        if spare.exists() and path.exists() and spare.stat().st_mtime >= path.stat().st_mtime
    ]


@dataclass(frozen=True)
class SweepFolder:
    path: Path
    results: Results
    is_of_this_release: bool
    _journal: BinaryIO

    def add(self, batch: Batch) -> None:
        """Failures are not kept, so that resuming tries them again."""
        notices = dict.fromkeys(batch.notices)
        if new := [each for each in notices if each not in self.results.notices]:
            self._journal.write(json.dumps({"notices": new}).encode() + b"\n")
            self.results.notices += tuple(new)
        if succeeded := [(unit, own) for unit, own in batch.results if not isinstance(own, str)]:
            for _, outcomes in succeeded:
                thin_curves(outcomes)
            self._journal.write(json.dumps(succeeded, separators=(",", ":")).encode() + b"\n")
            self._journal.flush()
            os.fsync(self._journal.fileno())
        self.results.add(batch.results)

    def write_tables(self) -> None:
        results = self.results
        self._write("trials.csv", trial_table(results, shown))
        self._write("summary.csv", _summary_table(results))
        self._write("paired.csv", _paired_table(results))
        if results.curves:
            self._write("curves.csv", _curve_table(results))
        table = self.path / "table.tex"
        write_file(table, latex_table(Summary.of(results)).encode(), spare=spare_for(table))
        if results.failures:
            self._write("failures.csv", _failure_table(results))
        else:
            for path in (failures := self.path / "failures.csv", spare_for(failures)):
                with suppress(FileNotFoundError, PermissionError):
                    path.unlink()

    def _write(self, name: str, table: Iterator[Sequence[Any]]) -> None:
        write_csv(self.path / name, next(table), table, spare_for(self.path / name))


@contextmanager
def open_folder(path: Path, plan: Plan) -> Iterator[SweepFolder]:
    """Open this plan's folder and read its results. Another sweep's is refused untouched."""
    results, journal = Results(plan), path / JOURNAL
    made = [path / name for name in _MADE]
    for output in (journal, *made, *filter(os.path.exists, map(spare_for, made))):
        plan.document.check_output(output)
    try:
        _require_own(path, plan)
        path.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(path / ".lock", blocking=False):
            _require_own(path, plan)
            if not journal.exists():
                header = {
                    "format": FORMAT,
                    "release": release(),
                    "fingerprint": plan.fingerprint,
                    "axes": plan.axes,
                    "scenario": plan.document.text,
                }
                with replacing(journal) as file:
                    file.write(json.dumps(header, default=str).encode() + b"\n")
            with journal.open("r+b") as file:
                is_of_this_release = json.loads(line := next(file)).get("release") == release()
                for line in file:
                    with suppress(ValueError, TypeError, KeyError, IndexError):
                        if isinstance(entry := json.loads(line), dict):
                            results.notices += tuple(entry["notices"])
                        else:
                            results.add(entry)
                if results.trials_held:
                    raise BalafError(
                        f"holds {results.trials_held:,} trials, and its tables would shrink to "
                        f"{plan.trials:,}. Ask for at least as many, or choose another folder.",
                        file=path,
                    )
                if not line.endswith(b"\n"):
                    file.write(b"\n")
                yield SweepFolder(path, results, is_of_this_release, file)
    except filelock.Timeout as error:
        raise BalafError("another sweep is writing to this folder.", file=path) from error
    except OSError as error:
        cause = f"cannot be written: {why(error)}. Finished batches are kept."
        raise BalafError(cause, file=path) from error


def _require_own(path: Path, plan: Plan) -> None:
    if path.exists() and not path.is_dir():
        raise BalafError("is a file, and a folder is needed.", file=path)
    if not (path / JOURNAL).exists():
        for name in _MADE:
            if (path / name).exists():
                cause = f"has a {name} that this sweep did not write. Choose another folder."
                raise BalafError(cause, file=path)
        return
    try:
        with (path / JOURNAL).open("rb") as file:
            header = json.loads(file.readline())
        is_newer, fingerprint = header["format"] > FORMAT, header["fingerprint"]
    except (ValueError, TypeError, KeyError) as error:
        cause = f"its {JOURNAL} is not a sweep's. Choose another folder."
        raise BalafError(cause, file=path) from error
    if is_newer:
        raise BalafError("was written by a later BALAF. Update BALAF.", file=path)
    if fingerprint != plan.fingerprint:
        raise BalafError(
            "holds a sweep of another scenario, other axes or other data, or of another version "
            "of a learner or other plug-in of your own. Choose another folder.",
            file=path,
        )


def _series(plan: Plan, cell: Callable[[Any], object] = shown) -> Iterator[tuple[int, int, Any]]:
    for index, setting in enumerate(plan.settings):
        for learner, name in enumerate(setting.scenario.names):
            yield index, learner, [*map(cell, setting.values), name]


def trial_table(results: Results, cell: Callable[[Any], object]) -> Iterator[Sequence[Any]]:
    """Yield the header and the rows of trials.csv. `cell` writes the value of an axis."""
    plan, further = results.plan, [*map(results.further, results.further_measures)]
    yield *plan.axes, "learner", "trial", *STORED, "stopped", *results.further_measures
    for setting, learner, cells in _series(plan, cell):
        rows = results.table[:, setting, learner].tolist()
        columns = [values[:, setting, learner].tolist() for values in further]
        for trial, (queries, wasted, *scores, stop) in enumerate(rows):
            if not isnan(stop):
                more = [None if isnan(own[trial]) else own[trial] for own in columns]
                yield *cells, trial, int(queries), int(wasted), *scores, STOPS[int(stop)], *more


def _summary_table(results: Results) -> Iterator[Sequence[object]]:
    names = *STORED, *results.further_measures
    columns = (f"{measure}_{name}" for measure in names for name in Statistics._fields[1:])
    yield *results.plan.axes, "learner", "trials", "capped", *columns
    measured = [*map(results.measure, names)]
    found = np.array([statistics(values) for values, _ in measured])
    capped = measured[0][1].sum(axis=0)
    for setting, learner, cells in _series(results.plan):
        own = found[:, :, setting, learner]
        yield (*cells, int(own[0, 0]), capped[setting, learner], *_numbers(own[:, 1:].ravel()))


def _paired_table(results: Results) -> Iterator[Sequence[object]]:
    """Compare each ordered pair of learners within trials, where both have the same data."""
    yield *results.plan.axes, "learner", "other", "measure", *Statistics._fields[:4]
    measured = {name: results.measure(name)[0] for name in (*STORED, *results.further_measures)}
    found = {
        (a, b, name): np.transpose(statistics(values[..., a] - values[..., b])[:4]).tolist()
        for a, b in permutations(range(results.plan.learners), 2)
        for name, values in measured.items()
    }
    for setting, a, cells in _series(results.plan):
        for b, other in enumerate(results.plan.settings[setting].scenario.names):
            for measure in measured if b != a else ():
                trials, *interval = found[a, b, measure][setting]
                yield (*cells, other, measure, int(trials), *_numbers(interval))


def _curve_table(results: Results) -> Iterator[Sequence[object]]:
    plan, found = results.plan, mean_curves(results)
    measures = plan.fullest.metric, "abstentions"
    columns = (f"{measure}_{name}" for measure in measures for name in Statistics._fields[1:4])
    is_priced = any(each.scenario.abstention_cost != 1 for each in plan.settings)
    yield *plan.axes, "learner", "cost" if is_priced else "query", "trials", *columns
    for setting, learner, cells in _series(results.plan):
        if setting in found:
            queries, metric, wasted = found[setting]
            rows = np.array([*metric[:4], *wasted[1:4]])[..., learner].T.tolist()
            for query, (trials, *numbers) in zip(queries, rows, strict=True):
                yield (*cells, int(query), int(trials), *_numbers(numbers))


def _numbers(numbers: Iterable[float]) -> Iterator[str]:
    return ("" if isnan(number) else f"{number:.10g}" for number in numbers)


def _failure_table(results: Results) -> Iterator[Sequence[object]]:
    yield *results.plan.axes, "trial", "error"
    for unit, error in sorted(results.failures.items()):
        trial, setting = divmod(unit, len(results.plan.settings))
        yield (*map(shown, results.plan.settings[setting].values), trial, error)
