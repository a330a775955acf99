"""Finding the comments of a TOML text, and keeping one with the table that it stands above.

tomlkit counts such a comment as the end of the table before, so an edit there would part the two.
`fold` replaces it by a tag on the table's own line, and `unfold` puts it back after the edit.
"""

import re

TOKEN = re.compile(
    r"""(?P<long>"{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5})"""
    r"""|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|(?P<comment>#[^\n]*)""",
    re.DOTALL,
)
"""It matches a string or a comment, so that a # inside a string starts no comment."""
_TAG = " #balaf-lead-"
_HEADER = re.compile(r"\s*\[\[?[\w. -]+\]\]?\s*(#.*)?")
_TAGGED = re.compile(rf"(.*){_TAG}(\d+)")


def uncommented(text: str) -> str:
    return TOKEN.sub(lambda token: "" if token["comment"] else token[0], text)


def fold(text: str) -> tuple[str, list[list[str]]]:
    lines: list[str] = []
    leads: list[list[str]] = []
    for line in text.removesuffix("\n").split("\n"):
        if _HEADER.fullmatch(line) or line.lstrip().startswith("{"):
            lead: list[str] = []
            while lines and lines[-1].lstrip().startswith("#"):
                lead.insert(0, lines.pop())
            while lines and not lines[-1].strip():
                lead.insert(0, lines.pop())
            lines.append(f"{line}{_TAG}{len(leads)}")
            leads.append(lead)
        else:
            lines.append(line)
    return "\n".join(lines) + "\n", leads


def unfold(text: str, leads: list[list[str]]) -> str:
    lines: list[str] = []
    for line in text.rstrip("\n").split("\n"):
        tagged = _TAGGED.fullmatch(line)
        if tagged or _HEADER.fullmatch(line):
            while lines and not lines[-1].strip():
                lines.pop()
            lines += [*leads[int(tagged[2])], tagged[1]] if tagged else ["", line]
        else:
            lines.append(line)
    return "\n".join(lines) + "\n"
