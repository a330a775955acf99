"""A lesson's question on the phones: a vote and, if the lecturer wants, a discussion and another.

The votes are kept with the roster.
"""

from collections.abc import Sequence
from pathlib import Path

from balaf_gui.app.room.activity import Activity
from balaf_gui.app.room.cards import PhoneMap, Screen
from balaf_gui.app.room.roster import AskedQuestion, Guess, Member, Refusal, RefusedError, Roster
from balaf_gui.core.errors import listed
from balaf_gui.core.events import Reply
from balaf_gui.core.files import write_csv
from balaf_gui.lessons.schema import Scene
from balaf_gui.recordings.entries import Action

_SECOND = "-again"


def question_id(scene: Scene, roster: Roster) -> str:
    asked = scene.question, scene.scenario, scene.set, scene.choices, scene.number, scene.tap
    return roster.card_id("prediction", *asked, scene.first_query, scene.step, scene.follow)


def votes_on(scene: Scene, roster: Roster) -> list[list[Guess]]:
    """Return the first round's votes and the second's."""
    first, members = question_id(scene, roster), roster.members.values()
    return [[m.guesses[id] for m in members if id in m.guesses] for id in (first, first + _SECOND)]


def save_votes(roster: Roster, path: Path) -> None:
    rows = []
    for id, asked in roster.questions.items():
        for member in roster.members.values():
            votes = member.guesses.get(id), member.guesses.get(id + _SECOND)
            if votes != (None, None):
                rows.append((asked.words, member.name, *votes, asked.result))
    write_csv(path, ("question", "student", "first vote", "second vote", "result"), rows)


class Prediction(Activity):
    def __init__(
        self,
        scene: Scene,
        roster: Roster,
        words: str,
        result: str | float | None = None,
        *,
        is_revealed: bool = False,
        phone_map: PhoneMap | None = None,
        known: Sequence[tuple[int, Reply]] = (),
    ) -> None:
        """`words` and `result` are the scene's, with their live numbers filled in."""
        self.scene, self.is_revealed, self.map, self._result = scene, is_revealed, phone_map, result
        self._id = question_id(scene, roster)
        self.asked = roster.questions.setdefault(self._id, AskedQuestion(words=words))
        self.asked.words = words
        self.asked.result = self.asked.result if result is None else result
        self._screen: Screen = {"question": words}
        if phone_map:
            self._screen |= {"kind": "tap", "map": phone_map.showing((), known)}
        elif scene.number:
            self._screen |= {"kind": "number", "range": scene.number}
        else:
            self._screen |= {"kind": "choice", "classes": list(scene.choices)}

    @property
    def open_card(self) -> str | None:
        cards = {"first vote": self._id, "second vote": self._id + _SECOND}
        return None if self.is_revealed else cards.get(self.asked.phase)

    def screen(self, member: Member) -> Screen:
        if card := self.open_card:
            chosen = {"chosen": member.guesses[card]} if card in member.guesses else {}
            again = {"message": "Vote again, even if you have not changed your mind."}
            return self._screen | {"card": card} | chosen | ({} if card == self._id else again)
        values = {
            "Your vote:": member.guesses.get(self._id),
            "Your second vote:": member.guesses.get(self._id + _SECOND),
            "The result:": self._result,
        }
        said = "".join(
            f"{words} {value if isinstance(value, str) else format(value, ',.10g')}.\n"
            for words, value in values.items()
            if isinstance(value, str | float)
        )
        task = "Watch the projector." if self.is_revealed else "Talk it over with a neighbour."
        return {"question": self.asked.words, "message": said + task}

    def answer(self, member: Member, card: str, answer: object) -> Sequence[Action]:
        if card != self.open_card:
            raise RefusedError(Refusal.STALE, "That vote came too late, and was not counted.")
        member.guesses[card] = self._checked(answer)
        return ()

    def _checked(self, answer: object) -> Guess:
        if self.map:
            if isinstance(answer, list) and len(answer) == 2:
                return _number(answer[0], 0, 1), _number(answer[1], 0, 1)
            raise RefusedError(Refusal.INVALID, "A tap is two numbers from 0 to 1.")
        if self.scene.number:
            return _number(answer, *self.scene.number)
        if isinstance(answer, str) and answer in self.scene.choices:
            return answer
        raise RefusedError(Refusal.INVALID, f"Choose one of {listed(self.scene.choices, 8)}.")


def _number(value: object, low: float, high: float) -> float:
    if isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high:
        return float(value)
    raise RefusedError(Refusal.INVALID, f"Give a number from {low:,.10g} to {high:,.10g}.")
