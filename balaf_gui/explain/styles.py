"""Which colour and dashes each learner's line has."""

from enum import IntEnum

from balaf_gui.scenario.schema import ScenarioSpec


class LineStyle(IntEnum):
    """A style is the colour and dashes of a line. It is named for the learners that own it."""

    BALAF = 0
    GIBBS = 1
    PASSIVE = 2
    WORST_CASE = 3
    EPICAL = 4
    ORACULAR = 5
    OURS = 6
    SPARE = 7


_STYLES = {
    "balaf-average": LineStyle.BALAF,
    "balaf-worst": LineStyle.WORST_CASE,
    "gibbs": LineStyle.GIBBS,
    "epical": LineStyle.EPICAL,
    **dict.fromkeys(("oracular-cal", "balaf-lookahead"), LineStyle.SPARE),
    **dict.fromkeys(("passive", "passive-version-space", "passive-online"), LineStyle.PASSIVE),
    **dict.fromkeys(("oracular-epical", "oracular-epical-online"), LineStyle.ORACULAR),
    **dict.fromkeys(("balaf-robust", "epical-showing"), LineStyle.OURS),
}


def line_styles(scenario: ScenarioSpec) -> list[LineStyle]:
    """Each learner has the style of its kind, or a free one if an earlier learner has that."""
    own = [_STYLES.get(learner.kind) for learner in scenario.learners]
    free = (style for style in reversed(LineStyle) if style not in own)
    return [
        next(free) if style is None or style in own[:index] else style
        for index, style in enumerate(own)
    ]
