"""A lesson's question on the phones. The guesses are kept with the roster."""

from collections.abc import Sequence

from balaf_gui.app.room.activity import Activity, no_such_card
from balaf_gui.app.room.cards import PhoneMap, Screen
from balaf_gui.app.room.roster import Guess, Member, Refusal, RefusedError, Roster
from balaf_gui.core.errors import listed
from balaf_gui.core.events import Reply
from balaf_gui.lessons.markup import plain
from balaf_gui.lessons.schema import Scene
from balaf_gui.recordings.entries import Action


class Prediction(Activity):
    def __init__(
        self,
        scene: Scene,
        roster: Roster,
        *,
        is_revealed: bool = False,
        phone_map: PhoneMap | None = None,
        known: Sequence[tuple[int, Reply]] = (),
    ) -> None:
        self.scene, self.is_revealed, self.map, self._roster = scene, is_revealed, phone_map, roster
        asked = scene.question, scene.scenario, scene.set, scene.choices, scene.number, scene.tap
        self._id = roster.card_id("prediction", *asked)
        self._screen: Screen = {"card": self._id, "question": plain(scene.question), "stays": True}
        if phone_map:
            self._screen |= {"kind": "tap", "map": phone_map.showing((), known)}
        elif scene.number:
            self._screen |= {"kind": "number", "range": scene.number}
        else:
            self._screen |= {"kind": "choice", "classes": list(scene.choices)}

    @property
    def guesses(self) -> list[Guess]:
        members = self._roster.members.values()
        return [member.guesses[self._id] for member in members if self._id in member.guesses]

    def screen(self, member: Member) -> Screen:
        guess = member.guesses.get(self._id)
        if not self.is_revealed:
            return self._screen | ({} if guess is None else {"chosen": guess})
        said = (
            f"{words} {value if isinstance(value, str) else format(value, ',.10g')}. "
            for words, value in (("You guessed:", guess), ("The result:", self.scene.result))
            if isinstance(value, str | float)
        )
        return {
            "question": self._screen["question"],
            "message": f"{''.join(said)}Watch the projector.",
        }

    def answer(self, member: Member, card: str, answer: object) -> Sequence[Action]:
        if card != self._id or self.is_revealed:
            raise no_such_card()
        member.guesses[self._id] = self._checked(answer)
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
