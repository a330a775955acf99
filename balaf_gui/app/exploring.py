"""The trials behind the stage: the band over seeds, and the exploration of parameters.

They follow the scenario. An edit drops the work on the old one at once, and the new work begins
when the stage has drawn the new one, so it never holds up a picture or runs a broken scenario.
"""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

from balaf_gui.app.backdrop import Backdrop, labelled_pins
from balaf_gui.app.editor import Editor
from balaf_gui.app.live_sweeps import LiveRunner, LiveSweep
from balaf_gui.app.player import Player
from balaf_gui.app.signals import EventLoop, Signal
from balaf_gui.app.sweeping import SweepSession
from balaf_gui.app.view import Page, ViewStore
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.scenario.build import save_times
from balaf_gui.scenario.differences import leaves
from balaf_gui.scenario.document import Document
from balaf_gui.sweeps.exploration import (
    TRIALS,
    Explorable,
    Exploration,
    explorable,
    position,
    value_at,
)
from balaf_gui.sweeps.plan import REPEATS, Plan
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.spread import MIN_SEEDS, SeedTrials, Spread
from balaf_gui.sweeps.summary import Summary

_FIRST_PAINT = 0.3
"""The workers start this many seconds after the first snapshot, when it has been painted."""


def _spread(trials: SeedTrials) -> Spread | None:
    return Spread.of(trials.results) if trials.done >= MIN_SEEDS else None


def _key(document: Document, explored: Exploration | None = None) -> Hashable:
    """Identify the band or an exploration. It is the same for any seed and any varied value."""
    scenario, varied = document.scenario, explored.paths if explored else []
    patterns = ["seed", *varied, *(f"{path}.*" for path in varied)]
    fixed = [
        (leaf.path, leaf.value)
        for leaf in leaves(scenario)
        if not any(fnmatchcase(leaf.path, pattern) for pattern in patterns)
    ]
    sizes = explored and (explored.axes, explored.trials, explored.seed)
    return repr((sizes, fixed)), save_times(document.folder, scenario.files.values())


class Explorer:
    def __init__(self, editor: Editor, player: Player, view: ViewStore, loop: EventLoop) -> None:
        self.changed: Signal[[]] = Signal()
        self.live_spread: LiveSweep[Spread] | None = None
        self.live_exploration: LiveSweep[Results] | None = None
        self._editor, self._player, self._view, self._loop = editor, player, view, loop
        self._runner = LiveRunner(loop, self._show)
        self._kept = Cache(12)
        """Recent sweeps are kept, so that undo brings back its band at once."""
        self._may_start = False
        self._shown: object = None
        self.sweep = SweepSession(loop, self.changed.emit)
        self._swept: object = None
        """The sweep has more trials of this live exploration."""
        editor.opened.connect(self._open)
        editor.changed.connect(self._follow)
        player.drawn.connect(self._after_drawing)
        view.watch(self._follow, "spread", "exploration", "scene", "page")
        self._open()
        self._follow()

    def close(self) -> None:
        self._runner.close()
        self.sweep.close()

    @property
    def spread(self) -> Spread | None:
        return self._view.state.backdrop.spread

    def pick_typical_seed(self) -> None:
        if self.spread:
            self._editor.edit((("seed",), self.spread.typical_seed))
            return
        why = self.live_spread and self.live_spread.problem
        if not self._view.state.spread:
            why = "the band of other runs is turned off."
        cause = why or f"it needs {MIN_SEEDS} other runs, so try again in a moment."
        self._player.failed.emit(BalafError(f"no typical seed can be picked: {cause}"))

    @property
    def parameters(self) -> list[Explorable]:
        snapshot = self._player.snapshot
        if snapshot is None or self._editor.is_labelling:
            return []
        return explorable(self._editor.document.scenario, snapshot.canvas)

    def explore(self, parameter: Explorable | None = None, *, as_second: bool = False) -> None:
        """With no parameter, there is one axis fewer."""
        before, document = self._view.state.exploration, self._editor.document
        try:
            added = [parameter.axis(document)] if parameter else []
        except BalafError as error:
            self._player.failed.emit(error)
            return
        axes = tuple(dict([*before.axes[:as_second], *added]).items())
        trials, seed = TRIALS if axes else REPEATS, document.scenario.seed
        exploration = Exploration(axes, trials, seed, before.measure)
        self._view.change(exploration=exploration, page=Page.SWEEP)

    def show(self, **choices: Any) -> None:
        """Choose the exploration's `measure` or `learner`. Nothing runs again."""
        self._view.change(exploration=replace(self._view.state.exploration, **choices))

    def show_stated(self) -> None:
        self._view.change(exploration=Exploration.stated_in(self._editor.document))

    def sweep_into(self, folder: Path, trials: int, axes: Mapping[str, object]) -> None:
        """Make the exploration the scenario's `[sweep]`, with these sizes, and run it in full."""
        exploration, editor = self._view.state.exploration, self._editor
        scenario = editor.document.scenario
        keys = exploration.spec(scenario).model_dump(mode="json", exclude_defaults=True)
        keys |= scenario.sweep.model_dump(include={"presets"}, exclude_defaults=True)
        keys |= {"trials": trials, "axes": dict(axes)}
        editor.edit((("sweep",), keys), (("seed",), exploration.seed))
        self._swept = self.live_exploration
        self.sweep.start(Plan.full(editor.document), folder)

    @property
    def results(self) -> Results | None:
        live = self.live_exploration
        swept = self.sweep.results if live is self._swept else None
        return (swept or live.latest) if live else None

    @property
    def summary(self) -> Summary | None:
        spec = self._view.state.exploration.spec(self._editor.document.scenario)
        return Summary.of(self.results, spec) if self.results else None

    @property
    def nearest_setting(self) -> int:
        """Of the settings that have results, this one is most like the scenario on stage."""
        scenario, setting = self._editor.document.scenario, 0
        for path, values in self.results.plan.axes.items() if self.results else ():
            setting = setting * len(values) + position(values, value_at(scenario, path))
        return setting

    def open_trial(self, setting: int, trial: int, learner: int) -> None:
        if results := self.results:
            opened = self._editor.document.edited(results.plan.changes(setting, trial))
            # A kind or a preset changes other keys too, and it is still the same exploration.
            key = _key(opened, self._view.state.exploration)
            self._kept.get(key, lambda: self.live_exploration)
            self._editor.adopt(opened)
            self._view.change(page=Page.STAGE)
            self._player.set_focus(learner)
            self._player.seek(opened.scenario.queries_afforded, beyond_the_end=True)

    def _open(self) -> None:
        self._kept = Cache(12)
        self.show_stated()

    def _after_drawing(self) -> None:
        if self._player.snapshot and not self._may_start:
            self._loop.call_later(_FIRST_PAINT, self._start)
        self._assign()

    def _start(self) -> None:
        self._may_start = True
        self._assign()

    def _follow(self) -> None:
        state, document = self._view.state, self._editor.document
        explored, is_exploring = state.exploration, state.page is Page.SWEEP
        is_stated = explored.paths == [*document.scenario.sweep.axes]
        if not is_stated and {*explored.paths} - {each.path for each in leaves(document.scenario)}:
            self.show_stated()
            return
        self.live_spread = self.live_exploration = None
        is_wanted = state.spread and not is_exploring
        is_wanted |= state.scene is not None and state.scene.needs_spread
        if is_wanted and not self._editor.is_labelling:
            band = LiveSweep(partial(SeedTrials, document, is_live=True), _spread)
            self.live_spread = self._kept.get(_key(document), lambda: band)
        if is_exploring:
            new = LiveSweep(partial(explored.trials_of, document), lambda own: own.results.copy())
            self.live_exploration = self._kept.get(_key(document, explored), lambda: new)
        self._view.change(backdrop=replace(state.backdrop, pins=labelled_pins(document)))
        self._assign()
        self.changed.emit()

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
        note = f"No other runs: {why}" if why else ""
        self._view.change(backdrop=Backdrop(spread, note, state.backdrop.pins))
        explored = self.live_exploration
        if (shown := explored and (explored.latest, explored.is_over)) != self._shown:
            self._shown = shown
            self.changed.emit()
