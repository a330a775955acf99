"""Redraws the pictures on the cards of the gallery and of the lessons, with no display.

Each is one plot without its words. None shows an item of downloaded data.
"""

from dataclasses import replace

from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from balaf_gui.app.scene_runs import SceneRunner
from balaf_gui.app.view import Page
from balaf_gui.core.data import Card
from balaf_gui.core.events import ABSTAIN
from balaf_gui.core.files import shipped
from balaf_gui.datasets import DOWNLOADS
from balaf_gui.explain.canvas import Space
from balaf_gui.explain.plots import MAP_KINDS, Plot
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.lessons.schema import Scene
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import gallery
from balaf_gui.ui.charts import export
from balaf_gui.ui.charts.figure import paint_figure
from balaf_gui.ui.stage.plot_data import PlotData, declared
from balaf_gui.ui.teaching.gallery import thumbnail_of
from balaf_gui.ui.teaching.presenting.stills import paint_card, paint_still
from balaf_gui.ui.widgets import painting, symbols, theme

WIDTH, HEIGHT, COLOURS = 320, 180, 48
SCENES = {
    "02": {"enlarge": "abstention"},
    "03": {"enlarge": "belief.1"},
    "04": {"enlarge": "accuracy"},
    "05": {"learners": (0,)},
    "06": {"learners": (0,), "step": 20},
    "08": {"enlarge": "abstention"},
    "09": {"enlarge": "abstention"},
    "13": {"step": 200},
    "14": {"enlarge": "accuracy"},
    "15": {"step": 200},
    "20": {"page": "trees"},
    "21": {"page": "sweep"},
    "23": {"enlarge": "accuracy"},
    "24": {"enlarge": "abstention.1"},
    "25": {"learners": (1,)},
    "26": {"enlarge": "whom"},
    "27": {"enlarge": "accuracy"},
    "30": {"enlarge": "abstention"},
    "32": {"page": "sweep"},
    "33": {"step": 400},
    "37": {"page": "sweep"},
    "38": {"page": "sweep"},
}
"""These scenarios, by number, are shown otherwise than by their first learner at the run's end."""
COVERS = {"2": 3, "5": 3}
"""These lessons, by number, are shown by this scene, counted from 1, and not by a long run."""


def scenario_scene(path):
    document = Document.open(path)
    keys = {"step": document.scenario.most_queries, "truth": True} | SCENES.get(path.name[:2], {})
    return Lesson(path, path.stem, (Scene(scenario=path.stem, **keys),), (document,))


def cover_scene(path):
    """Callouts would be too small to read, and could give an answer away."""
    lesson, number = Lesson.open(path), path.name.partition("-")[0]
    staged = [k for k, scene in enumerate(lesson.scenes) if Page.of(scene) is Page.STAGE]
    longest = max(staged, key=lambda k: min(lesson.scenes[k].step, 30))
    index = COVERS[number] - 1 if number in COVERS else longest
    bare = {"callouts": (), "figure": None, "spread": False, "text": "", "notes": ""}
    scene = lesson.scenes[index].model_copy(update=bare)
    return replace(lesson, scenes=(scene,), documents=(lesson.documents[index],))


def paint_question(painter, area, snapshot, is_downloaded):
    card = Card("", "Which is it?", None, ())
    card = card if is_downloaded else snapshot.card(snapshot.labelling.question.item)
    paint_card(painter, QRectF(12, 12, 0.53 * area.width(), area.height() - 24), card)
    replies = [*enumerate(snapshot.canvas.data.classes), (ABSTAIN, "I don't know")]
    top = area.center().y() - 17 * len(replies)
    for place, (reply, name) in enumerate(replies):
        line = QRectF(0.53 * area.width() + 42, top + 34 * place, 0.47 * area.width() - 44, 34)
        symbols.mark(painter, reply, line.left() - 14, line.center().y(), 14)
        painting.write(painter, line, name, theme.font(15, bold=True), theme.current().ink)


def paint_plot(painter, area, run, is_downloaded):
    view, is_line = run.view, run.snapshot.canvas.space is Space.LINE
    plot = Plot.named(view.enlarged or (view.plots or ["funnel" if is_line else "belief"])[0])
    plot = Plot("accuracy") if is_downloaded else plot
    snapshot, learner = run.snapshot, view.focus if plot.learner is None else plot.learner
    data = PlotData(snapshot, learner, view, snapshot.listed, max(snapshot.query, 1), footer=0)
    if is_line or plot.kind not in MAP_KINDS:
        area = area.adjusted(4, 6, -6, -2)
    painter.save()
    painter.translate(area.topLeft())
    painter.scale(scale := area.width() / 400, scale)
    paint_figure(
        lambda *where: declared(plot.kind, "draw")(*where, data),
        painter,
        QRectF(0, 0, 400, area.height() / scale),
    )
    painter.restore()


def save(run, path):
    assert run.snapshot, f"{path.name}: {run.problem}"
    made = QImage(3 * WIDTH, 3 * HEIGHT, QImage.Format.Format_RGBX8888)
    area = QRectF(0, 0, WIDTH, HEIGHT)
    made.fill(QColor(theme.current().paper))
    is_downloaded = run.snapshot.scenario.dataset.kind in DOWNLOADS
    with QPainter(made) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(3, 3)
        if run.snapshot.labelling:
            paint_question(painter, area, run.snapshot, is_downloaded)
        elif run.view.page is Page.STAGE:
            paint_plot(painter, area, run, is_downloaded)
        else:
            paint_still(painter, area.adjusted(4, 6, -4, -2), run)
    picture = Image.frombytes("RGB", made.size().toTuple(), bytes(made.constBits()), "raw", "RGBX")
    picture = picture.reduce(3).quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=2)
    picture.save(path, optimize=True)


def redraw(parts):
    """Redraw all, or those whose names hold one of these parts, such as "lesson" or "05"."""
    scenes = dict.fromkeys(gallery(), scenario_scene) | dict.fromkeys(lessons(), cover_scene)
    runner, kept = SceneRunner(), set()
    for source, scene_of in scenes.items():
        paths = {colours: thumbnail_of(source, colours) for colours in theme.THEMES.values()}
        kept |= {*paths.values()}
        if not parts or any(part in paths[theme.LIGHT].name for part in parts):
            run = runner.run(scene_of(source), 0, is_revealed=True)
            for colours, path in paths.items():
                export.start_unseen(colours)
                path.parent.mkdir(parents=True, exist_ok=True)
                save(run, path)
    for stale in {*shipped("resources").glob("thumbnails/*/*")} - kept:
        stale.unlink()
