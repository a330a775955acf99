"""What the commands share."""

import argparse
import sys
from pathlib import Path


def scenario_parser(command: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"balaf {command}", description=description)
    parser.add_argument("file", type=Path, metavar="FILE", help="a scenario or a recording")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="PATH=VALUE",
        help="change a value, as in oracle.beta=0.5 or learners.0.epsilon=0.01",
    )
    return parser


class TerminalProgress:
    """A percentage on standard error, when that is a terminal."""

    def __init__(self) -> None:
        self._shown = ""

    def __call__(self, task: str, share: float | None) -> None:
        if (
            share is not None
            and sys.stderr.isatty()
            and (line := f"{task}: {share:.0%}") != self._shown
        ):
            self._shown = line
            print(f"\r{line}", end="\n" if line.endswith("100%") else "", file=sys.stderr)
