"""Ask and tell, and scenarios that are made of arrays."""

import copy
import json
import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from balaf_gui import api
from balaf_gui.api import ActiveLearner, BalafError, Scenario
from balaf_gui.cli import main
from balaf_gui.core.events import ABSTAIN
from balaf_gui.learners import LEARNERS
from tests.helpers import reference_probabilities

X = np.random.default_rng(0).normal(size=(80, 2)).round(3)
FRUIT = ["pear", "apple"]
Y = np.array(FRUIT)[(X[:, 0] + X[:, 1] > 0).astype(int)]
KINDS = [kind for kind in LEARNERS if kind not in ("by-hand", "epical-showing")]


class Frame:
    """All that is used of a data frame."""

    def __init__(self, **columns):
        self.columns, self._values = list(columns), np.column_stack(list(columns.values()))

    def __array__(self, dtype=None, copy=None):
        return self._values


def taught(replies, *args, **keys):
    learner = ActiveLearner(*(args or (X, FRUIT)), **keys)
    for item, label in replies:
        learner.tell(item, label)
    return learner


def beliefs(learner):
    return np.column_stack([learner.predict_proba(X), learner.predict_abstention(X)])


@pytest.mark.parametrize(
    ("own", "model"),
    [({"kind": kind}, {}) for kind in KINDS]
    + [
        ({"kind": "balaf-worst", "revisits": True}, {"kernel": "linear", "prior_variance": 1.0}),
        ({"kind": "balaf-average"}, {"classifier": {"kind": "forest", "trees": 3}}),
    ],
    ids=str,
)
def test_it_asks_what_the_command_asks(own, model, tmp_path, capsys):
    for name in ("pool", "test"):
        rows = (f"{a},{b},{label}\n" for (a, b), label in zip(X, Y, strict=True))
        (tmp_path / f"{name}.csv").write_text("a,b,label\n" + "".join(rows))
    table = {"kind": "table", "path": tmp_path / "pool.csv", "test_path": tmp_path / "test.csv"}
    Scenario.from_tables(
        dataset=table | {"standardize": False, "classes": FRUIT},
        oracle={"kind": "hard", "fraction": 0.3},
        learners=[own],
        model=model,
        seed=7,
        budget=15,
    ).save(tmp_path / "s.toml")
    assert main(["run", str(tmp_path / "s.toml"), "--json"]) == 0
    (run,) = json.loads(capsys.readouterr().out)["runs"]
    learner = ActiveLearner(X, FRUIT, seed=7, **own, **model)
    assert len(run["events"]) > 5
    for event in run["events"]:
        assert learner.ask() == learner.ask() == event["item"]
        learner.tell(event["item"], event["answer"])
    if own["kind"].startswith("balaf"):
        assert np.mean(learner.predict(X) == Y) == pytest.approx(run["accuracy"])


def test_its_two_models_are_scikit_learns_fits():
    replies = [(i, None if i % 3 == 0 else Y[i]) for i in range(20)]
    rows = np.array([i for i, label in replies if label])
    p = reference_probabilities(X[rows], (Y[rows] == "apple").astype(int), 2, X, 2.0)
    r = reference_probabilities(X[:20], (np.arange(20) % 3 == 0).astype(int), 2, X, 2.0)
    for kind in ("balaf-average", "gibbs"):
        learner = taught(replies, kind=kind, kernel="linear", prior_variance=2)
        assert np.allclose(beliefs(learner), np.column_stack([p, r[:, 1]]), atol=1e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_any_row_may_be_told_and_corrected_and_none_is_asked_twice(kind):
    learner = ActiveLearner(X[:12], FRUIT, kind)
    assert np.allclose(learner.predict_proba(X).sum(axis=1), 1)
    assert np.allclose(learner.predict_abstention(X), 0.5)
    first = learner.ask()
    other, skipped = (first + 1) % 12, (first + 2) % 12
    for item, label in ((other, "pear"), (other, "apple"), (other, Y[other]), (skipped, None)):
        learner.tell(item, label)
    assert learner.ask() == first
    learner.tell(first, None)
    learner.tell(np.int64(first), Y[first])
    straight = ActiveLearner(X[:12], FRUIT, kind)
    straight.ask()
    for item, label in learner.answers.items():
        straight.tell(item, label)
    assert np.allclose(beliefs(learner), beliefs(straight), atol=1e-5)
    while (item := learner.ask()) is not None:
        assert item not in learner.answers
        learner.tell(item, Y[item])
    assert LEARNERS[kind].reads_a_stream or len(learner.answers) == 12
    assert learner.ask_batch(3) == []


def test_a_batch_is_the_best_distinct_rows_and_stays_open():
    learner = taught([(0, Y[0]), (1, None), (2, Y[2])], kind="balaf-average", diverse_batches=False)
    p, r = learner.predict_proba(X), learner.predict_abstention(X)
    gain = 1 - r**2 - (1 - r) ** 2 * (p**2).sum(axis=1)
    batch = learner.ask_batch(5)
    assert batch == (3 + np.argsort(-gain[3:]))[:5].tolist()
    learner.tell(batch[1], None)
    assert learner.ask_batch(4) == [batch[0], *batch[2:]]
    assert len(set(learner.ask_batch(1000))) == 76


@pytest.mark.parametrize("form", [sparse.coo_matrix, sparse.lil_array, sparse.csc_array, list])
def test_every_form_of_matrix_gives_the_same(form):
    wide = np.random.default_rng(1).poisson(0.5, (30, 200))
    replies = [(0, "pear"), (1, None), (2, "apple")]
    dense, other = taught(replies, wide, FRUIT), taught(replies, form(wide), FRUIT)
    assert np.allclose(dense.predict_proba(form(wide)), other.predict_proba(wide))
    assert dense.ask() == other.ask()
    assert other.predict(wide[:0]).shape == (0,)


def test_it_keeps_a_copy_and_matches_columns_by_name():
    mine, replies = X.copy(), [(0, "pear"), (1, "apple")]
    learner = ActiveLearner(mine, FRUIT)
    mine[:] = 0
    for reply in replies:
        learner.tell(*reply)
    learner.predict_proba(X)[:] = 0
    framed = taught(replies, Frame(a=X[:, 0], b=X[:, 1]), FRUIT)
    assert np.allclose(learner.predict_proba(X), framed.predict_proba(Frame(b=X[:, 1], a=X[:, 0])))
    with pytest.raises(BalafError, match="has the columns a, c"):
        framed.predict(Frame(a=X[:, 0], c=X[:, 1]))


@pytest.mark.parametrize("classes", [np.array([7, 0]), [True, False], [1, "1"], [(0, 1), (1, 0)]])
def test_classes_need_not_be_text(classes):
    learner = taught([(0, classes[1]), (1, classes[0])], [[0.0], [1.0]], classes)
    assert learner.predict([[0.0], [1.0]]).tolist() == [classes[1], classes[0]]


def test_an_estimator_is_used_with_its_class_weights_and_survives_a_copy():
    estimator = LogisticRegression(class_weight={"pear": 9, "apple": 1})
    learner = taught(enumerate(Y[:20]), estimator=estimator)
    theirs = estimator.fit(X[:20], Y[:20]).predict_proba(X)[:, ::-1]
    assert np.allclose(learner.predict_proba(X), theirs, atol=1e-3)
    learner = taught(enumerate(Y[:9]), abstention_estimator=RandomForestClassifier(3))
    batch = learner.ask_batch(2)
    for twin in (copy.copy(learner), copy.deepcopy(learner), pickle.loads(pickle.dumps(learner))):
        assert np.array_equal(beliefs(twin), beliefs(learner))
        twin.tell(batch[0], None)
        assert (twin.ask(), learner.ask(), len(learner.answers)) == (batch[1], batch[0], 9)


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda: ActiveLearner([[1, 2], [3, np.nan]], FRUIT), "NaN in row 1, column 1"),
        (lambda: ActiveLearner(sparse.csr_array([[0, 0], [np.inf, 0]]), FRUIT), "row 1, column 0"),
        (lambda: ActiveLearner([["a", 2]], FRUIT), "table of numbers"),
        (lambda: ActiveLearner([[1], [1, 2]], FRUIT), "table of numbers"),
        (lambda: ActiveLearner(X[:, 0], FRUIT), r"shape is \(80,\)"),
        (lambda: ActiveLearner(X[:0], FRUIT), "no rows"),
        (lambda: ActiveLearner(X, "ab"), "must be a list"),
        (lambda: ActiveLearner(X, Y), "none twice"),
        (lambda: ActiveLearner(X, ["a", None]), "None and NaN"),
        (lambda: ActiveLearner(X, FRUIT, "gibs"), 'Did you mean "gibbs"'),
        (lambda: ActiveLearner(X, FRUIT, kernal="rbf"), 'Did you mean "kernel"'),
        (lambda: ActiveLearner(X, FRUIT, prior_variance=-1), "^prior_variance: must be at least"),
        (lambda: ActiveLearner(X, FRUIT, seed=-1), "^seed"),
        (
            lambda: ActiveLearner(X, FRUIT, "balaf-worst", known_abstention=True),
            "nobody knows in advance",
        ),
        (lambda: ActiveLearner(X, FRUIT, "epical-showing"), "simulated oracle"),
        (lambda: ActiveLearner(X, FRUIT, "epical", estimator=LogisticRegression()), "of its own"),
        (lambda: ActiveLearner(X, FRUIT, classifier=LogisticRegression()), "as estimator"),
        (lambda: taught([(-1, "pear")]), "not a row"),
        (lambda: taught([(None, "pear")]), "not a row"),
        (lambda: taught([(1.0, "pear")]), "not a row"),
        (lambda: taught([(0, "plum")]), "'plum' is not a class"),
        (lambda: taught([(0, np.nan)]), "or None for"),
        (lambda: taught([]).ask_batch(-1), "whole number"),
        (lambda: taught([]).predict(np.ones((2, 3))), "3 columns, and X has 2"),
        (lambda: Scenario.from_arrays(X, Y[1:]), "a label for each of 80 rows"),
        (lambda: Scenario.from_arrays(X, X[:, 0]), "2 to 20 classes"),
        (lambda: Scenario.from_arrays(X, Y, X), "both X_test and y_test"),
        (lambda: Scenario.from_arrays(X, Y, classes=["pear", "aple"]), 'mean "apple"'),
        (lambda: Scenario.from_arrays(X, Y, budgt=3), '^budgt: .*mean "budget"'),
        (
            lambda: Scenario.from_arrays(X, Y, model={"classifier": LogisticRegression()}),
            "register",
        ),
        (lambda: api.run(Scenario.from_arrays(X, Y, oracle="column")), "^oracle: this oracle"),
    ],
)
def test_bad_input_is_refused_in_words(act, words):
    with pytest.raises(BalafError, match=words):
        act()


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix])
def test_a_scenario_of_arrays_is_the_same_when_saved_or_made_again(form, tmp_path):
    wide, y = form(np.hstack([X, X**2])), np.where(X[:, 0] > 1, np.nan, Y == "pear")

    def made(labels=y):
        return Scenario.from_arrays(wide, labels, wide, labels, budget=9, sweep={"trials": 2})

    (run,) = api.run(made())
    learner = ActiveLearner(wide, [0, 1])
    for event in run["events"]:
        label = None if np.isnan(y[item := learner.ask()]) else int(y[item])
        assert event == {"item": item, "answer": None if label is None else str(label)}
        learner.tell(item, label)
    made().save(tmp_path / "s.toml")
    assert 'path = "s-arrays.npz"' in (tmp_path / "s.toml").read_text()
    rows = api.sweep(made(), tmp_path / "out", jobs=1)
    assert rows[0]["auac"] == run["auac"]
    assert api.sweep(api.load(tmp_path / "s.toml"), tmp_path / "out", jobs=1) == rows
    with pytest.raises(BalafError, match="other data"):
        api.sweep(made(1 - y), tmp_path / "out", jobs=1)


def test_a_file_that_is_not_plain_arrays_is_refused(tmp_path):
    np.savez(tmp_path / "pickled.npz", X=X, y=Y.astype(object))
    np.savez(tmp_path / "unnamed.npz", X, Y)
    (tmp_path / "text.npz").write_text("1,2")
    for name, words in (
        ("pickled", "plain numbers"),
        ("unnamed", "no array X"),
        ("text", "not an"),
    ):
        dataset = {"kind": "arrays", "path": tmp_path / f"{name}.npz"}
        with pytest.raises(BalafError, match=f"{name}.npz: .*{words}"):
            api.run(Scenario.from_tables(dataset=dataset))


def test_a_named_labellers_reply_is_their_own():
    learner = ActiveLearner(X, FRUIT)
    learner.tell(first := learner.ask(), None, labeller="ann")
    assert learner.ask() != first
    learner.tell(first, "pear", labeller="bo")
    learner.tell(first, "apple", labeller="cy")
    learner.tell(first, "apple", labeller="bo")
    told = [(query.labeller, query.reply) for query in copy.deepcopy(learner)._run.queries]
    assert told == [("ann", ABSTAIN), ("bo", 1), ("cy", 1)]
    assert (learner.answers, learner.predict(X[[first]]).tolist()) == ({first: "apple"}, ["apple"])
    while (item := learner.ask()) is not None:
        learner.tell(item, None, labeller="ann")
    assert len(learner.answers) == 80
    with pytest.raises(BalafError, match="name must be a text"):
        learner.tell(0, None, labeller=7)


def test_a_correction_is_the_rows_latest_answer_and_its_labeller_goes_on():
    learner = ActiveLearner(X, FRUIT)
    learner.tell(5, None, labeller="ann")
    learner.tell(0, "apple", labeller="ann")
    learner.tell(0, "apple", labeller="bo")
    learner.tell(0, "pear", labeller="ann")
    for each in (learner, copy.copy(learner), pickle.loads(pickle.dumps(learner))):
        assert [*each.answers.items()] == [(5, None), (0, "pear")]
        assert 5 not in each.ask_batch(80)


def test_a_second_reply_replaces_the_first_while_the_row_is_open_to_another():
    learner, direct = ActiveLearner(X, FRUIT), ActiveLearner(X, FRUIT)
    learner.tell(0, None, labeller="ann")
    learner.tell(1, Y[1], labeller="bo")
    assert 0 in learner.ask_batch(80)
    learner.tell(0, Y[0], labeller="ann")
    direct.tell(0, Y[0], labeller="ann")
    direct.tell(1, Y[1], labeller="bo")
    assert learner._run.queries == direct._run.queries


def test_a_loaded_scenario_runs_after_its_file_is_renamed(tmp_path):
    Scenario.from_arrays(X, Y, budget=3).save(path := tmp_path / "first.toml")
    scenario = api.load(path).changed({"seed": 2})
    before = api.run(scenario)
    path.rename(tmp_path / "second.toml")
    assert api.run(scenario) == before
