"""Mending what people type into a scenario, where TOML forbids it and it has only one meaning.

Comments and the insides of other strings are left alone.
"""

import re

from balaf_gui.core.spec import DECIMAL_COMMA

FILE_KEYS = ("path", "test_path", "abstention_prior", "encoder_folder", "scenario")
_TOKEN = re.compile(
    rf"(?P<key>\b(?:{'|'.join(FILE_KEYS)})[ \t]*=[ \t]*)"
    r""" "(?P<path>[^"\n]*\\[^"\n]*)"
    | \"\"\"(?:\\.|[^\\])*?\"\"\" | '''.*?''' | "(?:\\.|[^"\\\n])*" | '[^'\n]*' | \#[^\n]*
    | (?<==)(?P<number>[ \t\xa0]*"""
    + DECIMAL_COMMA.pattern
    + r""")(?=[ \t]*(?:[\n\#}]|\Z|,[ \t]*[A-Za-z]))
    | (?P<truth>\b(?:True|False|TRUE|FALSE)\b)(?![ \t]*=)
    | (?P<space>\xa0)
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPED = re.compile(r"(?:[^\\]|\\\\|\\u[0-9A-Fa-f]{4})*")


def mended(text: str) -> str:
    return _TOKEN.sub(_mend, text)


def _mend(token: re.Match[str]) -> str:
    path = token["path"]
    if path and not _ESCAPED.fullmatch(path):  # In "data\test.csv", \t is no tab.
        return '{}"{}"'.format(token["key"], path.replace("\\", "/"))
    if token["number"]:
        return token[0].replace(",", ".").replace("\xa0", " ")
    return token[0].lower() if token["truth"] else " " if token["space"] else token[0]
