"""What is drawn behind the curves of the run on stage: the band over seeds, and pinned runs."""

from dataclasses import dataclass
from typing import NamedTuple

from balaf_gui.scenario.differences import differences
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.pins import Pin
from balaf_gui.sweeps.spread import Spread


class LabelledPin(NamedTuple):
    pin: Pin
    differences: tuple[str, ...]
    """The settings in which the pinned run differs, as in "β = 0.5"."""

    @property
    def label(self) -> str:
        return ", ".join(self.differences) or "this run"

    @property
    def short_label(self) -> str:
        return f"{self.differences[0]}, …" if len(self.differences) > 2 else self.label


@dataclass(frozen=True)
class Backdrop:
    spread: Spread | None = None
    note: str = ""
    """Why there is no band, if one is wanted."""
    pins: tuple[LabelledPin, ...] = ()


def labelled_pins(document: Document) -> tuple[LabelledPin, ...]:
    scenario = document.scenario
    return tuple(LabelledPin(pin, (*differences(pin.settings, scenario),)) for pin in document.pins)
