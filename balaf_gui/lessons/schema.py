"""What a lesson's file may say."""

from collections.abc import MutableMapping
from typing import Annotated, Any, Final, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from balaf_gui.core.measures import LIVE
from balaf_gui.core.spec import Spec, keyword
from balaf_gui.lessons.callout import (
    LAYERS,
    Callout,
    LayerName,
    PlotName,
    checked_plot,
)
from balaf_gui.lessons.exercise import Exercise
from balaf_gui.lessons.markup import OVER_SEEDS, LiveNumber, escaped, live_numbers

FORMAT: Final = 2
MAX_CHOICES: Final = 8
MARKED_UP: Final = ("text", "question", "notes")
PANELS: Final = {
    "timeline": "the timeline and play buttons",
    "truth": "“Show the truth”",
    "why": "“Why this query”",
    "tools": "the hands-on tools",
    "setup": "the whole set-up",
}


def _checked_zoom(zoom: tuple[float, ...]) -> tuple[float, ...]:
    if zoom and (len(zoom) != 3 or zoom[2] < 1):
        raise ValueError("needs three numbers, as in [0.25, 0.25, 2]")
    return zoom


Zoom = Annotated[tuple[Annotated[float, Field(ge=0, le=32)], ...], AfterValidator(_checked_zoom)]


class ChartZoom(Spec):
    """The part of a chart that is in sight. Ctrl+K writes it."""

    chart: str
    """The plot's name and the chart's number in it, as in "accuracy/0"."""
    zoom: Zoom = ()
    """As for the maps."""
    switched: tuple[Literal["x", "y"], ...] = ()
    """These axes are switched between linear and logarithmic."""


class Scene(Spec):
    """One view of one scenario with what to say about it, or a slide with no stage."""

    kind: Literal["stage", "title", "algorithm", "theorem", "summary"] = "stage"
    """All but stage are slides, which show the title, the text, the points and the source. An
    algorithm adds the followed learner's pseudocode, and steps through it."""
    title: str = Field(default="", max_length=200)
    """The scene's heading."""
    text: str = Field(default="", max_length=4000)
    """A few sentences, with any markup."""
    points: tuple[Annotated[str, Field(min_length=1, max_length=400)], ...] = Field(
        default=(), max_length=8
    )
    """A list under a slide's text."""
    source: str = Field(default="", max_length=400)
    """A citation, at a slide's foot."""
    picture: str | None = Field(default=None, min_length=1)
    """A picture's file, relative to the lesson. It stands under the text."""
    question: str = Field(default="", max_length=2000)
    """To predict. It is shown at `start`. The text and the step wait for the reveal."""
    choices: tuple[Annotated[str, Field(min_length=1, max_length=80)], ...] = Field(
        default=(), max_length=MAX_CHOICES
    )
    """They stand under the question. In an open room, the phones vote for one."""
    number: tuple[float, ...] = ()
    """Or they answer with a number between these two, as in [0, 100]."""
    tap: bool = False
    """Or they tap on the map where the query at `step` will be."""
    result: str | float | None = None
    """The right choice or number, against which the guesses are drawn. The number may be a live
    one, as in "{mean.queries}"."""
    notes: str = Field(default="", max_length=10_000)
    """For the speaker."""
    scenario: str = ""
    """A name in the lesson's `scenarios`; a file, relative to the lesson; a name in the gallery,
    without .toml; or a scenario's whole text. Only a stage, an algorithm and live numbers need
    one."""
    set: tuple[str, ...] = ()
    """Each is PATH=VALUE, as for `--set`."""
    step: int = Field(default=0, ge=0, le=1_000_000)
    """The query to run to."""
    start: int | None = Field(default=None, ge=0, le=1_000_000)
    """The query to play from. Left out: 0 with a question, else no playing."""
    controls: tuple[str, ...] = Field(
        default=("timeline",),
        description=f"What is visible: {', '.join(PANELS)}, or a parameter's path such as "
        "oracle.beta.",
    )
    truth: bool = False
    """Show the truth."""
    learners: tuple[int, ...] = Field(default=(), max_length=4)
    """Those to show, counted from 0. Left out: all, with maps for the first four."""
    others: bool = False
    """The other learners keep their curves."""
    follow: int = Field(default=0, ge=0)
    """The learner that the sentence is about."""
    plots: tuple[str, ...] = ()
    """Those on stage, named as for `balaf render --plot`. Left out: the usual ones."""
    why: bool | None = None
    """The usual plots are the window's, with or without “Why this query?”. Left out: they include
    the score and the map of ⊥."""
    zoom: Zoom = ()
    """The part of the maps in sight: [left, top, factor], from the top left in shares of the
    whole."""
    charts: tuple[ChartZoom, ...] = ()
    """The charts that are zoomed, or have a scale switched."""
    layout: Literal["tsne", "pca"] | None = None
    """How items with more than two features are placed on the maps. Left out: by t-SNE."""
    columns: tuple[str, ...] | None = Field(default=None, min_length=2, max_length=2)
    """Or the two columns of a table by which they are placed."""
    layers: tuple[LayerName, ...] | None = Field(
        default=None,
        description="What the plots show at first: "
        + "; ".join(f"`{name}`, {words}" for name, words in LAYERS.items())
        + ". Left out: all that `build` does not name.",
    )
    build: tuple[LayerName, ...] = ()
    """Each click after the run adds one of these layers."""
    callouts: tuple[Callout, ...] = Field(default=(), max_length=20)
    """Words in the plots."""
    figure: str | None = Field(
        default=None,
        description="One large live number for each learner: "
        + "; ".join(f"`{name}`, {each.meaning}" for name, each in LIVE.items())
        + ".",
    )
    caption: str = Field(default="", max_length=80)
    """What that number counts or, over a sweep, what its x axis means. It also stands over policy
    trees."""
    spread: bool = False
    """Show that number in many seeds too, as a strip of dots."""
    exercise: Exercise | None = None
    """It makes the scene a piece of homework."""
    enlarge: PlotName | None = None
    """One plot alone, named as for `balaf render --plot`."""
    slow: bool = False
    """Turn slow mode on."""
    page: Literal["stage", "sweep", "repeats", "debrief", "trees"] = "stage"
    """From the reveal on. sweep runs the scenario's preview, repeats runs it 100 times, and trees
    shows a tiny pool's policies."""

    @field_validator("plots")
    @classmethod
    def _are_plots(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(checked_plot(name).partition(".")[0] for name in names)

    @field_validator("figure")
    @classmethod
    def _is_a_measure(cls, name: str | None) -> str | None:
        if name is not None and keyword(name) not in LIVE:
            raise ValueError(f"must be one of {', '.join(LIVE)}")
        return None if name is None else keyword(name)

    @field_validator(*MARKED_UP)
    @classmethod
    def _has_known_numbers(cls, markup: str) -> str:
        live_numbers(markup)
        return markup

    @model_validator(mode="after")
    def _can_show_its_numbers(self) -> Self:
        if self.spread and self.figure not in OVER_SEEDS:
            raise ValueError(f"needs for its spread a figure among {', '.join(OVER_SEEDS)}")
        if (self.numbers or self.kind in ("stage", "algorithm")) and not self.scenario:
            raise ValueError("needs a scenario")
        if self.is_slide and (self.question or self.exercise or self.page != "stage"):
            raise ValueError("is a slide, so it can have no question, exercise or page")
        return self

    @property
    def is_slide(self) -> bool:
        return self.kind != "stage"

    @property
    def is_slow(self) -> bool:
        return self.kind == "algorithm" if self.is_slide else self.slow

    @property
    def hides_others(self) -> bool:
        return bool(self.learners) and not self.others

    @property
    def numbers(self) -> list[LiveNumber]:
        callouts = (each.text for each in self.callouts)
        words = self.text, self.question, self.notes, self.source, *self.points, *callouts
        found = [number for markup in words for number in live_numbers(markup)]
        return [*found, *filter(None, [self.live_result])]

    @property
    def live_result(self) -> LiveNumber | None:
        result = self.result if self.number and isinstance(self.result, str) else ""
        return LiveNumber.named(result[1:-1]) if result[:1] + result[-1:] == "{}" else None

    @property
    def needs_spread(self) -> bool:
        return self.spread or any(number.needs_spread for number in self.numbers)

    @property
    def first_query(self) -> int:
        return (0 if self.question else self.step) if self.start is None else self.start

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
        if not (result is None or result in choices or is_in_range or self.live_result):
            raise ValueError("needs a result that is one of its choices, or within its number")
        return self


class LessonSpec(Spec):
    """The top level of a lesson's file."""

    format: int = Field(ge=1, le=FORMAT)
    """The version of this format."""
    lesson: str = Field(min_length=1, max_length=200)
    """The lesson's title."""
    summary: str = Field(default="", max_length=300)
    """A line for the picker."""
    scenarios: dict[str, str] = Field(default={})
    """Whole texts of scenarios, by the names that the scenes use for them."""
    scenes: tuple[Scene, ...] = Field(min_length=1, max_length=200)


def migrate(tables: MutableMapping[str, Any]) -> None:
    """Bring a lesson's tables to the latest format. The words of format 1 had no markup."""
    scenes, version = tables.get("scenes"), tables.get("format")
    if isinstance(version, bool) or version != 1 or not isinstance(scenes, list):
        return
    tables["format"] = FORMAT
    for scene in (each for each in scenes if isinstance(each, MutableMapping)):
        for key in MARKED_UP:
            if isinstance(words := scene.get(key), str) and escaped(words) != words:
                scene[key] = escaped(words)
