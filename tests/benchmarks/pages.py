"""The size of each shipped lesson and of the tour as a page. Give numbers or `tour`, or none."""

import sys
import tempfile
import time
from pathlib import Path

from balaf_gui.cli import main
from balaf_gui.lessons.lesson import lessons

MOST_BYTES = 10_000_000


def measure(numbers, folder):
    sizes = []
    for lesson in (*lessons(), Path("tour")):
        if not numbers or lesson.name.partition("-")[0] in numbers:
            out, start = Path(folder, f"{lesson.stem}.html"), time.monotonic()
            assert main(["render", str(lesson), "--out", str(out)]) == 0
            sizes.append(out.stat().st_size)
            print(f"{lesson.stem}: {sizes[-1] / 1e6:.1f} MB in {time.monotonic() - start:.0f} s")
    assert max(sizes) <= MOST_BYTES


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(sys.argv[1:], scratch)
