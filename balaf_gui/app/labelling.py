"""A person as the oracle: which card they see, and what their answer to it does.

An answer becomes an entry of the recording, which is on disk before the run takes it as an event.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from time import monotonic
from typing import Any, Literal, NamedTuple

from balaf_gui.app.editor import Editor
from balaf_gui.app.player import Player
from balaf_gui.app.signals import Signal
from balaf_gui.app.view import Page, ViewStore
from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.core.words import isolated
from balaf_gui.engine.replay import RuledGroup
from balaf_gui.explain.labelling import LabellingState
from balaf_gui.explain.spot_check import ROUND, next_to_check
from balaf_gui.explain.tray import neighbours
from balaf_gui.recordings.entries import (
    Action,
    ChangeEntry,
    FetchEntry,
    GroupEntry,
    QueryEntry,
    RelabelEntry,
    UnaskedEntry,
)
from balaf_gui.recordings.recording import asked, name_of

CLASS_KEYS = "123456789ACDEGHIJUVXO"
DONT_KNOW = "I don't know"


def answer_keys(classes: Sequence[str]) -> dict[Reply, str]:
    """Give each reply a key. A class that is named by a digit has that digit's.

    0 is always "I don't know", so the class "0" has the letter O. No command has these letters.
    """
    digits = zip("0123456789", "O123456789", strict=True)
    own = {name: key for name, key in digits if name in classes}
    free = (key for key in CLASS_KEYS if key not in own.values())
    keys: dict[Reply, str] = {y: own.get(name) or next(free) for y, name in enumerate(classes)}
    return keys | {ABSTAIN: "0"}


class ShownCard(NamedTuple):
    item: int
    answer: Reply | None
    event: Literal["query", "change", "check", "label"] | None
    """The kind of entry that an answer makes. With None, the item cannot be answered here."""
    heading: str


class LabellingSession:
    """The card is a picked item, a past answer, a spot check's item, or else the open question."""

    def __init__(self, editor: Editor, player: Player, view: ViewStore) -> None:
        self.changed: Signal[[]] = Signal()
        self.opened: Signal[[]] = Signal()
        """Emitted when the stage has other data."""
        self._editor, self._player, self._view = editor, player, view
        self.shown: ShownCard | None = None
        self._data: Dataset | None = None
        self._picked: tuple[int, int] | None = None
        """The item that the person put on the card, and the query at which they did."""
        self._goal = 0
        """The spot check goes on until it has this many answers."""
        self._since = 0.0
        self._ahead: deque[Reply] = deque()
        player.drawn.connect(self._refresh)
        editor.changed.connect(self._ahead.clear)

    @property
    def labelling(self) -> LabellingState | None:
        return self._player.snapshot.labelling if self._player.snapshot else None

    @property
    def is_unlabelled(self) -> bool:
        """A person can pick any item and spot-check only in data that has no test set."""
        data = self._player.data
        return bool(self.labelling and data and not data.has_labels)

    @property
    def new_epiphany(self) -> str | None:
        """The name of an epiphany that no answer has followed yet."""
        if snapshot := self._player.snapshot:
            for frame in snapshot.frames:
                for region, index in reversed(frame.epiphanies.items()):
                    if index == len(frame.queries) - 1:
                        return snapshot.region_names[region]
        return None

    def answer(self, reply: Reply) -> None:
        """A key that is pressed while a card loads waits for that card."""
        if self._player.is_current:
            self._answer(reply)
        elif self.labelling:
            self._ahead.append(reply)

    def decide(self, reply: Reply) -> None:
        """Answer the open question, whichever card is shown."""
        labelling, data = self.labelling, self._player.data
        if labelling and labelling.question and data:
            learner, item, after = labelling.question
            seconds, name = round(monotonic() - self._since, 2), name_of(reply, data)
            step = QueryEntry(learner=learner, item=item, answer=name, after=after, seconds=seconds)
            self._record(step)

    def review(self, item: int) -> None:
        self._picked, self._goal = (item, self._player.query), 0
        self._refresh()

    def pick(self, item: int) -> None:
        """Put an item on the card. If a learner asked about it, its answer can be changed."""
        if self.is_unlabelled:
            self._view.change(page=Page.STAGE)
            self.review(item)

    def begin_check(self) -> None:
        if (labelling := self.labelling) and self.is_unlabelled:
            self._view.change(page=Page.STAGE, tool=None)
            self.resume()
            self._goal = len(labelling.replay.unasked.checks) + ROUND
            self._refresh()

    def resume(self) -> None:
        self._picked, self._goal = None, 0
        self._player.go_live()
        self._refresh()

    def relabel(self, name: str, labels: Mapping[int, int]) -> bool:
        return self._record(RelabelEntry(name=name, answers=self._named(labels)))

    def fetch(self, like: Sequence[int]) -> tuple[int, ...]:
        labelling, data = self.labelling, self._player.data
        found = neighbours(data, like, labelling.taken) if labelling and data and like else ()
        return found if found and self._record(FetchEntry(like=like[0], fetched=found)) else ()

    def assign(self, group: RuledGroup, replies: Mapping[int, Reply]) -> bool:
        """Add items of the tray to a group, or with ⊥ send its members back."""
        entry = GroupEntry(group=group.number, name=group.name, answers=self._named(replies))
        return self._record(entry)

    def accept(self, predictions: Mapping[int, int]) -> None:
        self._record(UnaskedEntry(event="accept", answers=self._named(predictions)))

    def _named(self, replies: Mapping[int, Reply]) -> tuple[tuple[int, Any], ...]:
        """Spell the replies as a recording does."""
        data = self._player.data
        return tuple((item, name_of(y, data)) for item, y in replies.items()) if data else ()

    def _answer(self, reply: Reply) -> None:
        shown, data = self.shown, self._player.data
        if not (shown and shown.event and data):
            self._ahead.clear()
        elif shown.event == "query":
            self.decide(reply)
        elif shown.event != "change":
            self._record(UnaskedEntry(event=shown.event, answers=self._named({shown.item: reply})))
        elif shown.answer == reply:
            self.resume()
        else:
            self._record(ChangeEntry(item=shown.item, answer=name_of(reply, data)))

    def _record(self, *actions: Action) -> bool:
        """Add to the recording, unless what the person sees is out of date."""
        labelling, data = self.labelling, self._player.data
        if not (labelling and data and self._player.is_current):
            return False
        self._picked = None
        self._editor.record(data, *asked(labelling.unrecorded, data), *actions)
        return True

    def _refresh(self) -> None:
        editor, player, labelling, before = self._editor, self._player, self.labelling, self.shown
        if player.data is not self._data:
            self._data, self._picked, self._goal = player.data, None, 0
            self.opened.emit()
        if self._picked and self._picked[1] != player.query:
            self._picked = None
        self.shown = self._card()
        if self.shown != before:
            self._since = monotonic()
        if labelling and player.data and player.is_current:
            editor.recorder.begin(editor.document, player.data)
            if file := editor.recording_file:
                file.is_finished = labelling.question is None
        self.changed.emit()
        while self._ahead and player.is_current:
            self._answer(self._ahead.popleft())
        file = editor.recording_file
        if labelling and labelling.unrecorded and file and file.is_finished and file.is_written_to:
            self._record()  # No later answer will bring these steps into the file.

    def _card(self) -> ShownCard | None:
        player, snapshot, labelling = self._player, self._player.snapshot, self.labelling
        if snapshot is None or labelling is None or labelling.replay.is_room:
            return None
        if self._picked and (self.is_unlabelled or self._picked[0] in labelling.replay.answers):
            return _card_of(self._picked[0], labelling)
        if snapshot.query < labelling.edge:
            if player.is_current:
                self._goal = 0
            frames = (*snapshot.frames[player.focus : player.focus + 1], *snapshot.frames)
            return _card_of(next(f.upcoming.item for f in frames if f.upcoming), labelling)
        if self._goal:
            left = self._goal - len(labelling.replay.unasked.checks)
            item = next_to_check(snapshot.canvas.data, snapshot.scenario.seed, labelling.taken)
            if left > 0 and item is not None:
                heading = f"Spot check · {left:,} to go · it never learns from these"
                return ShownCard(item, None, "check", heading)
            self._goal = 0
            self._ahead.clear()
            self._view.change(page=Page.OUTLOOK)
        if labelling.question is None:
            return None
        learner, item, _ = labelling.question
        number = len(snapshot.frames[learner].queries) + 1
        name = isolated(snapshot.scenario.captions[learner])
        heading = f"{name} asks · query {number:,} of {snapshot.horizon:,}"
        return ShownCard(item, None, "query", heading)


def _card_of(item: int, labelling: LabellingState) -> ShownCard:
    replay, unasked, question = labelling.replay, labelling.replay.unasked, labelling.question
    if item in replay.answers:
        number = list(replay.answers).index(item) + 1
        heading = f"Your answer {number:,}. Choose again to change it."
        return ShownCard(item, replay.answers[item], "change", heading)
    if item in unasked.checks:
        heading = "From your spot check. Choose again to change it."
        return ShownCard(item, unasked.checks[item], "check", heading)
    is_free = item not in labelling.taken or (question and question.item == item)
    if is_free or item in unasked.labels:
        heading = "You picked this item. Its label spends no budget."
        return ShownCard(item, unasked.labels.get(item), "label", heading)
    heading = "This item is given, in the tray or in a group, and is not labelled here."
    return ShownCard(item, replay.replies.get(item), None, heading)
