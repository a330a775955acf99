import pytest

from balaf_gui.core.errors import BalafError
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.pins import Pin
from tests.helpers import from_gallery


def pin(name):
    curve = {"learner": name, "queries": [0, 2], "accuracy": [50.0, 75.5], "wasted": [0, 1]}
    return Pin.model_validate({"settings": {"oracle.beta": 0.5}, "curves": [curve, curve]})


PINS = pin('a "b"\n[[pins]]\n# ⊥'), pin("Gibbs"), pin("third")
TEXTS = {
    "plain": lambda text: text,
    "no last newline": lambda text: text.rstrip(),
    "an empty list": lambda text: f"pins = []\n{text}",
    "a header in a text": lambda text: text.replace('= """\n', '= """\nx\n[[pins]]\n'),
    "a table after them": lambda text: f"{text}{pin('z').as_toml()}\n[sweep]\ntrials = 3\n",
}


@pytest.mark.parametrize("written", TEXTS.values(), ids=TEXTS)
def test_pins_survive_other_edits_and_go_one_by_one(written):
    document = start = Document.parse(written(from_gallery("05").text))
    for each in PINS:
        document = document.pinned(each)
    assert document.scenario == start.scenario
    changes = [(("learners", 2), {"kind": "gibbs"}), (("target",), {"error": 0.1})]
    document = document.edited(changes).edited([(("pins", len(start.pins) + 1), None)])
    read = Document.parse(document.text)
    assert read.pins == (*start.pins, PINS[0], PINS[2])
    assert read.scenario == start.edited(changes).scenario


def test_a_damaged_pin_is_refused_with_its_cause():
    text = from_gallery("05").pinned(PINS[1]).text.replace("[0, 1]", "[0]")
    with pytest.raises(BalafError, match="same length"):
        Document.parse(text)
