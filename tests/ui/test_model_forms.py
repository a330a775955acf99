from tests.helpers import built, finished
from tests.ui.test_editing import choose


def test_a_classifier_is_chosen_for_all_and_then_changed_for_one_learner(show):
    app = show("01")
    shared = app.window.setup.model.parts
    for name in ("classifier", "abstention_classifier"):
        assert not shared["kernel"].isHidden()
        choose(shared[name], "neighbours")
    assert shared["kernel"].isHidden()
    shared["classifier"].form.parts["k"].input.setValue(3)
    own = app.window.setup.learners.entries[0].form.parts["model"]
    own.tick.click()
    k = own.form.parts["classifier"].form.parts["k"].input
    assert k.value() == 3
    k.setValue(2)
    scenario = app.settle().scenario
    assert (scenario.model.classifier.k, scenario.learners[0].model.classifier.k) == (3, 2)
    assert len(finished(built(scenario.model_copy(update={"budget": 5})))[0].queries) == 5
    own.tick.click()
    assert app.settle().scenario.learners[0].model is None
