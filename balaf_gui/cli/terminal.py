import argparse
import sys
from pathlib import Path
from time import monotonic
from typing import Self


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


def note(*notices: str) -> None:
    for notice in notices:
        print(f"balaf: note: {notice}", file=sys.stderr)


class TerminalProgress:
    """A percentage on standard error, when that is a terminal and the work takes over a second."""

    def __init__(self) -> None:
        self._shown = ""
        self._quiet_until = monotonic() + 1

    def __call__(self, task: str, share: float | None) -> None:
        if share is not None and monotonic() > self._quiet_until and sys.stderr.isatty():
            self._show(f"{task}: {share:.0%}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._show("")

    def _show(self, line: str) -> None:
        if line != self._shown:
            padded = line.ljust(len(self._shown))
            print(f"\r{padded}", end="" if line else "\r", file=sys.stderr, flush=True)
            self._shown = line
