"""A person as the oracle: which card they see, and what their answer to it does.

An answer becomes an entry of the recording, which is on disk before the run takes it as an event.
"""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from time import monotonic
from typing import Any, NamedTuple

from balaf_gui.app.editor import Editor
from balaf_gui.app.player import Player
from balaf_gui.app.signals import Signal
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.engine.replay import RuledGroup
from balaf_gui.explain.labelling import LabellingState
from balaf_gui.explain.tray import neighbours
from balaf_gui.recordings.entries import (
    Action,
    ChangeEntry,
    FetchEntry,
    GroupEntry,
    QueryEntry,
    RelabelEntry,
)
from balaf_gui.recordings.recording import asked, name_of

CLASS_KEYS = "123456789ACDEGHIJUVXO"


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
    """None if this is the open question."""


class LabellingSession:
    def __init__(self, editor: Editor, player: Player) -> None:
        self.changed: Signal[[]] = Signal()
        self._editor, self._player = editor, player
        self.shown: ShownCard | None = None
        self._reviewed: tuple[int, int] | None = None
        """The item under review, and the query at which it was picked."""
        self._since = 0.0
        self._ahead: deque[Callable[[], object]] = deque()
        player.drawn.connect(self._refresh)
        editor.changed.connect(self._ahead.clear)

    @property
    def labelling(self) -> LabellingState | None:
        return self._player.snapshot.labelling if self._player.snapshot else None

    def answer(self, reply: Reply) -> None:
        self.in_turn(partial(self._answer, reply))

    def in_turn(self, answer: Callable[[], object]) -> None:
        """A key that is pressed while a card loads waits for that card."""
        if self._player.is_current:
            answer()
        elif self.labelling:
            self._ahead.append(answer)

    def review(self, item: int) -> None:
        self._reviewed = item, self._player.query
        self._refresh()

    def resume(self) -> None:
        self._reviewed = None
        self._player.go_live()

    def relabel(self, name: str, labels: Mapping[int, int]) -> bool:
        return self.record(RelabelEntry(name=name, answers=self.named(labels)))

    def fetch(self, like: Sequence[int]) -> tuple[int, ...]:
        labelling, data = self.labelling, self._player.data
        if not (labelling and data and like):
            return ()
        found = neighbours(data, like, labelling.taken)
        is_done = found and self.record(FetchEntry(like=like[0], fetched=found))
        return found if is_done else ()

    def assign(self, group: RuledGroup, replies: Mapping[int, Reply]) -> bool:
        """Add items of the tray to a group, or with ⊥ send its members back."""
        entry = GroupEntry(group=group.number, name=group.name, answers=self.named(replies))
        return self.record(entry)

    def named(self, replies: Mapping[int, Reply]) -> tuple[tuple[int, Any], ...]:
        """Spell the replies as a recording does."""
        data = self._player.data
        return tuple((item, name_of(y, data)) for item, y in replies.items()) if data else ()

    def record(self, action: Action) -> bool:
        """Add to the recording, unless what the person sees is out of date."""
        if is_current := self._player.is_current:
            self._record(action)
        return is_current

    def _answer(self, reply: Reply) -> None:
        labelling, shown, data = self.labelling, self.shown, self._player.data
        if not (labelling and shown and data):
            self._ahead.clear()
        elif shown.answer == reply:
            self.resume()
        elif shown.answer is not None:
            self._record(ChangeEntry(item=shown.item, answer=name_of(reply, data)))
        else:
            self.decide(reply)

    def decide(self, reply: Reply) -> None:
        """Answer the open question, whichever card is shown."""
        labelling, data = self.labelling, self._player.data
        if labelling and labelling.question and data:
            learner, item, after = labelling.question
            seconds, name = round(monotonic() - self._since, 2), name_of(reply, data)
            step = QueryEntry(learner=learner, item=item, answer=name, after=after, seconds=seconds)
            self._record(step)

    def _record(self, *actions: Action) -> None:
        labelling, data = self.labelling, self._player.data
        assert labelling is not None
        assert data is not None
        self._reviewed = None
        self._editor.record(data, *asked(labelling.unrecorded, data), *actions)

    def _refresh(self) -> None:
        editor, labelling, before = self._editor, self.labelling, self.shown
        self.shown = self._card()
        if self.shown != before:
            self._since = monotonic()
        data = self._player.data
        if labelling and data and self._player.is_current:
            editor.recorder.begin(editor.document, data)
            if file := editor.recording_file:
                file.is_finished = labelling.question is None
        self.changed.emit()
        if labelling and self._player.is_current:
            while self._ahead:
                self._ahead.popleft()()
                if not self._player.is_current:
                    return
            file = editor.recording_file
            if labelling.unrecorded and not labelling.question and file and file.is_written_to:
                self._record()  # No later answer will bring these steps into the file.

    def _card(self) -> ShownCard | None:
        player, labelling = self._player, self.labelling
        if labelling is None or labelling.replay.is_room or player.snapshot is None:
            return None
        answers, frames = labelling.replay.answers, player.snapshot.frames
        if self._reviewed and self._reviewed[0] in answers and self._reviewed[1] == player.query:
            return ShownCard(self._reviewed[0], answers[self._reviewed[0]])
        self._reviewed = None
        if player.snapshot.query < labelling.edge:
            in_turn = (*frames[player.focus : player.focus + 1], *frames)
            item = next(frame.upcoming.item for frame in in_turn if frame.upcoming)
            return ShownCard(item, answers[item])
        return ShownCard(labelling.question.item, None) if labelling.question else None
