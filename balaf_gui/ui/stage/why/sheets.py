"""The written parts of the panel: the pseudocode, the formula, and the numbers put into it."""

import re
from collections.abc import Callable
from html import escape

from PySide6.QtGui import QResizeEvent, QTextDocumentFragment

from balaf_gui.core.words import isolated
from balaf_gui.explain.arithmetic import Equation
from balaf_gui.explain.why import Explanation
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.formulas import formula_image, formula_text
from balaf_gui.ui.widgets.terms import PaintedTips, TermLabel, terms_tip

_SYMBOLS = re.compile(r"\b[prVD]\b(?!\u0303)")
_TERMS = {"p": "p(y | x)", "r": "r̃", "V": "version space", "D": "region D"}


class Sheet(TermLabel):
    def __init__(self, name: str, write: Callable[[Explanation, int], str]) -> None:
        super().__init__("sheet")
        self.setAccessibleName(name)
        self._write = write
        self._why: Explanation | None = None
        PaintedTips(self, lambda _: terms_tip(_SYMBOLS.sub(lambda m: _TERMS[m[0]], self.words)))

    @property
    def words(self) -> str:
        text = re.sub('<img [^>]*alt="([^"]*)"[^>]*>', r"\1", self.text())
        return QTextDocumentFragment.fromHtml(text).toPlainText()

    def display(self, why: Explanation | None) -> None:
        self._why = why
        self.set_html(self._write(why, self.width() - 16) if why else "")
        self.setVisible(bool(self.text()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.display(self._why)


def pseudocode(why: Explanation, width: int, pixels: int = 0) -> str:
    rows, previous, colours = [], None, theme.current()
    for (phase, text, if_label), is_lit in why.pseudocode:
        is_named = phase is not previous or (is_lit and if_label is not None)
        ink, fill = ("white", colours.accent) if is_lit else (colours.quiet, colours.paper)
        name = phase.name.lower() * is_named
        cells = f'<td style="white-space: nowrap"><b>{name}</b></td>'
        cells += f"<td width=100%>{formula_text(text)}</td>"
        rows.append(f'<tr bgcolor="{fill}" style="color: {ink}">{cells}</tr>')
        previous = phase
    size = f'cellpadding=6 style="font-size: {pixels}px"' if pixels else "cellpadding=3"
    return f"<table cellspacing=0 {size}>{''.join(rows)}</table>" if rows else ""


def formula(why: Explanation, width: int) -> str:
    written, words = why.formula.written, _quiet(why.formula.words)
    if not written:
        return words
    lines = [formula_image(line, theme.zoomed(16), max(width, 60)) for line in written.split("\n")]
    body = "<br>".join([*lines, f"<small>{_quiet(why.formula.source)}</small>"])
    cell = f'<td align=center bgcolor="{theme.current().paper}">{body}</td>'
    box = f"<table width=100% cellspacing=0 cellpadding=5><tr>{cell}</tr></table>"
    return box + words * (not why.pseudocode and theme.zoom() == 1)  # Those two need the space.


def numbers(why: Explanation, width: int) -> str:
    lines = [*map(_equation, why.shared)]
    for mark, case in zip("○◆", why.cases, strict=False):
        head = f"<b>{mark} {escape(case.role)}</b> {_quiet(isolated(case.name[:60]))}"
        lines += [f'</p><p style="margin: 5px 0">{head}', *map(_equation, case.equations)]
    text = "<br>".join(filter(None, [*lines, _quiet(why.verdict)])).replace("<br></p>", "</p>")
    return text and f'<p style="margin: 0">{text}</p>'


def _equation(equation: Equation) -> str:
    left = formula_text(" = ".join(filter(None, equation[:2])))
    value = f"=&nbsp;{escape(equation.value)}"
    value = f"<b>{value}</b>" if equation.symbol == "score" else value
    return f"{left} {value} &nbsp;{_quiet(equation.meaning)}"


def _quiet(words: str) -> str:
    return words and f'<span style="color: {theme.current().quiet}">{escape(words)}</span>'
