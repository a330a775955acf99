"""How the people who labelled a dataset answered the items that this person was asked."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, Reply


class ItemVotes(NamedTuple):
    item: int
    own: Reply
    """This is the person's reply, before any epiphany."""
    votes: Counter[Reply]

    def share(self, reply: Reply) -> float:
        return self.votes[reply] / self.votes.total()


def crowd_votes(data: Dataset, replies: Mapping[int, Reply]) -> list[ItemVotes]:
    """List the items that the crowd answered too, starting with those that it skipped most."""
    people = [own.standing for own in (data.crowd_answers or {}).values()]
    rows = (
        ItemVotes(item, reply, Counter(own[item] for own in people if item in own))
        for item, reply in replies.items()
    )
    return sorted((row for row in rows if row.votes), key=lambda row: -row.share(ABSTAIN))


def crowd_summary(rows: Sequence[ItemVotes]) -> str:
    agreed = sum(row.votes[row.own] == max(row.votes.values()) for row in rows)
    words = f"You gave the crowd's commonest reply on {agreed} of {len(rows)}."
    for did, skipped in (("you did not know", True), ("you gave a class", False)):
        if shares := [row.share(ABSTAIN) for row in rows if (row.own is ABSTAIN) == skipped]:
            words += f" Where {did}, {sum(shares) / len(shares):.0%} of its replies were ⊥."
    return words
