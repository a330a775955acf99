"""The window's room. Its activity follows what is on the projector."""

from collections.abc import Callable, Iterable
from functools import partial
from time import monotonic, strftime, time

from balaf_gui.app.editor import Editor
from balaf_gui.app.labelling import LabellingSession
from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.app.player import Player
from balaf_gui.app.room.activity import Activity
from balaf_gui.app.room.cards import PhoneCards, PhoneMap
from balaf_gui.app.room.dealer import Dealer
from balaf_gui.app.room.poll import Poll
from balaf_gui.app.room.prediction import Prediction, save_votes
from balaf_gui.app.room.room import Destination, Listener, Room
from balaf_gui.app.room.roster import Roster, roster_beside
from balaf_gui.app.signals import EventLoop, Signal, Ticker
from balaf_gui.app.view import ViewStore
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN
from balaf_gui.core.files import answers_folder, why
from balaf_gui.engine.replay import NO_REPLAY
from balaf_gui.engine.room import room_learner
from balaf_gui.explain.canvas import Canvas
from balaf_gui.lessons.markup import plain
from balaf_gui.lessons.schema import Scene
from balaf_gui.scenario.build import Experiment, build

_TICK = 0.1
_LECTURE = 4 * 3600
"""A room with no recording that was left open by a crash is continued within this many seconds."""
_IDLE = "idle"
Wanted = tuple[object, Callable[[], Activity]]
"""A key that identifies an activity, and a function that makes it."""


class RoomHost:
    def __init__(
        self,
        editor: Editor,
        player: Player,
        labelling: LabellingSession,
        view: ViewStore,
        loop: EventLoop,
    ) -> None:
        self.serve: Callable[[Room], Listener] | None = None
        """Starts a web server. The command line provides it, since that is another front end."""
        self.turned: Signal[[]] = Signal()
        self.counted: Signal[[]] = Signal()
        """Emitted when people have joined or answered, at most a few times a second."""
        self.told: Signal[[str]] = Signal()
        self.room: Room | None = None
        self.roster: Roster | None = None
        """It outlasts a closing of the room, with its people and their votes."""
        self.listener: Listener | None = None
        self.own_cards = False
        self._editor, self._player, self._labelling = editor, player, labelling
        self._view, self._loop = view, loop
        self._roster_file = answers_folder() / ".lecture.room"
        self._key: object = None
        self._group: tuple[str, tuple[int, ...]] | None = None
        self._cards = Cache(1)
        self._has_news = False
        self._drawn: object = None
        self._drawing_since = self._rests_until = 0.0
        self._ticker = Ticker(loop, self._tick)
        editor.opened.connect(self._adopt_recording)
        for signal in (editor.changed, editor.recorded, player.drawn):
            signal.connect(self._follow)
        view.watch(self._follow, "lesson", "scene_index", "is_revealed", "has_played", "backdrop")

    @property
    def poll(self) -> Poll | None:
        return self.room.activity if self.room and isinstance(self.room.activity, Poll) else None

    @property
    def prediction(self) -> Prediction | None:
        activity = self.room.activity if self.room else None
        return activity if isinstance(activity, Prediction) else None

    @property
    def doubted(self) -> list[str]:
        activity = self.room.activity if self.room else None
        return activity.doubted if isinstance(activity, Dealer) else []

    @property
    def is_dealing(self) -> bool:
        """Whether each person answers their own cards, now or in this recording."""
        recording = self._editor.recording
        is_live = self.room is not None and self.own_cards and self._editor.is_labelling
        return is_live or bool(recording and recording.is_room)

    def open(self) -> None:
        """No port is open before this. If the recording had a room, its people can return."""
        if self.room:
            return
        if self.serve is None:
            raise BalafError("this window was started without a web server. Start it with `balaf`.")
        room = Room(self._roster(), self._loop, self._roster_file)
        self.listener, self.room, self._key = self.serve(room), room, None
        self.roster = room.roster
        self._drawn = self._editor.recording
        room.saved.connect(self._note_news)
        self._adopt_recording()
        self._follow()
        self._ticker.start(_TICK)

    def close(self) -> None:
        if self.room and self.listener:
            self._ticker.stop()
            self.room.close()
            self.listener.close()
            self.room = self.listener = self._group = None
            self._editor.recorded.emit()
            self.turned.emit()

    def end(self) -> None:
        """Close the room for good. A lesson's votes go to the answers folder as a table."""
        self.close()
        if self.roster:
            self._put_away(self.roster)

    def begins_afresh(self, *, own_cards: bool) -> bool:
        """A recording holds either polls or own cards, so switching may begin a new one."""
        recording = self._editor.recording
        if recording is None or not (recording.answers or recording.is_room):
            return False
        return recording.is_room != own_cards

    def choose(self, *, own_cards: bool) -> None:
        editor, data = self._editor, self._player.data
        if self.room is None or own_cards == self.own_cards:
            return
        if own_cards and data and editor.is_labelling:
            experiment = self._experiment()
            for index in range(len(experiment.learners)):
                room_learner(experiment, index)
        self.room.start(Activity())
        self.own_cards, self._group, self._key = own_cards, None, None
        kept = editor.recording_file
        if kept and self.begins_afresh(own_cards=own_cards):
            self.told.emit(f"A new recording begins. The earlier answers stay in {kept.kept_in}.")
            editor.start_afresh()
        self._follow()

    def lock(self, is_locked: bool) -> None:
        if self.room:
            self.room.lock(is_locked)
            self.turned.emit()

    def remove(self, name: str) -> None:
        if self.room:
            self.room.remove(name)
            self._key = None
            self._editor.recorded.emit()

    def put_aside(self, names: Iterable[str], *, is_aside: bool = True) -> None:
        if self.room:
            self.room.put_aside(names, is_aside=is_aside)
            self._key = None
            self._editor.recorded.emit()

    def put_to_vote(self, name: str, items: tuple[int, ...]) -> None:
        self._group = (name, items) if items else None
        self._labelling.resume()
        self._follow()

    def settle(self) -> None:
        """The majority is the reply. For a group, a class is an epiphany and ⊥ changes nothing."""
        poll, prediction = self.poll, self.prediction
        if self.room and prediction and not prediction.is_revealed:
            asked = prediction.asked  # A lesson's question goes on to its next phase instead.
            asked.phase = "discussion" if asked.phase == "first vote" else "second vote"
            self.room.start(prediction)
            self.turned.emit()
        if not (self.room and poll and poll.votes and self._player.is_current):
            return
        self.room.save()
        self._group, result = None, poll.result
        if poll.group is None:
            self._labelling.decide(result)
        elif result is not ABSTAIN:
            self._labelling.relabel(poll.group, dict.fromkeys(poll.items, result))
        else:
            self.told.emit("No class has a majority, so the group stays in the tray.")
            self._follow()

    def _roster(self) -> Roster:
        kept, own = self._editor.recording_file, self._roster_file
        try:
            own.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BalafError(f"cannot be made: {why(error)}.", file=own.parent) from error
        earlier = self.roster or (Roster.read(own) if own.exists() else None)
        is_recent = own.exists() and time() - own.stat().st_mtime < _LECTURE
        roster = earlier if earlier and (self.roster or is_recent) else Roster()
        if kept and kept.kept_in and roster_beside(kept.kept_in).exists():
            stored = Roster.read(roster_beside(kept.kept_in))
            if self.roster is None or stored.code != self.roster.code:
                roster = stored
        if earlier and earlier is not roster:
            self._put_away(earlier)
        return roster

    def _put_away(self, roster: Roster) -> None:
        """Free the room file. If the votes cannot be saved first, it keeps them and this raises."""
        if any(member.guesses for member in roster.members.values()):
            save_votes(roster, table := answers_folder() / strftime("votes-%Y-%m-%d-%H%M%S.csv"))
            self.told.emit(f"The earlier votes are saved in {table}.")
        self._roster_file.unlink(missing_ok=True)

    def _adopt_recording(self) -> None:
        recording, self._group = self._editor.recording, None
        if recording and (recording.answers or recording.is_room):
            self.own_cards = recording.is_room

    def _follow(self) -> None:
        if self.room is None or (wanted := self._wanted()) is None or wanted[0] == self._key:
            return
        editor, data = self._editor, self._player.data
        try:
            self.room.save()
            activity = wanted[1]()
        except BalafError as error:
            activity = Activity()
            self._player.failed.emit(error)
        if data and wanted[0] != _IDLE and not isinstance(activity, Prediction):
            self.room.start(activity, Destination(editor.recorder, editor.document, data))
        else:
            self.room.start(activity)
        self._key = (self._wanted() or wanted)[0]  # Starting may have made the recording's file.
        self.turned.emit()

    def _wanted(self) -> Wanted | None:
        """Return None while the activity can stay, until the worker has caught up."""
        editor, player, state = self._editor, self._player, self._view.state
        scene, snapshot, scenario = state.scene, player.snapshot, editor.document.scenario
        if scene and scene.is_for_phones and not (state.is_revealed and editor.is_labelling):
            return self._prediction(scene, is_revealed=state.is_revealed)
        if not (snapshot and snapshot.labelling and snapshot.scenario == scenario):
            return _IDLE, Activity
        where = editor.openings, scenario, snapshot.canvas.data, id(editor.recording_file)
        if self.own_cards:
            return ("own cards", where), partial(self._dealer, snapshot.canvas)
        if not player.is_current:
            return None
        labelling = snapshot.labelling
        if self._group and not {*self._group[1]} <= {i for each in labelling.tray for i in each}:
            self._group = None
        if not (self._group or labelling.question):
            return ("finished", where), Activity
        asked = (labelling.question.item,) if labelling.question else ()
        group, items = self._group or (None, asked)

        def poll() -> Activity:
            assert self.room is not None
            votes = editor.recording.votes(snapshot.canvas.data) if editor.recording else []
            cards, known = self._phone_cards(snapshot.canvas), labelling.replay.answers.items()
            return Poll(cards, self.room.roster, items, votes, known, group, labelling.replay.tray)

        return ("poll", where, group, items, len(labelling.evidence)), poll

    def _prediction(self, scene: Scene, *, is_revealed: bool) -> Wanted:
        assert self.room is not None
        snapshot = self._player.snapshot
        numbers = LiveNumbers(snapshot, self._view.state)
        said = plain(scene.question, numbers.words), numbers.result
        make = partial(Prediction, scene, self.room.roster, *said, is_revealed=is_revealed)
        if not scene.tap:
            return (scene, is_revealed, said), make
        if snapshot is None or snapshot.scenario != self._editor.document.scenario:
            return _IDLE, Activity
        queries = snapshot.frames[self._player.focus].queries[: scene.start or 0]
        known, canvas = [(query.item, query.reply) for query in queries], snapshot.canvas
        key = scene, is_revealed, said, canvas, known
        return key, lambda: make(phone_map=PhoneMap(canvas), known=known)

    def _dealer(self, canvas: Canvas) -> Dealer:
        assert self.room is not None
        recording = self._editor.recording
        if recording and recording.answers and not recording.is_room:
            raise BalafError("these are one oracle's answers. Choose Edit › Answer afresh first.")
        replay = recording.replay(canvas.data) if recording else NO_REPLAY
        return Dealer(self._experiment(), replay, self._phone_cards(canvas), self.room.roster)

    def _experiment(self) -> Experiment:
        """Build a new one, since the worker's must not be used from another thread."""
        document, data = self._editor.document, self._player.data
        assert data is not None
        return build(document.scenario, data, document.folder)

    def _phone_cards(self, canvas: Canvas) -> PhoneCards:
        return self._cards.get(canvas.data, lambda: PhoneCards(canvas.data, canvas))

    def _note_news(self) -> None:
        self._has_news = True

    def _tick(self) -> None:
        """The stage is redrawn for half of the time at most, and not while it shows the past."""
        editor, player, now = self._editor, self._player, monotonic()
        if self._has_news:
            self._has_news = False
            self.counted.emit()
        if player.is_busy:
            self._rests_until = now + (now - (self._drawing_since or now))
            return
        self._drawing_since = 0.0
        is_due = now >= self._rests_until and self._view.state.is_live
        if is_due and self.is_dealing and self._drawn is not editor.recording:
            self._drawn, self._drawing_since = editor.recording, now
            editor.recorded.emit()
