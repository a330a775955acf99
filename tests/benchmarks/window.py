"""The window's speed and memory: `python -m tests.benchmarks.window`, on a screen or under Xvfb."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["BALAF_ANIMATE"] = "0"
SETTINGS = tempfile.TemporaryDirectory()  # The window starts as for a new user.
os.environ["XDG_CONFIG_HOME"] = SETTINGS.name

SIZE = (1600, 900)
BARE = """
import os
from PySide6.QtWidgets import QApplication
import pyqtgraph as pg
class Bare(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)
app = QApplication([])
window = Bare()
window.resize(1600, 900)
window.plot([1, 2, 3])
window.show()
app.exec()
"""
LABELLING = """format = 2
oracle.kind = "human"
learners = [{{ kind = "balaf-robust" }}]

[dataset]
kind = "table"
path = '{path}'
unlabelled = true
start_from_labels = true
label = "label"
classes = ["a", "b"]
"""
FIRST_FRAME = """
import os
from balaf_gui.cli import main
from balaf_gui.ui.shell import first_frame
paint = first_frame.FirstFrame.paintEvent
first_frame.FirstFrame.paintEvent = lambda *details: (paint(*details), os._exit(0))
main([])
"""
FIRST_MAPS = """
import os
from balaf_gui.cli import main
from balaf_gui.ui.shell import first_frame
def watch_the_stage(show=first_frame.show_first_frame):
    frame = show()
    from balaf_gui.ui.stage.stage import Stage
    paint = Stage.paintEvent
    def painted(stage, event):
        paint(stage, event)
        if stage.snapshot:
            os._exit(0)
    Stage.paintEvent = painted
    return frame
first_frame.show_first_frame = watch_the_stage
main([])
"""


def first_paint():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed BALAF is compiled.

    def seconds(script):
        start, before = time.perf_counter(), sum(os.times()[2:4])
        subprocess.run([sys.executable, "-c", script], check=True)
        return time.perf_counter() - start, sum(os.times()[2:4]) - before

    seconds(FIRST_MAPS)
    rounds = [[seconds(script) for script in (BARE, FIRST_FRAME, FIRST_MAPS)] for _ in range(7)]
    (bare, bare_cpu), *ours = (
        [*map(statistics.median, zip(*times, strict=True))] for times in zip(*rounds, strict=True)
    )
    print(f"a bare pyqtgraph window: {bare:.2f} s")
    for name, (wall, cpu) in zip(("the first frame", "the maps"), ours, strict=True):
        print(f"{name}: {wall:.2f} s: {wall / bare:.2f}×, or {cpu / bare_cpu:.2f}× in CPU time")


def opened(prefix, *settings):
    from balaf_gui.ui.shell.memory import drop_import_hook, share_one_heap

    share_one_heap()
    drop_import_hook()  # As at BALAF's start, this comes before the other imports.
    from PySide6.QtWidgets import QApplication

    from balaf_gui.scenario.document import Document
    from balaf_gui.scenario.gallery import gallery
    from balaf_gui.ui.shell.start import open_window

    os.environ["BALAF_SPREAD"] = "0"  # Its seeds would run beside the steps that are timed.
    app = QApplication([])
    path = next(path for path in gallery() if path.name.startswith(prefix))
    window = open_window(Document.open(path).with_settings(settings))
    window.files.may_discard = lambda: True
    window.view.change(why=True)  # The score maps and the formula: all that a step can draw.
    window.resize(*SIZE)
    return app, window


def settle(app, window):
    from PySide6.QtCore import QEventLoop

    while window.player.is_busy:
        app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    for _ in range(3):  # The scene's update, then the paint that it asks for.
        app.processEvents()


def timed_steps(app, window, count=60):
    """Give the snapshots, and each step's ms on the window's thread, on all, and by the clock."""
    window.player.seek(0)
    settle(app, window)
    snapshots, times = [], []
    for _ in range(count):
        start = time.thread_time(), time.process_time(), time.perf_counter()
        window.commands["run.step"].trigger()
        settle(app, window)
        end = time.thread_time(), time.process_time(), time.perf_counter()
        times.append([1000 * (after - before) for before, after in zip(start, end, strict=True)])
        snapshots.append(window.player.snapshot)
    return snapshots, times


def timed_play(app, window):
    """Return the window's CPU time for a step of play at 60 a second, and the rate reached."""
    from PySide6.QtCore import QEventLoop

    window.player.seek(0)
    window.view.change(speed=60)
    settle(app, window)
    cpu, wall = time.thread_time(), time.perf_counter()
    window.commands["run.play"].trigger()
    while window.player.is_playing:
        app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    settle(app, window)
    steps = window.player.snapshot.query
    return 1000 * (time.thread_time() - cpu) / steps, steps / (time.perf_counter() - wall)


def drawn_step():
    """BALAF and matplotlib take turns. Each round opens the scenario anew, with another seed."""
    app, window = opened("01", "dataset.pool_size=1000")
    steps, plays, theirs = [], [], []
    for seed in range(2):
        window.editor.edit((("seed",), seed))
        snapshots, times = timed_steps(app, window)
        steps += times
        theirs += matplotlib_steps(snapshots[::4], window.centre.stage.size().toTuple())
        window.editor.edit((("seed",), seed + 3))
        plays.append(timed_play(app, window))
    window.close()
    drawing, whole, wait = map(statistics.median, zip(*steps, strict=True))
    playing, rate = map(statistics.median, zip(*plays, strict=True))
    theirs = 1000 * statistics.median(theirs)
    print(f"matplotlib: {theirs:.1f} ms")
    for name, ours in (
        ("a drawn step, by key", drawing),
        (f"a drawn step in play, at {rate:.0f} a second", playing),
        ("from key to pixels, engine included, in CPU time", whole),
        ("from key to pixels, by the clock", wait),
    ):
        print(f"{name}: {ours:.1f} ms: {ours / theirs:.3f}×")


def large_pool():
    """The two pools take turns. The engine's time is not a part of drawing, and is given apart."""
    app, window = opened("01", "budget=20")
    times = {1_000: [], 1_000_000: []}
    for size in [*times] * 2:
        window.editor.edit((("dataset", "pool_size"), size))
        times[size] += timed_steps(app, window, 20)[1]
    window.close()
    small, large = ([*map(statistics.median, zip(*each, strict=True))] for each in times.values())
    print(f"a drawn step with 1,000 points: {small[0]:.1f} ms")
    print(f"  with 1,000,000: {large[0]:.1f} ms: {large[0] / small[0]:.2f}×")
    print(f"  engine included: {large[1]:.1f} ms, against {small[1]:.1f} ms")


def given_labels():
    """A person labels the rest of a table that has some labels, and takes each answer back."""
    import numpy as np

    from balaf_gui.explain.layout import PCA
    from balaf_gui.scenario.document import Document
    from tests.helpers import experiment

    groups = ["comp.graphics", "comp.windows.x", "rec.autos", "rec.motorcycles", "sci.med"]
    groups += ["sci.space", "sci.crypt", "misc.forsale"]
    posts = experiment(
        {"kind": "newsgroups", "classes": groups, "pool_size": 4000, "unrelated_fraction": 0.0}
    ).data
    is_a, texts = posts.pool.labels % 2 == 0, (posts.card(item).text for item in range(4000))
    tables = {
        "numbers": (np.random.default_rng(0).normal(size=(4000, 10)) + 0.5 * is_a[:, None]).round(
            4
        ),
        "texts": [[" ".join(re.findall("[a-zA-Z]+", text[:400])) or "empty"] for text in texts],
    }
    app, window = opened("01")

    def timed(action):
        start = time.process_time()
        action()
        settle(app, window)
        return 1000 * (time.process_time() - start)

    def medians(path):
        window.editor.open(Document.parse(LABELLING.format(path=path)))
        window.view.change(layout=PCA)
        settle(app, window)
        assert window.player.snapshot, window.player.problem
        answers = [timed(lambda n=n: window.app.labelling.answer(n % 2)) for n in range(12)]
        assert window.player.snapshot.query == 12
        undos = [timed(window.editor.undo) for _ in answers]
        assert window.player.snapshot.query == 0
        return statistics.median(answers), statistics.median(undos)

    with tempfile.TemporaryDirectory() as folder:
        os.environ["BALAF_ANSWERS_DIR"] = folder
        for name, cells in tables.items():
            times = []
            for given in (200, 2000):
                labels = np.where(np.arange(4000) < given, np.where(is_a, "a", "b"), "")
                header = ",".join([*"cdefghijkl"[: len(cells[0])], "label"])
                path = f"{folder}/{name}{given}.csv"
                np.savetxt(path, np.c_[cells, labels], "%s", ",", header=header, comments="")
                times.append(medians(path))
            (few, _), (many, undo) = times
            print(
                f"{name}: a card with 2,000 labels {many:.0f} ms, with 200 {few:.0f} ms: ", end=""
            )
            print(f"{many / few:.2f}×; an undo {undo:.0f} ms: {undo / many:.2f}×")
        window.close()


def presenter_step():
    """The stylings take turns on the same steps, so that a busy machine slows them alike."""
    from tests.helpers import from_gallery

    app, window = opened("01", "dataset.pool_size=1000")
    stylings = {"usual": (1.0, False), "zoomed": (1.8, False), "panels hidden too": (1.8, True)}
    for prefix, first in (("01", 0), ("05", 100), ("09", 40), ("15", 500)):
        if prefix != "01":
            window.editor.open(from_gallery(prefix))
        times = {name: [] for name in stylings}
        for name in [*stylings] * 2:
            restyle(app, window, *stylings[name])
            window.player.seek(first)
            settle(app, window)
            for _ in range(30):
                start = time.thread_time()
                window.player.step(1)
                settle(app, window)
                times[name].append(time.thread_time() - start)
        usual, *large = (1000 * statistics.median(each) for each in times.values())
        figures = (
            f"{name} {ms:.1f} ms: {ms / usual:.2f}×"
            for name, ms in zip([*stylings][1:], large, strict=True)
        )
        print(f"presenter's step, scenario {prefix}: usual {usual:.1f} ms", *figures, sep="; ")
    window.close()


def restyle(app, window, zoom, presenting):
    from balaf_gui.ui.widgets import theme

    window.view.change(presenting=presenting)
    for _ in range(2):
        window.showNormal()
        window.resize(*SIZE)
        time.sleep(0.3)
        settle(app, window)
    theme.set_zoom(zoom)
    window.restyle()
    settle(app, window)
    assert (window.size().toTuple(), theme.zoom()) == (SIZE, zoom)


def matplotlib_steps(snapshots, size):
    """The same stage, reusing every artist that can be reused. No panels, no copy to screen."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    figure = Figure((size[0] / 100, size[1] / 100), dpi=100)
    agg, canvas = FigureCanvasAgg(figure), snapshots[0].canvas
    axes, shape = figure.subplots(3, 3), (len(canvas.ys), len(canvas.xs))
    images, marks, contours = {}, {}, []
    for row in range(2):
        for column, plot in enumerate(axes[row]):
            extent = (*canvas.x_range, *canvas.y_range)
            images[row, column] = plot.imshow(
                [[0]],
                extent=extent,
                origin="lower",
                vmin=0,
                vmax=1,
                aspect="auto",
                interpolation="bilinear",
            )
            figure.colorbar(images[row, column], ticks=[0, 1])
            plot.scatter(*canvas.pool.T, s=4, c="grey", linewidths=0)
            plot.set(title="What it believes", xticks=[], yticks=[])
            marks[row, column] = [plot.plot([], [], marker)[0] for marker in "osx"]
    axes[2, 2].axis("off")
    curves = [[plot.plot([], [], linewidth=1.5)[0] for _ in range(2)] for plot in axes[2, :2]]
    axes[2, 0].set(xlim=(0, 60), ylim=(0.4, 1), title="Test accuracy")
    axes[2, 1].set(xlim=(0, 60), ylim=(0, 60), title="Wasted queries")
    times = []
    for snapshot in snapshots:
        start = time.thread_time()
        while contours:
            contours.pop().remove()
        for row, frame in enumerate(snapshot.frames):
            layers = frame.picture.on_grid
            belief = layers.belief.probabilities[:, 1]
            for column, values in enumerate((belief, layers.abstention.rate, layers.score.values)):
                images[row, column].set_data(values.reshape(shape))
                for line, indices in zip(marks[row, column], frame.by_reply.values(), strict=False):
                    line.set_data(*frame.positions[indices if column < 2 else []].T)
            grid, plot = (canvas.xs, canvas.ys, belief.reshape(shape)), axes[row, 0]
            contours += [
                plot.contour(*grid, [0.5]),
                plot.contourf(*grid, [0.35, 0.65], colors="none", hatches=["."]),
            ]
            for chart, values in zip(curves, (frame.accuracies, frame.wasted), strict=True):
                chart[row].set_data(range(len(values)), values)
        agg.draw()
        times.append(time.thread_time() - start)
    return times


def peak_memory(name, prefix, *settings):
    import resource

    from PySide6.QtCore import QTimer

    app, window = opened(prefix, *settings)
    beats, timer = [time.perf_counter()], QTimer(interval=5)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    settle(app, window)
    assert window.player.snapshot, window.player.problem
    for share in (*range(1, 31), 3, 20, 11, 30):
        window.player.seek(window.player.horizon * share // 30)
        settle(app, window)
    assert window.player.snapshot.is_over
    window.close()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )
    pause = max(later - earlier for earlier, later in zip(beats, beats[1:], strict=False))  # noqa: RUF007
    print(f"{name}: peak {megabytes:.0f} MB; the window's longest pause {1000 * pause:.0f} ms")


def newsgroups():
    with tempfile.TemporaryDirectory() as empty:
        os.environ["BALAF_CACHE_DIR"] = empty
        more = (
            'learners.3.kind="balaf-worst"',
            'learners.4={kind="balaf-average", known_abstention=true}',
        )
        peak_memory("newsgroups, five learners, nothing cached", "10", *more)


def mnist():
    everything = (
        "dataset.kind=mnist",
        "budget=13000",
        "oracle.beta=0",
        "target={error=0, every=10}",
    )
    peak_memory("MNIST, two learners, 13,000 queries each", "15", *everything)


BENCHMARKS = {
    each.__name__: each
    for each in (
        first_paint,
        drawn_step,
        large_pool,
        given_labels,
        presenter_step,
        newsgroups,
        mnist,
    )
}

if __name__ == "__main__":
    if len(sys.argv) > 1:
        BENCHMARKS[sys.argv[1]]()
    else:
        for name in BENCHMARKS:  # Each in a process of its own.
            subprocess.run([sys.executable, "-m", "tests.benchmarks.window", name], check=True)
