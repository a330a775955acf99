"""An open room: its people, what they are doing, and what of that is not yet on disk.

All of it happens on the application's thread. A front end acts on it there, and replies to the
phone only `when_saved`. Whatever arrives within a moment is written together, with one sync.
"""

import secrets
from collections.abc import Callable, Sequence
from pathlib import Path
from time import monotonic
from typing import NamedTuple, Protocol

from balaf_gui.app.room.activity import Activity
from balaf_gui.app.room.cards import Screen
from balaf_gui.app.room.roster import Member, Refusal, RefusedError, Roster, roster_beside
from balaf_gui.app.signals import EventLoop, Signal
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError
from balaf_gui.recordings.entries import Action
from balaf_gui.recordings.recorder import Recorder, RecordingFile
from balaf_gui.scenario.document import Document

PLAIN_HTTP = "The traffic is plain HTTP: others on this network could read names and answers."
NOBODY_CAME = (
    "Let Python accept incoming connections in this computer's firewall.",
    "The phones must be on the same network. Campus and guest Wi-Fi often keep devices apart.",
    "If so, put this computer and the phones on a hotspot, and open the room again.",
    "Or run `balaf room` on a department's server that the phones can reach.",
)
_SHORTEST_BATCH, _LONGEST_BATCH = 0.005, 0.04
"""Writes are batched for five times as long as the last one took, within these seconds."""


class Listener(Protocol):
    @property
    def addresses(self) -> Sequence[str]:
        """The one that the phones are likeliest to reach comes first."""

    def close(self) -> None: ...


class Destination(NamedTuple):
    recorder: Recorder
    document: Document
    data: Dataset


class Room:
    def __init__(self, roster: Roster, loop: EventLoop, roster_file: Path | None = None) -> None:
        """While there is no recording to keep it beside, the roster is kept in `roster_file`."""
        self.roster, self.loop, self._roster_file = roster, loop, roster_file
        self.activity = Activity()
        self.version = secrets.token_hex(4)
        """Changes when the phones have something new to show that they did not cause."""
        self.turned: Signal[[]] = Signal()
        self.saved: Signal[[]] = Signal()
        """Emitted after each batch, and after each attempt that ends in a `fault`."""
        self.fault = ""
        self._destination: Destination | None = None
        self._files: dict[Path, RecordingFile] = {}
        self._kept_in: Path | None = None
        self._recorded_names: set[str] = set()
        self._entries: list[Action] = []
        self._waiting: list[Callable[[RefusedError | None], object]] = []
        self._is_unsaved = self._is_closed = False
        self._unsaved_tokens: set[str] = set()
        self._delay = _SHORTEST_BATCH

    @property
    def names(self) -> list[str]:
        joined = self.roster.names
        return joined + sorted(self._recorded_names.difference(joined))

    def start(self, activity: Activity, destination: Destination | None = None) -> None:
        """Turn to another activity. Its recording is made at once, so that a fault shows early."""
        self.save()
        self.activity.stop()
        self.activity, self._destination, self._kept_in = activity, destination, None
        self._is_unsaved = True
        self.save()
        if destination and (recording := destination.recorder.recording(destination.document)):
            self._recorded_names.update(recording.labellers)
        self._turn()

    def join(self, name: object) -> str:
        self._require_open()
        token = self.roster.join(name, self._recorded_names)
        self._is_unsaved = True
        return token

    def screen(self, token: str) -> Screen:
        member = self._member(token)
        before, screen = member.item, self.activity.screen(member)
        if member.item != before:
            self._is_unsaved = True
            self._unsaved_tokens.add(token)
        return {"card": None, "classes": [], "name": member.name, "version": self.version} | screen

    def answer(self, token: str, card: str, answer: object) -> None:
        self._entries += self.activity.answer(self._member(token), card, answer)
        self._is_unsaved = True
        self._unsaved_tokens.add(token)

    def when_saved(self, then: Callable[[RefusedError | None], object], token: str = "") -> None:
        """Call back with None once all is on disk (or all from this token), or with the error."""
        if not self._is_unsaved or (token and token not in self._unsaved_tokens):
            then(None)
            return
        if not self._waiting:
            self.loop.call_later(self._delay, self.save)
        self._waiting.append(then)

    def save(self) -> None:
        if not self._is_unsaved or self._is_closed:
            return
        started, refusal = monotonic(), None
        try:
            self._write()
            self.fault, self._is_unsaved = "", False
            self._unsaved_tokens.clear()
        except BalafError as error:
            self.fault = str(error)
            refusal = RefusedError(Refusal.UNAVAILABLE, "The room cannot write to its disk.")
        self._delay = min(max(5 * (monotonic() - started), _SHORTEST_BATCH), _LONGEST_BATCH)
        waiting, self._waiting = self._waiting, []
        for then in waiting:
            then(refusal)
        self.saved.emit()

    def lock(self, is_locked: bool) -> None:
        self.roster.is_locked, self._is_unsaved = is_locked, True
        self.save()

    def remove(self, name: str) -> None:
        """Take a person's name and answers out of every file. Then `start` the activity anew."""
        if name not in self.names:
            raise BalafError(f'nobody here is called "{name}".')
        self.save()
        current = self._files.get(self._kept_in) if self._kept_in else None
        for recording_file in self._files.values():
            recording_file.remove(name)
            if recording_file is not current:
                recording_file.close()
        self.roster.remove(name)
        self._recorded_names.discard(name)
        for path in (*map(roster_beside, self._files), self._roster_file):
            if path and path.exists():
                self.roster.write(path)
        self.start(Activity(), self._destination)

    def close(self) -> None:
        self.save()
        self.activity.stop()
        self._is_closed = True

    def _member(self, token: str) -> Member:
        self._require_open()
        if (member := self.roster.find(token)) is None:
            raise RefusedError(Refusal.STRANGER, "That token is not known here. Join the room.")
        return member

    def _require_open(self) -> None:
        if self._is_closed:
            raise RefusedError(Refusal.UNAVAILABLE, "The room is closed.")

    def _turn(self) -> None:
        self.version = secrets.token_hex(4)
        self.turned.emit()

    def _write(self) -> None:
        """The recording goes first. After a crash between the two, no answered card is open."""
        if self._destination and (self._entries or self.fault or self._kept_in is None):
            recorder, document, data = self._destination
            entries, self._entries = self._entries, []
            recorder.add(document, data, *entries)
            written = recorder.recording_file(document)
            assert written is not None
            # A restart would not find answers that had gone to a spare file half-way.
            if not written.kept_in or (
                written.warning and self._kept_in not in (None, written.kept_in)
            ):
                raise BalafError(written.warning)
            self._kept_in, self._files[written.kept_in] = written.kept_in, written
        if path := roster_beside(self._kept_in) if self._kept_in else self._roster_file:
            self.roster.write(path)
