"""Time and memory against the size of a user's table: `python -m tests.benchmarks.scale`."""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.window import SIZE, settle

SCENARIO = """format = 1
budget = 100
dataset = {{ kind = "table", path = "{path}" }}
oracle = {{ kind = "hard", fraction = 0.3 }}
learners = [{{ kind = "balaf-average" }}, {{ kind = "gibbs" }}]
"""


def write_table(path, rows, columns):
    import numpy as np

    x = np.random.default_rng(0).normal(size=(rows, columns))
    with path.open("w") as file:
        print(*(f"f{n}" for n in range(columns)), "label", sep=",", file=file)
        for row in x.round(4).tolist():
            print(*row, "cat" if row[0] + row[1] > 0 else "dog", sep=",", file=file)


def measure(path):
    import sklearn.decomposition  # noqa: F401 (a fixed cost, which would hide the growth)
    from PySide6.QtWidgets import QApplication

    from balaf_gui.scenario.document import Document
    from balaf_gui.ui.shell.start import open_window

    def timed(action):
        start = time.perf_counter()
        action()
        settle(app, window)
        return time.perf_counter() - start

    app = QApplication([])
    window = open_window(Document.parse(SCENARIO.format(path="none")))
    window.resize(*SIZE)
    settle(app, window)
    player = window.player
    load = timed(lambda: window.editor.open(Document.parse(SCENARIO.format(path=path))))
    step = statistics.median(timed(lambda: player.step(1)) for _ in range(100))
    scrub = statistics.median(timed(lambda n=n: player.seek(n * 37 % 100)) for n in range(20))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"load {load:.2f} s, step {1000 * step:.0f} ms, scrub {1000 * scrub:.0f} ms, {peak:.0f} MB"
    )
    window.close()


if __name__ == "__main__":
    if sys.argv[1:]:
        measure(sys.argv[1])
        sys.exit()
    with tempfile.TemporaryDirectory() as folder:
        for columns in (2, 10):
            for rows in (1_000, 10_000, 100_000):
                write_table(table := Path(folder, "t.csv"), rows, columns)
                print(f"{rows:7,} rows × {columns:2}: ", end="", flush=True)
                subprocess.run([sys.executable, "-m", __spec__.name, table.as_posix()], check=True)
