import ast
import inspect
import json
from itertools import pairwise
from typing import Any

from balaf_gui.core.spec import Catalogue, Parameter, Spec, parameters
from balaf_gui.datasets import DATASETS
from balaf_gui.datasets.plane import Stroke
from balaf_gui.learners import LEARNERS
from balaf_gui.learners.base import ForkSpec
from balaf_gui.models import MODELS
from balaf_gui.oracles import ORACLES
from balaf_gui.oracles.shapes import REGIONS
from balaf_gui.scenario.pins import PinnedCurve
from balaf_gui.scenario.schema import ScenarioSpec
from balaf_gui.scenario.validation import is_spec

_CATALOGUES: dict[str, Catalogue[Any]] = {
    "[dataset]": DATASETS,
    "[oracle]": ORACLES,
    "An oracle's regions": REGIONS,
    "[[learners]]": LEARNERS,
    "A model's classifier": MODELS,
}
_TYPES = {
    bool: "true or false",
    int: "whole number",
    float: "number",
    str: "text",
    tuple[str, str]: "pair",
}


def reference(*more: tuple[str, type[Spec]]) -> str:
    parts = [
        "# Scenario reference\n\nEach key is given with its values, its default and its meaning. "
        "A small heading, such as `plane`, is a value of the key `kind`. This page is made by "
        "`python -m balaf_gui.lessons.reference docs/reference.md`.\n",
        _section("## Top level", ScenarioSpec, {}),
    ]
    owners: dict[str, str] = {}
    for title, catalogue in _CATALOGUES.items():
        parts.append(f"## {title}\n")
        parts += [_section(f"### {kind}", spec, owners) for kind, spec in catalogue.items()]
    tables: list[tuple[str, type[Spec]]] = [("## A learner's fork", ForkSpec)]
    tables.append(("## A stroke", Stroke))
    for parameter in parameters(ScenarioSpec).values():
        if is_spec(parameter.type) and parameter.marker(Catalogue) is None:
            header = f"[{parameter.name}]" if parameter.is_list else parameter.name
            tables.append((f"## [{header}]", parameter.type))
    tables += [("## A pin's curve", PinnedCurve), *more]
    return "\n".join([*parts, *(_section(heading, spec, {}) for heading, spec in tables)])


def _section(heading: str, spec: type[Spec], owners: dict[str, str]) -> str:
    """`owners` collects the heading under which each entry first stands. Later ones link to it."""
    about = " ".join(inspect.cleandoc(spec.__doc__ or "").split())
    entries, links = _entries(spec), []
    for owner in dict.fromkeys(owners[each] for each in entries.values() if each in owners):
        keys = [f"`{key}`" for key, entry in entries.items() if owners.get(entry) == owner]
        links.append(f"{', '.join(keys)} (see [{owner}](#{owner}))")
    shared = f"Shared keys: {'; '.join(links)}." if links else ""
    own = "\n".join(entry for entry in entries.values() if entry not in owners)
    for entry in entries.values():
        owners.setdefault(entry, heading.lstrip("# "))
    return "\n\n".join(filter(None, [heading, about, shared, own])) + "\n"


def _entries(spec: type[Spec]) -> dict[str, str]:
    """A key's docstring stands in for its help. pydantic would read those at every start."""
    (source,) = ast.parse(inspect.getsource(spec)).body
    helps = {key: each.help for key, each in parameters(spec).items()}
    for field, after in pairwise(ast.iter_child_nodes(source)):
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr):
            key = ast.unparse(field.target)
            helps[key] = helps.get(key) or ast.literal_eval(after.value)
    return {key: _entry(each, helps[key]) for key, each in parameters(spec).items() if helps[key]}


def _entry(parameter: Parameter, meaning: str) -> str:
    options = ", ".join(f"`{option}`" for option in parameter.options)
    values = options or _TYPES.get(parameter.type, "table")
    if parameter.is_list:
        values = f"list of {values}"
    upper = "to" if parameter.bound("ge") is not None else "up to"
    for bound, words in (("ge", "from"), ("gt", "above"), ("le", upper)):
        if (limit := parameter.bound(bound)) is not None:  # type: ignore[arg-type]
            values += f" {words} {limit:,}".removesuffix(".0")
    default = getattr(parameter.default, "kind", parameter.default)
    if default is ...:
        values += "; required"
    elif default not in (None, (), {}, ""):
        values += f"; default `{json.dumps(default)}`"
    return f"- **{parameter.name}** ({values}): {' '.join(meaning.split())}"
