"""The public Python API: the names in `__all__`. Everything else in the package may change."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.learners.custom import CustomLearner
from balaf_gui.recordings import opening
from balaf_gui.recordings.recorder import open_file
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.edits import format_values
from balaf_gui.sweeps import execute
from balaf_gui.sweeps.folder import trial_records
from balaf_gui.sweeps.plan import Plan

__all__ = ["BalafError", "CustomLearner", "Scenario", "load", "run", "sweep"]


@dataclass(frozen=True)
class Scenario:
    """A scenario's or a recording's file, with changes. `load` makes one."""

    _path: Path
    _settings: tuple[str, ...]
    _document: Document
    _cache: Cache = field(default_factory=Cache, compare=False, repr=False)

    @property
    def title(self) -> str:
        return self._document.scenario.title

    @property
    def seed(self) -> int:
        return self._document.scenario.seed

    def changed(self, changes: Mapping[str, object]) -> "Scenario":
        """A copy with these paths set, as by `--set`."""
        new = [f"{path}={format_values([_plain(value)])}" for path, value in changes.items()]
        return Scenario(
            self._path, (*self._settings, *new), self._document.with_settings(new), self._cache
        )


def load(path: str | os.PathLike[str]) -> Scenario:
    file = Path(path).absolute()
    return Scenario(file, (), open_file(file)[0])


def run(scenario: Scenario) -> list[dict[str, Any]]:
    """The `runs` of `balaf run --json`, each with `accuracies`: entry q is after q queries."""
    with threadpool_limits(1):  # More threads would change the rounding, and so the ties.
        loaded = opening.load(scenario._path, scenario._settings, cache=scenario._cache)
        runs, reports = opening.finish(loaded, scenario._path)
        return [
            report | {"accuracies": each.accuracies}
            for each, report in zip(runs, reports, strict=True)
        ]


def sweep(
    scenario: Scenario, out: str | os.PathLike[str], *, jobs: int | None = None
) -> list[dict[str, Any]]:
    """Write or resume a folder as `balaf sweep` does, but no figure. The rows of trials.csv."""
    with threadpool_limits(1):
        results = execute.sweep(
            Plan.full(scenario._document), Path(out), lambda *_: None, jobs=jobs
        )
    if results.failures:
        raise BalafError(f"{results.describe_failures()} See failures.csv.", file=Path(out))
    return list(trial_records(results))


def _plain(value: object) -> object:
    """NumPy's numbers and arrays, and paths, as TOML has them."""
    if isinstance(value, os.PathLike):
        return Path(value).absolute().as_posix()
    return value.tolist() if hasattr(value, "tolist") else value
