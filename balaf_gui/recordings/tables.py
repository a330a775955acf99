"""A run's labels and predictions are saved as a table, in which each row names its source."""

from collections.abc import Iterator
from functools import partial
from itertools import compress
from pathlib import Path
from statistics import mode

import numpy as np

from balaf_gui.core.data import Card, Dataset
from balaf_gui.core.events import ABSTAIN, Query, Reply
from balaf_gui.core.files import write_csv
from balaf_gui.datasets.finite import Finite, SourceRow
from balaf_gui.explain.predictions import COLUMNS, PREDICTED, UNKNOWN, Predictions
from balaf_gui.explain.session import Session
from balaf_gui.learners.pool import pool_learner
from balaf_gui.models.reliability import judge
from balaf_gui.scenario.build import Experiment

_DESCRIBED_CHARACTERS = 300


def describe(card: Card) -> str:
    """Put an item in one line, which ends in … if there is more."""
    cells = ", ".join(f"{name} {value}" for name, value in card.cells[:12])
    line = " ".join(": ".join(filter(None, (card.title, card.text or cells))).split())
    is_cut = len(line) > _DESCRIBED_CHARACTERS or (len(card.cells) > 12 and not card.text)
    return f"{line[: _DESCRIBED_CHARACTERS - 1]}…" if is_cut else line


def source_rows(data: Dataset, items: set[int], *, held_out: bool = False) -> Iterator[SourceRow]:
    """Give these items in the order of their source, with the rows held out from it if asked."""
    if isinstance(data.raw, Finite):
        return data.raw.source_rows(items, held_out=held_out)
    return (SourceRow(item, None, (data.source(item),), data.card(item)) for item in sorted(items))


def with_source(data: Dataset, header: tuple[str, ...]) -> tuple[str, ...]:
    """Add the names of the columns that `SourceRow.cells` fills."""
    names = data.raw.id_columns if isinstance(data.raw, Finite) else ()
    taken = {*header, "source"}
    return (*header, "source", *(f"source {name}" if name in taken else name for name in names))


def _commonest(queries: list[Query]) -> dict[int, Reply]:
    """Give each item the label that it got most often, and ⊥ only if it got none."""
    labels: dict[int, list[Reply]] = {}
    for query in queries:
        labels.setdefault(query.item, []).extend([query.reply] * (query.reply is not ABSTAIN))
    return {item: mode(own) if own else ABSTAIN for item, own in labels.items()}


def _consensus_of_all(experiment: Experiment) -> dict[int, tuple[str, float]]:
    """Judge all the answers that came with the data. Test rows are numbered after the pool."""
    data, scenario = experiment.data, experiment.scenario
    labels = [
        (first + item, reply, name)
        for first, people in ((0, data.crowd_answers), (len(data.pool), data.raw.test_answers))
        for name, own in (people or {}).items()
        for item, reply in own.standing.items()
        if reply is not ABSTAIN
    ]
    if not (labels and scenario.oracle.is_crowd):
        return {}
    items, said, names = zip(*labels, strict=True)
    kernel = scenario.model.label_kernel(data.pool.points)
    points = data.pool.points.followed_by(data.test.points)
    judged = judge(kernel, points, len(data.classes), np.array(items), np.array(said), names)
    return {
        item: (data.classes[chances.argmax()], round(float(chances.max()), 4))
        for item in judged.items.tolist()
        if (chances := judged.chances_of(item)) is not None
    }


def save_labels(session: Session, learner: int, query: int, path: Path) -> None:
    """Write a row for each item, with its reply, or else with what the model makes of it."""
    data = session.experiment.data
    history = session.histories[learner]
    query = min(query, len(history))
    replies = _commonest(history.run.standing(query))
    own = pool_learner(history.learner_at(query))
    if judged := own and own.judgement:
        replies |= zip(judged.items.tolist(), judged.consensus.argmax(axis=1).tolist(), strict=True)
    checks, picked, accepted = session.replay.unasked
    if query == len(history):  # With the answers that other learners got.
        replies = {**session.replay.replies, **replies}
    replies = {**checks, **picked, **replies}
    given = dict(session.experiment.given.labels)
    replies |= given
    items, model = sorted({*range(len(data.pool)), *replies}), history.learner_at(query)
    predict = partial(Predictions.of, session.experiment, learner, model, history.events_to(query))
    made = predict(data.points_of(items))
    of_items = dict(zip(items, made.cells(data.classes), strict=True))
    unknown, of_test, rows = set(compress(items, made.is_unknown)), None, []
    whole = _consensus_of_all(session.experiment)
    more = ("consensus of all", "chance of consensus") if whole else ()
    cells: tuple[object, ...]
    for item, test_row, source, card in source_rows(data, set(items), held_out=True):
        if item is None:
            assert test_row is not None
            of_test = of_test or predict(data.test.points).cells(data.classes)
            cells = "held out for testing", "", *of_test[test_row]
        elif (reply := replies.get(item)) is ABSTAIN:
            cells = "did not know", "", *of_items[item]
        elif reply is not None:
            status = "given" if item in given else "spot check" if item in checks else "labelled"
            chances = judged.chances_of(item) if judged else None
            sureness = "" if chances is None else round(float(chances[reply]), 4)
            cells = status, data.classes[reply], "", sureness, ""
        elif item in accepted:
            cells = PREDICTED, data.classes[accepted[item]], *of_items[item]
        else:
            cells = UNKNOWN if item in unknown else "not asked", "", *of_items[item]
        number = len(data.pool) + (test_row or 0) if item is None else item
        rows.append((item, describe(card), *cells, *whole.get(number, [""] * len(more)), *source))
    header = "item", "description", "status", "label", *COLUMNS, *more
    write_csv(path, with_source(data, header), rows)
