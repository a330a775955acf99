"""The reference of scenarios and lessons: `python -m balaf_gui.lessons.reference FILE`."""

import sys
from pathlib import Path

from balaf_gui.lessons.callout import Callout
from balaf_gui.lessons.exercise import Exercise
from balaf_gui.lessons.schema import ChartZoom, LessonSpec, Scene
from balaf_gui.scenario import reference as scenarios


def reference() -> str:
    return scenarios.reference(
        ("## A lesson", LessonSpec),
        ("## A lesson's [[scenes]]", Scene),
        ("## A scene's [[scenes.callouts]]", Callout),
        ("## A scene's [[scenes.charts]]", ChartZoom),
        ("## A scene's [scenes.exercise]", Exercise),
    )


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference(), encoding="utf-8")
