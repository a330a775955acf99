"""What the room is doing. This plain activity has nothing to ask."""

from collections.abc import Sequence

from balaf_gui.app.room.cards import Screen
from balaf_gui.app.room.roster import Member, Refusal, RefusedError
from balaf_gui.core.errors import listed
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.recordings.entries import Action


class Activity:
    def screen(self, member: Member) -> Screen:
        return {"message": "Nothing to answer just now. Watch the projector."}

    def answer(self, member: Member, card: str, answer: object) -> Sequence[Action]:
        """Take an answer, and return the entries to add to the recording."""
        raise no_such_card()

    def undo(self, member: Member, card: str) -> Sequence[Action]:
        raise RefusedError(Refusal.STALE, "Only your latest card of your own can be taken back.")

    def stop(self) -> None:
        """End any work in the background."""


def no_such_card() -> RefusedError:
    return RefusedError(Refusal.STALE, "That card is not yours, or is no longer open.")


def reply_of(answer: object, classes: Sequence[str]) -> Reply:
    if answer is None:
        return ABSTAIN
    if not isinstance(answer, str) or answer not in classes:
        cause = f"The answer is not a class. Send one of {listed(classes, 20)}, or null."
        raise RefusedError(Refusal.INVALID, cause)
    return classes.index(answer)
