"""The list of pinned runs, under the seed."""

from functools import partial

from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.ui.widgets.controls import column, discard, icon_button, label, row, tip


class PinList(QWidget):
    def __init__(self, app: Application) -> None:
        super().__init__()
        self._app = app
        self.lines: list[QWidget] = []
        self._box = column(on=self, gap=0)
        app.view.watch(self._list, "backdrop.pins")
        self._list()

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
