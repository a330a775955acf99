"""What a scene writes into its plots, and the layers that it builds them from."""

import re
from typing import Annotated, Final, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from balaf_gui.core.errors import nearest
from balaf_gui.core.spec import Spec, keyword
from balaf_gui.explain.plots import PLOTS, Plot

LAYERS: Final = {
    "items": "the items that could be asked about",
    "marks": "the asked items, with their replies",
    "field": "the colours of a map",
    "boundary": "the learner's boundary",
    "region": "the disagreement region",
    "legend": "the legend and the colour bars",
    "figures": "the small figures beside each learner's name",
}
TARGETS: Final = {
    "last": "the last asked item",
    "next": "the item that is asked next",
    "region": "the disagreement region",
    "truth": "the true threshold of a line",
    "blind": "a blind region, with its number from 0, as in blind.1",
    "epiphany": "the first epiphany",
    "wrong": "the first wrong label",
    "label": "the asked items of a class, with its number from 0, as in label.1",
    "wasted": "the items that got ⊥",
    "curve": "the end of a learner's curve, with its number from 0, as in curve.1",
}


def checked_plot(name: str) -> str:
    if Plot.named(keyword(name)) is None:
        raise ValueError(f"must be one of {', '.join(PLOTS)}")
    return keyword(name)


def checked_layer(name: str) -> str:
    if keyword(name) not in LAYERS:
        raise ValueError(f'has no layer "{name}". {nearest(name, LAYERS).rstrip(".")}')
    return keyword(name)


PlotName = Annotated[str, AfterValidator(checked_plot)]
LayerName = Annotated[str, AfterValidator(checked_layer)]


class Callout(Spec):
    """Words in a plot, at a place or at something that the run has there."""

    text: str = Field(default="", max_length=200)
    """A few words, with any live numbers."""
    plot: PlotName | None = None
    """As in "funnel", or "funnel.1" for one learner's. Left out: the first plot."""
    at: tuple[float, ...] = ()
    """The place, as [x, y] in the plot's own units. On the map of a line, y runs from 0 to 1."""
    target: str | None = Field(
        default=None,
        description="Or what it follows: "
        + "; ".join(f"`{name}`, {words}" for name, words in TARGETS.items())
        + ".",
    )
    style: Literal["arrow", "label", "spotlight"] = "arrow"
    """An arrow points from the words. A label stands in the place itself. A spotlight also dims the
    rest."""
    offset: tuple[float, ...] = ()
    """From the place to the words, as shares of the plot's width and height, rightwards and
    upwards. They move on if they would cover data."""
    card: bool = False
    """Show the item itself beside the words."""
    when: Literal["answer", "question", "always"] = "answer"
    """Once the run has played, until the reveal, or throughout."""
    layer: LayerName | None = None
    """It waits for this layer of the scene's `build`."""

    @field_validator("target")
    @classmethod
    def _is_a_target(cls, name: str | None) -> str | None:
        found = re.fullmatch(r"([a-z]+)(\.\d{1,2})?", name or "")
        if name is not None and not (found and found[1] in TARGETS):
            raise ValueError(f'cannot be "{name}". {nearest(name, TARGETS).rstrip(".")}')
        return name

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if bool(self.at) == (self.target is not None):
            raise ValueError("needs either at or target")
        if len(self.at) not in (0, 2) or len(self.offset) not in (0, 2):
            raise ValueError("needs two numbers in at and in offset, as in [0.5, 0.2]")
        return self
