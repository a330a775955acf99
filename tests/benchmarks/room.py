"""A full lecture hall on loopback: `python -m tests.benchmarks.room [--no-window]`.

200 scripted phones, in a process of their own, give 30 answers each, one every two seconds. They
stop by themselves. Then the recording is replayed, scrubbed and read as a class.
"""

import argparse
import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["BALAF_ROOM_HOST"] = "127.0.0.1"
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import aiohttp
import numpy as np
import psutil

from tests.phones import ROOT, RoomProcess

DATA = {
    "moons": 'kind = "plane"\nshape = "moons"\npool_size = 2000',
    "texts": 'kind = "deck"\nname = "sandwich"',
}
SCENARIO = """format = 1
budget = {answers}
[dataset]
{data}
[oracle]
kind = "human"
[[learners]]
kind = "balaf-average"
"""
PAUSE = 2.0


async def phone(url, number, waits):
    """Each has its own blind spot. A wait runs from sending an answer to the next card."""
    luck = random.Random(number)
    await asyncio.sleep(luck.uniform(0, PAUSE))
    async with aiohttp.ClientSession(raise_for_status=True) as http:

        async def call(route, body=None):
            async with http.request(
                "POST" if body else "GET", f"{url}/{route}", json=body
            ) as reply:
                return await reply.json()

        http.headers["Authorization"] = "Bearer " + (await call("join", {"name": "x"}))["token"]
        screen, due, blind = await call("card"), time.monotonic(), luck.random()
        while screen["card"]:
            due += PAUSE
            await asyncio.sleep(due - time.monotonic())
            x, y = screen["map"]["rings"][0] if "map" in screen else (luck.random(), luck.random())
            answer = None if abs(x - blind) < 0.15 else screen["classes"][y < 0.5]
            started = time.monotonic()
            await call("answer", {"card": screen["card"], "answer": answer})
            screen = await call("card")
            waits.append(time.monotonic() - started)


async def hall(url, phones, answers):
    assert url.startswith("http://127.0.0.1:")
    waits = []
    async with asyncio.timeout(2 * PAUSE * answers + 30):
        await asyncio.gather(*(phone(url, number, waits) for number in range(phones)))
    print(json.dumps(waits))


def crowd(url, options, out):
    words = ["--url", url, "--phones", options.phones, "--answers", options.answers]
    command = [sys.executable, "-m", "tests.benchmarks.room", *map(str, words)]
    return subprocess.Popen(command, cwd=ROOT, stdout=out)


def usage(process):
    times = process.cpu_times()
    return times.user + times.system, process.memory_info().rss


def without_window(scenario, record, options, out):
    with RoomProcess(scenario, "--record", record) as room:
        server, phones, samples = (
            psutil.Process(room.process.pid),
            crowd(room.url, options, out),
            [],
        )
        while phones.poll() is None:
            samples.append(usage(server))
            time.sleep(0.25)
    return samples


def with_window(scenario, record, options, out):
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from balaf_gui.recordings.recorder import recording_to
    from balaf_gui.room.server import RoomServer
    from balaf_gui.ui.shell.start import open_window

    app = QApplication([])
    window = open_window(*recording_to(record, scenario, scenario))
    window.showNormal()
    window.resize(1280, 720)
    while window.player.is_busy:
        app.processEvents()
    host, drawn, beats, samples, own = window.app.room, [], [], [], psutil.Process()
    host.serve = lambda room: RoomServer(room, "127.0.0.1", 0)
    host.open()
    host.choose(own_cards=True)
    window.player.drawn.connect(lambda: drawn.append(time.monotonic()))
    phones = crowd(host.listener.addresses[0], options, out)

    def beat():
        beats.append(time.monotonic())
        if len(beats) % 10 == 1:
            samples.append(usage(own))
        if phones.poll() is not None:
            app.exit()

    timer = QTimer(interval=20, timeout=beat)
    timer.start()
    app.exec()
    if options.picture:
        window.grab().save(options.picture)
    window.close()
    print(f"pictures: {len(drawn)}, at most {np.diff(drawn).max():.1f} s apart")
    print(f"longest stall of the window: {1000 * np.diff(beats).max():.0f} ms")
    return samples


def afterwards(record):
    from balaf_gui.explain.canvas import Canvas
    from balaf_gui.explain.session import Session, View
    from balaf_gui.lessons.homework.whole_class import read_class
    from balaf_gui.recordings.opening import finish, load

    def timed(name, work):
        started = time.process_time()
        result = work()
        print(f"{name}: {time.process_time() - started:.2f} s of CPU")
        return result

    loaded = timed("reading", lambda: load(record))
    answers = timed("balaf run", lambda: finish(loaded, record))[1][0]["queries"]
    session = Session(loaded.experiment, Canvas.of(loaded.experiment.data), loaded.replay)
    timed("first picture", lambda: session.snapshot(View(answers)))
    timed("scrubbing to the middle", lambda: session.snapshot(View(answers // 2)))
    timed("class view", lambda: read_class(record))
    return answers


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-window", action="store_true")
    parser.add_argument("--data", choices=DATA, default="moons")
    parser.add_argument("--phones", type=int, choices=range(1, 501), default=200, metavar="N")
    parser.add_argument("--answers", type=int, choices=range(1, 61), default=30, metavar="N")
    parser.add_argument("--picture", help="where to save the window as it is at the end")
    parser.add_argument("--url", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.url:
        asyncio.run(hall(options.url, options.phones, options.answers))
        return
    with tempfile.TemporaryDirectory() as folder, Path(folder, "waits").open("w+") as out:
        os.environ.update(BALAF_ANSWERS_DIR=folder, XDG_CONFIG_HOME=folder)
        scenario, record = Path(folder, "hall.toml"), Path(folder, "hall.balaf")
        scenario.write_text(SCENARIO.format(answers=options.answers, data=DATA[options.data]))
        serve = without_window if options.no_window else with_window
        cpu, memory = np.array(serve(scenario, record, options, out)).T
        out.seek(0)
        waits = 1000 * np.array(json.loads(out.read() or sys.exit("The phones did not finish.")))
        median, most, longest = np.percentile(waits, (50, 95, 100))
        print(f"next card: median {median:.0f} ms, 95% {most:.0f} ms, longest {longest:.0f} ms")
        print(f"the room: {np.ptp(cpu):.0f} s of CPU, at most {memory.max() / 1e6:.0f} MB")
        print(f"acknowledged {len(waits):,}, recorded {afterwards(record):,}")


if __name__ == "__main__":
    main()
