"""The trials behind the stage: the band over seeds, and the exploration of a parameter.

They follow the scenario. An edit drops the work on the old one at once, and the new work begins
when the stage has drawn the new one, so it never holds up a picture or runs a broken scenario.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, TypeVar

from balaf_gui.app.backdrop import Backdrop, labelled_pins
from balaf_gui.app.editor import Editor
from balaf_gui.app.live_sweeps import LiveRunner, LiveSweep
from balaf_gui.app.player import Player
from balaf_gui.app.signals import EventLoop, Signal
from balaf_gui.app.view import Page, ViewStore
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError, Place, dotted
from balaf_gui.core.files import beside
from balaf_gui.core.spec import Parameter
from balaf_gui.scenario.differences import leaves
from balaf_gui.sweeps.exploration import (
    Exploration,
    position,
    value_at,
    whole_range,
)
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.spread import A_PERSON, MIN_SEEDS, SeedTrials, Spread
from balaf_gui.sweeps.summary import Summary

S = TypeVar("S", bound=LiveSweep[Any])

_FIRST_PAINT = 0.3
"""The workers start this many seconds after the first snapshot, when it has been painted."""
_UPRIGHT = ("y", "bottom", "top")


def _spread(trials: SeedTrials) -> Spread | None:
    return trials.spread() if trials.done >= MIN_SEEDS else None


class Explorer:
    def __init__(self, editor: Editor, player: Player, view: ViewStore, loop: EventLoop) -> None:
        self.changed: Signal[[]] = Signal()
        self.live_spread: LiveSweep[Spread] | None = None
        self.live_exploration: LiveSweep[Results] | None = None
        self._editor, self._player, self._view, self._loop = editor, player, view, loop
        self._runner = LiveRunner(loop, self._show)
        self._kept = Cache(12)
        """Recent sweeps are kept, so that undo brings back its band at once."""
        self._may_start = self._is_waiting = False
        self._shown: object = None
        editor.opened.connect(self._open)
        editor.changed.connect(self._follow)
        player.drawn.connect(self._after_drawing)
        view.watch(self._follow, "spread", "exploration", "scene")
        self._open()
        self._follow()

    def close(self) -> None:
        self._runner.close()

    @property
    def spread(self) -> Spread | None:
        return self._view.state.backdrop.spread

    @property
    def has_final_spread(self) -> bool:
        """The trials end on another thread, a moment before their last figures are shown."""
        live = self.live_spread
        return live is not None and live.is_over and self.spread is live.latest

    def pick_typical_seed(self) -> None:
        if self.spread:
            self._editor.edit((("seed",), self.spread.typical_seed))
            return
        why = self.live_spread and self.live_spread.problem
        if not self._view.state.spread:
            why = "turn on View ▸ Spread over seeds."
        cause = why or f"it needs {MIN_SEEDS} seeds, so try again in a moment."
        self._player.failed.emit(BalafError(f"there is no band to pick a seed from: {cause}"))

    def explore(self, place: Place, parameter: Parameter, *, as_second: bool = False) -> None:
        before, path = self._view.state.exploration, dotted(place)
        if before and before.paths == [path]:
            self._view.change(exploration=None)
            return
        if self._editor.is_labelling:
            self._player.failed.emit(BalafError(f"there is nothing to explore: {A_PERSON}"))
            return
        extent = None
        if snapshot := self._player.snapshot:
            canvas = snapshot.canvas
            extent = canvas.y_range if parameter.name in _UPRIGHT else canvas.x_range
        try:
            values = whole_range(self._editor.document, place, parameter, extent)
        except BalafError as error:
            self._player.failed.emit(error)
            return
        axes = (*(before.axes[:1] if before and as_second else ()), (path, values))
        measure = before.measure if before else "auto"
        self._view.change(exploration=Exploration(axes, measure=measure), page=Page.STAGE)

    def show(self, **choices: Any) -> None:
        """Choose the exploration's `measure` or `learner`. Nothing runs again."""
        if exploration := self._view.state.exploration:
            self._view.change(exploration=replace(exploration, **choices))

    def keep(self) -> None:
        if exploration := self._view.state.exploration:
            spec = exploration.spec(self._editor.document.scenario)
            keys = spec.model_dump(mode="json", include={"trials", "measure", "plot", "axes"})
            self._editor.edit(*((("sweep", key), value) for key, value in keys.items()))

    @property
    def summary(self) -> Summary | None:
        exploration, live = self._view.state.exploration, self.live_exploration
        if exploration is None or live is None or live.latest is None:
            return None
        return Summary.of(live.latest, exploration.spec(self._editor.document.scenario))

    @property
    def positions(self) -> list[float | None]:
        exploration, scenario = self._view.state.exploration, self._editor.document.scenario
        axes = exploration.axes if exploration else ()
        return [position(values, value_at(scenario, path)) for path, values in axes]

    def put_on_stage(self, setting: int) -> None:
        if trials := self.live_exploration and self.live_exploration.trials:
            *changes, _seed = trials.plan.changes(setting, 0)
            self._editor.edit(*changes)
            self._player.seek(self._editor.document.scenario.budget, beyond_the_end=True)

    def _open(self) -> None:
        self._kept = Cache(12)
        self._view.change(exploration=Exploration.stated_in(self._editor.document.scenario))

    def _after_drawing(self) -> None:
        if self._player.snapshot and not (self._may_start or self._is_waiting):
            self._is_waiting = True
            self._loop.call_later(_FIRST_PAINT, self._start)
        self._assign()

    def _start(self) -> None:
        self._may_start = True
        self._assign()

    def _follow(self) -> None:
        state, document = self._view.state, self._editor.document
        explored = state.exploration
        if explored and (self._editor.is_labelling or not all(map(self._exists, explored.paths))):
            self._view.change(exploration=None)
            return
        self.live_spread = self.live_exploration = None
        is_wanted = state.spread or (state.scene is not None and state.scene.needs_spread)
        if is_wanted and not self._editor.is_labelling:
            begin = partial(SeedTrials, document, is_live=True)
            self.live_spread = self._kept_for("spread", (), lambda: LiveSweep(begin, _spread))
        if explored:
            self.live_exploration = self._kept_for(
                repr((explored.axes, explored.trials)),
                explored.paths,
                lambda: LiveSweep(
                    partial(explored.trials_of, document), lambda t: t.results.copy()
                ),
            )
        self._view.change(backdrop=replace(state.backdrop, pins=labelled_pins(document)))
        self._assign()
        self.changed.emit()

    def _exists(self, path: str) -> bool:
        scenario = self._editor.document.scenario
        return path in scenario.sweep.presets or any(
            fnmatchcase(leaf.path, path.removesuffix(".kind")) for leaf in leaves(scenario)
        )

    def _kept_for(self, name: str, varied: Sequence[str], make: Callable[[], S]) -> S:
        """Return the sweep of this scenario, whatever its seed and the varied parameters."""
        patterns = ["seed", *varied, *(f"{path}.*" for path in varied)]
        fixed = [
            (leaf.path, leaf.value)
            for leaf in leaves(self._editor.document.scenario)
            if not any(fnmatchcase(leaf.path, pattern) for pattern in patterns)
        ]
        document = self._editor.document
        files = [beside(document.folder, each) for each in document.scenario.files.values()]
        saved = [file.stat().st_mtime_ns for file in filter(os.path.exists, files)]
        return self._kept.get((name, repr(fixed), *saved), make)

    @property
    def _is_drawn(self) -> bool:
        snapshot = self._player.snapshot
        return snapshot is not None and snapshot.scenario == self._editor.document.scenario

    def _assign(self) -> None:
        """A sweep that has begun continues through an edit that does not affect it."""
        may_begin = self._may_start and self._is_drawn
        sweeps = (self.live_spread, self.live_exploration)
        self._runner.want(*(each for each in sweeps if each and (may_begin or each.trials)))
        self._show()

    def _show(self) -> None:
        state, live = self._view.state, self.live_spread
        spread, why = (live.latest, live.problem) if live else (None, None)
        if spread is not state.backdrop.spread and not self._is_drawn:
            spread = None  # The curves on stage are still those of the scenario before.
        why = A_PERSON if state.spread and self._editor.is_labelling else why
        note = f"No band: {why}" if why else ""
        self._view.change(backdrop=Backdrop(spread, note, state.backdrop.pins))
        explored = self.live_exploration
        if (shown := explored and (explored.latest, explored.is_over)) != self._shown:
            self._shown = shown
            self.changed.emit()
