import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from balaf_gui.core.errors import BalafError
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.mending import mended
from tests.helpers import FORMATS

CLEAN = """format = 1
title = "x = 0,5 is True"  # path = "a\\b", y = 0,5
dataset = { kind = "table", path = "data/new/test.csv", standardize = false }
[oracle]
kind = "epiphany"
beta = 0.125
regions = [{ kind = "interval", low = -0.5, high = 12.25 }]
[model]
kernel = "rbf"
[[learners]]
kind = "balaf-average"
[sweep.axes]
seed = [0,5]
"""


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("0.125", "0,125"),
        ("0.125", '"0,125"'),
        ("-0.5, high = 12.25", "-0,5, high = 12,25"),
        ("data/new/test", r"data\new\test"),
        ("false", "False"),
        ('"rbf"', '"RBF"'),
        ("balaf-average", "BALAF_Average "),
        (" = ", "\xa0=\xa0"),
        ("\n", "\r"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_typed_form_means_the_clean_one(tmp_path, clean, typed, encoding):
    head, rest = CLEAN.split("dataset", 1)
    (tmp_path / "s.toml").write_bytes(
        (head + ("dataset" + rest).replace(clean, typed)).encode(encoding)
    )
    document = Document.open(tmp_path / "s.toml")
    assert document.scenario == Document.parse(CLEAN).scenario
    assert not document.differs_on_disk()


def test_valid_text_is_left_as_it_is():
    escaped = CLEAN.replace("data/new/test", r"data\\new\\t\u00e9st")
    assert (mended(CLEAN), mended(escaped)) == (CLEAN, escaped)


def test_an_encoder_s_folder_may_have_backslashes():
    typed = CLEAN.replace('kernel = "rbf"', r'encoder_folder = "models\text"')
    assert Document.parse(typed).scenario.model.encoder_folder == "models/text"


def test_the_command_line_takes_the_same_forms():
    typed = ["oracle.beta=0,5", r'dataset.path="a\test.csv"']
    scenario = Document.parse(CLEAN).with_settings(typed).scenario
    assert (scenario.oracle.beta, scenario.dataset.path) == (0.5, "a/test.csv")


SAMPLE = (FORMATS / "scenario-1.toml").read_bytes()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(SAMPLE)), st.binary(max_size=12))
def test_any_bytes_give_a_scenario_or_our_own_error(tmp_path, at, other):
    (tmp_path / "s.toml").write_bytes(SAMPLE[:at] + other + SAMPLE[at + len(other) :])
    with contextlib.suppress(BalafError):
        document = Document.open(tmp_path / "s.toml")
        assert Document.parse(document.text).scenario == document.scenario
