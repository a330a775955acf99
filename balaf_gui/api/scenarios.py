"""Scenarios from files or made in Python, and running and sweeping them."""

import os
import shutil
import warnings
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import tomlkit
from threadpoolctl import threadpool_limits

from balaf_gui.api.registry import in_another_process
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import write_file
from balaf_gui.core.system import require_libraries
from balaf_gui.datasets.arrays import LabelledArrays, class_name, columns_of
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.frame_file import frame_file, storable_frames
from balaf_gui.datasets.frames import as_table_files, naming_rows, needs_preparing
from balaf_gui.models.base import CustomModel
from balaf_gui.models.estimator import checked_clone, is_pipeline
from balaf_gui.recordings import opening
from balaf_gui.recordings.file import is_recording
from balaf_gui.recordings.recorder import open_file
from balaf_gui.scenario.build import raw_data
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.edits import format_values
from balaf_gui.scenario.schema import FORMAT
from balaf_gui.scenario.validation import validate
from balaf_gui.sweeps import execute
from balaf_gui.sweeps.folder import out_of_date, trial_table
from balaf_gui.sweeps.labels import cautions
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.summary import Summary


class ArraysFiles:
    """Data is kept in temporary files, for as long as any scenario holds this object."""

    def __init__(self, contents: Mapping[str, bytes], frames: list[Any]) -> None:
        self.folder, self.frames = Path(mkdtemp(prefix="balaf-")), deepcopy(frames)
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        self.paths = [self.folder / name for name in contents]
        for path in self.paths:
            write_file(path, contents[path.name])

    @cached_property
    def frame_path(self) -> Path:
        """This file is written only once a pipeline needs it."""
        write_file(path := self.folder / "frame.json", frame_file(self.frames, self.paths))
        return path


@dataclass(frozen=True, repr=False)
class Scenario:
    """An experiment, with changes. `load`, `from_arrays` and `from_tables` make one."""

    _opened: Document | None
    """This is what its file held when it was loaded."""
    _settings: tuple[str, ...]
    _document: Document
    _cache: Cache = field(default_factory=Cache, compare=False)
    _arrays: ArraysFiles | None = None

    @classmethod
    def from_tables(cls, **tables: Any) -> "Scenario":
        """Make one from the keys of a scenario file. A bare name stands for a kind's table."""
        tables = _spelt_out({"oracle": "perfect", "learners": ["balaf-average"]} | tables)
        validate(tables := {"format": FORMAT} | tables)
        return cls(None, (), Document.parse(tomlkit.dumps(tables)))

    @classmethod
    def from_arrays(
        cls,
        X: Any,
        y: Any = None,
        X_test: Any = None,
        y_test: Any = None,
        *,
        classes: Any = None,
        test_fraction: float | None = None,
        **tables: Any,
    ) -> "Scenario":
        """Make one whose data is a copy of these. Texts and mixed frames become a table."""
        if "dataset" in tables:
            raise BalafError("the arrays are the dataset. Leave this key out.", place=("dataset",))
        usual = {"learners": ["balaf-robust"], "oracle": "human" if y is None else "perfect"}
        if needs_preparing(X) or (columns_of(X) and needs_preparing(X_test)):
            strict = not _has_pipeline(cls.from_tables(dataset="table", **usual | tables)._document)
            contents, dataset, mismatch = as_table_files(X, y, X_test, y_test, is_strict=strict)
        else:
            given = LabelledArrays.of(X, y, X_test, y_test)
            contents, dataset = {"arrays.npz": given.as_npz()}, {"kind": "arrays"}
            mismatch = given.mismatch
            if isinstance(model := tables.get("model", {}), Mapping):
                tables["model"] = {"representation": "raw", **model}
        if mismatch and classes is None:
            raise BalafError(f"{mismatch} Write both alike, or list the classes.")
        arrays = ArraysFiles(contents, storable_frames(X, X_test))
        dataset |= dict(zip(("path", "test_path"), arrays.paths, strict=False))
        dataset["test_fraction"] = test_fraction
        if classes is not None:
            dataset["classes"] = (
                classes if isinstance(classes, str) else [*map(class_name, classes)]
            )
        made = replace(cls.from_tables(dataset=dataset, **usual | tables), _arrays=arrays)
        with naming_rows():  # Faults show here and now.
            raw_data(made._document.scenario.dataset, Request(made.seed, cache=made._cache))
        return made

    @property
    def title(self) -> str:
        return self._document.scenario.title

    @property
    def seed(self) -> int:
        return self._document.scenario.seed

    def __repr__(self) -> str:
        own = self._document.scenario
        return f"<Scenario {own.title!r}: {own.dataset.kind}, {own.oracle.kind}, {own.names}>"

    def changed(self, changes: Mapping[str, object]) -> "Scenario":
        """Return a copy with these paths set, as by `--set`."""
        if unset := [path for path, value in changes.items() if value is None]:
            raise BalafError(f"{unset[0]} cannot be None. Give it a value.")
        new = [f"{path}={format_values([value])}" for path, value in _spelt_out(changes).items()]
        with self._own_errors():
            document = self._document.with_settings(new)
        return replace(self, _settings=(*self._settings, *new), _document=document)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as a scenario file. Its data goes beside that, as NAME-arrays…."""
        file = Path(path).absolute()
        if file.suffix.lower() != ".toml":
            raise BalafError("a scenario's file must end in .toml.", file=file)
        self._with_arrays_in(file.with_name(f"{file.stem}-arrays.npz")).saved_as(file)

    def _current(self) -> Document:
        """Return the document with each kind as it is now: a cell may have been run again."""
        document = self._document.edited([])
        if self._arrays and self._arrays.frames and _has_pipeline(document):
            return document.edited([(("frame",), self._arrays.frame_path.as_posix())])
        return document

    def _with_arrays_in(self, path: Path) -> Document:
        """Copy the temporary arrays, if it has any, and return the document that names the copy."""
        document = self._current()
        copies = {}
        for place, name in document.scenario.files.items():
            if self._arrays and (own := Path(name)).parent == self._arrays.folder:
                copy = path if own.suffix == ".npz" else path.with_name(f"{path.stem}-{own.name}")
                copy.parent.mkdir(parents=True, exist_ok=True)
                write_file(copy, own.read_bytes())
                copies[place] = copy.as_posix()
        return document.edited(copies.items())

    @contextmanager
    def _as_file(self) -> Iterator[tuple[Path, tuple[str, ...]]]:
        """Give the file and the settings with which a command would open it."""
        if (opened := self._opened) and (path := opened.path):
            is_as_loaded = path.exists() and not opened.differs_on_disk()
            if is_as_loaded or is_recording(path):
                yield path, self._settings
                return
        with TemporaryDirectory(prefix="balaf-") as folder:
            path = Path(folder, "scenario.toml")
            with self._own_errors(path):
                self._current().saved_as(path)
                yield path, ()

    @contextmanager
    def _own_errors(self, stand_in: Path | None = None) -> Iterator[None]:
        """Name no file or line that the user did not write."""
        try:
            yield
        except BalafError as error:
            if error.file in (None, stand_in):
                error.file = error.line = None
            raise


def _has_pipeline(document: Document) -> bool:
    """Look at every setting of its sweep too. A fault is reported when the scenario is used."""
    scenarios = [document.scenario]
    with suppress(BalafError):
        scenarios += [setting.scenario for setting in Plan.full(document).settings]
    models = [each.own_model or own.model for own in scenarios for each in own.learners]
    kinds = (kind for each in models for kind in (each.classifier, each.abstention_classifier))
    made = (kind.estimator() for kind in kinds if isinstance(kind, CustomModel))
    return any(hasattr(each, "fit") and is_pipeline(checked_clone(each)) for each in made)


def load(path: str | os.PathLike[str]) -> Scenario:
    document = open_file(Path(path).absolute())[0]
    return Scenario(document, (), document)


def run(scenario: Scenario) -> list[dict[str, Any]]:
    """Return the `runs` of `balaf run --json`, with `accuracies`: entry q is after q queries.

    If the scenario has another `metric`, `curve` is the same for that.
    """
    # More threads would change the rounding, and so the ties.
    with threadpool_limits(1), scenario._as_file() as (path, settings):
        loaded = opening.load(path, settings, cache=scenario._cache)
        warn_of([*loaded.experiment.notices(), *loaded.replay.notices])
        runs, reports = opening.finish(loaded, path)
        return [
            report
            | {"accuracies": each.accuracies}
            | ({} if each.metric == "accuracy" else {"curve": each.curve})
            for each, report in zip(runs, reports, strict=True)
        ]


def sweep(
    scenario: Scenario,
    out: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    figures: bool = False,
) -> list[dict[str, Any]]:
    """Write or resume a folder as `balaf sweep` does, and return the rows of trials.csv.

    Figures are drawn only on request, and by another process, which keeps Qt out of this one.
    """
    if figures:
        require_libraries()
    with threadpool_limits(1):
        plan = Plan.full(scenario._current())
        results = execute.sweep(plan, Path(out), lambda *_: None, jobs=jobs)
    if figures:
        in_another_process(_draw, results, Path(out).absolute())
    summary = Summary.of(results)
    warn_of(filter(None, [*results.notices, " ".join(cautions(summary)), *out_of_date(Path(out))]))
    if results.failures:
        raise BalafError(f"{results.describe_failures()} See failures.csv.", file=Path(out))
    header, *rows = trial_table(results, lambda value: value)
    return [dict(zip(header, row, strict=True)) for row in rows]


def _draw(results: Results, folder: Path) -> None:
    from balaf_gui.ui.exploring.sweep.export import save_figures

    save_figures(results, folder)


def warn_of(notices: Iterable[str]) -> None:
    """Give each notice as a warning, at the line that called the public function."""
    for notice in notices:
        warnings.warn(notice, stacklevel=3)


def plain(value: Any) -> Any:
    """Turn NumPy's values, paths and tuples into what TOML has. A key set to None is left out."""
    if isinstance(value, os.PathLike):
        return Path(value).absolute().as_posix()
    if isinstance(value, Mapping):
        return {key: plain(entry) for key, entry in value.items() if entry is not None}
    if isinstance(value, list | tuple | range):
        return [plain(entry) for entry in value]
    if hasattr(value, "fit") or isinstance(value, type):
        raise BalafError(
            'a scenario holds names, and no code. Call register("my-name", …) with '
            f'{getattr(value, "__name__", type(value).__name__)}, and write "my-name" here.'
        )
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if not isinstance(value, str | int | float):
        raise BalafError(f"a scenario holds text, numbers, lists and tables, and not {value!r}.")
    return value


def _spelt_out(keys: Mapping[str, object]) -> dict[str, Any]:
    """Put a table in the place of each bare name of a dataset, an oracle or a learner."""

    def table(value: object) -> object:
        return {"kind": value} if isinstance(value, str) else value

    own: dict[str, Any] = plain(keys)
    own |= {key: table(own[key]) for key in ("dataset", "oracle") if key in own}
    if isinstance(learners := own.get("learners"), list | str):
        own["learners"] = [*map(table, [learners] if isinstance(learners, str) else learners)]
    return own
