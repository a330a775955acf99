"""The Help menu's sheets: the search for commands, and the manual with its glossary."""

import re
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QImage, QKeyEvent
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
from balaf_gui.ui.widgets.controls import column, combo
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
        column(top, body, on=self, gap=8).setContentsMargins(14, 14, 14, 10)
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
        self._follow(QUrl(page))

    def _turn(self) -> None:
        self.text.setMarkdown(self.pages.currentData()[1])

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
        for index in range(self.pages.count()):
            if self.pages.itemData(index)[0] == Path(link.path()).stem:
                self.pages.setCurrentIndex(index)
        document = self.text.document()
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            slug = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and slug == link.fragment():
                top = document.documentLayout().blockBoundingRect(block).top()
                self.text.verticalScrollBar().setValue(int(top))
