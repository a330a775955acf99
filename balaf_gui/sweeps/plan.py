"""What a sweep will run. A unit of work is one trial of one setting, with all its learners.

Units are numbered trial by trial, so any first part of them covers the settings evenly. Trial k has
the seed plus k in every setting, so trials are paired across settings as well as across learners.
"""

import copy
import hashlib
import json
import os
import tomllib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import product, zip_longest
from math import prod
from pathlib import Path
from typing import Any

from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError, Place
from balaf_gui.core.files import beside, files_in
from balaf_gui.core.own_modules import file_digest
from balaf_gui.core.plug_ins import Revision, plug_ins, revision
from balaf_gui.core.spec import Kind, Spec, parameters
from balaf_gui.datasets.folder import UserFolder
from balaf_gui.models.spec import ModelSpec
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.edits import assign, parse_place, put
from balaf_gui.scenario.schema import NOT_RESULTS, ScenarioSpec
from balaf_gui.scenario.validation import validate

REPEATS = 100
MAX_SETTINGS = 10_000
MAX_RUNS = 5_000_000
_FIRST_DEFAULTS: dict[tuple[type[Spec], str], object] = {
    (ScenarioSpec, "model"): ModelSpec(representation="raw"),
    (ModelSpec, "representation"): "raw",
    (UserFolder, "stretch"): False,
}
"""Stored fingerprints leave these values out, so a default that changes must be entered here."""


@dataclass(frozen=True)
class Setting:
    values: tuple[Any, ...]
    scenario: ScenarioSpec


@dataclass(frozen=True, eq=False)
class Plan:
    document: Document
    trials: int
    axes: dict[str, tuple[Any, ...]]
    cache: Cache = field(default_factory=Cache, init=False)

    @classmethod
    def full(cls, document: Document) -> "Plan":
        return cls(document, document.scenario.sweep.trials, document.scenario.sweep.axes)

    @classmethod
    def preview(cls, document: Document) -> "Plan":
        spec = document.scenario.sweep
        axes = {path: spec.preview_axes.get(path, values) for path, values in spec.axes.items()}
        trials = min(spec.preview_trials or max(spec.trials // 10, 2), spec.trials)
        return cls(document, trials, axes)

    @classmethod
    def repeats(cls, document: Document, trials: int = REPEATS) -> "Plan":
        return cls(document, trials, {})

    @cached_property
    def settings(self) -> tuple[Setting, ...]:
        """List every combination of the axes' values, the last axis changing fastest."""
        return tuple(self._settings())

    @property
    def units(self) -> int:
        return self.trials * len(self.settings)

    @cached_property
    def fullest(self) -> ScenarioSpec:
        return max((s.scenario for s in self.settings), key=lambda found: len(found.learners))

    @property
    def learners(self) -> int:
        return len(self.fullest.learners)

    @cached_property
    def captions(self) -> list[str]:
        """Name each learner for all settings at once. If they rename it, its number must do."""
        columns = zip_longest(*(setting.scenario.captions for setting in self.settings))
        names = enumerate(sorted(filter(None, column)) for column in columns)
        return [own[0] if own[-1].startswith(own[0]) else f"Learner {k}" for k, own in names]

    def changes(self, setting: int, trial: int) -> list[tuple[Place, object]]:
        """Return the edits that turn the scenario into one of its trials."""
        chosen = self.settings[setting]
        return [*self._changes(chosen.values), (("seed",), chosen.scenario.seed + trial)]

    def find(self, document: Document) -> tuple[int, int] | None:
        """Return the setting and the trial that this scenario is, if it is one."""
        scenario = document.scenario
        wanted = _results_of(scenario, partial(_located, document)) | {"seed": 0}
        for index, (setting, stated) in enumerate(zip(self.settings, self._stated, strict=True)):
            trial = scenario.seed - setting.scenario.seed
            if 0 <= trial < self.trials and stated | {"seed": 0} == wanted:
                return index, trial
        return None

    @cached_property
    def _stated(self) -> list[dict[str, Any]]:
        located = cache(partial(_located, self.document))
        return [_results_of(setting.scenario, located) for setting in self.settings]

    @cached_property
    def fingerprint(self) -> str:
        """Hash all that decides a result, which leaves out the trial count, plots and paths."""
        self.changed_files()  # A file that is saved while it is hashed must count as changed.
        digest = cache(partial(_digest, self.document))
        scenarios = [setting.scenario for setting in self.settings]
        whole = [
            list(self.axes),
            [_results_of(scenario, digest) for scenario in scenarios],
            [[self._revisions[kind].key for kind in plug_ins(each)] for each in scenarios],
        ]
        return hashlib.sha256(json.dumps(whole, sort_keys=True).encode()).hexdigest()

    def changed_files(self) -> list[Path]:
        """List the files of data or code that were saved, added or removed since the first call."""
        first, now = self._first_stamps, self._stamps()
        return [file for file in first | now if first.get(file) != now.get(file)]

    def require_current_code(self) -> None:
        """Workers import a module afresh, so they would run other code than this process has."""
        for code in self._revisions.values():
            for file, at_import in code.files.items():
                if file_digest(file) != at_import:
                    cause = "has changed since it was imported. Restart Python, or the window."
                    raise BalafError(cause, file=file)

    @cached_property
    def _revisions(self) -> dict[type[Kind], Revision]:
        kinds = {kind for setting in self.settings for kind in plug_ins(setting.scenario)}
        return {kind: revision(kind) for kind in kinds}

    @cached_property
    def _inputs(self) -> list[Path]:
        names = {name for setting in self.settings for name in setting.scenario.files.values()}
        code = [file for each in self._revisions.values() for file in each.files]
        return [beside(self.document.folder, name) for name in names] + code

    @cached_property
    def _first_stamps(self) -> dict[Path, tuple[int, int]]:
        return self._stamps()

    def _stamps(self) -> dict[Path, tuple[int, int]]:
        stamps = {}
        for path in self._inputs:
            with suppress(OSError, ValueError):
                for file in files_in(path) if path.is_dir() else [path]:
                    stamps[file] = (stat := file.stat()).st_size, stat.st_mtime_ns
        return stamps

    def _changes(self, values: Iterable[Any]) -> list[tuple[Place, object]]:
        spec, chosen = self.document.scenario.sweep, zip(self.axes, values, strict=True)
        changes = [(parse_place(p), v) for each in chosen for p, v in spec.assignments(*each)]
        # A table or its kind comes before the keys in it.
        return sorted(changes, key=lambda change: len(change[0]) - (change[0][-1] == "kind"))

    def _settings(self) -> Iterable[Setting]:
        count = prod(map(len, self.axes.values()))
        runs = count * self.trials * len(self.document.scenario.learners)
        if count > MAX_SETTINGS or runs > MAX_RUNS:
            raise BalafError(
                f"this is {count:,} settings and {runs:,} runs. "
                f"The limits are {MAX_SETTINGS:,} and {MAX_RUNS:,}.",
                place=("sweep",),
            )
        for path, values in self.axes.items():
            if any(value in values[:index] for index, value in enumerate(values)):
                raise BalafError(f"{path} has the same value twice.", place=("sweep", "axes"))
            if path.partition(".")[0] in NOT_RESULTS:
                raise BalafError(f"{path} changes no result.", place=("sweep", "axes"))
        base = tomllib.loads(self.document.text)
        base.pop("sweep", None)
        base.pop("pins", None)
        for values in product(*self.axes.values()):
            tables = copy.deepcopy(base)
            try:
                for place, value in copy.deepcopy(self._changes(values)):
                    assign(tables, place, value)
                scenario = validate(tables)
            except BalafError as error:
                raise BalafError(str(error), place=("sweep", "axes")) from None
            if scenario.oracle.is_human:
                cause = "a sweep needs a simulated oracle: nobody is there to answer its trials."
                raise BalafError(cause, place=("oracle", "kind"))
            if scenario.metric != self.document.scenario.metric:
                raise BalafError("cannot vary the metric.", place=("sweep", "presets"))
            yield Setting(values, scenario)


def _results_of(scenario: ScenarioSpec, identify: Callable[[str], str]) -> dict[str, Any]:
    """Return the keys that decide results. Saving rewrites paths, so `identify` names each file."""
    stated = {key: value for key, value in _stated(scenario).items() if key not in NOT_RESULTS}
    for spec, own in zip(scenario.learners, stated["learners"], strict=True):
        own.pop("weigh_labellers", None)  # It was off before it had a key.
        own |= {"weighs": True} if spec.weigh_labellers and scenario.oracle.is_crowd else {}
    for place, name in scenario.files.items():
        put(stated, place, identify(name))
    if scenario.dataset.kind == "arrays":
        stated.pop("frame", None)  # It holds the same numbers, which once went to a pipeline bare.
    return stated


def _located(document: Document, name: str) -> str:
    return os.path.abspath(beside(document.folder, name))  # noqa: PTH100 (never raises)


def _stated(value: Any) -> Any:
    """Dump a spec without its defaults, so that a new parameter changes no fingerprint."""
    if isinstance(value, tuple):
        return [_stated(entry) for entry in value]
    if not isinstance(value, Spec):
        return value
    stated: dict[str, Any] = {"kind": value.kind} if isinstance(value, Kind) else {}
    for name, parameter in parameters(type(value)).items():
        if getattr(value, name) != _FIRST_DEFAULTS.get((type(value), name), parameter.default):
            stated[name] = _stated(getattr(value, name))
    return stated


def _digest(document: Document, name: str) -> str:
    path = beside(document.folder, name)
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        inner = [file.relative_to(path).as_posix() for file in files_in(path)]
        return json.dumps([(each, _digest(document, f"{name}/{each}")) for each in inner])
    return file_digest(path) + path.suffix


def shown(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
