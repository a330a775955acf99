"""Which parts of the window show, and how large: as usual, in presenter mode, and in a scene."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from balaf_gui.lessons.schema import PANELS, Scene
from balaf_gui.sweeps.plan import Plan
from balaf_gui.ui import theme
from balaf_gui.ui.panels.centre import Page
from balaf_gui.ui.tools.map_tools import Tool

if TYPE_CHECKING:
    from balaf_gui.ui.window import Window

_PRESENTED = ("timeline", "truth")
_STAGE, _SIDE, _MIN_WIDTH, _MIN_HEIGHT = 400, 230, 840, 550
"""The room that the parts need without zoom. Presenter mode zooms until it is just left."""


class Arrangement(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.is_presenting = False
        self._usual = window.windowState()
        window.lesson_player.changed.connect(self._set_scene)
        window.editor.opened.connect(self._set_stage)
        window.centre.turned.connect(self.show_panels)
        window.map_tools.taken.connect(self._follow_the_tool)
        window.slow.switched.connect(self._explain_slow_mode)
        self._keeps_panels = False
        """Whether the next scenario leaves them as the user has them."""
        for box in (window.centre.set_up, window.menus.commands["Right-hand panel"]):
            box.toggled.connect(self.show_panels)
        self._set_stage()

    @property
    def parts(self) -> Collection[str]:
        """Of `PANELS`, those that are called for."""
        if scene := self._window.lesson_player.scene:
            return scene.controls
        return _PRESENTED if self.is_presenting else PANELS

    def present(self, on: bool) -> None:
        window = self._window
        if on == self.is_presenting:
            return
        self.is_presenting = on
        window.commands["Presenter mode"].setChecked(on)
        window.menuBar().setVisible(not on)
        window.lesson_panel.shows_notes = not on
        window.lesson_panel.refresh()
        self._choose_panels()
        if on:
            self._usual = window.windowState()
            window.showFullScreen()
        else:
            window.setWindowState(self._usual)
        window.give_keys_back()

    def fit(self) -> None:
        """Presenter mode is as large as the window allows."""
        window, zoom = self._window, 1.0
        if self.is_presenting:
            centre = window.centre
            sides = window.sides_shown + centre.is_human + 2 * (centre.page is Page.TREES)
            width = max(_MIN_WIDTH, _STAGE + _SIDE * sides)
            zoom = round(max(min(window.width() / width, window.height() / _MIN_HEIGHT), 1), 2)
        if zoom != theme.zoom():
            theme.set_zoom(zoom)
            window.restyle()

    def show_panels(self) -> None:
        window, parts = self._window, self.parts
        centre, is_plain = window.centre, parts is PANELS
        on_stage, has_set_up = centre.page is Page.STAGE, centre.set_up.isChecked()
        window.lesson_panel.setVisible(window.lesson_player.lesson is not None)
        window.setup.setVisible(has_set_up)
        has_side = on_stage or (centre.page is Page.SWEEP and (is_plain or has_set_up))
        window.side.setVisible(has_side and window.commands["Right-hand panel"].isChecked())
        window.transport.setVisible(on_stage)
        window.transport.show_parts(
            timeline="timeline" in parts,
            concealed=not window.lesson_player.is_revealed,  # Its length would give an answer away.
            tools="tools" in parts or window.map_tools.tool is not None,
        )
        centre.show_parts(
            heading=window.lesson_player.lesson is None, truth="truth" in parts, extras=is_plain
        )
        self.fit()

    def _choose_panels(self) -> None:
        """A person who answers needs the set-up's room, and the tray."""
        window, parts = self._window, self.parts
        is_human = window.centre.is_human
        self._keeps_panels = not is_human
        window.centre.set_up.setChecked("setup" in parts and not (is_human and parts is PANELS))
        has_why = (
            ("why" in parts and window.lesson_player.is_revealed) or is_human or window.slow.is_on
        )
        window.commands["Right-hand panel"].setChecked(has_why)
        self.show_panels()

    def _set_stage(self) -> None:
        window = self._window
        centre, is_plain = window.centre, window.lesson_player.lesson is None
        centre.turn(Page.TREES if Page.TREES in centre.pages and is_plain else Page.STAGE)
        if centre.is_human:
            centre.truth.setChecked(False)
        if is_plain:
            centre.stage.enlarge(None)
            if centre.is_human or not self._keeps_panels:
                self._choose_panels()

    def _set_scene(self) -> None:
        window, lesson_player = self._window, self._window.lesson_player
        centre, scene = window.centre, lesson_player.scene or Scene(scenario="none")
        centre.truth.setChecked(scene.truth)
        centre.stage.enlarge(scene.enlarge)
        window.slow.set_on(scene.slow)
        window.map_tools.take(None)
        page = scene.page if lesson_player.is_revealed else "stage"
        centre.turn(Page.SWEEP if page == "repeats" else Page[page.upper()])
        if page == "sweep":
            centre.sweep.start(Plan.preview)
        elif page == "repeats":
            centre.sweep.start_repeats()
        self._choose_panels()
        window.give_keys_back()

    def _follow_the_tool(self) -> None:
        """Nobody can work on what is hidden: the maps, or the regions, a part of the truth."""
        tool, centre = self._window.map_tools.tool, self._window.centre
        if tool and centre.stage.enlarged and not centre.stage.maps_shown():
            centre.stage.enlarge("belief")
        if tool in (Tool.REGIONS, Tool.PAINT):
            centre.truth.setChecked(True)
        self.show_panels()

    def _explain_slow_mode(self, is_on: bool) -> None:
        """Its pseudocode is in the panel."""
        if is_on:
            self._window.commands["Right-hand panel"].setChecked(True)
