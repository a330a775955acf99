"""Random actions and scenario switches in the real window. See docs/performance.md.

python -m tests.benchmarks.endurance [--actions 20000] [--switches 200] [--seed 0]
"""

import argparse
import faulthandler
import os
import sys
import tempfile
import threading
from pathlib import Path

import psutil
from PySide6.QtWidgets import QApplication

from balaf_gui.ui.shell.memory import drop_import_hook, share_one_heap, tidy
from tests.monkey import Monkey


def repeat(monkey, name, count, action):
    for done in range(1, count + 1):
        told = len(monkey.faults)
        action()
        for fault in monkey.faults[told:]:
            print(fault, flush=True)
        if done % max(count // 10, 1) == 0:
            tidy()  # As the window does twice a minute.
            print(
                f"{done:6,} {name}: {psutil.Process().memory_info().rss / 1e6:4.0f} MB,",
                f"{threading.active_count()} threads, {len(QApplication.allWidgets()):,} widgets,",
                f"{len(monkey.faults)} faults",
                flush=True,
            )


def main():
    parser = argparse.ArgumentParser()
    for name, default in (("--actions", 20_000), ("--switches", 200), ("--seed", 0)):
        parser.add_argument(name, type=int, default=default)
    share_one_heap()
    drop_import_hook()
    options, _app = parser.parse_args(), QApplication([])
    sys.setswitchinterval(0.0002)
    faulthandler.enable()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BALAF_ANSWERS_DIR"] = f"{folder}/answers"
        with Monkey(options.seed, Path(folder), is_quick=False) as monkey:

            def switch():
                for action in (monkey.switch, monkey.settle, monkey.key, monkey.key, monkey.wait):
                    monkey.do(action)

            repeat(monkey, "switches", options.switches, switch)
            repeat(monkey, "actions", options.actions, monkey.action)
    print(dict(monkey.done), f"{len(monkey.faults)} faults", *set(monkey.faults), sep="\n")
    return bool(monkey.faults)


if __name__ == "__main__":
    sys.exit(main())
