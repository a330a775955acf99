"""The button with which the user chooses the plots on stage."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton

from balaf_gui.app.application import Application
from balaf_gui.explain.canvas import Space
from balaf_gui.explain.layout import PCA, TSNE
from balaf_gui.explain.plots import KINDS
from balaf_gui.explain.viewport import Viewport


class PlotChooser(QPushButton):
    def __init__(self, app: Application) -> None:
        super().__init__("Plots ▾")
        self.setProperty("role", "tool")
        self.setAccessibleName("Plots")
        self.setToolTip("Choose the plots on stage")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._app, self._menu = app, QMenu(self)
        self._menu.aboutToShow.connect(self._fill)
        self.setMenu(self._menu)

    def _fill(self) -> None:
        menu, view, snapshot = self._menu, self._app.view, self._app.player.snapshot
        menu.clear()
        chosen = view.state.chosen_plots(snapshot) if snapshot else ()
        for kind in KINDS.values():
            if snapshot and kind.applies(snapshot):
                action = menu.addAction(kind.caption, partial(self._app.toggle_plot, kind.name))
                action.setCheckable(True)
                action.setChecked(kind.name in chosen)
                action.setEnabled(chosen != (kind.name,))
        usual = menu.addAction("The usual plots", lambda: view.change(plots=None, enlarged=None))
        usual.setEnabled(view.state.plots is not None)
        menu.insertSeparator(usual)
        menu.addSeparator()
        for layout in (TSNE, PCA) if snapshot and snapshot.canvas.space is Space.PROJECTION else ():
            choose = partial(view.change, layout=layout, viewport=Viewport())
            action = menu.addAction(f"Place items by {layout.words}", choose)
            action.setCheckable(True)
            action.setChecked(layout == view.state.layout)
