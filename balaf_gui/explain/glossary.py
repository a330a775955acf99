"""Plain explanations of the field's words and symbols, and finding those in a text."""

import re
import tomllib
from collections.abc import Iterator
from typing import NamedTuple

from balaf_gui.core.files import shipped


class GlossaryTerm(NamedTuple):
    name: str
    text: str
    forms: tuple[str, ...] = ()
    """These wordings stand for it too."""

    @property
    def heading(self) -> str:
        """A symbol keeps its case."""
        is_word = self.name.isascii() and "(" not in self.name
        return self.name[0].upper() + self.name[1:] if is_word else self.name


class Glossary:
    def __init__(self) -> None:
        entries = tomllib.loads((shipped("resources") / "glossary.toml").read_text("utf-8"))
        self.terms = {
            name: GlossaryTerm(name, entry["text"], tuple(entry.get("forms", ())))
            for name, entry in entries.items()
        }
        self._by_form = {
            wording: term
            for term in self.terms.values()
            for form in (term.name, *term.forms)
            for wording in _wordings(form)
        }
        longest_first = sorted(self._by_form, key=len, reverse=True)
        self._pattern = re.compile(
            rf"(?<![\w-])({'|'.join(map(re.escape, longest_first))})s?(?![\w\u0303])"
        )

    def split(self, text: str) -> Iterator[tuple[str, GlossaryTerm | None]]:
        """Cut a text into pieces, each with the term that it is, if any."""
        end = 0
        for found in self._pattern.finditer(text):
            yield text[end : found.start()], None
            yield found[0], self._by_form[found[1]]
            end = found.end()
        yield text[end:], None

    def terms_in(self, text: str) -> list[GlossaryTerm]:
        return list(dict.fromkeys(term for _, term in self.split(text) if term))


def _wordings(form: str) -> set[str]:
    return {form, form[0].upper() + form[1:]} if form.isascii() else {form}
