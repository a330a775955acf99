"""A scene's words as rich text. Only its markup becomes tags: the words themselves stay text."""

from base64 import b64encode
from collections.abc import Callable
from html import escape
from math import ceil

from PySide6.QtCore import QBuffer, QSizeF

from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.lessons.markup import runs
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.formulas import typeset

_TAGS = {"strong": "b", "emphasis": "i"}
_SHARPNESS = 3


def html(
    markup: str, numbers: LiveNumbers, pixels: int, as_html: Callable[[str], str] = escape
) -> str:
    """`pixels` is the size of the text around a formula. `as_html` turns plain words into HTML."""
    parts = []
    for text, style in runs(markup.strip(), numbers.words):
        if style == "formula":
            parts.append(_formula(text, pixels))
        elif text:
            words, tag = as_html(text).replace("\n", "<br>"), _TAGS.get(style)
            parts.append(f"<{tag}>{words}</{tag}>" if tag else words)
    return "".join(parts)


@theme.cached(64)
def _formula(markup: str, pixels: int) -> str:
    box = typeset(markup, pixels)
    half = max(box.above - 0.3 * pixels, box.below + 0.3 * pixels) + 1
    size, ink = QSizeF(min(ceil(box.width) + 2, 2000), ceil(2 * half)), theme.current().ink
    picture = painting.pixmap(
        size, _SHARPNESS, lambda painter: box.paint(painter, 1, half + 0.3 * pixels, ink, 1998)
    )
    picture.save(buffer := QBuffer(), "PNG")
    source = f"data:image/png;base64,{b64encode(buffer.data().data()).decode()}"
    sides = f'width="{size.width():.0f}" height="{size.height():.0f}"'
    return f'<img src="{source}" {sides} alt="{escape(markup)}" style="vertical-align: middle">'
