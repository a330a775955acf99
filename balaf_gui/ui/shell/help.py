"""The Help menu's commands, and the tour's offer at the first start."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QBoxLayout, QMenu, QStackedWidget

from balaf_gui.app.commands import COMMANDS
from balaf_gui.core.files import shipped
from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.stage.tips import stage_tip
from balaf_gui.ui.widgets.controls import discard
from balaf_gui.ui.widgets.terms import PaintedTips

if TYPE_CHECKING:
    from balaf_gui.ui.teaching.tour.offer import TourOffer
    from balaf_gui.ui.teaching.tour.tour_page import TourPage

_IS_DUE = "tour_is_due"
_HUMAN_SCENARIO = "17-you-sandwiches.toml"


def note_first_start(settings: QSettings) -> None:
    """Call this before anything else is written to the settings."""
    if not settings.allKeys():
        settings.setValue(_IS_DUE, "1")


class Help:
    def __init__(self, parts: WindowParts, pages: QStackedWidget) -> None:
        """The first of the `pages` holds the window's panels, and the tour becomes the second."""
        self._parts, self._pages = parts, pages
        self.offer: TourOffer | None = None
        self.page: TourPage | None = None
        self.commands: dict[str, Callable[[], object]] = {
            "help.tour": self.begin_tour,
            "help.keys": self._show_keys,
            "help.glossary": self._show_glossary,
        }
        stage = parts.centre.stage
        PaintedTips(stage.viewport(), partial(stage_tip, stage))
        parts.app.editor.opened.connect(self._make_way)
        parts.files.failed.connect(lambda _: self.end_tour())  # The message is on the stage.
        parts.app.view.watch(self._make_way, "lesson")
        parts.app.view.watch(self._withdraw_offer, "presenting")

    def offer_tour(self) -> None:
        """Offer it to a newcomer, until they take it or turn it down."""
        if self._parts.settings.value(_IS_DUE) != "1":
            return
        from balaf_gui.ui.teaching.tour.offer import TourOffer

        self.offer = TourOffer(self.begin_tour, self.dismiss_offer)
        panels = self._pages.widget(0)
        layout = panels and panels.layout()
        assert isinstance(layout, QBoxLayout)
        layout.insertWidget(0, self.offer)

    def dismiss_offer(self) -> None:
        self._parts.settings.setValue(_IS_DUE, "0")
        self._withdraw_offer()

    def begin_tour(self) -> None:
        from balaf_gui.ui.teaching.tour.tour_page import TourPage

        self.dismiss_offer()
        self.end_tour()
        if self._parts.app.slow.is_playing:
            self._parts.app.slow.toggle()
        self.page = page = TourPage(self._parts.app.view)
        page.left.connect(self.end_tour)
        page.door_chosen.connect(self._go_through)
        self._pages.setCurrentIndex(self._pages.addWidget(page))
        page.setFocus()

    def end_tour(self) -> None:
        if page := self.page:
            self.page = None
            self._pages.removeWidget(page)
            discard(page)
            self._parts.centre.setFocus()

    def _withdraw_offer(self) -> None:
        if offer := self.offer:
            self.offer = None
            discard(offer)
            self._parts.centre.setFocus()

    def _make_way(self) -> None:
        self._withdraw_offer()
        self.end_tour()

    def _go_through(self, door: str) -> None:
        """The doors stay until something is opened, so that a dialog can be cancelled."""
        parts = self._parts
        if door == "learn":
            parts.dialogs.lessons()
        elif door == "explore":
            parts.dialogs.gallery()
        elif door == "answer":
            parts.files.open(shipped("scenarios") / _HUMAN_SCENARIO)
        elif self.page:
            button = self.page.doors[door]
            menu = QMenu(button)
            for command in (COMMANDS["file.table"], COMMANDS["file.folder"]):
                menu.addAction(command.caption, partial(command.run, parts.app))
            menu.setActiveAction(menu.actions()[0])
            menu.popup(button.mapToGlobal(button.rect().center()))

    def _show_keys(self) -> None:
        from balaf_gui.ui.shell.help_sheets import KeysSheet

        KeysSheet(self._parts.window).open()

    def _show_glossary(self) -> None:
        from balaf_gui.ui.shell.help_sheets import GlossarySheet

        GlossarySheet(self._parts.window).open()
