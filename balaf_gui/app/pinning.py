"""Pinning the run on stage, so that its curves stay while the scenario changes."""

from functools import partial

from balaf_gui.app.editor import Editor
from balaf_gui.app.player import Player
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Progress
from balaf_gui.engine.curve import Curve
from balaf_gui.explain.session import Session
from balaf_gui.scenario.differences import settings_of
from balaf_gui.scenario.pins import MAX_PINS, Pin, PinnedCurve

_POINTS = 121


class Pinning:
    def __init__(self, editor: Editor, player: Player) -> None:
        self._editor, self._player = editor, player

    def pin(self) -> None:
        """The run is taken to its end first, or as far as a person's answers go."""
        self._player.send(_pin_of, partial(self._add, self._editor.openings))

    def remove(self, index: int) -> None:
        is_last = len(self._editor.document.pins) == 1
        self._editor.edit((("pins",) if is_last else ("pins", index), None))

    def _add(self, opening: int, pin: Pin) -> None:
        pins = self._editor.document.pins
        if pin in pins or opening != self._editor.openings:
            return
        if len(pins) == MAX_PINS:
            self._player.failed.emit(BalafError(f"there are {MAX_PINS} pins. Remove one first."))
        else:
            self._editor.adopt(self._editor.document.pinned(pin))


def _pin_of(session: Session, progress: Progress) -> Pin:
    scenario = session.experiment.scenario
    if not session.experiment.data.has_labels:
        raise BalafError("data with no labels has no accuracy to pin.")
    curves = []
    for name, run in zip(scenario.captions, session.finish(progress), strict=True):
        queries = (curve := Curve.of(run)).grid(_POINTS)
        curves.append(
            PinnedCurve(
                learner=name[:400],
                queries=queries.astype(int).tolist(),
                accuracy=(100 * curve.at("accuracy", queries)).round(1).tolist(),
                wasted=curve.at("wasted", queries).round().astype(int).tolist(),
            )
        )
    return Pin(settings=settings_of(scenario), curves=tuple(curves))
