"""Presenter mode: the whole screen, and everything as large as that allows."""

from collections.abc import Callable
from time import monotonic

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QMainWindow, QSplitter

from balaf_gui.app.application import Application
from balaf_gui.app.view import Page
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.loop import later

_STAGE, _SIDE, _MIN_WIDTH, _MIN_HEIGHT = 400, 230, 840, 550
"""The least sizes of the parts, without zoom. Presenter mode zooms as far as they still fit."""
_FULL = Qt.WindowState.WindowFullScreen
_INSIST_SECONDS = 2.0
_STEP_MS = 300
"""A window manager needs this long for each step of a move to another screen."""


class Presenter(QObject):
    def __init__(
        self, app: Application, window: QMainWindow, panes: QSplitter, restyle: Callable[[], None]
    ) -> None:
        super().__init__(window)
        self._app, self._window, self._panes, self._restyle = app, window, panes, restyle
        self._insists_until, self._is_closed = 0.0, False
        self._usual = Qt.WindowState.WindowNoState
        """The state to go back to. A window manager may report a full screen as not maximised."""
        window.installEventFilter(self)
        app.view.watch(self._switch, "presenting")
        screens = QGuiApplication.instance()
        assert isinstance(screens, QGuiApplication)
        screens.screenAdded.connect(self._move_to)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A window manager acts late, and may report a state that was asked for earlier."""
        if event.type() == QEvent.Type.Resize:
            later(self, self.fit)
        elif event.type() == QEvent.Type.WindowStateChange and monotonic() < self._insists_until:
            QTimer.singleShot(150, self, self._ask_for_the_screen)
        return False

    def fit(self) -> None:
        window, state, zoom = self._window, self._app.view.state, 1.0
        if state.presenting and not self._is_closed:
            sides = sum(not pane.isHidden() for pane in map(self._panes.widget, (0, 1, 3)) if pane)
            sides += self._app.editor.is_labelling + 2 * (state.page is Page.TREES)
            width = max(_MIN_WIDTH, _STAGE + _SIDE * sides)
            zoom = round(max(min(window.width() / width, window.height() / _MIN_HEIGHT), 1), 2)
        if zoom != theme.zoom():
            theme.set_zoom(zoom)
            self._restyle()

    def close(self) -> None:
        self._is_closed = True
        theme.set_zoom(1.0)

    def _move_to(self, projector: QScreen) -> None:
        """A screen that is plugged in during a talk is the projector, and gets the stage."""
        window = self._window

        def leave_the_old() -> None:
            self._insists_until = 0.0
            window.setWindowState(window.windowState() & ~_FULL)

        def enter_the_new() -> None:
            window.setScreen(projector)
            window.setGeometry(projector.availableGeometry())

        def take(step: Callable[[], None], *later: Callable[[], None]) -> None:
            if self._is_closed:
                return
            if not self._app.view.state.presenting or projector not in QGuiApplication.screens():
                self._ask_for_the_screen()
                return
            step()
            if later:
                QTimer.singleShot(_STEP_MS, self, lambda: take(*later))

        # Neither a full screen nor the maximised window under it can be moved.
        steps = leave_the_old, window.showNormal, enter_the_new, self._switch
        QTimer.singleShot(_STEP_MS, self, lambda: take(*steps))

    def _switch(self) -> None:
        presenting = self._app.view.state.presenting
        self._window.menuBar().setVisible(not presenting)
        if presenting and monotonic() >= self._insists_until:
            self._usual = self._window.windowState() & Qt.WindowState.WindowMaximized
        self._insists_until = monotonic() + _INSIST_SECONDS
        self._ask_for_the_screen()

    def _ask_for_the_screen(self) -> None:
        state, wanted = self._window.windowState(), self._app.view.state.presenting
        if bool(state & _FULL) != wanted:
            self._window.setWindowState(self._usual | _FULL if wanted else self._usual)
