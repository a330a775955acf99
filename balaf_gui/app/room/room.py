"""An open room: its people, what they are doing, and what of that is not yet on disk.

All of it happens on the application's thread. A front end acts on it there, and replies to the
phone only `when_saved`. Whatever arrives within a moment is written together, with one sync.
"""

import secrets
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from time import monotonic
from typing import Literal, NamedTuple, Protocol

from balaf_gui.app.room.activity import Activity
from balaf_gui.app.room.cards import Screen
from balaf_gui.app.room.roster import Member, Refusal, RefusedError, Roster, roster_beside
from balaf_gui.app.signals import EventLoop, Signal
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import pseudonym
from balaf_gui.recordings.entries import Action, UndoEntry
from balaf_gui.recordings.recorder import Recorder, RecordingFile
from balaf_gui.scenario.document import Document

PLAIN_HTTP = "The traffic is plain HTTP: others on this network could read names and answers."
NOBODY_CAME = (
    "Let Python accept incoming connections in this computer's firewall.",
    "The phones must be on the same network. Campus and guest Wi-Fi often keep devices apart.",
    "If so, put this computer and the phones on a hotspot, and choose its address.",
    "Or run `balaf room` on a department's server that the phones can reach.",
)
_SHORTEST_BATCH, _LONGEST_BATCH = 0.005, 0.04
"""Writes are batched for five times as long as the last one took, within these seconds."""


class Listener(Protocol):
    @property
    def addresses(self) -> Sequence[str]:
        """The one that the phones are likeliest to reach comes first."""

    @property
    def networks(self) -> dict[str, str]:
        """The hosts that it may move to, with their adapters' names."""

    def move(self, host: str) -> None: ...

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
        self.set_aside: set[str] = set()
        self.is_closed = False
        self._recorded_numbers: dict[str, int] = {}
        self._entries: list[Action] = []
        self._waiting: list[Callable[[RefusedError | None], object]] = []
        self._is_unsaved = False
        self._unsaved_tokens: set[str] = set()
        self._delay = _SHORTEST_BATCH

    @property
    def people(self) -> dict[str, int]:
        """Each name has its number. Some may be in a recording, and not have joined."""
        return self._recorded_numbers | {m.name: m.number for m in self.roster.members.values()}

    def start(self, activity: Activity, destination: Destination | None = None) -> None:
        """Turn to another activity. Its recording is made at once, so that a fault shows early."""
        self.save()
        self.activity.stop()
        self.activity, self._destination, self._kept_in = activity, destination, None
        recording = destination.recorder.recording(destination.document) if destination else None
        self.set_aside = recording.set_aside if recording else set()
        self._recorded_numbers |= recording.labellers if recording else {}
        self.roster.adopt(recording.labellers if recording else {})
        self._is_unsaved = True
        self.save()
        self._turn()

    def join(self, name: object, key: object = None, code: object = None) -> str:
        self.require_open()
        token = self.roster.join(name, self._recorded_numbers, key, code)
        self._is_unsaved = True
        return token

    def screen(self, token: str) -> Screen:
        member = self._member(token)
        before, screen = member.item, self._activity_of(member).screen(member)
        if member.item != before:
            self._note(token, ())
        if member.name in self.set_aside:
            screen = {"message": "The lecturer has set your answers aside for now."}
        who = {"name": member.name, "alias": pseudonym(member.number - 1), "code": member.code}
        return {"card": None, "classes": [], "version": self.version} | who | screen

    def answer(self, token: str, card: str, answer: object) -> Screen:
        member = self._member(token)
        self._note(token, self._activity_of(member).answer(member, card, answer))
        return self.screen(token)

    def undo(self, token: str, card: str) -> Screen:
        member = self._member(token)
        self._note(token, self._activity_of(member).undo(member, card))
        return self.screen(token)

    def when_saved(self, then: Callable[[RefusedError | None], object], token: str = "") -> None:
        """Call back with None once all is on disk (or all from this token), or with the error."""
        if not self._is_unsaved or (token and token not in self._unsaved_tokens):
            then(None)
            return
        if not self._waiting:
            self.loop.call_later(self._delay, self.save)
        self._waiting.append(then)

    def save(self) -> None:
        if not self._is_unsaved or self.is_closed:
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

    def put_aside(self, names: Iterable[str], *, is_aside: bool = True) -> None:
        """Keep people's answers from the learners, or bring them back. Then `start` anew."""
        if self._destination is None:
            raise BalafError("there are no answers to set aside just now.")
        for name in names:
            event: Literal["set-aside", "bring-back"] = "set-aside" if is_aside else "bring-back"
            self._entries.append(UndoEntry(event=event, labeller=name, person=self._number(name)))
        self._is_unsaved = True
        self.start(Activity(), self._destination)

    def remove(self, name: str) -> None:
        """Take a person's name and answers out of every file. Then `start` the activity anew."""
        self._number(name)
        self.save()
        current = self._files.get(self._kept_in) if self._kept_in else None
        for recording_file in self._files.values():
            recording_file.remove(name)
            if recording_file is not current:
                recording_file.close()
        self.roster.members = {key: m for key, m in self.roster.members.items() if m.name != name}
        self._recorded_numbers.pop(name, None)
        for path in (*map(roster_beside, self._files), self._roster_file):
            if path and path.exists():
                self.roster.write(path)
        self.start(Activity(), self._destination)

    def close(self) -> None:
        self.save()
        self.activity.stop()
        self.is_closed = True
        self._turn()

    def require_open(self) -> None:
        if self.is_closed:
            raise RefusedError(Refusal.UNAVAILABLE, "The room is closed.")

    def _number(self, name: str) -> int:
        if name not in self.people:
            raise BalafError(f'nobody here is called "{name}".')
        return self.people[name]

    def _activity_of(self, member: Member) -> Activity:
        return Activity() if member.name in self.set_aside else self.activity

    def _note(self, token: str, entries: Iterable[Action]) -> None:
        number = self._member(token).number
        self._entries += (entry.model_copy(update={"person": number}) for entry in entries)
        self._is_unsaved = True
        self._unsaved_tokens.add(token)

    def _member(self, token: str) -> Member:
        self.require_open()
        if (member := self.roster.find(token)) is None:
            raise RefusedError(Refusal.STRANGER, "That token is not known here. Join the room.")
        return member

    def _turn(self) -> None:
        self.version = secrets.token_hex(4)
        self.turned.emit()

    def _write(self) -> None:
        """The recording goes first. After a crash between the two, no answered card is open."""
        if self._destination and (self._entries or self.fault or self._kept_in is None):
            recorder, document, data = self._destination
            entries, self._entries = self._entries, []
            written = recorder.add(document, data, *entries)
            # A restart would not find answers that had gone to a spare file half-way.
            if not written.kept_in or (
                written.warning and self._kept_in not in (None, written.kept_in)
            ):
                raise BalafError(written.warning)
            self._kept_in, self._files[written.kept_in] = written.kept_in, written
        if path := roster_beside(self._kept_in) if self._kept_in else self._roster_file:
            self.roster.write(path)
