"""A user's right-to-left text never reorders our sentences, and data files take it as it is."""

import re
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QTextLayout

from balaf_gui.cli import main
from balaf_gui.core.words import isolated
from balaf_gui.scenario.document import Document
from balaf_gui.ui.stage.transport import Transport
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.painting import width_of

CLASSES, LEARNER = ("חתול <1>", "كلب 2!"), "לומד 1"
CONTROLS = re.compile("[\u200e\u2066-\u2069]")


@pytest.fixture
def scenario(tmp_path):
    rows = "".join(f"{row * row % 17},{row % 5},{CLASSES[row % 2]}\n" for row in range(30))
    (tmp_path / "t.csv").write_text(f"גובה,الوزن,label\n{rows}", encoding="utf-8")
    (tmp_path / "s.toml").write_text(
        'format = 1\nbudget = 4\n[dataset]\nkind = "table"\npath = "t.csv"\n'
        '[oracle]\nkind = "perfect"\n'
        f'[[learners]]\nkind = "passive"\nname = "{LEARNER}"\n[[learners]]\nkind = "gibbs"\n',
        encoding="utf-8",
    )
    return tmp_path / "s.toml"


def reads_left_to_right(text):
    """Whether Qt sets our own words and counts in the order in which they are written."""
    layout = QTextLayout(text, theme.font())
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    ours = re.finditer(r"[A-Za-z]+|\d+(?= of)", text)
    xs = [line.cursorToX(word.end())[0] for word in ours]
    return xs == sorted(xs)


def test_the_status_sentence_keeps_its_order(show, scenario):
    app = show(Document.open(scenario))
    app.player.seek(1)
    app.settle()
    text = app.window.findChild(Transport).sentence.text()
    assert text.startswith(isolated(LEARNER))
    assert any(isolated(name) in text for name in CLASSES)
    assert reads_left_to_right(text)
    assert not reads_left_to_right(CONTROLS.sub("", text))


def test_other_text_is_unchanged_and_the_marks_take_no_room(qapp):
    for text in ("cat", "café", "猫", "“I don't know” (⊥)"):
        assert isolated(text) == text
    assert isolated("a\N{RIGHT-TO-LEFT OVERRIDE}b") == "ab"
    assert width_of(isolated("חתול"), theme.font()) == pytest.approx(width_of("חתול", theme.font()))


def test_an_svg_keeps_each_line_whole(qapp, scenario):
    out = scenario.with_suffix(".svg")
    assert main(["render", str(scenario), "--out", str(out)]) == 0
    lines = {each.text for each in ElementTree.parse(out).findall(".//{*}text")}
    axes = f"Across: {isolated('גובה')}. Up: {isolated('الوزن')}"
    assert {*map(isolated, (*CLASSES, LEARNER)), axes} <= lines


def test_no_mark_reaches_a_file_of_data(scenario, capsys):
    out = scenario.with_name("curves.csv")
    assert main(["render", str(scenario), "--out", str(out)]) == 0
    assert main(["run", str(scenario), "--json"]) == 0
    assert LEARNER in out.read_text(encoding="utf-8")
    assert not CONTROLS.search(out.read_text(encoding="utf-8"))
    assert not re.search(r"\\u(200e|206[6-9])", capsys.readouterr().out)
