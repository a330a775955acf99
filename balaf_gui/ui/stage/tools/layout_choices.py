"""The entries of a menu with which the user chooses how a projection places its items."""

from functools import partial

from PySide6.QtWidgets import QMenu

from balaf_gui.app.application import Application
from balaf_gui.explain.canvas import Space
from balaf_gui.explain.layout import PCA, TSNE, Layout, columns_of
from balaf_gui.ui.widgets.controls import menu_text

_MAX_COLUMNS = 200


class LayoutChoices:
    def __init__(self, app: Application, menu: QMenu) -> None:
        self._app, self._menu = app, menu
        self._axes = QMenu("Place across by column", menu), QMenu("Place upwards by column", menu)

    def add(self) -> None:
        """Append the choices that the data on stage has."""
        snapshot = self._app.player.snapshot
        if snapshot is None or snapshot.canvas.space is not Space.PROJECTION:
            return
        self._menu.addSeparator()
        for layout in (TSNE, PCA):
            self._offer(self._menu, f"Place items by {layout.words}", layout)
        columns = columns_of(snapshot.canvas.data)[:_MAX_COLUMNS]
        for axis, menu in enumerate(self._axes if len(columns) > 1 else ()):
            menu.clear()
            for name in columns:
                pair = list(snapshot.canvas.layout.columns or columns[:2])
                pair = pair[::-1] if pair[1 - axis] == name else pair
                pair[axis] = name
                self._offer(menu, name, Layout("columns", tuple(pair)))
            self._menu.addMenu(menu)

    def _offer(self, menu: QMenu, words: str, layout: Layout) -> None:
        action = menu.addAction(menu_text(words), partial(self._choose, layout))
        action.setCheckable(True)
        action.setChecked(layout == self._app.view.state.layout)

    def _choose(self, layout: Layout) -> None:
        self._app.view.change(layout=layout)
        self._app.show_whole_maps()
