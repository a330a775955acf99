"""What the band over seeds costs: `python -m tests.benchmarks.spread`, with a screen or Xvfb."""

import os
import statistics
import time

from tests.benchmarks.window import opened, settle


def main():
    """The states take turns on the same steps, so that a busy machine slows them alike."""
    os.environ["BALAF_ANIMATE"] = "0"
    app, window = opened("01", "dataset.pool_size=1000")
    explorer = window.app.explorer
    window.view.change(spread=True)

    def wait_for(condition):
        start = time.perf_counter()
        while not condition():
            app.processEvents()
            time.sleep(0.002)
        return time.perf_counter() - start

    wait_for(lambda: explorer.spread)
    steps = {"off": [], "on": []}
    waits, while_filling = [], 0
    for turn in range(4):
        for name, times in steps.items():
            window.view.change(spread=name == "on")
            if name == "on":
                window.editor.edit((("dataset", "unrelated_fraction"), 0.46 + turn / 100))
                waits.append(wait_for(lambda: explorer.spread))
            window.player.seek(0)
            settle(app, window)
            for _ in range(60):
                wall, cpu = time.perf_counter(), time.process_time()
                window.player.step(1)
                settle(app, window)
                times.append((time.process_time() - cpu, time.perf_counter() - wall))
                while_filling += name == "on" and not explorer.live_spread.is_over
    window.close()
    for column, clock in enumerate(("CPU of the window's process", "from key to pixels")):
        off, on = (1000 * statistics.median(t[column] for t in each) for each in steps.values())
        print(f"drawn step, {clock}: {off:.1f} ms, with the band {on:.1f} ms: {on / off:.2f}×")
    print(f"  the workers were busy in {while_filling} of those {len(steps['on'])} steps")
    print(f"from an edit to the first band: {statistics.median(waits):.2f} s")


if __name__ == "__main__":
    main()
