"""Texts and data frames in the library."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from balaf_gui import api
from balaf_gui.api import ActiveLearner, BalafError, Scenario
from balaf_gui.oracles import ORACLES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
RANDOM, FRUIT = np.random.default_rng(0), ["apple", "pear"]
Y = np.array(FRUIT * 30)
WORDS = {"apple": ["red", "crisp", "cider", "nice"], "pear": ["green", "soft", "perry", "nice"]}
TEXTS = [" ".join(RANDOM.choice([*WORDS[y], "so", "fruit", "today"], 8)) for y in Y]
FRAME = pd.DataFrame(
    {
        "id": RANDOM.permutation(60),
        "note": TEXTS,
        "size": np.where(np.arange(60) % 7, RANDOM.normal(size=60), np.nan),
        "weight": pd.array([None, *RANDOM.integers(0, 9, 59)], dtype="Int64"),
        "shop": [None, *RANDOM.choice(["north", "south"], 59)],
    },
    index=RANDOM.permutation(60) + 100,
)


def taught(x, **keys):
    learner = ActiveLearner(x, FRUIT, **keys)
    for _ in range(12):
        learner.tell(item := learner.ask(), None if item % 5 == 0 else Y[item])
    return learner


@pytest.mark.parametrize("columns", [list(FRAME), ["note"], ["size", "weight"]], ids=str)
def test_a_frame_asks_and_predicts_as_its_table_does(columns, tmp_path):
    frame, table = FRAME[columns], tmp_path / "t.csv"
    frame.assign(label=Y).to_csv(table, index=False)
    dataset = {"kind": "table", "path": table, "test_path": table}
    keys = {"budget": 10, "oracle": {"kind": "regions", "regions": []}}
    with pytest.warns(UserWarning, match="training accuracy"):
        (run,) = api.run(Scenario.from_tables(dataset=dataset, learners="balaf-robust", **keys))
    made = Scenario.from_arrays(frame, Y, frame, Y, **keys)
    made.save(tmp_path / "s.toml")
    with pytest.warns(UserWarning, match="training accuracy"):
        assert api.run(made) == api.run(api.load(tmp_path / "s.toml")) == [run]
    learner = ActiveLearner(frame, FRUIT)
    for event in run["events"]:
        assert learner.ask() == event["item"]
        learner.tell(event["item"], event["answer"])
    assert np.mean(learner.predict(frame[columns[::-1]]) == Y) == pytest.approx(run["accuracy"])
    assert np.allclose(learner.predict_proba(frame[:1]), learner.predict_proba(frame)[:1])


@pytest.mark.parametrize("form", [list, np.array, pd.Series])
def test_texts_are_learned_and_a_missing_one_keeps_its_row(form):
    learner = taught(form([*TEXTS[:-1], None]))
    assert learner.predict(["crisp red cider", "soft green perry"]).tolist() == FRUIT
    assert learner.predict([]).shape == (0,)
    assert pickle.loads(pickle.dumps(learner)).ask() == learner.ask()
    (run,) = api.run(Scenario.from_arrays(form(["", *TEXTS[1:]]), Y, budget=12))
    assert (run["learner"], run["accuracy"] > 0.8) == ("balaf-robust", True)


def test_numbered_categories_are_categories():
    frame = pd.DataFrame({"zone": pd.Categorical([1, 2, 3, 4] * 15)})
    assert np.array_equal(taught(frame).predict(frame), Y)


@pytest.mark.parametrize("kind", ["balaf-robust", "gibbs"])
def test_a_pipeline_gets_the_frame_or_the_texts_as_they_are(kind):
    frame = FRAME.assign(tokens=[text.split() for text in TEXTS])
    columns = make_column_transformer((TfidfVectorizer(), "note"), (OneHotEncoder(), ["id"]))
    columns.set_params(onehotencoder__handle_unknown="ignore")
    for x, first in ((frame, columns), (TEXTS, TfidfVectorizer())):
        pipeline = make_pipeline(first, LogisticRegression())
        learner = taught(x, kind=kind, estimator=pipeline, abstention_estimator=pipeline)
        rows = [item for item, label in learner.answers.items() if label]
        pipeline.fit(frame.iloc[rows] if x is frame else [x[row] for row in rows], Y[rows])
        assert np.allclose(learner.predict_proba(x), pipeline.predict_proba(x), atol=1e-3)
        assert learner.predict_abstention(x[:3]).shape == (3,)


def test_a_plug_in_oracle_sees_the_named_cells(monkeypatch):
    monkeypatch.setattr(ORACLES, "registered", {})

    @api.register("picky")
    class Picky(api.CustomOracle):
        """Knows only the large fruit of one shop."""

        def reply(self, x, label, history, random, cells):
            return label if cells.get("shop", "north") == "north" and cells["size"] > 0 else None

    for frame in (FRAME, FRAME[["size", "id"]].fillna(0)):
        with pytest.warns(UserWarning, match="training accuracy"):
            (run,) = api.run(Scenario.from_arrays(frame, Y, frame, Y, oracle="picky", budget=20))
        knows = ((frame.get("shop", "north") == "north") & (frame["size"] > 0)).tolist()
        assert all(bool(each["answer"]) == knows[each["item"]] for each in run["events"])
        assert 0 < run["abstentions"] < 20


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda: taught(FRAME.assign(size=np.inf)), '^X, row 0: column "size" holds inf'),
        (lambda: Scenario.from_arrays(FRAME.assign(tags=[[1]] * 60), Y), 'column "tags" holds'),
        (lambda: taught(FRAME[["note", "note"]]), 'two columns named "note"'),
        (lambda: taught(FRAME[["id"]].astype(str) + "x"), "^X: no column is left"),
        (lambda: taught(FRAME).predict(FRAME.drop(columns="shop")), '^Z: has no column "shop"'),
        (lambda: taught(FRAME).predict(FRAME.assign(size="big")), '^Z, row 0: column "size"'),
        (lambda: taught(TEXTS).predict("one text"), "^Z must be a list of texts"),
        (lambda: taught(TEXTS, representation="raw"), "^representation"),
        (lambda: Scenario.from_arrays(TEXTS, Y[1:]), "a label for each of 60 rows"),
        (lambda: Scenario.from_arrays(FRAME, Y, FRAME[["note"]], Y), "^X_test: has no column"),
    ],
)
def test_bad_input_names_the_column_and_the_cause(act, words):
    with pytest.raises(BalafError, match=words):
        act()
