"""The Help menu's sheets: the search for commands, and the manual with its glossary."""

import re
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QImage, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QLineEdit,
    QTextBrowser,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from balaf_gui.core.files import shipped
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import button, column, combo, row
from balaf_gui.ui.widgets.keys import written
from balaf_gui.ui.widgets.terms import glossary

_FIRST_PAGES = ("student", "lecturer", "researcher", "window", "answering", "sweeps", "your-data")


class HelpSheet(QDialog):
    def __init__(
        self, title: str, width: int, top: QWidget, body: QWidget, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        top.setAccessibleName(f"Find in: {title}")
        body.setAccessibleName(title)
        body.setObjectName("helpSheet")
        self.top = row(top)
        self.top.setStretch(0, 1)
        column(self.top, body, on=self, gap=8).setContentsMargins(14, 14, 14, 10)
        self.resize((QSize(width, 660) * theme.zoom()).boundedTo(parent.size() - QSize(40, 40)))


class CommandSheet(HelpSheet):
    """Every command of the window with its keys. Enter or a click runs one."""

    def __init__(self, window: QWidget) -> None:
        self.search = QLineEdit(placeholderText="Type what you want to do")
        self.list = QTreeWidget(columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        super().__init__("Commands and keys", 560, self.search, self.list, window)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._actions = window.actions()
        self._found: list[QAction] = []
        self.search.textChanged.connect(self._fill)
        self.list.itemClicked.connect(self._run)
        self._fill("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.list.keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._run(self.list.currentItem())
        else:
            super().keyPressEvent(event)

    def _fill(self, typed: str) -> None:
        self.list.clear()
        self._found = []
        for action in sorted(self._actions, key=lambda each: not each.isEnabled()):
            cells = [action.text(), " or ".join(map(written, action.shortcuts()))]
            known_as = " ".join([*cells, action.objectName()]).casefold()
            if all(word in known_as for word in typed.casefold().split()):
                QTreeWidgetItem(self.list, cells).setDisabled(not action.isEnabled())
                self._found.append(action)
        self.list.setCurrentIndex(self.list.model().index(0, 0))

    def _run(self, line: QTreeWidgetItem | None) -> None:
        if line and not line.isDisabled():
            action = self._found[self.list.indexOfTopLevelItem(line)]
            self.accept()
            action.trigger()


class ManualPage(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Pictures are fitted to the page."""
        if (picture := QImage(shipped("docs") / "images" / QUrl(name).fileName())).isNull():
            return super().loadResource(kind, name)
        width = min(picture.width(), self.window().width() - 80)
        return picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)


class ManualSheet(HelpSheet):
    def __init__(self, window: QWidget, page: str = "") -> None:
        self.pages, self.text = combo(), ManualPage(openLinks=False)
        super().__init__("Manual", 900, self.pages, self.text, window)
        self._trail: list[tuple[int, int]] = []
        """Each link that was followed left this page at this height."""
        self.back = button("‹ Back", self._go_back)
        self.back.setShortcut(QKeySequence.StandardKey.Back)
        self.back.setAutoDefault(False)
        self.top.insertWidget(0, self.back)
        names = sorted(path.stem for path in shipped("docs").glob("*.md"))
        for name in dict.fromkeys([*_FIRST_PAGES, *names]):
            text = (shipped("docs") / f"{name}.md").read_text(encoding="utf-8")
            self.pages.addItem(text.partition("\n")[0].lstrip("# "), [name, text])
        terms = sorted(glossary().terms.values(), key=lambda term: term.name.casefold())
        entries = (f"### {term.heading}\n\n{term.text}" for term in terms)
        self.pages.addItem("Glossary", ["glossary", "\n\n".join(["# Glossary", *entries])])
        self.pages.currentIndexChanged.connect(self._turn)
        self.text.anchorClicked.connect(self._follow)
        self._turn()
        self._show(QUrl(page))

    def _turn(self) -> None:
        font = self.text.font()
        font.setPointSizeF(10.5 * theme.zoom())  # Qt spaces paragraphs by the size in points.
        self.text.document().setDefaultFont(font)
        self.text.setMarkdown(self.pages.currentData()[1])
        self.text.document().pageCount()  # This lays it out, so that it can be scrolled at once.

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
        else:
            self._trail.append((self.pages.currentIndex(), self.text.verticalScrollBar().value()))
            self._show(link)

    def _go_back(self) -> None:
        page, height = self._trail.pop()
        self.back.setEnabled(bool(self._trail))
        self.pages.setCurrentIndex(page)
        self.text.verticalScrollBar().setValue(height)

    def _show(self, link: QUrl) -> None:
        self.back.setEnabled(bool(self._trail))
        for index in range(self.pages.count()):
            if self.pages.itemData(index)[0] == Path(link.path()).stem:
                self.pages.setCurrentIndex(index)
        document = self.text.document()
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            slug = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and slug == link.fragment():
                top = document.documentLayout().blockBoundingRect(block).top()
                self.text.verticalScrollBar().setValue(int(top))
