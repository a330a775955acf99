"""Text in which the glossary's terms explain themselves."""

from collections.abc import Callable, Iterable
from html import escape
from math import ceil
from typing import Any
from urllib.parse import quote, unquote

from PySide6.QtCore import QEvent, QObject, QPointF, QSize, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
    QTextDocument,
    QTextOption,
)
from PySide6.QtWidgets import QLabel, QToolTip, QWidget

from balaf_gui.explain.glossary import Glossary, GlossaryTerm
from balaf_gui.ui.widgets import theme

_SCHEME = "term:"
_UNDERLINE = "text-underline-style: dotted; text-decoration-color: #7d8594"


@theme.cached(1)
def glossary() -> Glossary:
    return Glossary()


def with_terms(text: str, seen: set[str] | None = None) -> str:
    """Turn plain text into HTML, with a link on the first occurrence of each term.

    Terms whose names are in `seen` get no link, and those that get one are added to it.
    """
    seen = set() if seen is None else seen
    pieces = []
    for words, term in glossary().split(text):
        piece = escape(words).replace("\n", "<br>")
        if term and term.name not in seen:
            seen.add(term.name)
            piece = f'<a href="{_SCHEME}{quote(term.name)}" style="{_UNDERLINE}">{piece}</a>'
        pieces.append(piece)
    return "".join(pieces)


def explanations(terms: Iterable[GlossaryTerm]) -> str:
    """Make a tooltip that explains these terms. It is empty if there are none."""
    return "".join(f"<p><b>{escape(t.heading)}</b><br>{escape(t.text)}</p>" for t in terms)


def terms_tip(text: str) -> str:
    """Make a tooltip that explains the terms in a text."""
    return explanations(glossary().terms_in(text))


class PaintedTips(QObject):
    """This gives a widget that paints its own words a tooltip for each place."""

    def __init__(self, widget: QWidget, tip_at: Callable[[QPointF], str]) -> None:
        super().__init__(widget)
        self._tip_at = tip_at
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and isinstance(watched, QWidget)):
            return False
        QToolTip.showText(event.globalPos(), self._tip_at(QPointF(event.pos())), watched)
        return True


class TermLabel(QLabel):
    """Rich text, in which pointing at a term or clicking it shows its explanation.

    It keeps a document of its own, since a QLabel lays rich text out five times for each change.
    """

    def __init__(self, role: str = "") -> None:
        super().__init__(wordWrap=True)
        self.setMouseTracking(True)
        self._given = self._html = ""
        self._document = QTextDocument(self, undoRedoEnabled=False, documentMargin=0)
        self.setProperty("role", role)
        self.setMinimumWidth(1)  # A long word must not widen the window.

    def set_plain(self, text: str) -> None:
        if text != self._given:
            self.set_html(with_terms(text))
            self._given = text

    def set_html(self, html: str) -> None:
        self._given = html
        if html != self._html:
            self._html = html
            self._set_document()

    def text(self) -> str:
        """Return the text or the HTML as it was given."""
        return self._given

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        frame = self.size() - self.contentsRect().size()
        if self._document.textWidth() != width - frame.width():
            self._document.setTextWidth(width - frame.width())
        return ceil(self._document.size().height()) + frame.height()

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.heightForWidth(self.width()))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.fontMetrics().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()  # Else each layout would try the text at its old width too.

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._set_document()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        context: Any = QAbstractTextDocumentLayout.PaintContext()
        context.palette = QPalette(self._ink, self._ink, *[self._ink] * 5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.translate(self._corner)
            self._document.documentLayout().draw(painter, context)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        link = self._document.documentLayout().anchorAt(event.position() - self._corner)
        if term := glossary().terms.get(unquote(link.removeprefix(_SCHEME))):
            QToolTip.showText(event.globalPosition().toPoint(), explanations([term]), self)
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    @property
    def _ink(self) -> QColor:
        return self.palette().color(self.foregroundRole())

    @property
    def _corner(self) -> QPointF:
        spare = max(self.height() - self.heightForWidth(self.width()), 0)
        is_centred = Qt.AlignmentFlag.AlignVCenter in self.alignment()
        return QPointF(self.contentsRect().topLeft()) + QPointF(0, spare // 2 * is_centred)

    def _set_document(self) -> None:
        """A term has the colour of the words around it, which Qt's links cannot inherit."""
        document, before = self._document, self._document.size()
        document.setLayoutEnabled(False)
        document.setDefaultFont(self.font())
        document.setDefaultTextOption(QTextOption(self.alignment()))
        document.setHtml(f"<style>a {{ color: {self._ink.name()} }}</style>{self._html}")
        document.setLayoutEnabled(True)
        self.setAccessibleDescription(document.toPlainText())
        if document.size() != before:
            self.updateGeometry()
        self.update()
