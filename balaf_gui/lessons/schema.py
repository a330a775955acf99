"""What a lesson's file may say."""

from typing import Final, Literal

from pydantic import Field, field_validator

from balaf_gui.core.spec import Spec, keyword
from balaf_gui.explain.plots import PLOTS, Plot

FORMAT: Final = 1
PANELS: Final = {
    "timeline": "the timeline and play buttons",
    "truth": "“Show the truth”",
    "why": "“Why this query”",
    "tools": "the hands-on tools",
    "setup": "the whole set-up",
}


class Scene(Spec):
    """One view of one scenario, with what to say about it."""

    title: str = Field(
        default="", max_length=200, title="Title", description="The scene's heading."
    )
    text: str = Field(default="", max_length=2000, title="Text", description="A few sentences.")
    question: str = Field(
        default="",
        max_length=1000,
        title="Question",
        description="To predict. It is shown at `start`. The text and the step wait for the "
        "reveal.",
    )
    notes: str = Field(default="", max_length=5000, title="Notes", description="For the speaker.")
    scenario: str = Field(
        min_length=1,
        title="Scenario",
        description="A file, relative to the lesson; a name in the gallery, without .toml; or a "
        "scenario's whole text.",
    )
    set: tuple[str, ...] = Field(
        default=(), title="Changes", description="Each is PATH=VALUE, as for `--set`."
    )
    step: int = Field(
        default=0, ge=0, le=1_000_000, title="Step", description="The query to run to."
    )
    start: int | None = Field(
        default=None,
        ge=0,
        le=1_000_000,
        title="Start",
        description="The query to play from. Left out: 0 with a question, else no playing.",
    )
    controls: tuple[str, ...] = Field(
        default=("timeline",),
        title="Controls",
        description=f"What is visible: {', '.join(PANELS)}, or a parameter's path such as "
        "oracle.beta.",
    )
    truth: bool = Field(default=False, title="Truth", description="Show the truth.")
    learners: tuple[int, ...] = Field(
        default=(),
        max_length=4,
        title="Learners",
        description="Those to show, counted from 0. Left out: all, with maps for the first four.",
    )
    follow: int = Field(
        default=0, ge=0, title="Follow", description="The learner that the sentence is about."
    )
    enlarge: str | None = Field(
        default=None,
        title="Enlarge",
        description="One plot alone, named as for `balaf render --plot`.",
    )
    slow: bool = Field(default=False, title="Slow", description="Turn slow mode on.")
    page: Literal["stage", "sweep", "repeats", "debrief", "trees"] = Field(
        default="stage",
        title="Page",
        description="From the reveal on. sweep runs the scenario's preview, repeats runs it "
        "100 times, and trees shows a tiny pool's policies.",
    )

    @field_validator("enlarge")
    @classmethod
    def _is_a_plot(cls, name: str | None) -> str | None:
        if name is None:
            return None
        if Plot.named(keyword(name)) is None:
            raise ValueError(f"must be one of {', '.join(PLOTS)}")
        return keyword(name)


class LessonSpec(Spec):
    """The top level of a lesson's file."""

    format: int = Field(ge=1, le=FORMAT, title="Format", description="The version of this format.")
    lesson: str = Field(
        min_length=1, max_length=200, title="Title", description="The lesson's title."
    )
    scenes: tuple[Scene, ...] = Field(min_length=1, max_length=200, title="Scenes")
