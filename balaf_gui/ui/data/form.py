"""Inputs for how a file is read. Each shows what was detected until it is corrected."""

from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from balaf_gui.core.limits import MAX_ROWS
from balaf_gui.datasets.tables.numbers import MARKS
from balaf_gui.datasets.tables.text_files import SEPARATORS
from balaf_gui.ui.data.preview import Preview
from balaf_gui.ui.widgets.controls import column, combo, label, row

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "windows-1252": "Western (Windows-1252)",
    "mac_roman": "Western (Mac)",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1258": "Vietnamese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
}


class LayoutForm(QWidget):
    chosen = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self._parts: dict[QWidget, QWidget] = {}
        self._line = row(on=self, gap=12)
        self.sheet = self._chooser("sheet", "Sheet", 200, ())
        self.encoding = self._chooser("encoding", "Encoding", 200, _ENCODINGS.items())
        separators = ((word, word.capitalize()) for word in SEPARATORS.values())
        self.separator = self._chooser("separator", "Separator", 130, separators)
        marks = ((word, f"{word.capitalize()}: 1{sign}5") for sign, word in MARKS.items())
        self.decimal = self._chooser("decimal", "Decimal mark", 130, marks)
        self.header = QSpinBox(maximum=MAX_ROWS)
        self.header.setSpecialValueText("None")
        self.header.setKeyboardTracking(False)
        self.header.valueChanged.connect(lambda line: self.chosen.emit("header_row", line))
        self._add(self.header, "Header line", 100)
        self._line.addStretch(1)
        self._parts[self.sheet].hide()

    def display(self, preview: Preview) -> None:
        layout, keys = preview.layout, preview.keys
        for_text, for_books = [self.encoding, self.separator], [self.sheet]
        hidden, shown = (for_text, for_books) if preview.sheets else (for_books, for_text)
        for part in hidden + shown:  # In this order, or the dialog widens to hold them all.
            self._parts[part].setVisible(part in shown)
        with QSignalBlocker(self.sheet):
            self.sheet.clear()
            for name in preview.sheets:
                self.sheet.addItem(name, name)
        _select(self.sheet, layout.sheet)
        _select(self.encoding, (layout.encoding or "").removesuffix("-sig"))
        _select(self.separator, SEPARATORS.get(layout.separator or ""))
        _select(self.decimal, MARKS.get(preview.mark or "") or keys.get("decimal"))
        is_self_describing = bool(preview.names) and layout.header_row is None
        self.separator.setEnabled(not is_self_describing)
        self.header.setEnabled(not is_self_describing)
        line = keys.get("header_row", layout.header_row)
        with QSignalBlocker(self.header):
            self.header.setValue(1 if line is None else min(line, MAX_ROWS))

    def _chooser(
        self, key: str, title: str, width: int, options: Iterable[tuple[str, str]]
    ) -> QComboBox:
        made = combo()
        made.setPlaceholderText("…")
        for value, text in options:
            made.addItem(text, value)
        made.currentIndexChanged.connect(lambda: self.chosen.emit(key, made.currentData()))
        self._add(made, title, width)
        return made

    def _add(self, widget: QWidget, title: str, width: int) -> None:
        part = self._parts[widget] = QWidget()
        widget.setAccessibleName(title)
        widget.setFixedSize(width, 28)
        column(label(title, "small"), widget, on=part, gap=3)
        self._line.addWidget(part)


def _select(chooser: QComboBox, value: str | None) -> None:
    with QSignalBlocker(chooser):
        if value and chooser.findData(value) < 0:
            chooser.addItem(value, value)
        chooser.setCurrentIndex(chooser.findData(value) if value else -1)
