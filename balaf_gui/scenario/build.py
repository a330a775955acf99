"""From a scenario to the data, the oracle and the learners that it names."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from balaf_gui.core.answers import CrowdAnswers
from balaf_gui.core.arrays import Bools, Ints
from balaf_gui.core.cache import Cache
from balaf_gui.core.data import NO_CLASS, Dataset
from balaf_gui.core.errors import BalafError, Fix, inside, nearest
from balaf_gui.core.events import ABSTAIN, SOLE_LABELLER, Ask, Given
from balaf_gui.core.files import beside
from balaf_gui.core.progress import Progress, pulse, silent
from balaf_gui.core.protocols import Learner, Oracle
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.words import counted
from balaf_gui.datasets.answers import read_answers
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.frame_file import attach_frames
from balaf_gui.features.pretrained.encoder import EncoderSource
from balaf_gui.features.represented import represent
from balaf_gui.learners.base import LearnerContext, LearnerSpec
from balaf_gui.learners.batches import batched
from balaf_gui.learners.routing import routed
from balaf_gui.models.hypotheses import whole_class
from balaf_gui.models.prior import Replies
from balaf_gui.oracles.base import SimulatedSpec
from balaf_gui.oracles.epiphany import Epiphany
from balaf_gui.oracles.labellers import CrowdOracle
from balaf_gui.oracles.recorded import Recorded, RecordedCrowd
from balaf_gui.scenario.memory import approximations, check_room
from balaf_gui.scenario.prior_file import load_prior
from balaf_gui.scenario.schema import ScenarioSpec

RecordingsReader = Callable[[Path, Dataset], tuple[CrowdAnswers, list[str]]]
"""It returns the answers in a recording or a folder of them, with notices.

A recording holds a scenario, so its reader lives in a higher layer and is handed down.
"""


@dataclass(frozen=True, eq=False)
class Experiment:
    """Everything at query 0. A run works on copies of the oracle and of its learner."""

    scenario: ScenarioSpec
    data: Dataset
    oracle: Oracle
    learners: tuple[Learner, ...]
    given: Given

    @property
    def aliases(self) -> Mapping[str, str]:
        """The pseudonyms of a recorded crowd whose names are hidden."""
        return self.oracle.aliases if isinstance(self.oracle, RecordedCrowd) else {}

    def notices(self) -> list[str]:
        """What is unusual here, in words. It runs all the same."""
        oracle = self.scenario.oracle
        notices = [*self.data.notices, *oracle.notices(self.data.raw)]
        notices += self.oracle.notices if isinstance(self.oracle, CrowdOracle) else ()
        notices += dict.fromkeys(each for spec in self.scenario.learners for each in spec.notices())
        notices += approximations(
            self.learners, min(self.scenario.queries_afforded, len(self.data.pool))
        )
        assumed = (spec.hypothesis_class(self.data.features) for spec in self.scenario.learners)
        for name in dict.fromkeys(filter(None, assumed)):
            if any(isinstance(each, SimulatedSpec) and each.noise for each in oracle.members):
                why = "the oracle's labels are noisy"
            elif not self._realizable(name):
                why = "none of them gives every true label"
            else:
                continue
            notices.append(
                f"The data is not realizable by {name}: {why}. A version-space learner may settle "
                "on a wrong answer, and its error need not be within ε."
            )
        return notices

    def _realizable(self, hypotheses: str) -> bool:
        if not self.data.has_labels:
            return True
        pool, test = self.data.pool, self.data.test
        x = np.vstack([pool.points.dense(), test.points.dense()])
        labels = np.concatenate([pool.labels, test.labels])
        rows = KeyedRandom(0, "realizable").shuffled(np.flatnonzero(labels != NO_CLASS))
        return whole_class(hypotheses, self.data.features).can_fit(x[rows], labels[rows])


def build_data(
    scenario: ScenarioSpec, folder: Path, progress: Progress = silent, cache: Cache | None = None
) -> Dataset:
    """Build the items, with the vectors that the scenario's representation gives them."""
    request = Request(scenario.seed, folder, progress, cache or Cache(), renamed=scenario.renamed)
    return represented(scenario, raw_data(scenario.dataset, request), request)


def raw_data(spec: DatasetSpec, request: Request) -> Dataset:
    with inside("dataset"):
        raw = spec.build(request)
    raw.origin = spec, replace(request, progress=silent, cache=Cache())
    return raw


def data_key(scenario: ScenarioSpec) -> Hashable:
    """Scenarios in one folder that have the same key have the same data."""
    is_answered = scenario.dataset.is_own and scenario.oracle.is_human
    return scenario.dataset, scenario.seed, scenario.model.vectors, scenario.frame, is_answered


def save_times(folder: Path, names: Iterable[str]) -> tuple[float, ...]:
    paths = [str(beside(folder, name)) for name in names]
    inner = [f"{at}/{n}" for path in paths for at, dirs, own in os.walk(path) for n in dirs + own]
    return tuple(map(os.path.getmtime, filter(os.path.exists, paths + inner)))


def represented(scenario: ScenarioSpec, data: Dataset, request: Request) -> Dataset:
    model, encoder = scenario.model, None
    if model.representation == "pretrained":
        folder = beside(request.folder, model.encoder_folder) if model.encoder_folder else None
        encoder = EncoderSource(model.encoder, folder)
    with inside("model"):
        is_raw = model.representation == "raw"
        data = data.raw if is_raw else represent(data, encoder, request.cache, request.progress)
    if scenario.frame:
        files = [beside(request.folder, name) for name in scenario.dataset.data_files.values()]
        attach_frames(data, beside(request.folder, scenario.frame), files, request)
    return data


def build(
    scenario: ScenarioSpec,
    data: Dataset,
    folder: Path = Path(),
    read_recordings: RecordingsReader | None = None,
    *,
    hides_names: bool = False,
) -> Experiment:
    data = represented(scenario, data, Request(scenario.seed, folder, lambda task, _: pulse(task)))
    if not data.has_labels:
        _require_no_truth(scenario)
    with inside("oracle"):
        oracle = _oracle(scenario, data.raw, folder, read_recordings)
    if hides_names and isinstance(oracle, RecordedCrowd):
        has_real_names = scenario.dataset.is_own or ("oracle", "path") in scenario.files
        oracle = oracle.anonymous() if has_real_names else oracle
    learners = []
    for index, spec in enumerate(scenario.learners):
        with inside("learners", index):
            context = context_for(spec, scenario, data, oracle, folder)
            if scenario.oracle.is_human and (objection := spec.objection_to_a_person()):
                raise objection
            learners.append(
                batched(routed(spec, context), spec.own_batch_size or scenario.batch_size)
            )
            if spec.fork and (fault := _fork_fault(scenario, index, data, oracle)):
                raise BalafError(fault, place=("fork",), fix=Fix("Remove the fork", (), None))
    given = _given(scenario, data, oracle)
    check_room(learners, data, scenario, len(given.labels))
    return Experiment(scenario, data, oracle, tuple(learners), given)


def _oracle(
    scenario: ScenarioSpec, data: Dataset, folder: Path, read_recordings: RecordingsReader | None
) -> Oracle:
    spec = scenario.oracle
    if not (isinstance(spec, Recorded) and spec.path):
        return spec.build(data, scenario.seed)
    path = beside(folder, spec.path)
    if os.path.isdir(path) or path.suffix.lower() == ".balaf":  # noqa: PTH112 (never raises)
        if read_recordings is None:
            raise BalafError("recordings cannot be read here. Use a table.", place=("path",))
        answers, notices = read_recordings(path, data)
    else:
        answers, notices = read_answers(spec.path, spec, data, Request(0, folder, cache=data.cache))
    if not any(own.queries for own in answers.values()):
        raise BalafError(
            " ".join(["has no answer about an item of the pool.", *notices]), file=path
        )
    return RecordedCrowd(answers, len(data.pool), notices)


def context_for(
    spec: LearnerSpec, scenario: ScenarioSpec, data: Dataset, oracle: Oracle, folder: Path
) -> LearnerContext:
    model, seed, rates = spec.own_model or scenario.model, scenario.seed, {}
    if model.vectors != scenario.model.vectors:
        keys = "representation", "encoder", "encoder_folder"
        place = "model", next(k for k in keys if getattr(model, k) != getattr(scenario.model, k))
        raise BalafError(
            "all the learners of a scenario see the same vectors. To compare representations, "
            "sweep model.representation.",
            place=place,
            fix=Fix("Use the scenario's", place, None),
        )
    if spec.knows_abstention:
        for name, items, pattern in _known_patterns(spec, oracle):
            pool = data.pool.points
            own = (pool, pattern) if items is None else (pool.take(items), pattern[items])
            rates[name] = model.known_rates(*own, seed)
    earlier = _earlier(beside(folder, spec.prior_file), data) if spec.prior_file else None
    labellers = oracle.askable if isinstance(oracle, CrowdOracle) else {}
    by_rates = bool(labellers) and spec.routing == "learned"
    crowd = labellers, by_rates, spec.shares_rates, spec.weigh_labellers
    return LearnerContext(
        data.features, model, seed, rates, earlier, *crowd, scenario.abstention_cost
    )


def _given(scenario: ScenarioSpec, data: Dataset, oracle: Oracle) -> Given:
    """Draw items of each class among those that the oracle labels. For a person, any will do."""
    if not (count := scenario.given_labels):
        return Given(data.known_labels)
    order = KeyedRandom(scenario.seed, "given labels").shuffled(np.arange(len(data.pool)))
    skips, truth = oracle.pattern(), data.pool.labels
    found: list[list[int]] = [[] for _ in data.classes]
    for item in order[(truth[order] != NO_CLASS) & (True if skips is None else ~skips[order])]:
        query = oracle.copy().answer(Ask(int(item)))
        label = int(truth[item]) if query is None else query.reply
        if label is not ABSTAIN and len(found[label]) < count:
            found[label].append(int(item))
            if all(len(items) == count for items in found):
                return Given(
                    tuple((found[y][k], y) for k in range(count) for y in range(len(found)))
                )
    fewest, name = min(zip(map(len, found), data.classes, strict=True))
    cause = f'the oracle labels only {counted(fewest, "item")} of the pool as "{name}".'
    raise BalafError(
        cause if data.has_labels else "the data has no labels to give.",
        place=("given_labels",),
        fix=Fix(f"Give {fewest} of each class", ("given_labels",), fewest),
    )


def _fork_fault(scenario: ScenarioSpec, index: int, data: Dataset, oracle: Oracle) -> str | None:
    spec = scenario.learners[index]
    assert spec.fork is not None
    fork = spec.fork
    if fork.of >= index:
        return "a fork must be of a learner that is listed before it."
    if scenario.learners[fork.of].reads_a_stream != spec.reads_a_stream:
        return "a pool learner and a stream learner cannot share their queries."
    if fork.reply and fork.reply not in (*data.classes, "⊥"):
        return f'the reply cannot be "{fork.reply}". {nearest(fork.reply, (*data.classes, "⊥"))}'
    if max(fork.epiphanies, default=-1) >= len(oracle.blind_spots):
        return f"the oracle has {len(oracle.blind_spots)} blind regions, counted from 0."
    if fork.beta is not None and not any(isinstance(e, Epiphany) for e in scenario.oracle.members):
        return "only an oracle that has epiphanies has a β to change."
    return None


def _require_no_truth(scenario: ScenarioSpec) -> None:
    if not (scenario.oracle.is_human or isinstance(scenario.oracle, Recorded)):
        raise BalafError(
            'the data has no labels, so only a person can answer: kind = "human".',
            place=("oracle", "kind"),
            fix=Fix("Answer yourself", ("oracle", "kind"), "human"),
        )
    if scenario.target:
        cause = "the data has no labels, so there is no test error to stop at."
        raise BalafError(cause, place=("target",), fix=Fix("Drop the target", ("target",), None))


def _known_patterns(spec: LearnerSpec, oracle: Oracle) -> list[tuple[str, Ints | None, Bools]]:
    """List each labeller with the items that they can be asked about, and where they abstain."""
    if isinstance(oracle, CrowdOracle):
        if spec.shares_rates:
            raise BalafError(
                "known rates are each labeller's own, so they cannot be shared.",
                place=("shared_abstention",),
                fix=Fix("Keep an r̃ for each", ("shared_abstention",), None),
            )
        return [(name, items, oracle.pattern_of(name)) for name, items in oracle.askable.items()]
    if (pattern := oracle.pattern()) is None:
        raise BalafError(
            "nobody knows in advance where a person will abstain. Let the learner find out, or "
            "give it an abstention model from an earlier run as its prior.",
            place=("known_abstention",),
            fix=Fix("Let it find out", ("known_abstention",), None),
        )
    return [(SOLE_LABELLER, None, pattern)]


def _earlier(path: Path, data: Dataset) -> Replies:
    try:
        return load_prior(path, data)
    except BalafError as error:
        place = ("abstention_prior",)
        raise BalafError(str(error), place=place, fix=Fix("Do without it", place, None)) from None
