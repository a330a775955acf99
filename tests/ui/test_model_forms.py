from balaf_gui.scenario.document import Document
from tests.helpers import FORMATS, built, finished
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


def test_the_defaults_of_format_2_can_be_chosen_in_a_file_of_format_1(show, tmp_path):
    folder = (FORMATS / "release-2/recordings/reports").as_posix()
    text = f"""format = 1
    dataset = {{ kind = "folder", path = "{folder}", unlabelled = true, classes = ["a", "b"] }}
    oracle = {{ kind = "human" }}
    learners = [{{ kind = "gibbs" }}]"""
    app = show(Document.parse(text))
    assert (app.scenario.model.representation, app.scenario.dataset.stretch) == ("raw", False)
    app.window.setup.model.parts["representation"].input.setCurrentText("auto")
    app.window.setup.dataset.form.parts["stretch"].input.setChecked(True)
    app.settle()
    app.editor.save_as(tmp_path / "s.toml")
    saved = Document.open(tmp_path / "s.toml").scenario
    assert (saved.model.representation, saved.dataset.stretch) == ("auto", True)
