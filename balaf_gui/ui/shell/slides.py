"""The window's commands that export what it shows."""

from concurrent.futures import Future, wait

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.view import Page
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Progress
from balaf_gui.explain.session import Session, Snapshot
from balaf_gui.ui.charts import export
from balaf_gui.ui.charts.export import Drawing
from balaf_gui.ui.charts.figure import keep_no_bitmaps
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.shell.centre import Centre
from balaf_gui.ui.shell.files import Files
from balaf_gui.ui.stage.slides.offscreen import Choice, stage_drawing
from balaf_gui.ui.widgets.loop import QtLoop

_PICTURES = "PNG (*.png);;SVG (*.svg);;PDF (*.pdf)"
_ANIMATIONS = "GIF (*.gif);;MP4 video (*.mp4)"


class Slides:
    def __init__(self, app: Application, files: Files, centre: Centre) -> None:
        self._app, self._player, self._files, self._centre = app, app.player, files, centre
        self._loop = QtLoop(centre)

    def save_picture(self) -> None:
        with self._files.reporting():
            drawing = self._shown()
            if path := self._files.choose("Save a picture", ".png", _PICTURES):
                export.save_picture(drawing, export.WIDE, path)
                self._centre.saved(f"Saved as {path}.")

    def copy_picture(self) -> None:
        with self._files.reporting():
            QGuiApplication.clipboard().setImage(export.image(self._shown(), export.WIDE))
            self._centre.saved("The picture is on the clipboard.")

    def save_animation(self) -> None:
        """Animate the whole run. The worker runs it and encodes, and this thread only paints."""
        from balaf_gui.ui.stage.slides import animation  # A start does not need its Pillow.

        with self._files.reporting():
            state, snapshot = self._app.view.state, self._snapshot
            if (path := self._files.choose("Save an animation", ".gif", _ANIMATIONS)) is None:
                return
            choice = Choice.shown(state, snapshot)
            view = state.wanted_at(snapshot.scenario.most_queries)

            def animate(session: Session, progress: Progress) -> None:
                def draw(frame: Snapshot, end: int) -> QImage:
                    return self._painted(stage_drawing(state, frame, choice, end), progress)

                animation.save_animation(session, view, draw, path, progress)

            self._player.send(animate, lambda _: self._centre.saved(f"Saved as {path}."))

    @property
    def _snapshot(self) -> Snapshot:
        shown = self._player.snapshot
        if shown is None or shown.scenario != self._app.editor.document.scenario:
            raise BalafError("there is nothing to export: the scenario is not running yet.")
        return shown

    def _shown(self) -> Drawing:
        state, title = self._app.view.state, self._app.editor.document.scenario.title
        if state.page is Page.STAGE:
            return stage_drawing(state, self._snapshot, Choice.shown(state, self._snapshot))
        if state.page is not Page.SWEEP:
            return _grabbed(self._centre.front, title)
        from balaf_gui.ui.exploring.sweep.export import drawing_of

        if (view := self._centre.sweep.view).summary is None:
            raise BalafError("there is nothing to export yet: the first seeds are running.")
        drawing = drawing_of(view.summary, views=view.figure.views, learner=view.learner)
        return drawing._replace(title=title)  # The trials may be older than the title.

    def _painted(self, drawing: Drawing, progress: Progress) -> QImage:
        """The worker calls this, and waits while the window's thread paints."""
        future: Future[QImage] = Future()

        def paint() -> None:
            try:
                future.set_result(export.image(drawing, export.SMALL))
            except Exception as error:
                future.set_exception(error)

        self._loop.call_soon_threadsafe(paint)
        while wait([future], timeout=0.05).not_done:
            progress("", None)  # A window that is closing paints no more, and cancels the job.
        return future.result()


def _grabbed(page: QWidget, title: str) -> Drawing:
    """Draw a page as it is laid out in the window."""

    def paint(painter: QPainter, area: QRectF) -> None:
        scale = min(area.width() / page.width(), area.height() / page.height())
        painter.translate((area.width() - scale * page.width()) / 2, 0)
        painter.scale(scale, scale)
        for view in page.findChildren(FigureView):
            keep_no_bitmaps(view.scene())
        page.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)

    return Drawing(title, "", paint, (1060, 600), (480, 300), clips=False)
