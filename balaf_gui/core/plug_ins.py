"""Kinds from outside the package: installed under an entry point, or registered by a program."""

import dis
import hashlib
import inspect
import sys
import warnings
from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from balaf_gui.core.own_modules import own_files
from balaf_gui.core.spec import Kind, Spec, keyword, parameters

_PYDANTIC_STATE = ("__pydantic", "__class_vars__", "__signature__", "_abc_", "model_")
_BOOKKEEPING = ("__module__", "__doc__", "__firstlineno__", "__slotnames__", "__annotat")
"""Prefixes. Since Python 3.14 a class has three members for its annotations."""


class Revision(NamedTuple):
    """It identifies a plug-in's code, so that a sweep can notice a change."""

    key: str
    files: Mapping[Path, str]


@cache
def _entry_points(*_search_path: str) -> Any:
    """One reading of the installed packages serves every catalogue."""
    from importlib.metadata import entry_points

    return entry_points()


def installed(group: str, *bases: type[Kind]) -> Iterator[Any]:
    """Load an entry-point group. A broken plug-in must not keep the rest from running."""
    for entry in _entry_points(*sys.path).select(group=group):
        try:
            kind = entry.load()
            if fault := fault_of(kind, bases):
                raise TypeError(fault)
            kind.kind, kind.title = keyword(entry.name), getattr(kind, "title", entry.name)
            assert entry.dist
            packaged = {Path(file.locate()) for file in entry.dist.files or ()}
            kind.source_digests = own_files([kind.__module__], packaged=packaged)
            kind.revision = " ".join([entry.dist.version, *kind.source_digests.values()])
        except (Exception, SystemExit) as error:
            noun = group.removeprefix("balaf.").removesuffix("s")
            warnings.warn(f'The {noun} "{entry.name}" is left out: {error!r}', stacklevel=1)
        else:
            yield kind


def fault_of(kind: Any, bases: tuple[type[Kind], ...]) -> str | None:
    if not (isinstance(kind, type) and issubclass(kind, bases)):
        return f"it must be a subclass of {' or '.join(base.__name__ for base in bases)}"
    if inspect.isabstract(kind):
        return f"it must define {' and '.join(sorted(kind.__abstractmethods__))}"
    return None


def named(definition: type[Kind], name: str) -> Any:
    """Return a subclass that bears this name, so that one definition may have several."""
    own = {"__module__": definition.__module__, "__doc__": definition.__doc__}
    kind: Any = type(definition.__name__, (definition,), own)
    kind.kind, kind.title = keyword(name), getattr(definition, "title", name)
    kind.revision, kind.is_registered = "", True
    return kind


def plug_ins(spec: object) -> Iterator[type[Kind]]:
    if isinstance(spec, Kind) and (spec.revision or spec.is_registered):
        yield type(spec)
    if isinstance(spec, Spec):
        spec = tuple(getattr(spec, name) for name in parameters(type(spec)))
    if isinstance(spec, tuple):
        for part in spec:
            yield from plug_ins(part)


def revision(kind: type[Kind]) -> Revision:
    """A notebook has no file, so a registered kind counts by its code and the values that it uses.

    Where a cell stands plays no part. The user's own modules count by their files, and libraries
    by name alone.
    """
    if kind.revision:
        return Revision(kind.revision, kind.source_digests)
    import joblib

    modules = {each.__module__ for each in kind.__mro__ if each not in Kind.__mro__}
    modules = {name for name in modules if not name.startswith("balaf_gui.")} | {"__main__"}
    seen: set[int] = set()
    imported: set[str] = set()
    attributes: set[str] = set()

    def of(value: Any) -> object:
        if isinstance(value, ModuleType):
            imported.add(value.__name__)
            return value.__name__
        imported.add(str(getattr(value, "__module__", "builtins")))
        if isinstance(value, CodeType):
            steps = dis.get_instructions(value)
            imported.update(step.argval for step in steps if step.opname == "IMPORT_NAME")
            attributes.update(value.co_names)
            return value.co_code.hex(), value.co_names, of(value.co_consts)
        if isinstance(value, staticmethod | classmethod):
            return of(value.__func__)
        if isinstance(value, property):
            return of(value.fget)
        if isinstance(value, partial):
            return of((value.func, value.args, value.keywords))
        if isinstance(value, FunctionType | type):
            is_own = value is kind or value.__module__ in modules or "<" in value.__qualname__
            if not is_own or id(value) in seen:
                return value.__qualname__
            seen.add(id(value))
            return of(_parts(value))
        if isinstance(value, tuple | list):
            return [of(each) for each in value]
        if isinstance(value, dict):
            return [(of(key), of(each)) for key, each in value.items()]
        if hasattr(value, "get_params"):  # A scikit-learn estimator.
            return of((type(value), vars(value)))
        if type(value).__module__ in modules:
            return of((type(value), getattr(value, "__dict__", {})))
        try:
            return joblib.hash(value)
        except Exception:  # An open file, say, can be told only by its type.
            return type(value).__qualname__

    digest = hashlib.sha256(repr(of(kind)).encode()).hexdigest()
    files = own_files(imported, attributes)
    return Revision(" ".join([digest, *files.values()]), files)


def _parts(value: Any) -> tuple[object, ...]:
    """Return all that decides what a class or a function does."""
    if isinstance(value, FunctionType):
        names = sorted(_names(value.__code__) & value.__globals__.keys())
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        used = [value.__globals__[name] for name in names]
        return value.__code__, value.__defaults__, value.__kwdefaults__, cells, used
    own = {
        name: member
        for name, member in vars(value).items()
        if not name.startswith(_PYDANTIC_STATE + _BOOKKEEPING)
        and name not in ("__private_attributes__", "__hash__", "source_digests")
    }
    if not issubclass(value, Spec):
        return value.__bases__, own
    private = {name: each.get_default() for name, each in value.__private_attributes__.items()}
    return value.__bases__, own, private, [each.default for each in parameters(value).values()]


def _names(code: CodeType) -> set[str]:
    inner = (_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)
