"""Cards that no learner asked for: a spot check's, and an item that the person picked."""

from collections.abc import Mapping
from functools import partial
from typing import Literal, NamedTuple

from balaf_gui.app.editor import Editor
from balaf_gui.app.labelling import LabellingSession
from balaf_gui.app.player import Player
from balaf_gui.app.signals import Signal
from balaf_gui.app.view import Page, ViewStore
from balaf_gui.core.data import Dataset
from balaf_gui.core.events import Reply
from balaf_gui.explain.labelling import LabellingState
from balaf_gui.explain.spot_check import ROUND, next_to_check
from balaf_gui.recordings.entries import UnaskedEntry


class UnaskedCard(NamedTuple):
    item: int
    answer: Reply | None
    heading: str
    event: Literal["check", "label"] | None
    """The kind of entry that an answer makes. With None, the item cannot be answered here."""


class UnaskedCards:
    """While there is a `card`, it is shown in place of the learner's question."""

    def __init__(
        self, editor: Editor, player: Player, session: LabellingSession, view: ViewStore
    ) -> None:
        self.changed: Signal[[]] = Signal()
        self.picked: Signal[[]] = Signal()
        self.opened: Signal[[]] = Signal()
        self.card: UnaskedCard | None = None
        self._player, self._session, self._view = player, session, view
        self._data: Dataset | None = None
        self._picked: int | None = None
        self._goal = 0
        """The spot check goes on until it has this many answers."""
        session.changed.connect(self._refresh)
        editor.opened.connect(self.leave)

    @property
    def labelling(self) -> LabellingState | None:
        """None unless one person labels data that has no test set."""
        labelling, data = self._session.labelling, self._player.data
        return labelling if labelling and data and not data.has_labels else None

    def begin_check(self) -> None:
        if labelling := self.labelling:
            self._picked, self._goal = None, len(labelling.replay.unasked.checks) + ROUND
            self._view.change(page=Page.STAGE, tool=None)
            self._session.resume()
            self._refresh()

    def pick(self, item: int) -> None:
        """Put an item on the card. If a learner asked about it, its answer can be changed."""
        if labelling := self.labelling:
            is_asked = item in labelling.replay.answers
            self._picked, self._goal = None if is_asked else item, 0
            self._view.change(page=Page.STAGE)
            self._session.review(item)
            self.picked.emit()

    def leave(self) -> None:
        self._picked, self._goal = None, 0
        self._refresh()

    def answer(self, reply: Reply) -> None:
        self._session.in_turn(partial(self._answer, reply))

    def _answer(self, reply: Reply) -> None:
        if (card := self.card) and card.event:
            self._picked = None
            answers = self._session.named({card.item: reply})
            self._session.record(UnaskedEntry(event=card.event, answers=answers))

    def accept(self, predictions: Mapping[int, int]) -> None:
        self._session.record(UnaskedEntry(event="accept", answers=self._session.named(predictions)))

    def _refresh(self) -> None:
        labelling, shown = self.labelling, self._session.shown
        is_review = shown and shown.answer is not None and self._picked is None
        if self._player.data is not self._data:
            self._data, self._picked, self._goal = self._player.data, None, 0
            self.opened.emit()
        if is_review and self._player.is_current:
            self._goal = 0
        self.card = None
        if labelling and self._picked is not None:
            self.card = _picked_card(labelling, self._picked)
        elif labelling and self._goal:
            self.card = self._next_check(labelling)
            if self.card is None:
                self._goal = 0
                self._view.change(page=Page.OUTLOOK)
        self.changed.emit()

    def _next_check(self, labelling: LabellingState) -> UnaskedCard | None:
        snapshot, left = self._player.snapshot, self._goal - len(labelling.replay.unasked.checks)
        assert snapshot is not None
        item = next_to_check(snapshot.canvas.data, snapshot.scenario.seed, labelling.taken)
        heading = f"Spot check · {left:,} to go · it never learns from these"
        return None if item is None or left <= 0 else UnaskedCard(item, None, heading, "check")


def _picked_card(labelling: LabellingState, item: int) -> UnaskedCard:
    unasked, question = labelling.replay.unasked, labelling.question
    if item in unasked.checks:
        heading = "From your spot check. Choose again to change it."
        return UnaskedCard(item, unasked.checks[item], heading, "check")
    is_free = item not in labelling.taken or (question and question.item == item)
    if is_free or item in unasked.labels:
        heading = "You picked this item. Its label spends no budget."
        return UnaskedCard(item, unasked.labels.get(item), heading, "label")
    heading = "This item is given, in the tray or in a group, and is not labelled here."
    return UnaskedCard(item, labelling.replay.replies.get(item), heading, None)
