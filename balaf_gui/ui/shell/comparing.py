"""Under the seed: the ways to compare this run with others, and the list of pins."""

from functools import partial

from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.ui.widgets.controls import button, column, discard, icon_button, label, row, tip


class Comparing(QWidget):
    def __init__(self, app: Application) -> None:
        super().__init__()
        self._app = app
        self.pin = button("Pin this run", app.pinning.pin, "link")
        self.pin.setToolTip("Keep its curves on the charts while you change things (K)")
        self.typical = button("Typical seed", app.explorer.pick_typical_seed, "link")
        self.typical.setToolTip(
            "Put on stage the seed that is nearest to the middle of the band (Y)"
        )
        self.lines: list[QWidget] = []
        self._box = column(row(self.pin, None, self.typical), on=self, gap=0)
        app.view.watch(self._list, "backdrop.pins")
        app.view.watch(self._offer, "spread")
        app.editor.changed.connect(self._offer)
        self._list()
        self._offer()

    def _offer(self) -> None:
        self.typical.setVisible(self._app.view.state.spread and not self._app.editor.is_labelling)

    def _list(self) -> None:
        while self.lines:
            discard(self.lines.pop())
        for index, labelled in enumerate(self._app.view.state.backdrop.pins):
            line, words = QWidget(), label(f"Pinned: {labelled.short_label}", "quiet", wrap=True)
            words.setToolTip(tip(*labelled.differences))
            remove = icon_button(
                "close", "Remove this pin", partial(self._app.pinning.remove, index)
            )
            row(words, remove, on=line).setStretch(0, 1)
            self._box.addWidget(line)
            self.lines.append(line)
