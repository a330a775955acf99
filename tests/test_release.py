"""What release 1 gave, it still gives. Nothing under formats/ is ever edited."""

import json

import pytest

from balaf_gui import api
from tests.helpers import FORMATS

RELEASE = FORMATS / "release-1"
DOWNLOADED = {"10-newsgroups": "newsgroups", "balaf-": "newsgroups", "epiphany-2": "mnist"}


def check(path):
    expected = json.loads(path.with_suffix(".runs.json").read_text("utf-8"))
    for run, frozen in zip(api.run(api.load(path)), expected, strict=True):
        events = run["events"]
        run["items"] = [event["item"] for event in events]
        run["answers"] = [event["answer"] for event in events]
        run["extras"] = {
            str(index): extra
            for index, event in enumerate(events)
            if (extra := {k: event[k] for k in ("epiphany", "shown", "later") if k in event})
        }
        for measure in ("accuracy", "auac"):
            assert run[measure] == pytest.approx(frozen.pop(measure))
        assert {key: run[key] for key in frozen} == frozen


@pytest.mark.parametrize("path", sorted(RELEASE.glob("scenarios/*.toml")), ids=lambda p: p.stem)
@pytest.mark.quick_cases("01-unrelated", "05-region-on-boundary", "20-tiny-pool", "23-robust")
def test_a_released_scenario_gives_its_events(path, request):
    for prefix, name in DOWNLOADED.items():
        if path.stem.startswith(prefix):
            request.getfixturevalue("needs_download")(name)
    check(path)


@pytest.mark.parametrize("path", sorted(RELEASE.glob("recordings/*.balaf")), ids=lambda p: p.stem)
def test_a_released_recording_replays_whole(path):
    check(path)
