"""Each person gets cards of their own, chosen by their own r̃ and the shared classifier.

No card waits for a slow fit. The classifier is then refitted on another thread, and cards come from
the one before, which lacks the latest labels.
"""

from collections.abc import Callable, Sequence
from time import monotonic, thread_time

from balaf_gui.app.jobs import JobRunner
from balaf_gui.app.room.activity import Activity, no_such_card, reply_of
from balaf_gui.app.room.cards import PhoneCards, Screen
from balaf_gui.app.room.roster import Member, Refusal, RefusedError, Roster
from balaf_gui.app.room.verdict import verdict
from balaf_gui.core.events import Ask, Query
from balaf_gui.engine.replay import ReplayLog
from balaf_gui.engine.room import RoomRun, room_learner
from balaf_gui.models.base import Model
from balaf_gui.models.deferred import DeferredModel
from balaf_gui.recordings.entries import Action, QueryEntry, UndoEntry
from balaf_gui.recordings.item_keys import item_with, lasting_key
from balaf_gui.recordings.recording import name_of
from balaf_gui.scenario.build import Experiment

HOLD = 60.0
"""After this many seconds an unanswered item may go to others. Its card can still be answered."""
_FEW_PEOPLE, _FEW_LABELS, _QUICK_FIT = 10, 100, 0.02
"""Below these limits (the last is in seconds) the classifier is refitted before each card."""


class Dealer(Activity):
    def __init__(
        self,
        experiment: Experiment,
        replay: ReplayLog,
        cards: PhoneCards,
        roster: Roster,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        for index in range(len(experiment.learners)):  # Each must be able to learn from a room.
            room_learner(experiment, index)
        self._experiment, self._cards, self._roster, self._clock = experiment, cards, roster, clock
        self.run = run = RoomRun(experiment, 0, replay)
        run.finish()
        self._dealt: dict[str, float] = {}
        self._verdicts: dict[str, Screen] = {}
        self._recorded = {name: dict(own.standing) for name, own in replay.people.items()}
        """All the answers, including those beyond a budget that has been lowered."""
        for member in roster.members.values():
            if member.item is not None and member.key:
                member.item = item_with(member.key, run.data)
            elif not replay.has_same_data:
                member.item = None
            item, own = member.item, self._recorded.get(member.name, {})
            is_spent = run.has_spent(run.answered.get(member.name, ()))
            if item is None or item in own or item >= len(run.data.pool) or is_spent:
                member.item = None
            else:
                run.questions.append(Ask(item, member.name))
                self._dealt[member.name] = clock()
        self._fitter = JobRunner(None, "refit")
        self._fit(run.learner.p)

    @property
    def doubted(self) -> list[str]:
        """Name those whom the latest fit takes for careless or contrary. This fits nothing."""
        judged = self._classifier.judgement if isinstance(self._classifier, DeferredModel) else None
        return [name for name in judged.names if name and judged.is_doubted(name)] if judged else []

    def screen(self, member: Member) -> Screen:
        name, run = member.name, self.run
        if member.item is None and name not in self._verdicts:
            self._deal(member)
        own = run.answered.get(name, [])
        screen: Screen = {"classes": list(run.data.classes)}
        if (recorded := self._recorded.get(name)) and not member.is_reopened:
            item, reply = next(reversed(recorded.items()))
            screen["last"] = {"card": self._card(name, item), "answer": name_of(reply, run.data)}
        if member.item is None:
            return screen | self._verdicts[name]
        screen |= self._cards.asking([member.item], [(query.item, query.reply) for query in own])
        left = max(int(run.allowance - sum(map(run.price, own))), 1)
        progress = len(own) + 1, min(len(own) + left, len(run.data.pool))
        return screen | {"card": self._open_card(member), "progress": progress}

    def answer(self, member: Member, card: str, answer: object) -> Sequence[Action]:
        name, item, data = member.name, member.item, self.run.data
        reply = reply_of(answer, data.classes)
        if item is None or card != self._open_card(member):
            earlier = reversed(self._recorded.get(name, {}).items())
            cards = ((key, r) for i, r in earlier for key in (lasting_key(data, i), i))
            before = next((r for key, r in cards if card == self._roster.card_id(name, key)), None)
            if before is None:
                raise no_such_card()
            if before != reply:
                raise RefusedError(Refusal.STALE, "That card has another answer already.")
            return ()
        query = self.run.apply(Query(item, reply, name))
        self._recorded.setdefault(name, {})[item] = reply
        member.item, member.is_reopened = None, False
        seconds = round(self._clock() - self._dealt.pop(name), 2)
        return [QueryEntry.of(query, name_of(reply, data), learner=0, seconds=seconds)]

    def undo(self, member: Member, card: str) -> Sequence[Action]:
        """The run learns afresh without that answer. That takes no fit, since fits are deferred."""
        name, recorded, before = member.name, self._recorded.get(member.name), self.run
        if member.is_reopened and card == self._open_card(member):
            return ()
        if not recorded or card != self._card(name, next(reversed(recorded))):
            return super().undo(member, card)
        item, _ = recorded.popitem()
        self.run = run = RoomRun(self._experiment, 0)
        for query in before.queries:
            if (query.labeller, query.item) != (name, item):
                run.apply(query)
        run.questions = [
            *(ask for ask in before.questions if ask.labeller != name),
            Ask(item, name),
        ]
        member.item, member.key, member.is_reopened = item, lasting_key(run.data, item), True
        self._dealt[name] = self._clock()
        self._verdicts.pop(name, None)
        keys = ((item, member.key),) if run.data.identity else ()
        return [UndoEntry(event="take-back", labeller=name, keys=keys)]

    def stop(self) -> None:
        self._fitter.cancel(2.0)

    def _card(self, name: str, item: int) -> str:
        return self._roster.card_id(name, lasting_key(self.run.data, item))

    def _open_card(self, member: Member) -> str:
        return self._roster.card_id(member.name, member.key or member.item)

    def _deal(self, member: Member) -> None:
        run, now = self.run, self._clock()
        run.questions = [each for each in run.questions if now - self._dealt[each.labeller] < HOLD]
        self._catch_up()
        if isinstance(move := run.ask(member.name, self._classifier), Ask):
            member.item, self._dealt[member.name] = move.item, now
            member.key, member.is_reopened = lasting_key(run.data, move.item), False
        else:
            self._verdicts[member.name] = verdict(self._experiment, run, member.name, self._cards)

    def _catch_up(self) -> None:
        latest = self.run.learner.p
        if latest is self._classifier or self._fitter.is_busy:
            return
        is_small = len(self._roster.members) <= _FEW_PEOPLE and len(latest.items) <= _FEW_LABELS
        if is_small and self._cost < _QUICK_FIT:
            self._fit(latest)
            return

        def fit_and_rest(_: object) -> None:
            self._fit(latest)
            self._fitter.rest(9 * self._cost)

        self._fitter.submit(fit_and_rest)

    def _fit(self, model: Model) -> None:
        started = thread_time()
        model.probabilities(self.run.learner.pool)
        self._classifier, self._cost = model, thread_time() - started
