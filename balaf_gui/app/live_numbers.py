"""The values of a scene's live numbers, from the run on stage and the spread behind it."""

from typing import NamedTuple

import numpy as np

from balaf_gui.app.view import ViewState
from balaf_gui.core.arrays import Floats
from balaf_gui.core.measures import MEASURES, Measure
from balaf_gui.explain.session import Snapshot
from balaf_gui.lessons.markup import LiveNumber, plain

UNKNOWN = "…"


class SweepWords(NamedTuple):
    """A scene writes these into a sweep's figure: a name for each curve, and the x axis's title."""

    curves: tuple[str, ...]
    across: str


class LiveNumbers(NamedTuple):
    snapshot: Snapshot | None
    view: ViewState

    def words(self, number: LiveNumber) -> str:
        value = self.value(number)
        if value is None:
            return UNKNOWN
        return _form(number).in_words(value)

    @property
    def sweep_words(self) -> SweepWords | None:
        """A scene that shows the legend leaves the figure as it is."""
        scene = self.view.scene
        if scene is None or self.snapshot is None or "legend" in self.view.layers:
            return None
        own = {each.target: plain(each.text, self.words) for each in self.view.callouts}
        names = enumerate(self.snapshot.scenario.captions)
        return SweepWords(tuple(own.get(f"curve.{k}", name) for k, name in names), scene.caption)

    @property
    def result(self) -> str | float | None:
        """The right guess, once the scene has played. A share is in per cent."""
        scene = self.view.scene
        if scene is None or not self.view.has_played:
            return None
        if (number := scene.live_result) is None or (value := self.value(number)) is None:
            return None if number else scene.result
        return float(round(value * _form(number).scale))

    def value(self, number: LiveNumber) -> float | None:
        """Return None for a number that is not known, or not yet."""
        snapshot, spread, measure = self.snapshot, self.view.backdrop.spread, number.measure
        learner = self.view.focus if number.learner is None else number.learner
        if snapshot is None or learner >= len(snapshot.frames):
            return None
        if not number.needs_spread:
            return _in_run(snapshot, learner, measure)
        if spread is None or (values := self.over_seeds(measure, learner)) is None:
            return len(spread.seeds) if spread and measure == "seeds" else None
        if number.summary == "mean":
            return float(values.mean())
        sign = MEASURES[measure].direction
        others = (self.over_seeds(measure, k) for k in snapshot.listed if k != learner)
        beats = [sign * values > sign * each for each in others if each is not None]
        return int(np.all(beats, axis=0).sum()) if beats else None

    def over_seeds(self, measure: str, learner: int) -> Floats | None:
        """Return the measure for each seed: at the end if the run on stage is over, else now."""
        snapshot, spread = self.snapshot, self.view.backdrop.spread
        if snapshot is None or spread is None or learner >= spread.capped.shape[1]:
            return None
        query = None if snapshot.is_over else snapshot.spent
        if measure == "labels":
            return (spread.at("queries", query) - spread.at("wasted", query))[:, learner]
        return spread.at(measure, query)[:, learner] if measure in spread.values else None


def _form(number: LiveNumber) -> Measure:
    """Wins and seeds are counts, whatever the measure."""
    is_count = number.summary == "wins" or number.measure == "seeds"
    return MEASURES["queries" if is_count else number.measure]


def _in_run(snapshot: Snapshot, learner: int, measure: str) -> float | None:
    frame = snapshot.frames[learner]
    if value := MEASURES[measure].value:
        return float(value(frame))
    if measure == "unsure":
        return frame.picture.at_items.disagreement.mass if frame.picture else None
    return {
        "auac": snapshot.auac(learner),
        "seen": frame.seen[-1],
        "asked": float(frame.share_asked[-1]),
    }[measure]
