import numpy as np
import pytest

from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN
from balaf_gui.engine.run import Run
from balaf_gui.recordings.recording import Recording
from balaf_gui.scenario.document import Document
from tests.helpers import LINE, MOONS, epiphany, experiment, finished, from_gallery, wasted
from tests.person import Person


def fork(kind="epical", **keys):
    return {"kind": kind, "fork": {"of": 0, **keys}}


@pytest.mark.parametrize("kind", ["epical", "balaf-average", "oracular-epical-online"])
def test_a_fork_that_changes_nothing_is_its_parent(kind):
    parent, child = finished(experiment(LINE, epiphany(0.2), [kind, fork(kind, at=7)], budget=30))
    assert (child.log, child.accuracies, child.stop) == (parent.log, parent.accuracies, parent.stop)


def test_a_forced_epiphany_ends_the_stall_in_the_fork_alone():
    for seed in range(10):
        made = experiment(
            LINE, epiphany(0), ["epical", fork(at=15, epiphanies=[0])], budget=60, seed=seed
        )
        parent, child = finished(made)
        assert child.queries[:15] == parent.queries[:15]
        assert all(query.reply is not ABSTAIN for query in child.queries[15:])
        assert (parent.stop.kind, child.stop.kind) == ("budget", "converged")
    replayed = Run.of(
        made,
        1,
        Recording.of(Document("", made.scenario), made.data, [parent, child]).replay(made.data),
    )
    replayed.finish()
    assert replayed.log == child.log


def test_after_a_change_of_beta_the_wait_is_geometric():
    waits = []
    for seed in range(400):
        learners = ["epical", fork(at=10, beta=0.25)]
        child = Run.of(experiment(LINE, epiphany(0), learners, budget=99, seed=seed), 1)
        child.finish()
        waits.append(sum(query.reply is ABSTAIN for query in child.queries[10:]))
    assert np.mean(waits) == pytest.approx(1 / 0.25 - 1, abs=0.5)


def test_another_learner_takes_over_with_a_changed_reply():
    learners = ["gibbs", fork("balaf-average", at=12, reply="B")]
    parent, child = finished(
        experiment(MOONS | {"unrelated_fraction": 0.5}, "unrelated", learners, budget=40)
    )
    assert child.queries[:12] == [*parent.queries[:11], parent.queries[11]._replace(reply=1)]
    assert wasted(child) < wasted(parent)


def test_a_persons_run_forks_too():
    person = Person(experiment(MOONS, "human", ["gibbs"], budget=5))
    items = [person.answer(label) for label in (0, 1, None)]
    made = experiment(MOONS, "human", ["gibbs", fork("gibbs", at=2, reply="⊥")], budget=5)
    child = Run.of(made, 1, person.session.replay)
    child.finish()
    assert [query[:2] for query in child.queries[:2]] == [(items[0], 0), (items[1], ABSTAIN)]


@pytest.mark.parametrize(
    ("child", "cause"),
    [
        (fork("gibbs", at=1), "cannot share"),
        (fork(at=1, of=1), "listed before"),
        (fork(at=1, reply="positiv"), "Did you mean"),
        (fork(at=1, epiphanies=[0]), "0 blind regions"),
        (fork(at=1, beta=0.5), "a β"),
    ],
)
def test_a_fork_with_no_meaning_is_explained(child, cause):
    with pytest.raises(BalafError, match=cause):
        experiment(LINE, "perfect", ["epical", child])


def test_a_removed_learner_takes_its_forks_along():
    forks = [fork("gibbs", at=3), fork("passive", at=4, of=1), fork("gibbs", at=5, of=2)]
    document = from_gallery("01").edited((("learners", 2 + n), f) for n, f in enumerate(forks))
    left = document.edited([(("learners", 0), None)]).scenario.learners
    assert [(each.kind, each.fork and each.fork.of) for each in left] == [
        ("gibbs", None),
        ("passive", 0),
    ]


def test_a_sweep_keeps_varying_the_same_learner_when_another_is_removed():
    axes = {"learners.2.revisits": [False, True], "learners.1.name": ["a"], "budget": [5, 9]}
    presets = {"way": {"alone": {"learners[2].diverse_batches": False}}}
    document = from_gallery("01").edited(
        [(("learners", 2), {"kind": "passive"}), (("sweep",), {"axes": axes, "presets": presets})]
    )
    sweep = document.edited([(("learners", 1), None)]).scenario.sweep
    assert [*sweep.axes.items()] == [("learners.1.revisits", (False, True)), ("budget", (5, 9))]
    assert sweep.presets == {"way": {"alone": {"learners.1.diverse_batches": False}}}


def test_numbering_two_learners_does_not_give_one_the_name_of_a_third():
    named = [{"kind": "gibbs", "name": name} for name in ("a", "a", "a 1")]
    assert len({*from_gallery("01").edited([(("learners",), named)]).scenario.names}) == 3


def test_a_preset_with_dotted_keys_keeps_its_learner_when_another_is_removed():
    preset = {"learners": {"1": {"name": "gone"}, "2": {"revisits": True}}, "budget": 5}
    document = from_gallery("01").edited(
        [(("learners", 2), {"kind": "passive"}), (("sweep", "presets"), {"way": {"1": preset}})]
    )
    presets = document.edited([(("learners", 1), None)]).scenario.sweep.presets
    assert presets == {"way": {"1": {"learners": {"1": {"revisits": True}}, "budget": 5}}}


def test_a_fork_that_cannot_ask_again_as_its_parent_did_blames_no_recording():
    parent = {"kind": "balaf-average", "revisits": True}
    disc = {"kind": "disc", "x": 0.5, "y": 0.25, "radius": 0.8}
    oracle = {"kind": "epiphany", "beta": 0.2, "regions": [disc]}
    with pytest.raises(BalafError, match=r"^this fork cannot have asked"):
        finished(experiment(MOONS, oracle, [parent, fork("gibbs", at=79)], budget=80))
