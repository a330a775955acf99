"""A run's settings as a flat table of paths, and how two runs differ, in words."""

import zlib
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from balaf_gui.core.spec import DataFile, Drawn, Kind, Parameter, Spec, Symbol, parameters
from balaf_gui.core.words import isolated
from balaf_gui.scenario.schema import NOT_RESULTS, ScenarioSpec


class Leaf(NamedTuple):
    """This is one setting. A table's value is its kind, and that of a list of tables its length."""

    path: str
    parameter: Parameter
    value: Any
    is_table: bool = False


def leaves(scenario: ScenarioSpec) -> Iterator[Leaf]:
    """Yield all that decides a run, each table before what it holds."""
    for name, parameter in parameters(ScenarioSpec).items():
        if name not in NOT_RESULTS:
            yield from _leaves(name, parameter, getattr(scenario, name))


def settings_of(scenario: ScenarioSpec) -> dict[str, Any]:
    """Return the settings that are not defaults, in a form that TOML can hold."""
    return {
        leaf.path: _portable(leaf.parameter, leaf.value)
        for leaf in leaves(scenario)
        if leaf.value is not None and (leaf.is_table or leaf.value != leaf.parameter.default)
    }


def differences(settings: Mapping[str, Any], scenario: ScenarioSpec) -> list[str]:
    """Say what another run had where this scenario has something else, as in "β = 0.5"."""
    found: list[str] = []
    unlike: list[str] = []
    for path, parameter, value, is_table in leaves(scenario):
        if path.startswith(tuple(unlike)):
            continue
        default = None if is_table or parameter.default is ... else parameter.default
        theirs = settings.get(path, _portable(parameter, default))
        if theirs == _portable(parameter, value):
            continue
        is_entry = path.rpartition(".")[2].isdigit()
        if is_table and (is_entry or not parameter.is_list):
            unlike.append(f"{path}.")
        if theirs is not None or not is_entry:  # The list's length has said it.
            found.append(_in_words(parameter, theirs, is_entry=is_entry))
    return list(dict.fromkeys(found))


def _leaves(path: str, parameter: Parameter, value: object) -> Iterator[Leaf]:
    if isinstance(value, Spec):
        yield Leaf(path, parameter, value.kind if isinstance(value, Kind) else True, True)
        for name, inner in parameters(type(value)).items():
            yield from _leaves(f"{path}.{name}", inner, getattr(value, name))
    elif isinstance(value, tuple) and value and isinstance(value[0], Kind):
        yield Leaf(path, parameter, len(value), True)
        for index, entry in enumerate(value):
            yield from _leaves(f"{path}.{index}", parameter, entry)
    else:
        yield Leaf(path, parameter, value)


def _portable(parameter: Parameter, value: Any) -> Any:
    """A drawing counts by a checksum, and a file by its name, since saving rewrites its path."""
    if value is None or value == ():
        return None
    if parameter.marker(DataFile):
        return PurePosixPath(value).name
    entries = value if isinstance(value, tuple) else (value,)
    is_plain = all(isinstance(entry, str | int | float) for entry in entries)
    if parameter.marker(Drawn) or not is_plain:
        return f"{zlib.crc32(repr(value).encode()):08x}"
    return list(value) if isinstance(value, tuple) else value


def _in_words(parameter: Parameter, value: object, *, is_entry: bool) -> str:
    symbol = parameter.marker(Symbol)
    name = symbol.text if symbol else parameter.title[:1].lower() + parameter.title[1:]
    if parameter.marker(Drawn):
        return "drawn otherwise"
    if is_entry:
        return f"{name.removesuffix('s')} = {isolated(str(value))}"
    if isinstance(value, bool):
        return f"{name}: {'yes' if value else 'no'}"
    if value is None:
        return f"{name} not set"
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    return (
        f"{name} = {value:.4g}" if isinstance(value, float) else f"{name} = {isolated(str(value))}"
    )
