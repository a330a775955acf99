"""The strip that offers the tour at the first start."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from balaf_gui.ui.teaching.tour.bananas import paint_bunch
from balaf_gui.ui.widgets.controls import (
    PaintedWidget,
    button,
    column,
    label,
    row,
    sized,
)


class TourOffer(QFrame):
    def __init__(self, take: Callable[[], object], dismiss: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("offer")
        self.take = button("Take the tour (Enter)", take, "primary")
        self.dismiss = button("No, thanks", dismiss)
        title = label("New to active learning?", "title")
        promise = label("Get the idea in three minutes, with bananas.")
        words = column(None, title, promise, None, gap=0)
        bunch = sized(PaintedWidget(), width=130, height=52)
        bunch.display(lambda painter, area: paint_bunch(painter, area.adjusted(6, 0, -6, 0), 7))
        line = row(None, bunch, words, self.take, self.dismiss, None, on=self, gap=16)
        line.setContentsMargins(12, 5, 12, 5)
