"""What a release gave, it still gives. Nothing under formats/ is ever edited."""

import json

import pytest

from balaf_gui import api
from balaf_gui.core.events import reply_name
from balaf_gui.core.words import distinct
from balaf_gui.recordings.opening import load
from tests.helpers import FORMATS

DOWNLOADED = {"10-newsgroups": "newsgroups", "balaf-": "newsgroups", "epiphany-2": "mnist"}
DOWNLOADED |= {"cold-start": "newsgroups", "28-": "weather", "29-": "weather"}
MENDED = "other-learner"


def samples(pattern):
    paths = sorted(FORMATS.glob(f"release-*/{pattern}"))
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parts[-3][-1]}-{p.stem}")


def check(path):
    expected = json.loads(path.with_suffix(".runs.json").read_text("utf-8"))
    names = distinct([frozen["learner"] for frozen in expected])  # 0.1 let two share a name.
    for run, frozen, name in zip(api.run(api.load(path)), expected, names, strict=True):
        frozen["learner"] = name
        events = run["events"]
        for key in ("item", "answer", "labeller"):
            run[f"{key}s"] = [event.get(key) for event in events]
        run["extras"] = {
            str(index): extra
            for index, event in enumerate(events)
            if (extra := {k: event[k] for k in ("epiphany", "shown", "later") if k in event})
        }
        for measure in ("accuracy", "auac"):
            assert run[measure] == pytest.approx(frozen.pop(measure))
        assert {key: run[key] for key in frozen} == frozen


@samples("scenarios/*.toml")
@pytest.mark.quick_cases("1-01-unrelated", "1-05-region-on-boundary", "2-arrays", "2-23-robust")
def test_a_released_scenario_gives_its_events(path, request):
    for prefix, name in DOWNLOADED.items():
        if path.stem.startswith(prefix):
            request.getfixturevalue("needs_download")(name)
    check(path)


@samples("recordings/*.balaf")
def test_a_released_recording_replays_whole(path):
    if path.stem != MENDED:
        check(path)
        return
    # The release's result was wrong: the second learner had lost the first one's answers.
    (run,), replay = api.run(api.load(path)), load(path).replay
    (frozen,) = json.loads(path.with_suffix(".runs.json").read_text("utf-8"))
    assert [event["item"] for event in run["events"]] == list(replay.answers)
    assert set(frozen["items"]) < set(replay.answers)


@samples("recordings/*.answers.json")
def test_a_released_recording_has_each_answer_on_its_item(path):
    loaded = load(path.with_name(path.name.replace(".answers.json", ".balaf")))
    data, replay = loaded.experiment.data, loaded.replay
    found = {f"answers of {name}": own.standing for name, own in replay.people.items()}
    found |= {f"votes of {name}": own.standing for name, own in replay.voters.items()}
    found |= {f"group {group.name}": group.labels for group in replay.groups}
    found |= {"answers": replay.answers, **replay.unasked._asdict()}
    for what, frozen in json.loads(path.read_text("utf-8")).items():
        own = {data.source(i): reply_name(y, data.classes, None) for i, y in found[what].items()}
        assert own == frozen
