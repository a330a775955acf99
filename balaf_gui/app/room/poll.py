"""Everyone answers one card, or votes on a group from the tray. A vote can be changed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from time import monotonic

from balaf_gui.app.room.activity import Activity, no_such_card, reply_of
from balaf_gui.app.room.cards import PhoneCards, Screen
from balaf_gui.app.room.roster import Member, Roster
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.recordings.entries import Action, VoteEntry
from balaf_gui.recordings.item_keys import lasting_key
from balaf_gui.recordings.recording import name_of

_MAX_SHOWN = 12


def majority(votes: Iterable[Reply]) -> Reply:
    counts = Counter(votes)
    return next((reply for reply, n in counts.items() if 2 * n > counts.total()), ABSTAIN)


def _ballot(vote: VoteEntry) -> tuple[str, str | None, float, int | None]:
    """One vote on a group is a row of entries that differ only in their items."""
    return vote.labeller, vote.answer, vote.seconds, None if vote.is_second else vote.item


class Poll(Activity):
    def __init__(
        self,
        cards: PhoneCards,
        roster: Roster,
        items: tuple[int, ...],
        earlier: Iterable[VoteEntry] = (),
        known: Iterable[tuple[int, Reply]] = (),
        group: str | None = None,
        tray: Iterable[int] = (),
    ) -> None:
        """`known` are the room's replies so far. A `group` is the name of items from the tray."""
        self.items, self.group, self._data = items, group, cards.data
        self.votes: dict[str, Reply] = {
            name: reply_of(answer, self._data.classes)
            for (name, answer, *_), entries in groupby(earlier, _ballot)
            if {(e.item, e.is_second) for e in entries} == {(i, group is not None) for i in items}
            and answer in (None, *self._data.classes)
        }
        keys = [lasting_key(self._data, item) for item in items]
        self._id, self._since = roster.card_id("poll", keys, group), monotonic()
        self._screen = cards.asking(items[:_MAX_SHOWN], known, tray) | {"card": self._id}
        if group is not None:
            self._screen["question"] = f"Talk it over: which class is “{group}”?"

    @property
    def tally(self) -> dict[Reply, int]:
        counts = Counter(self.votes.values())
        replies: list[Reply] = [*range(len(self._data.classes)), ABSTAIN]
        return {reply: counts[reply] for reply in replies}

    @property
    def result(self) -> Reply:
        return majority(self.votes.values())

    def screen(self, member: Member) -> Screen:
        if (vote := self.votes.get(member.name)) is None:
            return self._screen
        return self._screen | {"chosen": name_of(vote, self._data)}

    def answer(self, member: Member, card: str, answer: object) -> Sequence[Action]:
        if card != self._id:
            raise no_such_card()
        reply = reply_of(answer, self._data.classes)
        if self.votes.get(member.name) == reply:
            return ()
        self.votes[member.name] = reply
        return [
            VoteEntry(
                labeller=member.name,
                item=item,
                answer=name_of(reply, self._data),
                seconds=round(monotonic() - self._since, 2),
                is_second=self.group is not None,
            )
            for item in self.items
        ]
