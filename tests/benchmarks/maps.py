"""The layouts' quality and time, and the cost of a map: `python -m tests.benchmarks.maps`.

With `large`, it lays out all of MNIST and 200,000 rows in place of the small pools.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QGraphicsScene
from sklearn.datasets import make_blobs
from sklearn.neighbors import NearestNeighbors

from balaf_gui.app.view import ViewState
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.layout import TSNE
from balaf_gui.explain.session import Session, View
from balaf_gui.ui.charts import export
from balaf_gui.ui.charts.colouring import COLOURINGS
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.map_base import MapData
from balaf_gui.ui.widgets import theme
from tests.helpers import built, experiment, from_gallery


def cpu_seconds():
    return sum(os.times()[:4])


def agreement(places, groups):
    neighbours = NearestNeighbors(n_neighbors=10).fit(places).kneighbors(return_distance=False)
    return np.mean(groups[neighbours] == groups[:, None])


def milliseconds_a_map(made, canvas):
    session, sheet = Session(made, canvas), QImage(360, 240, QImage.Format.Format_RGB32)
    frames, view = [session.snapshot(View(query)).frames[0] for query in range(20)], ViewState()
    scene, area = QGraphicsScene(), QRectF(sheet.rect())
    scene.addItem(figure := Figure())
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for _ in range(2):  # The first round fills the caches.
            start = time.process_time()
            for frame in frames:
                data = MapData(canvas, frame, frame.picture, None, view)
                for colouring in COLOURINGS:
                    figure.display(lambda own, _, d=data, c=colouring: own.map(area, d, c, 0))
                    scene.render(painter, area, area)
    return 1000 * (time.process_time() - start) / len(frames) / len(COLOURINGS)


def report(name, made, groups):
    plain, start = Canvas.of(made.data), cpu_seconds()
    canvas = plain.laid_out(TSNE)
    print(
        f"{name}: {len(groups):,} items, t-SNE in {cpu_seconds() - start:.0f} s of CPU; "
        f"neighbours agree {agreement(plain.pool, groups):.2f} by PCA, "
        f"{agreement(canvas.pool, groups):.2f} by t-SNE; "
        f"{milliseconds_a_map(made, canvas):.1f} ms a map"
    )


def main(folder):
    os.environ["BALAF_CACHE_DIR"] = str(folder)
    export.start_unseen(theme.LIGHT)
    plane = built(from_gallery("01").scenario)
    print(f"the plane: {milliseconds_a_map(plane, Canvas.of(plane.data)):.1f} ms a map")
    if "large" in sys.argv:
        rows, labels = make_blobs(200_000, 20, centers=8, cluster_std=4, random_state=0)
        np.savez(folder / "rows.npz", X=rows, y=labels)
        pools = {"MNIST": "mnist", "rows": {"kind": "arrays", "path": str(folder / "rows.npz")}}
        made = {name: experiment(each, "perfect") for name, each in pools.items()}
    else:
        made = {
            "digits": experiment("digits", "perfect"),
            "posts": built(from_gallery("10").scenario),
        }
    for name, each in made.items():
        report(name, each, each.data.pool.labels)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
