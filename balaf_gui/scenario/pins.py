"""The `[[pins]]` of a scenario: the curves of earlier runs, kept to compare with."""

import tomllib
from contextlib import suppress
from typing import Annotated, Any, Final, Self

import tomlkit
from pydantic import Field, model_validator

from balaf_gui.core.spec import Spec

MAX_PINS: Final = 6
_HEADER = "\n[[pins]]\n"

_Count = Annotated[int, Field(ge=0, le=1_000_000)]


class PinnedCurve(Spec):
    """One learner's curves in a pinned run. The three lists have the same length."""

    learner: str = Field(max_length=400, title="Learner", description="Its name in the window.")
    queries: tuple[_Count, ...] = Field(
        min_length=1, max_length=1000, title="Queries", description="Where it was measured, rising."
    )
    accuracy: tuple[Annotated[float, Field(ge=0, le=100)], ...] = Field(
        title="Accuracy", description="In per cent, after each of those queries."
    )
    wasted: tuple[_Count, ...] = Field(
        title="Wasted queries", description="How many had got ⊥ by then."
    )

    @model_validator(mode="after")
    def _aligned(self) -> Self:
        if not len(self.queries) == len(self.accuracy) == len(self.wasted):
            raise ValueError("queries, accuracy and wasted must have the same length")
        if list(self.queries) != sorted(set(self.queries)):
            raise ValueError("queries must rise")
        return self


class Pin(Spec):
    """An earlier run, drawn behind the one on stage. The window writes it. It changes no result."""

    settings: dict[str, Any] = Field(
        default_factory=dict,
        title="Settings",
        description="For each path, its value in that run, unless that was the default. The "
        "label says where they differ from the scenario.",
    )
    curves: tuple[PinnedCurve, ...] = Field(
        min_length=1, max_length=64, title="Curves", description="One for each learner."
    )

    def as_toml(self) -> str:
        """Write it as tables that can follow any scenario's text."""
        return "\n" + tomlkit.dumps({"pins": [self.model_dump(mode="json")]})


def split_off_pins(text: str) -> tuple[str, str]:
    """Part a scenario's text from the pins that end it, which tomlkit is slow to read."""
    rest, header, pins = text.partition(_HEADER)
    with suppress(tomllib.TOMLDecodeError):
        if (
            header
            and "pins" not in tomllib.loads(rest)
            and [*tomllib.loads(header + pins)] == ["pins"]
        ):
            return rest, header + pins
    return text, ""
