"""The Help menu's two sheets: the keys, and the glossary."""

from abc import abstractmethod
from collections.abc import Iterator
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QTextBrowser, QWidget

from balaf_gui.app.commands import MENUS, Menu
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import column
from balaf_gui.ui.widgets.keys import native
from balaf_gui.ui.widgets.terms import glossary

KeyLine = tuple[str, str]
"""A line has the keys as this system writes them, and what they do."""


def key_groups() -> dict[str, list[KeyLine]]:
    groups = {menu.caption.replace("&", ""): list(_key_lines(menu)) for menu in MENUS}
    groups["While you are the oracle"] = [
        ("1 to 9, then letters", "Answer with that class"),
        (native("0"), "“I don't know” (⊥)"),
        (native("Backspace"), "Take the answer back"),
    ]
    return {name: lines for name, lines in groups.items() if lines}


def _key_lines(menu: Menu) -> Iterator[KeyLine]:
    for entry in filter(None, menu.entries):
        if isinstance(entry, Menu):
            yield from _key_lines(entry)
        elif entry.keys:
            verb = "Export: " * (menu.id == "export")
            yield native(entry.keys), verb + entry.caption.removesuffix("…")


class HelpSheet(QDialog):
    """A sheet is a text under a box that searches it."""

    def __init__(self, title: str, size: QSize, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.text = QTextBrowser(openLinks=False)
        self.text.setObjectName("helpSheet")
        self.text.setAccessibleName(title)
        column(self.search, self.text, on=self, gap=8).setContentsMargins(14, 14, 14, 10)
        self.search.textChanged.connect(self._fill)
        self._fill("")
        self.resize((size * theme.zoom()).boundedTo(parent.size() - QSize(40, 40)))

    @abstractmethod
    def matching(self, words: str) -> str:
        """Return the HTML of the entries that have these words."""

    def _fill(self, words: str) -> None:
        self.text.setHtml(self.matching(words) or f"Nothing here has “{escape(words)}”.")


class KeysSheet(HelpSheet):
    def __init__(self, parent: QWidget) -> None:
        self._columns = 3 if parent.width() > theme.zoomed(1100) else 2
        super().__init__("Keys", QSize(1100, 660), parent)

    def matching(self, words: str) -> str:
        columns: list[list[str]] = [[] for _ in range(self._columns)]
        wanted = words.strip().casefold()
        for name, lines in key_groups().items():
            rows = [
                f"<tr><td>{escape(does)}</td><td align=right><b>{escape(keys)}</b></td></tr>"
                for keys, does in lines
                if wanted in f"{name} {keys} {does}".casefold()
            ]
            if rows:
                heading = f"<tr><td colspan=2><h3>{escape(name)}</h3></td></tr>"
                min(columns, key=len).extend([heading, *rows, "<tr><td></td></tr>"])
        cells = "<td width=36></td>".join(
            f"<td width={90 // len(columns)}%><table width=100% cellpadding=1>{''.join(rows)}"
            "</table></td>"
            for rows in columns
        )
        return f"<table width=100%><tr>{cells}</tr></table>" if any(columns) else ""


class GlossarySheet(HelpSheet):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("Glossary", QSize(760, 660), parent)

    def matching(self, words: str) -> str:
        rows = "".join(
            f"<tr><td width=24%><b>{escape(term.heading)}</b></td><td>{escape(term.text)}</td></tr>"
            for term in glossary().search(words)
        )
        return rows and f"<table width=100% cellpadding=6>{rows}</table>"
