"""Slow mode: one query in four phases.

The player stays before the query through score, ask and reply, so the maps change only at the
update. Any other move of the player lands on an update.
"""

from balaf_gui.app.player import Player
from balaf_gui.app.signals import EventLoop, Signal, Ticker
from balaf_gui.app.view import ViewStore
from balaf_gui.explain.layers import Phase
from balaf_gui.explain.why import phase_sentence

PHASE_SECONDS = 1.8


class SlowMode:
    def __init__(self, player: Player, view: ViewStore, loop: EventLoop) -> None:
        self.changed: Signal[[]] = Signal()
        self._player, self._view = player, view
        self._query = player.query
        self._wanted = self._drawn = Phase.UPDATE
        self._ticker = Ticker(loop, self._tick)
        self._is_moving = False
        player.moved.connect(self._follow)
        player.drawn.connect(self._follow)
        view.watch(self._switch, "slow")

    @property
    def is_on(self) -> bool:
        return self._view.state.slow

    @property
    def phase(self) -> Phase | None:
        """The phase goes with the player's snapshot, which may lag. It is None when off."""
        return self._drawn if self.is_on else None

    @property
    def is_playing(self) -> bool:
        return self._ticker.is_active or self._player.is_playing

    @property
    def sentence(self) -> str:
        snapshot, focus = self._player.snapshot, self._player.focus
        if not self.is_on or snapshot is None or focus >= len(snapshot.frames):
            return ""
        return phase_sentence(snapshot, focus, self._drawn)

    @property
    def asked(self) -> tuple[float, float] | None:
        """The position of the item, from the ask phase until the update."""
        snapshot, focus = self._player.snapshot, self._player.focus
        is_asking = self.phase in (Phase.ASK, Phase.REPLY)
        if not is_asking or snapshot is None or focus >= len(snapshot.frames):
            return None
        picture = snapshot.frames[focus].picture
        return picture.upcoming if picture else None

    def _switch(self) -> None:
        self._ticker.stop()
        self._query, self._wanted, self._drawn = self._player.query, Phase.UPDATE, Phase.UPDATE
        if self.is_on:
            self._player.pause()
        self.changed.emit()

    def step(self, direction: int) -> None:
        if self.is_on:
            self._ticker.stop()
            self._advance(direction)
        else:
            self._player.step(direction)

    def toggle(self) -> None:
        player = self._player
        if not self.is_on or player.is_playing:
            player.toggle()
        elif self._ticker.is_active:
            self._ticker.stop()
        elif player.snapshot is not None:
            if self._is_at_the_end:
                self._move(-player.query, Phase.UPDATE)
            self._ticker.start(PHASE_SECONDS)
            self._advance(+1)
        self.changed.emit()

    @property
    def _is_at_the_end(self) -> bool:
        snapshot = self._player.snapshot
        if snapshot is None:
            return True
        return self._player.is_current and not any(frame.upcoming for frame in snapshot.frames)

    @property
    def _has_no_next(self) -> bool:
        player = self._player
        if player.snapshot is None:
            return True
        return player.is_current and player.snapshot.frames[player.focus].upcoming is None

    def _advance(self, direction: int) -> None:
        phase = self._wanted
        if direction < 0 and phase is Phase.UPDATE:
            self._move(-1, Phase.REPLY if self._player.query else phase)
        elif direction > 0 and (phase is Phase.REPLY or self._has_no_next):
            self._move(+1, Phase.UPDATE)
        else:
            self._wanted = Phase((phase + (1 if direction > 0 else -1)) % len(Phase))
        self._follow()

    def _move(self, queries: int, phase: Phase) -> None:
        self._is_moving = True
        try:
            self._player.step(queries)
        finally:
            self._is_moving = False
        self._query, self._wanted = self._player.query, phase

    def _tick(self) -> None:
        if not self._player.is_busy:
            self._advance(+1)

    def _follow(self) -> None:
        player = self._player
        if not self.is_on or self._is_moving:
            return
        if player.query != self._query or player.is_playing:
            self._ticker.stop()
            self._query, self._wanted, self._drawn = player.query, Phase.UPDATE, Phase.UPDATE
        if self._has_no_next:
            self._wanted = Phase.UPDATE
        if self._is_at_the_end:
            self._ticker.stop()
        if player.is_current or player.snapshot is None:
            self._drawn = self._wanted
        self.changed.emit()
