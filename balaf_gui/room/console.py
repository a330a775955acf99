"""A room with no window. The address goes to standard output, and all else to standard error."""

import asyncio
import signal
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

import segno

from balaf_gui.app.room.cards import PhoneCards
from balaf_gui.app.room.dealer import Dealer
from balaf_gui.app.room.room import NOBODY_CAME, PLAIN_HTTP, Destination, Room
from balaf_gui.app.room.roster import Roster, roster_beside
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.progress import silent
from balaf_gui.core.words import counted
from balaf_gui.engine.replay import NO_REPLAY
from balaf_gui.recordings.file import is_recording
from balaf_gui.recordings.opening import refuse_table
from balaf_gui.recordings.recorder import Recorder, open_file, recording_to
from balaf_gui.recordings.recording import recorded_data
from balaf_gui.room.server import RoomServer
from balaf_gui.scenario.build import build
from balaf_gui.scenario.document import Document

_PATIENCE = 60
_HELP = "Type people, aside NAME, back NAME, remove NAME, lock or unlock. Ctrl+C closes the room."
_DONE = {"remove": "Removed, with their answers.", "aside": "Set aside.", "back": "Brought back."}


def serve(file: Path, record: Path | None, host: str | None, port: int | None) -> None:
    refuse_table(file)
    record = record or (file if is_recording(file) else None)
    document, recorder = recording_to(record, file, file) if record else open_file(file)
    with closing(recorder), asyncio.Runner() as runner:
        loop, ended = runner.get_loop(), asyncio.Event()
        console = Console(document, recorder, loop)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(ended.set))
        # The room closes first, while the server can still tell the phones.
        with closing(RoomServer(console.room, host, port)) as server, closing(console.room):
            console.begin(server.addresses)
            runner.run(ended.wait())
        console.end()


class Console:
    def __init__(
        self, document: Document, recorder: Recorder, loop: asyncio.AbstractEventLoop
    ) -> None:
        self._document, self._recorder, self._loop, self._fault = document, recorder, loop, ""
        scenario, earlier = document.scenario, recorder.recording_file(document)
        kept_in = earlier.kept_in if earlier else None
        if earlier and earlier.recording.answers and not earlier.recording.is_room:
            cause = "holds one oracle's answers, not a room's. Record to another file."
            raise BalafError(cause, file=kept_in)
        stored = kept_in and roster_beside(kept_in)
        self.room = Room(Roster.read(stored) if stored and stored.exists() else Roster(), loop)
        try:
            if not scenario.oracle.is_human:
                place = ("oracle", "kind")
                cause = 'a room needs a human scenario: kind = "human".'
                raise BalafError(cause, place=place, fix=Fix("Answer yourself", place, "human"))
            data = recorded_data(
                recorder.recording(document), scenario, document.folder, silent, None
            )
            self._experiment, self._cards = build(scenario, data, document.folder), PhoneCards(data)
            self._dealer = self._new_dealer()
        except BalafError as error:
            raise document.locate(error, ()) from None

    def begin(self, addresses: list[str]) -> None:
        self.start()
        written = self._recorder.recording_file(self._document)
        assert written is not None
        if fault := self.room.fault or written.warning:
            raise BalafError(fault.partition(" Your answers")[0])
        print(addresses[0], flush=True)
        if sys.stderr.isatty():
            segno.make_qr(addresses[0]).terminal(sys.stderr, compact=True)
        _say(
            *(f"Also at {address}" for address in addresses[1:]),
            f"The answers go to {written.kept_in}.",
            *self._notices,
            PLAIN_HTTP,
            _HELP,
        )
        self.room.saved.connect(self._report_fault)
        self._loop.call_later(_PATIENCE, self._advise)
        threading.Thread(target=self._read_commands, name="balaf-console", daemon=True).start()

    def end(self) -> None:
        if written := self._recorder.recording_file(self._document):
            written.is_finished = True
        _say(f"The room is closed, with {counted(len(self._dealer.run.queries), 'answer')}.")

    def command(self, line: str) -> None:
        word, _, name = line.strip().partition(" ")
        room, answered = self.room, self._dealer.run.answered
        if word == "people":
            codes = {member.name: member.code for member in room.roster.members.values()}
            states = dict.fromkeys(self._dealer.doubted, ", doubted")
            states |= dict.fromkeys(room.set_aside, ", set aside")
            for name in room.people:
                answers = counted(len(answered.get(name, ())), "answer")
                _say(f"{name}: {answers}{states.get(name, '')}, code {codes.get(name, 'none')}")
            _say(f"{len(room.people):,} in all.")
        elif word in ("lock", "unlock"):
            room.lock(word == "lock")
            _say(f"The room is {word}ed.")
        elif word in _DONE:
            try:
                if word == "remove":
                    room.remove(name.strip())
                else:
                    room.put_aside([name.strip()], is_aside=word == "aside")
            except BalafError as error:
                _say(f"balaf: {error}")
                return
            self._dealer = self._new_dealer()
            self.start()
            _say(_DONE[word])
        elif word:
            _say(_HELP)

    def _new_dealer(self) -> Dealer:
        recording, data = self._recorder.recording(self._document), self._experiment.data
        replay = recording.replay(data) if recording and not recording.is_blank else NO_REPLAY
        self._notices = [*self._experiment.notices(), *replay.notices]
        return Dealer(self._experiment, replay, self._cards, self.room.roster)

    def start(self) -> None:
        self.room.start(self._dealer, Destination(self._recorder, self._document, self._cards.data))

    def _report_fault(self) -> None:
        before, self._fault = self._fault, self.room.fault
        if self._fault != before:
            _say(f"balaf: {self._fault}" if self._fault else "The answers are being saved again.")

    def _advise(self) -> None:
        if not self.room.roster.members:
            _say("No phone has arrived. Things to try:", *(f"- {line}" for line in NOBODY_CAME))

    def _read_commands(self) -> None:
        """A job in the background has no input, and must not be stopped for reading it."""
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])
        # Not `sys.stdin`, whose lock would be held while Python shuts down.
        with suppress(OSError, RuntimeError), open(0, errors="replace", closefd=False) as typed:
            for line in typed:
                self._loop.call_soon_threadsafe(self.command, line)


def _say(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr, flush=True)
