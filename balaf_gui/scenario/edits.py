"""Changes to a scenario's tables: to plain ones, and to tomlkit's, which keep comments."""

import copy
import re
import tomllib
from collections.abc import Mapping, MutableMapping, Sequence
from typing import Any

import tomlkit
from tomlkit.items import Array, InlineTable

from balaf_gui.core.errors import BalafError, Place, dotted, nearest
from balaf_gui.core.spec import parameters
from balaf_gui.scenario.mending import mended
from balaf_gui.scenario.validation import spec_at

Tables = MutableMapping[str, Any]


def parse_place(path: str) -> Place:
    """Read a path such as `learners.0.epsilon` or `learners[0].epsilon`."""
    keys = re.sub(r"\[(\d+)\]", r".\1", path.strip()).split(".")
    if keys[:2] in (["sweep", "axes"], ["sweep", "preview_axes"]) and len(keys) > 2:
        return (*keys[:2], ".".join(keys[2:]).strip("\"'"))  # An axis's name is itself a path.
    if not all(keys):
        raise BalafError(f'"{path}" is not a path such as oracle.beta.')
    return tuple(int(key) if re.fullmatch(r"[0-9]{1,9}", key) else key for key in keys)


def parse_setting(setting: str) -> tuple[Place, object]:
    """Read `PATH=VALUE`, where the value is TOML, or else a plain string."""
    path, equals, text = setting.partition("=")
    if not equals:
        raise BalafError("write it as PATH=VALUE, such as oracle.beta=0.5.")
    place = parse_place(path)
    key = f"{place[-1]} = "
    return place, _value(mended(key + text)[len(key) :] if text.startswith('"') else text)


def parse_values(text: str) -> list[object]:
    if isinstance(values := _value(f"[{text}]"), list):
        return values
    return [_value(each.strip()) for each in re.split(r"[,;]|(?<=\d)\s+(?=[\d.-])", text)]


def format_values(values: Sequence[object]) -> str:
    return str(_inline(list(values)).as_string())[1:-1]


def _value(text: str) -> object:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text


def assign(tables: Tables, place: Place, value: object) -> None:
    for step in steps(tables, place, value):
        put(tables, *step)


def steps(tables: Tables, place: Place, value: object) -> list[tuple[Place, object]]:
    """List a change with its consequences: a new `kind` drops the old one's keys that it lacks."""
    owner = place[:-1]
    if len(place) >= 3 and place[:2] == ("learners", "*"):  # Every learner that has the key.
        each = [("learners", index) for index in range(len(tables["learners"]))]
        specs = {at: spec_at(tables, at) for at in each}
        having = [at for at, spec in specs.items() if spec and place[2] in parameters(spec)]
        return [step for at in having or each for step in steps(tables, (*at, *place[2:]), value)]
    if owner == ("learners",) and value is None and isinstance(place[1], int):
        return _without_learner(tables, place[1])
    if table := _implied_table(tables, owner):
        spelt_out = copy.deepcopy(tables)
        put(spelt_out, owner, dict(table))
        return [(owner, table), *steps(spelt_out, place, value)]
    if place[-1] != "kind" or not (before := spec_at(tables, owner)):
        return [(place, value)]
    changed = copy.deepcopy(tables)
    put(changed, place, value)
    kept = parameters(spec_at(changed, owner) or before)
    dropped = (((*owner, name), None) for name in parameters(before) if name not in kept)
    return [*dropped, (place, value)]


def _implied_table(tables: Tables, place: Place) -> dict[str, object] | None:
    """Return the table for a bare kind, or for a classifier that a learner has from `[model]`."""
    is_own = len(place) == 4 and place[::2] == ("learners", "model") and spec_at(tables, place[:3])
    if is_own and _at(tables, place) == {} and spec_at(tables, place[2:]):
        shared = _at(tables, place[2:])
        return dict(shared) if isinstance(shared, Mapping) else {"kind": shared}
    is_bare = spec_at(tables, place) and isinstance(_at(tables, place), str)
    return {"kind": _at(tables, place)} if is_bare else None


def _at(tables: Any, place: Place) -> object:
    for key in place:
        tables = tables.get(key, {}) if isinstance(key, str) else tables[key]
    return tables


def _without_learner(tables: Tables, index: int) -> list[tuple[Place, object]]:
    """Remove a learner and its forks, and renumber the others where forks and sweeps name them."""
    gone = [index]
    renumbered: list[tuple[Place, object]] = []
    for other, learner in enumerate(tables["learners"]):
        parent = learner.get("fork", {}).get("of", -1)
        if other != index and parent in gone:
            gone.append(other)
        elif other != index and (shift := sum(each < parent for each in gone)):
            renumbered.append((("learners", other, "fork", "of"), parent - shift))
    for key, table in tables.get("sweep", {}).items():
        if (kept := _paths_without(table, gone)) != table:
            renumbered.append((("sweep", key), kept))
    return [*renumbered, *((("learners", each), None) for each in reversed(gone))]


def _paths_without(table: object, gone: list[int], outer: str = "") -> object:
    """`outer` leads to this table: dotted keys in a preset nest the number under `learners`."""
    if not isinstance(table, dict):
        return table
    kept = {}
    for path, value in table.items():
        if not (found := re.fullmatch(r"learners[.\[](\d+)\]?(.*)", outer + path)):
            kept[path] = _paths_without(value, gone, "learners." * (path == "learners"))
        elif (index := int(found[1])) not in gone:
            moved = f"learners.{index - sum(each < index for each in gone)}{found[2]}"
            kept[moved.removeprefix(outer)] = value
    return kept


def put(tables: Tables, place: Place, value: object) -> None:
    """Set a place, or remove it if the value is None. The index after a list's last one appends."""
    parent: Any = tables
    for depth in range(len(place) - 1):
        _require_room(tables, parent, place[: depth + 1], appending=value is not None)
        key = place[depth]
        if key not in parent if isinstance(key, str) else key == len(parent):
            if value is None:
                return
            _store(parent, key, [] if isinstance(place[depth + 1], int) else {})
        parent = parent[key]
    _require_room(tables, parent, place, appending=value is not None)
    key = place[-1]
    if value is None:
        if isinstance(key, int) or key in parent:
            del parent[key]
    else:
        _store(parent, key, value)


def _require_room(tables: Tables, parent: object, place: Place, *, appending: bool) -> None:
    key, outer = place[-1], dotted(place[:-1])
    if isinstance(parent, list):
        if isinstance(key, str):
            cause = f"{outer} is a list. Number its entry, as in {outer}.0.{key}."
            raise BalafError(cause, place=place)
        if key >= len(parent) + appending:
            raise BalafError(f"{outer} has {len(parent)} entries, counted from 0.", place=place)
    elif not isinstance(parent, Mapping):
        raise BalafError(f"{outer} is a value, not a table.", place=place)
    elif isinstance(key, int):
        spec = spec_at(tables, place[:-1])
        hint = nearest(key, parameters(spec)) if spec else ""
        raise BalafError(f"{outer or 'the scenario'} is not a list. {hint}".strip(), place=place)


def _store(parent: Any, key: str | int, value: object) -> None:
    is_list_in_table = isinstance(parent, tomlkit.items.Table) and isinstance(value, list)
    if isinstance(parent, Array | InlineTable) or is_list_in_table:
        value = _inline(value)
    if isinstance(parent, list) and key == len(parent):
        parent.append(value)
    else:
        parent[key] = value


def _inline(value: object) -> Any:
    """Make a value that tomlkit writes on one line, with a space after each comma."""
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _inline(entry) for key, entry in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(_inline(entry) for entry in value)
        return array
    return value
