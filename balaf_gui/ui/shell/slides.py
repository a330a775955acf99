"""The window's commands that export what it shows."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.view import Page
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Progress
from balaf_gui.explain.session import Session, Snapshot, View
from balaf_gui.ui.charts import export
from balaf_gui.ui.charts.export import Drawing, Size
from balaf_gui.ui.charts.figure import keep_no_bitmaps
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.shell.centre import Centre
from balaf_gui.ui.shell.files import Files
from balaf_gui.ui.stage.slides import curves
from balaf_gui.ui.stage.slides.dialog import ExportDialog
from balaf_gui.ui.stage.slides.offscreen import Choice, stage_drawing
from balaf_gui.ui.widgets.controls import button
from balaf_gui.ui.widgets.loop import QtLoop


class Slides:
    def __init__(self, app: Application, files: Files, centre: Centre) -> None:
        self._app, self._player, self._files, self._centre = app, app.player, files, centre
        self._loop = QtLoop(centre)

    def save_picture(self) -> None:
        with self._files.reporting():
            draw, title = self._shown(), "Save a picture"
            snapshot = self._snapshot if self._app.view.state.page is Page.STAGE else None
            dialog = ExportDialog(title, [*export.PICTURES], export.WIDE, draw, self._centre)

            def copy() -> None:
                self._copy(draw(dialog.choice), dialog.chosen_size)
                dialog.reject()

            dialog.buttons.insertWidget(2, copier := button("Copy", copy))
            dialog.setTabOrder(copier, dialog.save)
            if path := self._ask(dialog, snapshot):
                export.save_picture(draw(dialog.choice), dialog.chosen_size, path)
                self._centre.saved(f"Saved as {path}.")

    def copy_picture(self) -> None:
        with self._files.reporting():
            self._copy(self._shown()(self._choice), export.WIDE)

    def save_animation(self) -> None:
        """Animate the whole run. The worker runs it and encodes, and this thread only paints."""
        from balaf_gui.ui.stage.slides import animation  # A start does not need its Pillow.

        with self._files.reporting():
            state, snapshot, endings = self._app.view.state, self._snapshot, animation.ANIMATIONS
            preview = partial(stage_drawing, state, snapshot)
            dialog = ExportDialog("Save an animation", endings, export.SMALL, preview, self._centre)
            dialog.note.setText("It plays the run from its first query to its last.")
            if (path := self._ask(dialog, snapshot)) is None:
                return
            choice, size = dialog.choice, dialog.chosen_size
            on_stage = choice.learners or state.on_stage
            view = View(snapshot.scenario.most_queries, on_stage, state.truth, state.hides_others)

            def animate(session: Session, progress: Progress) -> None:
                def draw(frame: Snapshot, end: int) -> QImage:
                    return self._painted(stage_drawing(state, frame, choice, end), size, progress)

                animation.save_animation(session, view, draw, path, progress)

            self._player.send(animate, lambda _: self._centre.saved(f"Saved as {path}."))

    def save_curves(self) -> None:
        with self._files.reporting():
            view = View(self._snapshot.scenario.most_queries, ())
            if path := self._files.choose("Save the curves", "-curves.csv"):
                self._player.send(
                    lambda runs, progress: curves.save_curves(runs.snapshot(view, progress), path),
                    lambda _: self._centre.saved(f"Saved as {path}."),
                )

    @property
    def _snapshot(self) -> Snapshot:
        shown = self._player.snapshot
        if shown is None or shown.scenario != self._app.editor.document.scenario:
            raise BalafError("there is nothing to export: the scenario is not running yet.")
        return shown

    @property
    def _choice(self) -> Choice:
        snapshot = self._player.snapshot
        return Choice.shown(self._app.view.state, snapshot) if snapshot else Choice()

    def _shown(self) -> Callable[[Choice], Drawing]:
        if self._app.view.state.page is Page.STAGE:
            return partial(stage_drawing, self._app.view.state, self._snapshot)
        if self._app.view.state.page is Page.SWEEP:
            from balaf_gui.ui.exploring.sweep.export import drawing_of

            if (view := self._centre.sweep.view).summary is None:
                raise BalafError("there is nothing to export yet: the first seeds are running.")
            drawing = drawing_of(view.summary, views=view.figure.views, learner=view.learner)
        else:
            drawing = _grabbed(self._centre.front, self._app.editor.document.scenario.title)
        return lambda _: drawing

    def _ask(self, dialog: ExportDialog, snapshot: Snapshot | None) -> Path | None:
        """Show the dialog, and then ask for the file."""
        self._player.pause()
        try:
            dialog.offer(snapshot, self._choice)
            if not dialog.exec():
                return None
            kind, ending = dialog.choice.kind, dialog.endings.currentData()
            if ending == ".mp4":
                from balaf_gui.ui.stage.slides.animation import video_library

                video_library()
            return self._files.choose(dialog.windowTitle(), f"-{kind}{ending}" if kind else ending)
        finally:
            dialog.deleteLater()

    def _copy(self, drawing: Drawing, size: Size) -> None:
        QGuiApplication.clipboard().setImage(export.image(drawing, size))
        self._centre.saved("The picture is on the clipboard.")

    def _painted(self, drawing: Drawing, size: Size, progress: Progress) -> QImage:
        """The worker calls this, and waits while the window's thread paints."""
        future: Future[QImage] = Future()

        def paint() -> None:
            try:
                future.set_result(export.image(drawing, size))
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
