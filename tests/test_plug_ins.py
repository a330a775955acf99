"""Kinds that a notebook registers or a package installs, and scikit-activeml both ways."""

import re
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.svm import SVC

from balaf_gui import api
from balaf_gui.core.events import ABSTAIN, Relabel
from balaf_gui.core.plug_ins import plug_ins, revision
from balaf_gui.datasets import DATASETS
from balaf_gui.engine.history import History
from balaf_gui.engine.run import Run
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.session import Session, View
from balaf_gui.explain.why import explain
from balaf_gui.learners import LEARNERS
from balaf_gui.learners.activeml import STRATEGIES
from balaf_gui.models import MODELS
from balaf_gui.oracles import LABELLERS, ORACLES
from tests.helpers import MOONS, experiment, finished, scenario
from tests.test_api import CELLS, python

X = np.random.default_rng(0).normal(size=(60, 3))
Y = (X[:, 0] > 0).astype(int)


@pytest.fixture(autouse=True)
def _forget_registered_kinds(monkeypatch):
    for catalogue in (DATASETS, ORACLES, LEARNERS, MODELS):
        monkeypatch.setattr(catalogue, "registered", {})
    monkeypatch.setattr(LABELLERS, "registered", ORACLES.registered)


def run_cell(kind, edit=("", ""), before=""):
    """Define one of the manual's plug-ins as a notebook would."""
    (cell,) = (each for each in CELLS if f'@api.register("{kind}")' in each)
    definition = re.search(r"@api.register.*?\n\n\n", cell, re.DOTALL)[0]
    imports = "import numpy as np\nfrom pydantic import Field\nfrom balaf_gui import api\n"
    exec(imports + before + definition.replace(*edit), {"__name__": "__main__", "SVC": SVC})


class Robust(api.WholeLearner):
    """balaf-robust, with public names alone."""

    def start(self, known):
        self._r = known.gaussian_process(direction=10, topic=0, length=1, constant=1)
        opinion = known.gaussian_process(direction=8, topic=2, length=0, constant=0.2)
        self._q = dict.fromkeys(range(known.classes == 2, known.classes), opinion)

    def learn(self, known, item, label):
        self._r = self._r.given(item, label is None)
        if label is not None:
            for own, model in self._q.items():
                self._q[own] = model.given(item, own == label)

    def score(self, known, rows):
        q = np.column_stack([model.chances(rows) for model in self._q.values()])
        q = np.hstack([1 - q, q]) if known.classes == 2 else q / q.sum(axis=1, keepdims=True)
        hopeful = self._r.chances(rows, shift=-2 * self._r.compactness)
        return (1 - hopeful) * (1 - (known.p(rows) * q).sum(axis=1))


class Restless(api.WholeLearner):
    """It changes its state in place, even while it scores, and predicts by itself."""

    def start(self, known):
        self._told = []

    def learn(self, known, item, label):
        self._told.append((item, label))

    def score(self, known, rows):
        assert self._told == list(known.history)
        turn = sum(item * (1 if label is None else 2 + label) for item, label in self._told)
        self._told.append("scored")
        return np.sin(9 * rows[:, 0] + turn)

    def predict_proba(self, known, rows):
        return np.eye(2)[np.full(len(rows), len(self._told) % 2)]


@pytest.mark.parametrize("dataset", [MOONS, {"kind": "wine"}], ids=["moons", "wine"])
@pytest.mark.parametrize("revisits", [False, True])
def test_balaf_robust_can_be_written_as_a_plug_in(dataset, revisits):
    api.register("mine", Robust)
    learners = [{"kind": kind, "revisits": revisits} for kind in ("balaf-robust", "mine")]
    ours, theirs = finished(experiment(dataset, "hard", learners, given_labels=1))
    assert (ours.events, ours.accuracies) == (theirs.events, theirs.accuracies)
    assert 0 < ours.labels < 20


@pytest.mark.parametrize("routing", ["turns", "learned"])
def test_plug_ins_are_labellers_of_a_crowd_and_learn_from_one(routing):
    class Shy(api.CustomOracle):
        """It knows only the left."""

        def reply(self, x, label, history, random):
            return label if x[0] < 0.5 else None

    api.register("shy", Shy)
    api.register("robust", Robust)
    crowd = {"kind": "crowd", "labellers": [{"kind": "shy", "name": "Shy"}, {"kind": "perfect"}]}
    learners = [{"kind": kind, "routing": routing} for kind in ("robust", "activeml")]
    made = experiment({"kind": "plane", "pool_size": 60}, crowd, learners, budget=12)
    session = Session(made, Canvas.of(made.data))
    snapshot = session.snapshot(View(12, (0, 1)))
    for learner, frame in enumerate(snapshot.frames):
        assert len({(query.item, query.labeller) for query in frame.queries}) == 12
        assert frame.queries[-1].labeller in explain(snapshot, learner).cases[0].name
        for item, reply, name, *_ in frame.queries:
            assert (reply is ABSTAIN) == (name == "Shy" and made.data.position(item)[0] >= 0.5)


def test_mutable_state_survives_rewinding_forks_and_relabelling():
    api.register("restless", Restless)
    forks = [{"kind": "restless", "fork": {"of": 0, "at": 4} | own} for own in ({}, {"reply": "⊥"})]
    made = experiment(MOONS, "perfect", ["restless", *forks], budget=12)
    parent, same, other = finished(made)
    assert parent.events == same.events
    assert other.events[:3] == parent.events[:3]
    history = History(Run.of(made, 0), memory=1)
    history.extend(12)
    for query in (9, 2, 7, 0, 11):
        learner = history.learner_at(query)
        assert learner.propose("", []).item == parent.queries[query].item
        assert learner.classifier.scores(made.data.test.points)[0, 1] == query % 2
    other.apply(Relabel(0, ((other.queries[3].item, 1),)))
    assert other.learner.history[3].label == 1
    assert other.learner.propose("", [])


def test_the_manuals_plug_ins_keep_the_contract_of_the_stage():
    for kind in ("tiring", "stripes", "svm", "far-from-skips"):
        run_cell(kind)
    learners = ["far-from-skips", {"kind": "balaf-worst", "known_abstention": True}, "activeml"]
    oracle = {"kind": "tiring", "stamina": 8}
    made = experiment("stripes", oracle, learners, model={"classifier": "svm"}, given_labels=1)
    session = Session(made, Canvas.of(made.data))
    for query in (12, 3):
        snapshot = session.snapshot(View(query, (0, 1, 2), truth=True))
        assert all(explain(snapshot, learner).formula.words for learner in range(3))
    assert [run.events for run in session.finish()] == [run.events for run in finished(made)]
    assert all(0 < run.labels < 20 for run in session.finish())


def test_running_a_cell_again_replaces_the_kind_and_a_sweep_notices(tmp_path):
    run_cell("tiring")
    made = api.Scenario.from_arrays(X, Y, oracle="tiring", budget=8, sweep={"trials": 2})
    rows = api.sweep(made, tmp_path, jobs=1)
    run_cell("tiring", before="\n\n# The same, further down.\n")
    assert api.sweep(made, tmp_path, jobs=1) == rows
    run_cell("tiring", ("return label if", "return None if"))
    assert api.run(made)[0]["abstentions"] == 8
    with pytest.raises(api.BalafError, match="another version"):
        api.sweep(made, tmp_path, jobs=1)


def test_a_revision_follows_defaults_helpers_values_and_estimators():
    def revisions():
        kinds = plug_ins(scenario(oracle="tiring", model={"classifier": "given"}))
        return tuple(revision(kind).key for kind in kinds)

    found = []
    helper = "SCALE = np.array([{}])\ndef exp(x):\n    return np.exp({}x * SCALE[0])\n"
    for scale, sign, cost in ((1, "", 1), (2, "", 1), (1, "-", 1), (1, "", 2), (1, "", 1)):
        api.register("given", SVC(C=cost))
        run_cell("tiring", ("np.exp", "exp"), helper.format(scale, sign))
        found.append(revisions())
    for default in ("30", "31"):
        run_cell("tiring", ("30", default))
        found.append(revisions())
    assert found[0] == found[4]
    assert len(set(found)) == 6


@pytest.mark.slow
def test_a_notebooks_kinds_reach_the_workers_and_resume_in_another_process(tmp_path):
    cells = [CELLS[0], "from pydantic import Field\nfrom sklearn.svm import SVC\n"]
    cells += [m[0] for cell in CELLS if (m := re.search(r"@api.reg.*?\n\n\n", cell, re.DOTALL))]
    script = "\n".join(cells) + (
        "api.register('given', SVC())\n"
        "s = api.Scenario.from_tables(dataset='stripes', oracle='tiring', budget=8,"
        " learners=['far-from-skips'], sweep={'trials': 2},"
        " model={'classifier': 'svm', 'abstention_classifier': 'given'})\n"
        "assert api.sweep(s, 'out', jobs=2)[0]['auac'] == api.run(s)[0]['auac']\n"
    )
    python(tmp_path, "-c", script)
    journal = (tmp_path / "out" / "journal.jsonl").read_text()
    python(tmp_path, "-c", "\n\n" + script)
    assert (tmp_path / "out" / "journal.jsonl").read_text() == journal


@pytest.mark.slow
def test_each_catalogue_has_entry_points_and_leaves_out_the_broken(tmp_path):
    groups = {"oracles": "Tiring", "datasets": "Stripes", "models": "Svm"}
    groups["learners"] = "FarFromSkips"
    classes = [m[1] for c in CELLS if (m := re.search(r"@api.*?\n(.*?\n\n\n)", c, re.DOTALL))]
    head = "import numpy as np\nfrom pydantic import Field\nfrom sklearn.svm import SVC\n"
    (tmp_path / "mine.py").write_text(
        f"{head}from balaf_gui import api\n{''.join(classes)}", encoding="utf-8"
    )
    (record := tmp_path / "mine-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: mine\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(
        "".join(f"[balaf.{g}]\nbad = mine:np\nmine = mine:{c}\n" for g, c in groups.items())
    )
    (tmp_path / "s.toml").write_text(
        'format = 1\nbudget = 6\ndataset.kind = "mine"\noracle.kind = "mine"\n'
        'model.classifier = "mine"\nsweep.trials = 2\n[[learners]]\nkind = "mine"\n'
    )
    done = python(tmp_path, "-m", "balaf_gui", "sweep", "s.toml", "--out", "out", "--jobs", 2)
    assert (tmp_path / "out" / "trials.csv").read_text().count("mine") == 2
    assert all(f'The {group[:-1]} "bad" is left out' in done.stderr for group in groups)


def test_bad_plug_ins_are_refused_in_words():
    class Lazy(api.CustomOracle):
        pass

    class Wordy(api.CustomOracle):
        def reply(self, x, label, history, random):
            return "pear"

    class Flat(api.WholeLearner):
        def score(self, known, rows):
            return 1.0

    for kind, definition, words in (
        ("lazy", Lazy, "must define reply"),
        ("perfect", Wordy, "BALAF's own"),
        ("number", 3, "must be a subclass"),
        (Wordy, None, "needs a name"),
    ):
        with pytest.raises(api.BalafError, match=words):
            api.register(kind, definition)
    api.register("wordy", Wordy)
    api.register("flat", Flat)
    with pytest.raises(api.BalafError, match="wordy replied 'pear'"):
        api.run(api.Scenario.from_arrays(X, Y, oracle="wordy"))
    with pytest.raises(api.BalafError, match="one finite number for each row"):
        api.ActiveLearner(X, [0, 1], "flat").ask()


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.quick_cases("margin", "badge", "core-set")
def test_each_strategy_of_activeml_empties_a_pool_with_our_classifier(strategy):
    learner = api.ActiveLearner(X[:14], [0, 1, 2], "activeml", strategy=strategy)
    twin = api.ActiveLearner(X[:14], [0, 1, 2], "passive")
    while batch := learner.ask_batch(2):
        for item in batch:
            assert item not in learner.answers
            for each in (learner, twin):
                each.tell(item, None if X[item, 1] > 0.3 else Y[item])
    assert len(learner.answers) == 14
    assert np.array_equal(learner.predict_proba(X), twin.predict_proba(X))


def test_their_margin_sampling_is_our_gibbs_on_two_classes():
    ours, theirs = finished(experiment(learners=["gibbs", "activeml"], given_labels=2))
    assert (ours.events, ours.accuracies) == (theirs.events, theirs.accuracies)


@pytest.mark.parametrize(("kind", "missing"), [("balaf-average", np.nan), ("balaf-worst", -1)])
def test_the_strategy_asks_what_the_learner_asks(kind, missing):
    strategy = clone(api.BalafStrategy([0, 1], kind, missing_label=missing, random_state=0))
    learner, y, skips = api.ActiveLearner(X, [0, 1], kind), np.full(60, missing), []
    item = 0
    for _ in range(12):
        if X[item, 1] > 0:
            skips.append(item)
        else:
            y[item] = Y[item]
        learner.tell(item, None if item in skips else Y[item])
        (item,) = strategy.query(X, y, abstained=skips)
        assert item == learner.ask()
    mask = np.isin(np.arange(60), skips)
    batch, utilities = clone(strategy).query(X, y, mask, batch_size=3, return_utilities=True)
    fresh = api.ActiveLearner(X, [0, 1], kind)
    for told in learner.answers.items():
        fresh.tell(*told)
    assert batch.tolist() == fresh.ask_batch(3)
    batch = np.argsort(-utilities[0])[:3]
    assert skips
    assert set(np.flatnonzero(np.isnan(utilities[0]))) == set(learner.answers)
    assert strategy.query(X, y, skips, candidates=[skips[0], *batch[1:]]) == batch[1]
    assert strategy.query(X, y, skips, candidates=X[batch[::-1]]) == 2
    assert not len(strategy.query(X, y, skips, candidates=skips))
    with pytest.raises(api.BalafError, match="indices below 60"):
        strategy.query(X, y, [60])


def test_without_the_extra_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "skactiveml", None)
    for act in (lambda: api.BalafStrategy, lambda: experiment(learners=["activeml"])):
        with pytest.raises(api.BalafError, match=r"pip install '\.\[activeml\]'"):
            act()
