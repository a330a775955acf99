"""Pages with a row of tabs above them."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from balaf_gui.ui.widgets.controls import row, toggle


class TabbedPages(QStackedWidget):
    """The owner lays out `bar`. Its tabs are buttons, since the arrow keys step the run."""

    def __init__(self, pages: Mapping[str, QWidget]) -> None:
        super().__init__()
        self.tabs = [toggle(name, partial(self.turn, at)) for at, name in enumerate(pages)]
        self.bar = row(*self.tabs, gap=0)
        for page in pages.values():
            self.addWidget(page)
        self.turn(0)

    def turn(self, index: int) -> None:
        self.setCurrentIndex(index)
        for at, tab in enumerate(self.tabs):
            tab.setChecked(at == index)
