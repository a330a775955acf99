"""Inputs for how a file is read. Each shows what was detected until it is corrected."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from balaf_gui.datasets.tables.numbers import MARKS
from balaf_gui.datasets.tables.text_files import SEPARATORS
from balaf_gui.ui.data.preview import Preview
from balaf_gui.ui.widgets.controls import column, combo, label, row, sized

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
_SEPARATORS = {word: word.capitalize() for word in SEPARATORS.values()}
_MARKS = {word: f"{word.capitalize()}: 1{sign}5" for sign, word in MARKS.items()}
_LINES = {line: str(line or "None") for line in range(100)}


class KeyChooser(QWidget):
    def __init__(self, title: str, width: int) -> None:
        super().__init__()
        self.box = sized(combo(title), width=width)
        column(label(title, "small"), self.box, on=self, gap=3)
        self.hide()

    def offer(self, options: Mapping[Any, str], value: object, *, applies: object = True) -> None:
        self.box.clear()
        for each, text in {**options, value: options.get(value, str(value or "…"))}.items():
            self.box.addItem(text, each)
        self.box.setCurrentIndex(self.box.findData(value) if value in options else len(options))
        self.setVisible(bool(applies))


class LayoutForm(QWidget):
    chosen = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.keys = {
            "sheet": KeyChooser("Sheet", 200),
            "encoding": KeyChooser("Encoding", 200),
            "separator": KeyChooser("Separator", 130),
            "decimal": KeyChooser("Decimal mark", 130),
            "header_row": KeyChooser("Header line", 100),
        }
        row(*self.keys.values(), None, on=self, gap=12)
        for key, each in self.keys.items():
            each.box.activated.connect(
                lambda _, key=key, box=each.box: self.chosen.emit(key, box.currentData())
            )

    def display(self, preview: Preview) -> None:
        layout, sheets, keys = preview.layout, preview.sheets, preview.keys
        sheet, encoding, separator, decimal, header = self.keys.values()
        has_header = not preview.names or layout.header_row is not None  # JSON names its columns.
        sheet.offer({name: name for name in sheets}, layout.sheet, applies=sheets)
        name = layout.encoding and layout.encoding.removesuffix("-sig")
        encoding.offer(_ENCODINGS, name, applies=not sheets)
        word = SEPARATORS.get(layout.separator or "")
        separator.offer(_SEPARATORS, word, applies=has_header and not sheets)
        decimal.offer(_MARKS, MARKS.get(preview.mark or "") or keys.get("decimal"))
        header.offer(_LINES, keys.get("header_row", layout.header_row), applies=has_header)
