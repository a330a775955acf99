"""Ask and tell on arrays. It is a thin layer over the engine's `Run`, with the caller as oracle."""

import sys
from collections.abc import Hashable, Iterable
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from balaf_gui.api.inputs import Inputs
from balaf_gui.api.registry import model_of
from balaf_gui.api.scenarios import plain, warn_of
from balaf_gui.core.arrays import Floats
from balaf_gui.core.errors import BalafError, listed, nearest
from balaf_gui.core.events import (
    ABSTAIN,
    SOLE_LABELLER,
    Ask,
    Event,
    Given,
    Pass,
    Query,
    Reply,
    Stop,
)
from balaf_gui.core.plug_ins import named
from balaf_gui.core.spec import keyword, parameters
from balaf_gui.datasets.frames import needs_preparing
from balaf_gui.engine.run import Run
from balaf_gui.explain.learners import layers_of
from balaf_gui.explain.predictions import abstention_rates
from balaf_gui.learners import LEARNERS
from balaf_gui.learners.batches import choose_batch, for_batch
from balaf_gui.models.estimator import checked_clone, is_pipeline, settings
from balaf_gui.models.spec import ModelSpec
from balaf_gui.oracles.human import HumanOracle
from balaf_gui.scenario.build import context_for
from balaf_gui.scenario.memory import approximations
from balaf_gui.scenario.schema import FORMAT, ScenarioSpec
from balaf_gui.scenario.validation import validate


class ActiveLearner:
    """It chooses rows of X to be labelled, and learns from labels and from "I don't know".

    Further keywords are the keys of the learner's kind and of a scenario's `[model]`.
    """

    def __init__(
        self,
        X: Any,
        classes: Iterable[Hashable],
        kind: str = "balaf-robust",
        seed: int = 0,
        *,
        estimator: Any = None,
        abstention_estimator: Any = None,
        **keys: Any,
    ) -> None:
        self.classes = _checked_classes(classes)
        self._numbers = {name: number for number, name in enumerate(self.classes)}
        given = {"classifier": estimator, "abstention_classifier": abstention_estimator}
        self._estimators = {
            key: self._with_numbered_classes(own) for key, own in given.items() if own is not None
        }
        self._scenario = _scenario(kind, seed, keys, self._estimators, needs_preparing(X))
        self._inputs = Inputs(X, any(map(is_pipeline, self._estimators.values())))
        self._replies: dict[tuple[int, str], Reply] = {}
        """Each is a labeller's reply to a row."""
        self._told: list[tuple[int, str]] = []
        """These are its keys in the order of telling, where a correction comes again."""
        self._prepare()
        self._replay([], [])
        notices = [*self._data.notices, *self._scenario.learners[0].notices()]
        warn_of(notices + approximations([self._blank], 0))

    @property
    def answers(self) -> dict[int, Any]:
        """These are the rows that were told, in that order, each with its latest class or None."""
        told = ((item, self._replies[item, name]) for item, name in self._told)
        labels = {item: self.classes[y] for item, y in told if y is not ABSTAIN}
        return {item: labels.get(item) for item, _ in self._replies}

    def ask(self) -> int | None:
        """Return the row to label next, or None if none is left. It stays until it is told."""
        return next(iter(self.ask_batch(1)), None)

    def ask_batch(self, count: int) -> list[int]:
        """Return up to this many rows that differ, starting with those that are still open."""
        if not _is_whole(count) or count < 0:
            raise BalafError(f"the size of a batch must be a whole number from 0, not {count!r}.")
        run = self._run
        _, name = next(reversed(self._told), (0, SOLE_LABELLER))  # Who answered last goes on.
        with self._threads.limit(limits=1):
            if not self._reads_a_stream:
                chooser, more = for_batch(run.learner, count), count - len(run.questions)
                run.questions += choose_batch(chooser, more, run.questions, name)
            while len(run.questions) < count and not isinstance(move := run.ask(name), Stop):
                if isinstance(move, Ask) and (move.item, name) in self._replies:
                    self._close(move)
        return [question.item for question in run.questions[:count]]

    def tell(self, item: int, label: Any, labeller: str = SOLE_LABELLER) -> None:
        """Give a row's class, or None for ⊥. A labeller's second reply replaces their first."""
        if not _is_whole(item) or not 0 <= item < len(self._data.pool):
            raise BalafError(f"{item!r} is not a row of X, from 0 to {len(self._data.pool) - 1}.")
        if not isinstance(labeller, str):
            raise BalafError(f"a labeller's name must be a text, not {labeller!r}.")
        name = SOLE_LABELLER if self._reads_a_stream else str(labeller)
        item, reply, run = int(item), self._reply(label), self._run
        is_open = any((each.item, each.labeller) == (item, name) for each in run.questions)
        run.questions = [question for question in run.questions if question.item != item]
        with self._threads.limit(limits=1):
            earlier = self._replies.get((item, name))
            if earlier is not None and not is_open:
                if earlier != reply:
                    self._correct(item, name, reply)
            elif is_open or not self._reads_a_stream:
                run.apply(Query(item, reply, name))
            elif reply is not ABSTAIN:
                run.apply(Given(((item, reply),)))
        self._replies[item, name] = reply
        self._told.append((item, name))

    def predict(self, Z: Any) -> Any:
        """Return an array with the likeliest class of each row. A tie goes to the first class."""
        classifier = self._run.learner.classifier
        scores = (
            classifier.scores(self._points(Z)) if self._reads_a_stream else self.predict_proba(Z)
        )
        names = np.fromiter(self.classes, dtype=object)
        if len({type(name) for name in names}) == 1 and np.isscalar(names[0]):
            names = np.array(self.classes)
        return names[scores.argmax(axis=1)]

    def predict_proba(self, Z: Any) -> Floats:
        """Return p(y|x), with a column for each class in the order of `classes`."""
        learner, points = self._run.learner, self._points(Z)
        if self._reads_a_stream:
            return np.array(layers_of(learner, points).belief.probabilities)
        return np.array(learner.classifier.probabilities(points))  # type: ignore[attr-defined]

    def predict_abstention(self, Z: Any) -> Floats:
        """Return r̃(x), the chance of ⊥. If the learner has none, one is fitted to the replies."""
        replies = [Query(item, reply, name) for (item, name), reply in self._replies.items()]
        learner, points, seed = self._run.learner, self._points(Z), self._scenario.seed
        return abstention_rates(learner, replies, self._model, self._data, seed, points)

    def __getstate__(self) -> dict[str, Any]:
        """A copy is made of the arguments and the events, and learns them again."""
        own = ("classes", "_numbers", "_estimators", "_scenario", "_inputs", "_replies", "_told")
        log = {"_events": self._run.events, "_questions": self._run.questions}
        return {name: getattr(self, name) for name in own} | log

    def __setstate__(self, state: dict[str, Any]) -> None:
        events, questions = state.pop("_events"), state.pop("_questions")
        vars(self).update(state)
        self._prepare()
        self._replies, self._told = dict(self._replies), list(self._told)
        self._replay(events, list(questions))

    def _prepare(self) -> None:
        scenario, spec = self._scenario, self._scenario.learners[0]
        given = {key: named(model_of(e), "estimator")() for key, e in self._estimators.items()}
        self._model: ModelSpec = (spec.own_model or scenario.model).model_copy(update=given)
        self._data, self._points = self._inputs.prepared(scenario, len(self.classes))
        self._reads_a_stream = spec.reads_a_stream
        self._threads = ThreadpoolController().select(user_api="blas")
        """More threads would change the rounding, and so the ties."""
        with self._threads.limit(limits=1):
            context = context_for(spec, scenario, self._data, HumanOracle({}), Path())
            self._blank = spec.build(replace(context, model=self._model))

    def _replay(self, events: list[Event], questions: list[Ask]) -> None:
        run = Run(self._blank.copy(), HumanOracle({}), self._data, sys.maxsize)
        with self._threads.limit(limits=1):
            for event in events:
                run.apply(event)
        self._run, run.questions = run, questions

    def _correct(self, item: int, labeller: str, reply: Reply) -> None:
        """Learn everything again, as if this had been the row's reply from the start."""
        past, own = self._run.events, Query(item, self._replies[item, labeller], labeller)
        events = [e for e in past if not (isinstance(e, Given) and e.labels[0][0] == item)]
        if asked := [k for k, event in enumerate(events) if event == own]:
            events[asked[-1]] = own._replace(reply=reply)
        elif reply is not ABSTAIN:
            events.append(Given(((item, reply),)))
        self._replay(events, self._run.questions)

    def _close(self, question: Ask) -> None:
        """The stream has come to a row that was told before. A label has been learned already."""
        if self._replies[question.item, SOLE_LABELLER] is ABSTAIN:
            self._run.apply(Query(question.item, ABSTAIN))
        else:
            self._run.questions.remove(question)
            self._run.apply(Pass(1))

    def _reply(self, label: Any) -> Reply:
        if label is None:
            return ABSTAIN
        if isinstance(label, np.ndarray) and not label.ndim:
            label = label.item()
        try:
            return self._numbers[label]
        except (KeyError, TypeError):
            names = listed(map(repr, self.classes), 20)
            cause = f'{label!r} is not a class. Give one of {names}, or None for "I don\'t know".'
            raise BalafError(cause) from None

    def _with_numbered_classes(self, estimator: Any) -> Any:
        """A classifier is fitted to the numbers of the classes, so its weights must name those."""
        own = checked_clone(estimator)
        for key, weights in settings(own, "class_weight").items():
            if isinstance(weights, dict) and weights.keys() <= self._numbers.keys():
                own.set_params(**{key: {self._numbers[y]: w for y, w in weights.items()}})
        return own


def _is_whole(number: object) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)


def _checked_classes(classes: Any) -> tuple[Any, ...]:
    try:
        if isinstance(classes, str | bytes | set | frozenset):
            raise TypeError
        names = tuple(each.item() if isinstance(each, np.generic) else each for each in classes)
        distinct = set(names)
    except TypeError:
        raise BalafError('classes must be a list, such as ["apple", "pear"].') from None
    if len(names) < 2 or len(distinct) < len(names):
        raise BalafError("classes must list at least two, and none twice.")
    if any(name is None or name != name for name in names):
        raise BalafError('None and NaN cannot be classes. None stands for "I don\'t know".')
    return names


def _scenario(
    kind: str, seed: int, keys: dict[str, Any], estimators: dict[str, Any], is_table: bool
) -> ScenarioSpec:
    """Validate the keywords as the tables of a scenario, so that they mean just the same."""
    if keyword(kind) not in LEARNERS:
        raise BalafError(f'there is no kind "{kind}". {nearest(kind, LEARNERS)}')
    own, shared = parameters(LEARNERS[keyword(kind)]).keys() - {"fork"}, parameters(ModelSpec)
    for key, value in keys.items():
        if key not in own and key not in shared:
            known = [*sorted(own), *shared, "estimator", "abstention_estimator"]
            raise BalafError(f'"{kind}" has no key "{key}". {nearest(key, known)}')
        if key in estimators or hasattr(value, "fit"):
            given = key.replace("classifier", "estimator")
            raise BalafError(f"give either a name as {key}, or a classifier as {given}.")
    keys = plain(keys)
    usual = "auto" if is_table else "raw"
    if (keys.get("representation", usual) == "raw") == is_table:
        why = "needs auto or pretrained" if is_table else "is used as it is, so it has no other"
        raise BalafError(f"X {why}.", place=("representation",))
    tables = {"format": FORMAT, "seed": plain(seed), "dataset": {"kind": "arrays"}}
    tables["oracle"] = {"kind": "human"}
    tables["model"] = {"representation": usual} | {k: keys[k] for k in keys.keys() - own}
    tables["learners"] = [{"kind": kind} | {key: keys[key] for key in keys.keys() & own}]
    try:
        scenario = validate(tables)
    except BalafError as error:
        error.place = error.place[{"learners": 2, "model": 1}.get(str(error.place[0]), 0) :]
        raise
    spec = scenario.learners[0]
    if spec.reads_a_stream and (objection := spec.objection_to_a_person()):
        raise objection
    if spec.reads_a_stream and "classifier" in estimators | keys:
        raise BalafError(f'"{kind}" has a classifier of its own, and can use no other.')
    if spec.kind == "balaf-lookahead" and "abstention_classifier" in estimators | keys:
        raise BalafError(f'"{kind}" has a model of ⊥ of its own, and can use no other.')
    return scenario
