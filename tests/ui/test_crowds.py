"""A crowd in the window: its forms, and the maps of who knows what."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor

from balaf_gui.cli import main
from balaf_gui.ui.stage.plots.who_knows import colour_of
from balaf_gui.ui.stage.plots.whom import WhomMap
from balaf_gui.ui.widgets import painting
from tests.helpers import from_gallery
from tests.ui.plotted import plot
from tests.ui.test_editing import choose, type_into


def test_a_crowd_is_made_named_and_routed_in_the_forms(show):
    app = show("01")
    oracle, learner = app.window.setup.oracle, app.window.setup.learners.entries[0]
    assert learner.form.parts["routing"].isHidden()
    choose(oracle, "crowd")
    labellers = oracle.form.parts["labellers"]
    next(a for a in labellers.menu.actions() if a.text() == "Has epiphanies").trigger()
    choose(labellers.entries[0], "perfect")
    type_into(app, labellers.entries[1].form.parts["name"], "<b>Zed")
    assert [each.kind for each in app.scenario.oracle.labellers] == [
        "perfect",
        "regions",
        "epiphany",
    ]
    assert not learner.form.parts["routing"].isHidden()
    frame = app.press(*[Qt.Key.Key_Right] * 3).frames[0]
    assert [query.labeller for query in frame.queries] == ["Labeller 1", "<b>Zed", "Labeller 3"]
    assert [each.kind for each in app.stage.board.plots if each.learner == 0] == [
        "belief",
        "who-knows",
        "whom",
    ]
    choose(oracle, "perfect")
    assert not app.settle().has_crowd
    assert plot(app, "whom.0") is None


def test_the_outer_strips_take_the_colours_of_their_experts(show):
    app = show("26")
    app.press(Qt.Key.Key_End)
    item, image = plot(app, "whom.0").figure, app.stage.viewport().grab().toImage()
    hues = np.array([QColor(colour_of(slot)).hue() for slot in range(4)])
    for slot, across in ((0, 0.15), (3, 0.85)):
        point = item.mapToScene(QPointF(item.rect().width() * across, item.rect().height() * 0.7))
        assert np.abs(hues - image.pixelColor(point.toPoint()).hue()).argmin() == slot


@pytest.mark.parametrize("dataset", ["uniform-line", "wine"])
def test_a_crowd_on_a_line_or_a_projection_is_exported(dataset, qapp, tmp_path):
    path, out = str(from_gallery("26").path), tmp_path / "s.svg"
    labellers = '[{kind="hard", name="Ada"}, {kind="easy", name="Ben & Co"}]'
    settings = [f'dataset={{kind="{dataset}"}}', f"oracle.labellers={labellers}", "model={}"]
    words = [word for setting in settings for word in ("--set", setting)]
    assert main(["render", path, *words, "--step", "12", "--truth", "--out", str(out)]) == 0
    assert "Ben &amp; Co" in out.read_text(encoding="utf-8")


def test_names_that_want_the_same_place_stand_apart(show, monkeypatch):
    chips = {}
    monkeypatch.setattr(WhomMap, "_heart", lambda *_: np.array([0.5, 0.25]))
    monkeypatch.setattr(painting, "chip", lambda _, area, name, *rest: chips.update({name: area}))
    app = show("26")
    app.press(Qt.Key.Key_End)
    app.stage.viewport().grab()
    places = [chips[name] for name in ("Ada", "Ben", "Cy", "Dee")]
    assert not any(one.intersects(other) for one, other in combinations(places, 2))


def test_a_large_crowd_names_its_doubted(qapp, tmp_path):
    people = [f'{{kind="perfect", name="Good {n}"}}' for n in range(40)]
    people.append('{kind="perfect", name="Zed", noise=0.95}')
    path, out = str(from_gallery("26").path), tmp_path / "s.svg"
    settings = (
        f"oracle.labellers=[{','.join(people)}]",
        "budget=205",
        "learners.0.routing=turns",
        "learners.0.weigh_labellers=true",
    )
    words = [word for setting in settings for word in ("--set", setting)]
    words += ["--plot", "who-knows", "--size", "900x400"]
    assert main(["render", path, *words, "--out", str(out)]) == 0
    assert ">Zed<" in out.read_text(encoding="utf-8")
