"""What an author can pick for a scenario: settings, conditions and callouts' targets."""

from balaf_gui.core.spec import Advanced, Slider
from balaf_gui.core.words import isolated
from balaf_gui.lessons.callout import TARGETS
from balaf_gui.lessons.exercise import RESULTS
from balaf_gui.scenario.differences import leaves
from balaf_gui.scenario.edits import format_values
from balaf_gui.scenario.schema import ScenarioSpec

_USUAL_GOALS = {"converged": "= true", "accuracy": ">= 0.9", "auac": ">= 90", "greedy": "<= 0.9"}


def settings(scenario: ScenarioSpec) -> dict[str, str]:
    """Name each path by its label, after those of the tables that hold it."""
    found = {f"learners.{k}": isolated(name) for k, name in enumerate(scenario.captions)}
    for leaf in leaves(scenario):
        owner, _, key = leaf.path.rpartition(".")
        name = str(int(key) + 1) if key.isdigit() else leaf.parameter.label
        found.setdefault(leaf.path, f"{found[owner]} › {name}" if owner else name)
    return {leaf.path: found[leaf.path] for leaf in leaves(scenario)}


def sliders(scenario: ScenarioSpec, under: str = "") -> list[str]:
    plain = (leaf for leaf in leaves(scenario) if not leaf.parameter.marker(Advanced))
    return [p.path for p in plain if p.path.startswith(under) and p.parameter.marker(Slider)]


def conditions(scenario: ScenarioSpec) -> dict[str, str]:
    """Offer a condition on each result and on each setting, with a value to start from."""
    names = settings(scenario)
    results = {
        f"{name}.{k} {_USUAL_GOALS.get(name, '<= 10')}": f"{isolated(learner)}: {words}"
        for k, learner in enumerate(scenario.captions[:10])
        for name, words in RESULTS.items()
        if name != "greedy" or scenario.dataset.exact_prior
    }
    return results | {
        f"{leaf.path} = {format_values([leaf.value])}": names[leaf.path]
        for leaf in leaves(scenario)
        if isinstance(leaf.value, int | float) and not leaf.is_table
    }


def targets(learners: int, classes: int, regions: int) -> dict[str, str]:
    counts = {"curve": learners, "label": classes, "blind": regions}
    found: dict[str, str] = {}
    for name, words in TARGETS.items():
        own = {
            f"{name}.{k}": f"{words.split(',')[0]} ({k + 1})" for k in range(counts.get(name, 0))
        }
        found |= own if name in counts else {name: words}
    return found
