"""TOML as people type it: reading it, and finding the line of an error."""

import contextlib
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Table

from balaf_gui.core.errors import BalafError, Place
from balaf_gui.scenario.mending import mended

MAX_CHARACTERS = 1_000_000
_MARK = "balaf-4f1c9e-mark"


def as_read(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise BalafError(f"is too long: over {MAX_CHARACTERS:,} characters.")
    return mended(re.sub(r"\r\n?", "\n", text))


def tables_of(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error))
        cause, line = (found[1], int(found[2])) if found else (str(error), None)
        source = text.split("\n")[line - 1].strip() if line else ""
        hint = f" The line reads: {source[:80]}" if source else ""
        if re.search(r"=\s*\d+,\d+\s*(#|$)", source):
            hint = " Write a thousand as 1000, and a decimal with a point, as in 1.125."
        elif bare := re.search(r"=\s*([A-Za-z][\w. -]*?)\s*(#|$)", source):
            hint = f' Text needs quotes, as in "{bare[1]}".'
        elif "\\" in source:
            hint = " Write / in a path, or put the path in 'single quotes'."
        elif re.search("[“”‘’„]", source):
            hint = ' Write straight quotes, as in "plane".'
        cause = f"is not valid TOML: {cause[:1].lower()}{cause[1:]}.{hint}"
        raise BalafError(cause, line=line) from None


def located(error: BalafError, text: str, path: Path | None) -> BalafError:
    if error.file is None:
        error.file = path
        error.line = error.line or _line_of(text, error.place)
    return error


def _line_of(text: str, place: Place) -> int | None:
    """Find the line of a place, or of the nearest table around it. TOML parsers keep no positions,
    so this marks the place and looks where the mark comes out."""
    with contextlib.suppress(TOMLKitError, RecursionError):
        tree: Any = tomlkit.parse(text)
        parent, key, item = None, None, tree
        for step in place:
            in_table = isinstance(item, Mapping) and step in item
            in_list = isinstance(item, list) and isinstance(step, int) and step < len(item)
            if not (in_table or in_list):
                break
            parent, key, item = item, step, item[step]
        if isinstance(item, AoT):
            item = item[0]
        if isinstance(item, Table):
            item.comment(_MARK)
        elif parent is not None:
            parent[key] = _MARK
        before, found, _ = tree.as_string().partition(_MARK)
        if found:
            return int(before.count("\n")) + 1
    return None
