import tomllib

import numpy as np

from balaf_gui.core.errors import BalafError
from balaf_gui.core.measures import AREAS, MEASURES
from balaf_gui.core.spec import parameters
from balaf_gui.core.words import counted, isolated
from balaf_gui.oracles.shapes import Interval
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.edits import parse_place
from balaf_gui.scenario.validation import spec_at
from balaf_gui.sweeps.plan import Plan, shown
from balaf_gui.sweeps.regret import NOT_MEASURED, REGRETS
from balaf_gui.sweeps.summary import MIN_FOR_A_BAND, Summary


def axis_name(document: Document, path: str) -> str:
    try:
        *owner, name = parse_place(path)
    except BalafError:
        return path
    if isinstance(name, int) and owner:
        return str(owner[-1]).removesuffix("s").capitalize()
    if name == "kind":
        return " ".join(map(str, owner)).capitalize()
    tables = tomllib.loads(document.text)
    for index in range(len(document.scenario.learners)):
        spec = spec_at(tables, tuple(index if key == "*" else key for key in owner))
        if spec and isinstance(name, str) and name in parameters(spec):
            return parameters(spec)[name].label
    return path


def value_name(plan: Plan, path: str, value: object) -> list[str]:
    """Name an axis value in one line, or a pair of classes in two."""
    if isinstance(value, list) and len(value) == 2 and path.endswith("classes"):
        return [isolated(str(value[0])), f"vs {isolated(str(value[1]))}"]
    return [f"{axis_name(plan.document, path)}: {isolated(brief_value(plan, path, value))}"]


def brief_value(plan: Plan, path: str, value: object) -> str:
    """Write an axis value for a reader. Regions are told by their number, if that suffices."""
    if isinstance(value, list) and path.endswith("regions"):
        counts = [*map(len, plan.axes[path])]
        if len(set(counts)) == len(counts):
            return f"K = {len(value)}"
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return (" vs " if path.endswith("classes") else ", ").join(map(shown, value))
    if isinstance(value, list):
        return ", ".join(brief_value(plan, "", each) for each in value)
    if isinstance(value, dict) and "regions" in path and value.get("kind") == Interval.kind:
        return f"[{value['low']}, {value['high']}]"
    if isinstance(value, dict):
        return " ".join(shown(v) if k == "kind" else f"{k}={shown(v)}" for k, v in value.items())
    return shown(value)


def setting_name(plan: Plan, setting: int, between: str = ", ") -> str:
    pairs = zip(plan.axes, plan.settings[setting].values, strict=True)
    return between.join(" ".join(value_name(plan, path, value)) for path, value in pairs)


def outcome_name(name: str) -> str:
    """Name a measure as it is at the end of a run, with an abbreviation spelled out."""
    metric = next((metric for metric, area in AREAS.items() if area == name), None)
    own = MEASURES[name].final_title
    return f"{MEASURES[metric].title} over the run ({own})" if metric else own


def caption(trials: str, done: int, *, by_median: bool = False) -> str:
    """Say what the lines and bands of a chart are."""
    centre = "medians" if by_median else "averages"
    band = "the middle half of the trials" if by_median else "their 95% confidence intervals"
    rest = f". Shaded: {band}" if done >= MIN_FOR_A_BAND else ", too few to show how sure they are"
    return f"Lines: {centre} of {trials}{rest}."


def cautions(summary: Summary) -> list[str]:
    """Say, a sentence at a time, what a reader should know before trusting the results."""
    plan, found = summary.plan, []
    if summary.measure in REGRETS and not summary.trials_done:
        found.append(NOT_MEASURED)
    if not summary.repeats.any():
        return found
    places = np.argwhere(summary.repeats).tolist()
    scenarios = [plan.settings[setting].scenario for setting, _ in places]
    names = dict.fromkeys(own.captions[k] for own, (_, k) in zip(scenarios, places, strict=True))
    who = " and ".join(map(isolated, names)) if len(names) < 3 else counted(len(names), "learner")
    settings = int(summary.repeats.any(axis=1).sum())
    where = f" in {counted(settings, 'setting')}" * (settings < len(plan.settings))
    found.append(f"Every trial gave the same result for {who}{where}: they are all one trial.")
    if any(getattr(own.dataset, "pool_share", None) == 1 for own in scenarios):
        found.append("Set dataset.pool_share (Resampled share) to 0.8 to draw each pool afresh.")
    return found


def short(value: float) -> str:
    if abs(value) >= 1000 or value % 1 == 0:
        return f"{value:,.0f}"
    return f"{value:.1f}" if abs(value) > 1 else f"{value:.3g}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds), 1)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
