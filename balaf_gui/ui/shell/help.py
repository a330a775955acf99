"""Home and the tour, which take the whole window."""

from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QBoxLayout, QStackedWidget, QWidget

from balaf_gui.ui.shell.home import Home
from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.stage.tips import stage_tip
from balaf_gui.ui.teaching.tour.offer import TourOffer
from balaf_gui.ui.widgets.controls import discard
from balaf_gui.ui.widgets.loop import later
from balaf_gui.ui.widgets.terms import PaintedTips

_IS_DUE = "tour_is_due"


def note_first_start(settings: QSettings) -> None:
    """Call this before anything else is written to the settings."""
    if not settings.allKeys():
        settings.setValue(_IS_DUE, "1")


class Help:
    def __init__(self, parts: WindowParts, pages: QStackedWidget) -> None:
        """The first of the `pages` holds the window's panels. Home or the tour covers it."""
        self._parts, self._pages = parts, pages
        self.offer: TourOffer | None = None
        self.page: QWidget | None = None
        stage = parts.centre.stage
        PaintedTips(stage.viewport(), partial(stage_tip, stage))
        parts.app.editor.opened.connect(self._make_way)
        parts.files.failed.connect(lambda _: self.uncover())  # The message is on the stage.
        parts.app.view.watch(self._make_way, "lesson")
        parts.app.view.watch(self._withdraw_offer, "presenting")

    def offer_tour(self) -> None:
        """Offer it to a newcomer, until they take it or turn it down."""
        if self._parts.settings.value(_IS_DUE) != "1":
            return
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
        page = TourPage(self._parts.app.view)
        page.left.connect(self.uncover)
        page.finished.connect(self.go_home)
        self._cover_with(page)
        page.setFocus()

    def go_home(self, *, to_lessons: bool = False) -> None:
        self._cover_with(home := Home(self._parts, self.uncover))
        home.gallery.go_to(0)
        if to_lessons:  # The cards have their places only once they are shown.
            later(home, lambda: home.gallery.go_to(home.first_lesson))

    def _cover_with(self, page: QWidget) -> None:
        self.uncover()
        if self._parts.app.slow.is_playing:
            self._parts.app.slow.toggle()
        self.page = page
        self._pages.setCurrentIndex(self._pages.addWidget(page))

    def uncover(self) -> None:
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
        self.uncover()
