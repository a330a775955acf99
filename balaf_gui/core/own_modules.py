"""The user's own Python files, which are edited with no change to any version number."""

import ast
import hashlib
import os
import sys
from collections.abc import Collection, Container, Iterable, Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, resolve_name
from pathlib import Path

_STANDARD_LIBRARY = Path(os.__file__).parent


def own_files(
    modules: Iterable[str], attributes: Collection[str] = (), packaged: Container[Path] = ()
) -> dict[Path, str]:
    """Return the files of these modules and of all that they import, with their digests at import.

    Libraries are left out, unless their files are `packaged` with the plug-in. Any of `attributes`
    may name a module of a package.
    """
    own: dict[str, ModuleSpec] = {}

    def visit(name: str) -> None:
        if parent := name.rpartition(".")[0]:
            visit(parent)
        is_reachable = not parent or (parent in own and _folders(own[parent]))
        if name in own or name == "__main__" or not is_reachable:
            return
        with suppress(ImportError, OSError, ValueError, SyntaxError):  # It may never be imported.
            if (spec := find_spec(name)) and _is_own(spec, packaged):
                own[name] = spec
                for each in (*_imports(spec), *(f"{name}.{word}" for word in attributes)):
                    visit(each)

    for name in modules:
        visit(name)
    return {file: _at_import(own[name], file) for name in sorted(own) for file in _file(own[name])}


def note_imports() -> None:
    """Note the digests of the user's modules that are loaded, before they can be edited."""
    for module in list(sys.modules.values()):
        if isinstance(spec := getattr(module, "__spec__", None), ModuleSpec) and _is_own(spec):
            for file in _file(spec):
                _at_import(spec, file)


def file_digest(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    except (OSError, ValueError):
        return "missing"


def _at_import(spec: ModuleSpec, file: Path) -> str:
    """The digest is kept on the spec, which a reload of the module replaces."""
    return vars(spec).setdefault("balaf_digest", file_digest(file))


def _is_own(spec: ModuleSpec, packaged: Container[Path] = ()) -> bool:
    return spec.name.partition(".")[0] != "balaf_gui" and any(
        place in packaged
        or not (
            _STANDARD_LIBRARY in place.parents
            or {"site-packages", "dist-packages"} & {*place.parts}
        )
        for place in _file(spec) or _folders(spec)
    )


def _file(spec: ModuleSpec) -> list[Path]:
    return [Path(spec.origin)] if spec.origin and spec.origin.endswith(".py") else []


def _folders(spec: ModuleSpec) -> list[Path]:
    return [*map(Path, spec.submodule_search_locations or ())]


def _imports(spec: ModuleSpec) -> Iterator[str]:
    """Yield all that may be a module in its import statements, also within functions."""
    for node in (node for file in _file(spec) for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), spec.parent)
            yield from (f"{module}.{each.name}" for each in node.names)
