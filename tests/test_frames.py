"""Texts and data frames in the library."""

import pickle
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from balaf_gui import api
from balaf_gui.api import ActiveLearner, BalafError, Scenario
from balaf_gui.models import MODELS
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


def by_names(*columns):
    return make_pipeline(make_column_transformer(*columns), LogisticRegression())


@pytest.fixture
def register(monkeypatch):
    monkeypatch.setattr(MODELS, "registered", {})
    return lambda pipeline: api.register("own", pipeline)


OWN = {"model": {"classifier": "own", "abstention_classifier": "own"}, "budget": 12}
ODD = FRAME.assign(
    tokens=[text.split() for text in TEXTS],
    grade=pd.Categorical([3, 1, None] * 20, [3, 2, 1], ordered=True),
    day=pd.date_range("2020-01-01", periods=60, tz="Europe/Berlin").where(np.arange(60) > 0),
    ripe=Y == "pear",
    padded=" x ",
)


@pytest.mark.parametrize("form", ["frame", "numbers", "texts"])
def test_a_scenarios_pipeline_gets_what_an_active_learners_does(form, register, tmp_path):
    x, pipeline = {
        "frame": (ODD, by_names((TfidfVectorizer(), "note"), ("passthrough", ["id"]))),
        "numbers": (ODD[["id", "size"]].fillna(0), by_names(("passthrough", ["size"]))),
        "texts": (TEXTS, make_pipeline(TfidfVectorizer(), LogisticRegression())),
    }[form]
    register(pipeline)
    x_test = x[40:] if form == "texts" else x[40:][x.columns[::-1]]
    made = Scenario.from_arrays(x[:40], Y[:40], x_test, Y[40:], **OWN)
    (run,) = api.run(made)
    learner = ActiveLearner(x[:40], FRUIT, estimator=pipeline, abstention_estimator=pipeline)
    for event in run["events"]:
        assert learner.ask() == event["item"]
        learner.tell(event["item"], event["answer"])
    assert np.mean(learner.predict(x_test) == Y[40:]) == pytest.approx(run["accuracy"])
    made.save(tmp_path / "s.toml")
    assert api.run(api.load(tmp_path / "s.toml")) == [run]


def test_the_rows_reach_the_pipeline_with_their_types_and_index(register):
    class Watcher(FunctionTransformer):
        seen: ClassVar = set()

        def transform(self, x):
            pd.testing.assert_frame_equal(x, ODD.loc[x.index])
            self.seen.update(x.index)
            return x[["ripe"]]

    register(make_pipeline(Watcher(), LogisticRegression()))
    (run,) = api.run(Scenario.from_arrays(ODD, Y, **OWN))
    assert (Watcher.seen, run["accuracy"]) == (set(ODD.index), 1)


@pytest.mark.parametrize("columns", [["id", "size"], ["id", "size", "note"]], ids=str)
def test_a_pipeline_named_later_works_in_other_processes(columns, register, tmp_path):
    made = Scenario.from_arrays(FRAME[columns].fillna(0), Y, budget=6)
    register(by_names(("passthrough", ["size"])))
    grid = {"trials": 2, "axes": {"model.classifier": ["logistic", "own"]}}
    rows = api.sweep(made.changed({"sweep": grid}), tmp_path, jobs=2)
    own = made.changed({"model.classifier": "own"})
    assert rows[2]["auac"] == pytest.approx(api.run(own)[0]["auac"])
    assert api.picture(own, step=5).png.startswith(b"\x89PNG")


def test_a_frame_that_cannot_reach_the_pipeline_as_it_is_is_refused(register, tmp_path):
    register(by_names((TfidfVectorizer(), "note")))
    with pytest.raises(BalafError, match='column "pair" cannot be stored'):
        api.run(Scenario.from_arrays(FRAME.assign(pair=[(1, 2)] * 60), Y, **OWN))
    Scenario.from_arrays(FRAME, Y, **OWN).save(tmp_path / "s.toml")
    table = tmp_path / "s-arrays-X.jsonl"
    table.write_text("".join(table.read_text().splitlines(True)[::-1]))
    with pytest.raises(BalafError, match=r"frame: .* the data has changed"):
        api.run(api.load(tmp_path / "s.toml"))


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


def test_new_rows_in_another_unit_are_refused():
    frame = pd.DataFrame({"weight": [f"{n % 7} kg" for n in range(12)], "kind": ["a", "b"] * 6})
    learner = ActiveLearner(frame, [0, 1])
    assert len(learner.predict(frame[:1])) == 1
    with pytest.raises(BalafError, match=r'Z, row 0: .*"3000 g", in another unit than X has'):
        learner.predict(pd.DataFrame({"weight": ["3000 g"], "kind": ["a"]}))


def test_one_test_row_is_enough():
    texts, labels = ["good fine day", "bad ugly day"] * 4, [1, 0] * 4
    scenario = Scenario.from_arrays(texts, labels, ["a good night"], [1], budget=4)
    assert api.run(scenario)[0]["accuracy"] == 1
