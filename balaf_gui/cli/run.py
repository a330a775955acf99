import json
from pathlib import Path
from typing import Any

from balaf_gui.cli.terminal import TerminalProgress, note, scenario_parser


def run(words: list[str]) -> int:
    """Run a scenario, or replay a recording, with no display."""
    parser = scenario_parser("run", run.__doc__)
    parser.add_argument(
        "--json", action="store_true", help="print one JSON object, with every query"
    )
    parser.add_argument("--out", type=Path, metavar="OUT.balaf", help="save the run as a recording")
    options = parser.parse_args(words)

    from balaf_gui.recordings.journal import save
    from balaf_gui.recordings.opening import finish, load
    from balaf_gui.recordings.recording import Recording

    with TerminalProgress() as progress:
        loaded = load(options.file, options.set, progress)
    if options.out:
        loaded.document.check_output(options.out)
    experiment, scenario = loaded.experiment, loaded.document.scenario
    notices = [*experiment.notices(), *loaded.replay.notices]
    note(*notices)
    with progress:
        runs, reports = finish(loaded, options.file, progress)
    if options.out:
        by_hand = loaded.recording if scenario.oracle.is_human else None
        save(by_hand or Recording.of(loaded.document, experiment.data, runs), options.out)
    if options.json:
        steps = experiment.data.preparation
        print(json.dumps({"runs": reports, "notices": notices, "preparation": steps}))
    else:
        print(f"{scenario.title}\n\n{_table(reports, scenario.metric)}")
    return 0


def _table(reports: list[dict[str, Any]], metric: str) -> str:
    from balaf_gui.core.measures import AREAS, MEASURES

    last, area = MEASURES[metric].noun.removeprefix("test "), MEASURES[AREAS[metric]].title
    width = max(len("learner"), *(len(each["learner"]) for each in reports))
    lines = [f"{'learner':{width}}  queries  wasted  epiphanies  {last}  {area:>5}  stopped"]
    for each in reports:
        counts = "{queries:7}  {abstentions:6}  {epiphanies:10}".format(**each)
        measures = f"{'-':>{len(last)}}  {'-':>5}"
        if each["accuracy"] is not None:
            measures = f"{each[metric]:{len(last)}.1%}  {each[AREAS[metric]]:5.1f}"
        why = f"{each['stopped']}: {each['reason']}"
        lines.append(f"{each['learner']:{width}}  {counts}  {measures}  {why}")
    return "\n".join(lines)
