"""From plain tables to a `ScenarioSpec`, or to an error in words with its place."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from balaf_gui.core.errors import BalafError, Place, nearest
from balaf_gui.core.spec import Catalogue, Kind, Spec, keyword, parameters
from balaf_gui.scenario.migration import migrated
from balaf_gui.scenario.schema import FORMAT, ScenarioSpec

_CAUSES = {
    "greater_than_equal": "must be at least {ge:,.12g}",
    "greater_than": "must be more than {gt:,.12g}",
    "less_than_equal": "must be at most {le:,.12g}",
    "too_short": "must list at least {min_length}",
    "too_long": "must list at most {max_length}",
    "string_too_short": "must not be empty",
    "string_too_long": "must have at most {max_length} characters",
    "value_error": "{error}",
}
_EXPECTED = {
    "int": "a whole number",
    "float": "a number such as 0.5",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "text in quotes",
    "tuple": "a list in [brackets]",
    "model": "a table",
    "dict": "a table",
}


S = TypeVar("S", bound=Spec)


def validate(tables: Mapping[str, Any]) -> ScenarioSpec:
    if "scenes" in tables:
        raise BalafError("is a lesson, not a scenario. `balaf FILE` opens it in the window.")
    return validate_as(ScenarioSpec, migrated(tables), FORMAT)


def validate_as(root: type[S], tables: Mapping[str, Any], latest: int) -> S:
    version = tables.get("format")
    if isinstance(version, int) and version > latest:
        cause = f"this file has format {version}, and this BALAF reads up to {latest}."
        raise BalafError(f"{cause} Update BALAF.", place=("format",))
    try:
        return root.model_validate(tables)
    except ValidationError as failure:
        # A misspelt key also makes the right one missing. The misspelling is the one to report.
        first = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise _in_words(first, tables, root) from None


def spec_at(
    tables: Mapping[str, Any], place: Place, root: type[Spec] = ScenarioSpec
) -> type[Spec] | None:
    spec: Any = root
    table: Any = tables
    for key in place:
        if isinstance(key, str):
            if not is_spec(spec) or key not in parameters(spec) or not isinstance(table, Mapping):
                return None
            parameter = parameters(spec)[key]
            spec = parameter.marker(Catalogue) or parameter.type
            table = table.get(key, {})
        elif isinstance(table, list) and key < len(table):
            table = table[key]
        else:
            return None
        if isinstance(spec, Catalogue) and spec.by_name and isinstance(table, str):
            table = {"kind": table}
        if isinstance(spec, Catalogue) and isinstance(table, Mapping):
            spec = spec.get(keyword(table.get("kind")))
    return spec if is_spec(spec) and isinstance(table, Mapping) else None


def is_spec(candidate: object) -> bool:
    return isinstance(candidate, type) and issubclass(candidate, Spec)


def _in_words(error: ErrorDetails, tables: Mapping[str, Any], root: type[Spec]) -> BalafError:
    place, problem, given = error["loc"], error["type"], error["input"]
    if problem == "kind":
        if isinstance(given, Mapping) and "kind" not in given:
            for typo in get_close_matches("kind", given, n=1, cutoff=0.7):
                cause = f'there is no key "{typo}". Did you mean "kind"?'
                return BalafError(cause, place=(*place, typo))
            return BalafError(f"kind {error['msg']}", place=place)
        return BalafError(error["msg"], place=place if isinstance(given, str) else (*place, "kind"))
    if problem == "missing":
        hint = f" Start the file with: format = {FORMAT}" if place == ("format",) else ""
        return BalafError(f"is missing.{hint}", place=place)
    spec = spec_at(tables, place[:-1], root)
    if problem == "extra_forbidden" and spec:
        owner = f'"{spec.kind}" has' if issubclass(spec, Kind) else "there is"
        cause = f'{owner} no key "{place[-1]}". {nearest(place[-1], parameters(spec))}'
        return BalafError(cause, place=place)
    if problem == "literal_error" and spec:
        options = parameters(spec)[str(place[-1])].options
        return BalafError(f'cannot be "{given}". {nearest(given, options)}', place=place)
    if place in (("learners",), ("scenes",)) and isinstance(given, Mapping):
        return BalafError(f"needs double brackets: [[{place[0]}]].", place=place)
    cause = error["msg"]
    if problem in _CAUSES:
        cause = _CAUSES[problem].format(**error.get("ctx", {}))
    elif expected := _EXPECTED.get(problem.partition("_")[0]):
        cause = f"must be {expected}"
    if problem != "value_error" and isinstance(given, str | int | float) and given != "":
        cause += f', not "{given[:40]}"' if isinstance(given, str) else f", not {given}".lower()
    return BalafError(cause if cause.endswith("?") else f"{cause}.", place=place)
