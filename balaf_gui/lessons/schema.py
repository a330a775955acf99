"""What a lesson's file may say."""

from typing import Annotated, Final, Literal, Self

from pydantic import Field, field_validator, model_validator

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
    choices: tuple[Annotated[str, Field(min_length=1, max_length=80)], ...] = Field(
        default=(),
        max_length=8,
        title="Choices",
        description="While the room is open, the phones answer the question with one of these.",
    )
    number: tuple[float, ...] = Field(
        default=(),
        title="Number",
        description="Or they answer with a number between these two, as in [0, 100].",
    )
    tap: bool = Field(
        default=False,
        title="Tap",
        description="Or they tap on the map where the query at `step` will be.",
    )
    result: str | float | None = Field(
        default=None,
        title="Result",
        description="The right choice or number, against which the guesses are drawn.",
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

    @property
    def is_for_phones(self) -> bool:
        return bool(self.choices or self.number or self.tap)

    @model_validator(mode="after")
    def _has_one_way_to_guess(self) -> Self:
        choices, number, result = self.choices, self.number, self.result
        if bool(choices) + bool(number) + self.tap > 1:
            raise ValueError("may have only one of choices, number and tap")
        if self.is_for_phones and not self.question:
            raise ValueError("needs a question for the phones to answer")
        if choices and not 1 < len(set(choices)) == len(choices):
            raise ValueError("needs two or more different choices")
        if number and not (len(number) == 2 and number[0] < number[1]):
            raise ValueError("needs a number's least and greatest value, as in number = [0, 100]")
        if self.tap and self.step <= (self.start or 0):
            raise ValueError("needs a step after its start, since a tap guesses that query")
        is_in_range = isinstance(result, float) and number and number[0] <= result <= number[1]
        if not (result is None or result in choices or is_in_range):
            raise ValueError("needs a result that is one of its choices, or within its number")
        return self


class LessonSpec(Spec):
    """The top level of a lesson's file."""

    format: int = Field(ge=1, le=FORMAT, title="Format", description="The version of this format.")
    lesson: str = Field(
        min_length=1, max_length=200, title="Title", description="The lesson's title."
    )
    scenes: tuple[Scene, ...] = Field(min_length=1, max_length=200, title="Scenes")
