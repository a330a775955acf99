import argparse
from pathlib import Path

from balaf_gui.cli.terminal import TerminalProgress, note


def predict(words: list[str]) -> int:
    """Apply a recording's first learner to a new table or folder."""
    parser = argparse.ArgumentParser("balaf predict", description=predict.__doc__)
    parser.add_argument(
        "file", type=Path, metavar="RECORDING", help="or a scenario, which is run first"
    )
    parser.add_argument("data", type=Path, metavar="DATA", help="of the kind that was labelled")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="OUT.csv", help="the table to write"
    )
    options = parser.parse_args(words)

    from balaf_gui.core.events import Given
    from balaf_gui.recordings.opening import explained, finish, load
    from balaf_gui.recordings.predictions import save_predictions

    with TerminalProgress() as progress:
        loaded = load(options.file, (), progress)
        document, experiment, _, replay = loaded
        run = finish(loaded, options.file, progress)[0][0]
        with explained(options.file):
            notices = save_predictions(
                document, experiment, 0, run.events, options.data, options.out, progress
            )
    note(*replay.notices, *notices)
    if not (run.labels or run.relabels or any(isinstance(e, Given) for e in run.events)):
        note("The learner has had no label, so it only guesses.")
    return 0
