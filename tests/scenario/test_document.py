import contextlib
import json
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from balaf_gui.core.errors import BalafError
from balaf_gui.engine.report import event
from balaf_gui.explain.styles import LineStyle, line_styles
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import blank
from tests.helpers import FORMATS, built, finished

SAMPLE = FORMATS / "scenario-1.toml"
TEXT = SAMPLE.read_text(encoding="utf-8")


def test_format_1_still_gives_its_frozen_events():
    runs = finished(built(Document.open(SAMPLE).scenario))
    events = [
        [(e["item"], e["answer"]) for e in (event(q, run.data) for q in run.queries)]
        for run in runs
    ]
    assert json.loads(json.dumps(events)) == json.loads(
        SAMPLE.with_suffix(".events.json").read_text()
    )


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "beta = 0.25",
            "betta = 0.25",
            'oracle.betta: "epiphany" has no key "betta". Did you mean "beta"?',
        ),
        ("beta = 0.25", "beta = 2", "oracle.beta: must be at most 1, not 2."),
        ("beta = 0.25", "beta = nan", "oracle.beta: must be a finite number"),
        ("budget = 25", "budget = 1,000", "Write a thousand as 1000"),
        ("budget = 25", "budget = true", "budget: must be a number"),
        ("budget = 25", "budget = 2.5", "budget: must be a whole number, not 2.5."),
        ("budget = 25", "budgit = 25", 'Did you mean "budget"?'),
        (
            '"epical"',
            '"epicle"',
            'learners.1.kind: there is no kind "epicle". Did you mean "epical"?',
        ),
        ('"half-planes"', '"halfplanes"', 'Did you mean "half-planes"?'),
        ("bottom =", "botom =", 'oracle.regions.1.botom: "rectangle" has no key'),
        ("low = -1.0", "low = 1.0", "oracle.regions.2: low (1) is above high (-0.8)."),
        ("gamma = 2.0", "gama = 2.0", 'model.gama: there is no key "gama". Did you mean "gamma"?'),
        ("[oracle]", "[oracel]", 'Did you mean "oracle"?'),
        ('kind = "plane"', 'knd = "plane"', 'Did you mean "kind"?'),
        ("format = 1", "format = 3", "Update BALAF"),
    ],
)
def test_a_fault_is_reported_with_its_line_place_and_nearest_name(old, new, words):
    line = TEXT[: TEXT.index(old)].count("\n") + 1
    with pytest.raises(BalafError, match=re.escape(words)) as raised:
        Document.parse(TEXT.replace(old, new, 1), SAMPLE)
    assert str(raised.value).startswith(f"{SAMPLE}, line {line}")


def test_edits_keep_every_comment_and_change_only_their_line():
    document = Document.open(SAMPLE)
    assert document.edited([(("oracle", "beta"), 0.75)]).text == TEXT.replace("0.25 ", "0.75 ")
    edited = document.edited(
        [
            (("oracle", "regions", 0, "radius"), 0.3),
            (("oracle", "regions", 4), {"kind": "interval", "low": 0.1, "high": 0.2}),
            (("oracle", "regions", 1), None),
            (("learners", 2), {"kind": "gibbs"}),
            (("learners", 0, "kind"), "passive"),
            (("model", "gamma"), None),
        ]
    )
    assert re.findall("#.*", edited.text) == re.findall("#.*", TEXT)
    assert [each.kind for each in edited.scenario.learners] == ["passive", "epical", "gibbs"]
    assert [each.kind for each in edited.scenario.oracle.regions] == [
        "disc",
        "interval",
        "group",
        "interval",
    ]
    assert Document.parse(edited.text).scenario == edited.scenario


@pytest.mark.parametrize(
    "oracle",
    [
        'oracle = { kind = "regions" }',
        'oracle.kind = "regions"',
        '[oracle]\nkind = "regions"',
        '[oracle]\nkind = "regions"\n[[oracle.regions]]\nkind = "interval"\nlow = 0\nhigh = 1',
    ],
)
def test_every_way_of_writing_a_table_can_be_edited(oracle):
    document = Document.parse(
        f'format = 1\nlearners = [{{ kind = "gibbs" }}]\n{oracle}\n[dataset]\nkind = "plane"'
    )
    count = len(document.scenario.oracle.regions)
    changes = [
        (("oracle", "regions", count), {"kind": "group", "groups": ["A"]}),
        (("oracle", "rate"), 0.5),
        (("learners", 1), {"kind": "passive"}),
        (("model", "kernel"), "linear"),
        (("seed",), 4),
    ]
    for change in changes:
        document = document.edited([change])
    scenario = document.scenario
    assert (scenario.oracle.regions[-1].groups, scenario.oracle.rate) == (("A",), 0.5)
    assert (len(scenario.learners), scenario.model.kernel, scenario.seed) == (2, "linear", 4)
    assert document.edited([(("oracle", "kind"), "easy")]).scenario.oracle.kind == "easy"


def test_settings_are_toml_or_else_plain_strings():
    settings = [
        "title=a = b",
        "learners[1].epsilon=1e-2",
        "oracle.kind=hard",
        "dataset.shape=blobs",
    ]
    scenario = Document.open(SAMPLE).with_settings(settings).scenario
    assert (scenario.title, scenario.learners[1].epsilon) == ("a = b", 0.01)
    assert (scenario.oracle.kind, scenario.dataset.shape) == ("hard", "blobs")


@pytest.mark.parametrize(
    "setting",
    [
        "seed",
        "=1",
        "seed.x=1",
        "learners.kind=gibbs",
        "learners.9.kind=gibbs",
        "oracle.0=1",
        "seed=-1",
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(BalafError, match=re.escape(f"--set {setting}")):
        Document.open(SAMPLE).with_settings([setting])


def test_saving_keeps_the_bytes_of_a_windows_file(tmp_path):
    path = tmp_path / "a.toml"
    path.write_bytes(b"\xef\xbb\xbf" + TEXT.replace("\n", "\r\n").encode())
    Document.open(path).saved_as(path)
    assert path.read_bytes() == TEXT.replace("\n", "\r\n").encode()


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    path = tmp_path / "a.toml"
    path.write_text("old")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BalafError, match="no space left"):
        Document.open(SAMPLE).saved_as(path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.toml", "old")]


def test_saving_elsewhere_still_reaches_the_data(tmp_path):
    (tmp_path / "other").mkdir()
    table = {"kind": "table", "path": "data/t.csv"}
    document = Document.parse(TEXT, tmp_path / "a.toml").edited([(("dataset",), table)])
    document.saved_as(tmp_path / "other" / "b.toml")
    assert Document.open(tmp_path / "other" / "b.toml").scenario.dataset.path == "../data/t.csv"


@given(
    st.integers(0, len(TEXT)),
    st.integers(0, 30),
    st.text('[]{}"=.,\n#ax1-', max_size=5) | st.text(max_size=3),
)
def test_damage_gives_a_scenario_or_our_own_error(at, cut, insert):
    with contextlib.suppress(BalafError):
        assert Document.parse(TEXT[:at] + insert + TEXT[at + cut :]).scenario.format == 2


def test_a_comment_stays_above_its_own_table():
    text = TEXT.replace("[sweep]", "# Many.\n[sweep]").replace(
        '  { kind = "int', '  # Band.\n  { kind = "int'
    )
    document = Document.parse(text.replace("noise = 0.2\n", ""))
    assert (
        "noise = 0.3\n\n# The labeller.\n[oracle]"
        in document.edited([(("dataset", "noise"), 0.3)]).text
    )
    added = document.edited([(("learners", 2), {"kind": "gibbs"})]).text
    assert 'epsilon = 0.1\n\n[[learners]]\nkind = "gibbs"\n\n# Many.\n[sweep]' in added
    assert (
        "gamma = 2.0\n\n# The second paper.\n[[learners]]"
        in document.edited([(("learners", 0), None)]).text
    )
    assert "# Band." not in document.edited([(("oracle", "regions", 2), None)]).text
    assert (
        '  # Band.\n  { kind = "interval"'
        in document.edited([(("oracle", "regions", 1), None)]).text
    )


def test_text_that_looks_like_a_table_survives_an_edit():
    document = Document.parse(
        TEXT.replace('"One of nearly everything."', '"""a\n\n# b\n[c]\n{d"""')
    )
    assert document.edited([(("seed",), 1)]).scenario.description == "a\n\n# b\n[c]\n{d"


def test_a_learner_has_one_look_in_every_scenario_and_no_two_share_one():
    kinds = ["passive", "balaf-average", "by-hand", "balaf-average", "oracular-cal", "gibbs"]
    scenario = blank().edited([(("learners",), [{"kind": kind} for kind in kinds])]).scenario
    styles = line_styles(scenario)
    assert (*styles[:2], *styles[4:]) == (
        LineStyle.PASSIVE,
        LineStyle.BALAF,
        LineStyle.SPARE,
        LineStyle.GIBBS,
    )
    assert len(set(styles)) == len(kinds)
