import inspect
import json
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
    "`[dataset]`": DATASETS,
    "`[oracle]`": ORACLES,
    "An oracle's `regions`": REGIONS,
    "`[[learners]]`": LEARNERS,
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
        "# Scenario reference\n\nMade from the schema by "
        "`python -m balaf_gui.lessons.reference docs/reference.md`.\n",
        _section("## Top level", ScenarioSpec),
    ]
    for title, catalogue in _CATALOGUES.items():
        parts.append(f"## {title}\n")
        parts += [_section(f'### `kind = "{kind}"`', spec) for kind, spec in catalogue.items()]
    parts += [_section("## A learner's fork", ForkSpec), _section("## A stroke", Stroke)]
    for parameter in parameters(ScenarioSpec).values():
        if is_spec(parameter.type) and parameter.marker(Catalogue) is None:
            header = f"[{parameter.name}]" if parameter.is_list else parameter.name
            parts.append(_section(f"## `[{header}]`", parameter.type))
    parts.append(_section("## A pin's curve", PinnedCurve))
    return "\n".join([*parts, *(_section(*each) for each in more)])


def _section(heading: str, spec: type[Spec]) -> str:
    rows = [_row(each) for each in parameters(spec).values() if each.help]
    about = " ".join(inspect.cleandoc(spec.__doc__ or "").split())
    if not rows:
        return f"{heading}\n\n{about}\n"
    return "\n".join(
        [
            heading,
            "",
            about,
            "",
            "| key | values | default | meaning |",
            "| --- | --- | --- | --- |",
            *rows,
            "",
        ]
    )


def _row(parameter: Parameter) -> str:
    values = ", ".join(f"`{option}`" for option in parameter.options) or _TYPES.get(
        parameter.type, "table"
    )
    if parameter.is_list:
        values = f"list of {values}"
    for bound, words in (("ge", "from"), ("gt", "above"), ("le", "up to")):
        if (limit := parameter.bound(bound)) is not None:  # type: ignore[arg-type]
            values += f" {words} {limit:,}"
    default = getattr(parameter.default, "kind", parameter.default)
    shown = (
        "required"
        if default is ...
        else ""
        if default in (None, (), {}, "")
        else f"`{json.dumps(default)}`"
    )
    meaning = parameter.help.replace("\n", " ").replace("|", "\\|")
    return f"| `{parameter.name}` | {values} | {shown} | {meaning} |"
