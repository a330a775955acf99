"""A scene's words as rich text. Only its markup becomes tags: the words themselves stay text."""

from collections.abc import Callable
from html import escape

from PySide6.QtGui import QTextDocument

from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.lessons.markup import runs
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.formulas import formula_image

_TAGS = {"strong": "b", "emphasis": "i"}


def html(
    markup: str,
    numbers: LiveNumbers,
    pixels: int,
    as_html: Callable[[str], str] = escape,
    as_formula: Callable[[str, int], str] = formula_image,
) -> str:
    """`pixels` is the size of the text around a formula. `as_html` turns plain words into HTML."""
    parts = []
    for text, style in runs(markup.strip(), numbers.words):
        if style == "formula":
            parts.append(as_formula(text, pixels))
        elif text:
            words, tag = as_html(text).replace("\n", "<br>"), _TAGS.get(style)
            parts.append(f"<{tag}>{words}</{tag}>" if tag else words)
    return "".join(parts)


def laid_out(body: str, width: float, pixels: int) -> QTextDocument:
    made = QTextDocument()
    made.setDefaultFont(theme.font(pixels))
    made.setDocumentMargin(0)
    made.setUseDesignMetrics(True)
    made.setHtml(f'<div style="color: {theme.current().ink}">{body}</div>')
    made.setTextWidth(width)
    return made
