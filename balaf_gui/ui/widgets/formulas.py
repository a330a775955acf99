"""Formulas in rich text. ziamath draws LaTeX, and quickly changing sums are Qt's own rich text.

Beside LaTeX, a formula may be written as it reads: r̃ for a tilde, √{a} for a root, and a word such
as max stands upright.
"""

import re
from base64 import b64encode
from html import escape, unescape
from math import ceil
from xml.etree.ElementTree import tostring

from PySide6.QtCore import QBuffer, QRectF, QSizeF
from PySide6.QtSvg import QSvgRenderer

from balaf_gui.ui.widgets import painting, theme

_SHARPNESS = 3
_LONGEST = 2000
_SERIF_SIZE = 1.12
"""The mathematical font looks smaller than our text at the same size."""
_PIECE = re.compile(
    r"(?P<kept>\\(?:text\w*|math\w+|operatorname|begin|end)\{[^{}]*\}|\\[A-Za-z]+|\\.)"
    r"|(?P<tilde>\w)\u0303|(?<=[\^_√])(?P<number>\d+(?:\.\d+)?)"
    r"|(?P<word>[A-Za-z]{2,})(?P<after> (?=\w))?|(?P<gap>(?<=\w) (?=\w))|(?P<sign>[%#√])"
)
_GROUP = re.compile(
    r"\\frac\{([^{}]*)\}\{([^{}]*)\}|(?<!frac)([\^_√])(?:\{([^{}]*)\}|([\d.]*\d|[^{]))"
)


def latex(markup: str) -> str:
    def piece(found: re.Match[str]) -> str:
        if found["word"]:
            return rf"\mathrm{{{found['word']}}}" + r"\," * bool(found["after"])
        if found["tilde"] or found["number"]:
            return rf"\tilde{{{found['tilde']}}}" if found["tilde"] else f"{{{found['number']}}}"
        return found["kept"] or {" ": r"\,", "√": r"\sqrt "}.get(found[0], f"\\{found[0]}")

    return _PIECE.sub(piece, markup)


def mathml(markup: str) -> str:
    """Return a formula for a web page. Its words stay text, and it has no links or styles."""
    from latex2mathml.converter import convert_to_element

    try:
        made = convert_to_element(latex(markup[:_LONGEST]))
    except Exception:  # Its parser has no common class for its errors.
        return escape(markup)
    for element in made.iter():
        element.text = unescape(element.text or "")
        if element.tag == "mi" and element.text in [*"−≤≥≠≈∈⇔×·→←"]:  # Operators get their spaces.
            element.tag = "mo"
        for name in ("href", "style", "class", "id"):
            element.attrib.pop(name, None)
    return tostring(made, encoding="unicode")


@theme.cached(64)
def formula_image(markup: str, pixels: int, widest: int = _LONGEST) -> str:
    """Return a tag for rich text. Faulty markup is shown as it was typed."""
    import ziamath  # It is slow to import.

    ziamath.config.svg2 = False  # Qt draws nothing otherwise.
    try:
        made = ziamath.Latex(
            latex(markup[:_LONGEST]), _SERIF_SIZE * pixels, color=theme.current().ink, inline=True
        )
        drawing = QSvgRenderer(made.svg().encode())
    except Exception:  # Its parser has no common class for its errors.
        return escape(markup)
    box, middle = drawing.viewBoxF(), 0.3 * pixels  # The box is measured from the baseline.
    half, scale = max(-box.top() - middle, box.bottom() + middle), min(widest / box.width(), 1)
    size = QSizeF(ceil(box.width() * scale), ceil(2 * half * scale))
    place = QRectF(
        0, (half + middle + box.top()) * scale, box.width() * scale, box.height() * scale
    )
    painting.pixmap(size, _SHARPNESS, lambda p: drawing.render(p, place)).save(
        buffer := QBuffer(), "PNG"
    )
    source = f"data:image/png;base64,{b64encode(buffer.data().data()).decode()}"
    sides = f'width="{size.width():.0f}" height="{size.height():.0f}"'
    return f'<img src="{source}" {sides} alt="{escape(markup)}" style="vertical-align: middle">'


def formula_text(markup: str) -> str:
    """Write a sum on one line that can wrap. ziamath would take too long for every step."""

    def bracketed(part: str) -> str:
        return f"({part})" if " " in part else part

    def group(found: re.Match[str]) -> str:
        top, bottom, sign, inner = found[1], found[2], found[3], found[4] or found[5]
        if sign is None:
            return f"{bracketed(top)}/{bracketed(bottom)}"
        if sign == "√":
            return f"&radic;({inner})"
        tag = "sup" if sign == "^" else "sub"
        return inner if inner == "*" else f"<{tag}>{inner}</{tag}>"

    text, count = escape(markup, quote=False), 1
    while count:
        text, count = _GROUP.subn(group, text)
    return text
