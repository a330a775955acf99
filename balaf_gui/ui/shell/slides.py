"""The window's commands that export what it shows."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.view import Page, ViewState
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


class ExportRequest(NamedTuple):
    choice: Choice
    size: Size
    path: Path


class Slides(QObject):
    _wanted = Signal(object, object)
    """The worker sends something to draw on this thread, and the future for it."""

    def __init__(self, app: Application, files: Files, centre: Centre) -> None:
        super().__init__(files)
        self._app, self._player, self._files, self._centre = app, app.player, files, centre
        self._wanted.connect(self._fulfil, Qt.ConnectionType.QueuedConnection)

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
            if request := self._ask(dialog, snapshot):
                export.save_picture(draw(request.choice), request.size, request.path)
                self._centre.saved(f"Saved as {request.path}.")

    def copy_picture(self) -> None:
        with self._files.reporting():
            self._copy(self._shown()(self._choice), export.WIDE)

    def save_animation(self) -> None:
        """Animate the whole run. The worker runs it and encodes, and this thread only paints."""
        from balaf_gui.ui.stage.slides import (
            animation,  # It brings Pillow, which a start does not need.
        )

        with self._files.reporting():
            snapshot, endings = self._snapshot, animation.ANIMATIONS
            draw = partial(stage_drawing, self._app.view.state, snapshot)
            dialog = ExportDialog("Save an animation", endings, export.SMALL, draw, self._centre)
            dialog.note.setText("It plays the run from its first query to its last.")
            if request := self._ask(dialog, snapshot):
                animation.check(request.path)
                on_stage = request.choice.learners or self._app.view.state.on_stage
                view = View(snapshot.scenario.most_queries, on_stage, self._app.view.state.truth)
                self._player.send(
                    partial(self._animate, self._app.view.state, view, request),
                    lambda _: self._centre.saved(f"Saved as {request.path}."),
                )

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
        if (plot := self._app.enlarged) is None:
            return Choice()
        return Choice(plot.kind, None if plot.learner is None else (plot.learner,))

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

    def _ask(self, dialog: ExportDialog, snapshot: Snapshot | None) -> ExportRequest | None:
        self._player.pause()
        try:
            dialog.offer(snapshot, self._choice)
            if not dialog.exec():
                return None
            choice, size, ending = dialog.choice, dialog.chosen_size, dialog.endings.currentData()
        finally:
            dialog.deleteLater()
        if ending == ".mp4":
            from balaf_gui.ui.stage.slides.animation import video_library

            video_library()
        name = f"-{choice.kind}{ending}" if choice.kind else ending
        path = self._files.choose(dialog.windowTitle(), name)
        return ExportRequest(choice, size, path) if path else None

    def _copy(self, drawing: Drawing, size: Size) -> None:
        QGuiApplication.clipboard().setImage(export.image(drawing, size))
        self._centre.saved("The picture is on the clipboard.")

    def _animate(
        self,
        state: ViewState,
        view: View,
        request: ExportRequest,
        session: Session,
        progress: Progress,
    ) -> None:
        from balaf_gui.ui.stage.slides.animation import save_animation

        def draw(snapshot: Snapshot, end: int, tick: Callable[[], None]) -> QImage:
            def paint() -> QImage:
                drawing = stage_drawing(state, snapshot, request.choice, end)
                return export.image(drawing, request.size)

            future: Future[QImage] = Future()
            self._wanted.emit(paint, future)
            while wait([future], timeout=0.05).not_done:
                tick()  # A window that is closing paints no more.
            return future.result()

        save_animation(session, view, draw, request.path, progress)

    def _fulfil(self, paint: Callable[[], QImage], future: Future[QImage]) -> None:
        try:
            future.set_result(paint())
        except Exception as error:
            future.set_exception(error)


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
