"""Text in which the glossary's terms explain themselves."""

from collections.abc import Callable, Iterable
from html import escape
from urllib.parse import quote, unquote

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QCursor, QHelpEvent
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
    """Pointing at a term or clicking it shows its explanation. No link is ever opened."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self._given = self._html = ""
        self.setProperty("role", role)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        self.setMinimumWidth(1)  # A long word must not widen the window.
        self.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.linkHovered.connect(self._explain)
        self.linkActivated.connect(self._explain)

    def set_plain(self, text: str) -> None:
        self.set_html(with_terms(text))
        self._given = text

    def set_html(self, html: str) -> None:
        self._given = self._html = html
        self._colour_links()

    def text(self) -> str:
        """Return the text or the HTML as it was given."""
        return self._given

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._colour_links()

    def _colour_links(self) -> None:
        """A term has the colour of the words around it, which Qt's links cannot inherit."""
        colour = self.palette().color(self.foregroundRole()).name()
        self.setText(self._html and f"<style>a {{ color: {colour} }}</style>{self._html}")

    def _explain(self, link: str) -> None:
        term = glossary().terms.get(unquote(link.removeprefix(_SCHEME)))
        QToolTip.showText(QCursor.pos(), explanations([term] if term else []), self)
