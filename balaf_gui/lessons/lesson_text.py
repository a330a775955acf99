"""A lesson's text, cut into its tables, so that a scene moves together with its comments.

Strings of several lines are masked meanwhile. Those of a stored scenario look like tables and
comments, and must come through every edit as they are.
"""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import tomlkit

from balaf_gui.core.errors import Place
from balaf_gui.scenario import comments
from balaf_gui.scenario.comments import TOKEN
from balaf_gui.scenario.edits import put

_MASK = "balaf-7d20c1-string-"
_MASKED = re.compile(rf"""["']{_MASK}(\d+)["']""")
_HEADER = re.compile(r"""\s*\[\[?\s*["']?(scenes|scenarios)["']?\s*(\.)?[^=#]*\]\s*(#.*)?\s*""")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


@dataclass
class TextBlock:
    """A table with its subtables, and with the blank lines and comments above it."""

    text: str
    is_scene: bool = False


class LessonText:
    def __init__(self, text: str) -> None:
        """The text is a valid lesson, or only the keys that stand above its scenes."""
        self._strings: list[str] = []
        masked = TOKEN.sub(lambda at: f'"{self._mask(at[0])}"' if at["long"] else at[0], text)
        self._blocks, self._tail = _cut(masked)
        if "scenes" in tomllib.loads(self._blocks[0].text):
            self._spread_out(tomllib.loads(text)["scenes"])

    def __str__(self) -> str:
        masked = "".join(block.text for block in self._blocks) + self._tail
        return _MASKED.sub(lambda mask: self._strings[int(mask[1])], masked)

    @property
    def tables(self) -> dict[str, Any]:
        return tomllib.loads(str(self))

    def put(self, place: Place, value: object) -> None:
        """Set a place, such as ("scenes", 2, "title"), or remove it if the value is None."""
        block = self._blocks[0]
        if place[0] == "scenes":
            block, place = self._blocks[self._scenes[int(place[1])]], ("scenes", 0, *place[2:])
        elif place[0] == "scenarios":
            block = self._store()
        text, leads = comments.fold(block.text)
        tree: Any = tomlkit.parse(text)
        if place[2:] == ("callouts", 0) and value and not tree["scenes"][0].get("callouts"):
            tree["scenes"][0].pop("callouts", None)
            tree["scenes"][0]["callouts"] = tomlkit.aot()
        put(tree, place, self._masked(value))
        block.text = comments.unfold(tree.as_string(), leads)
        if place[0] == "scenarios" and tomllib.loads(block.text) == {"scenarios": {}}:
            self._blocks.remove(block)

    def insert(self, index: int, keys: Mapping[str, object]) -> None:
        self._insert(index, TextBlock("\n[[scenes]]\n", is_scene=True))
        for key, value in keys.items():
            self.put(("scenes", index, key), value)

    def duplicate(self, index: int) -> None:
        self._insert(index + 1, TextBlock(self._blocks[self._scenes[index]].text, is_scene=True))

    def move(self, index: int, to: int) -> None:
        self._insert(to, self._blocks.pop(self._scenes[index]))

    def delete(self, index: int) -> None:
        del self._blocks[self._scenes[index]]

    @property
    def _scenes(self) -> list[int]:
        return [at for at, block in enumerate(self._blocks) if block.is_scene]

    def _insert(self, index: int, block: TextBlock) -> None:
        scenes = self._scenes or [0]
        self._blocks.insert(scenes[index] if index < len(self._scenes) else scenes[-1] + 1, block)

    def _store(self) -> TextBlock:
        """Find the block that has the scenarios. A new one goes last, out of a reader's way."""
        for block in self._blocks:
            if not block.is_scene and "scenarios" in tomllib.loads(block.text):
                return block
        self._blocks.append(TextBlock("\n[scenarios]\n"))
        return self._blocks[-1]

    def _spread_out(self, scenes: list[dict[str, Any]]) -> None:
        """Turn `scenes = [{…}]` into a table for each scene. Its comments stay above them."""
        head, before = self._blocks[0], _comments_in(self._blocks[0].text)
        tree = tomlkit.parse(head.text)
        del tree["scenes"]
        kept = _comments_in(tree.as_string())
        head.text = tree.as_string() + "".join(f"{each}\n" for each in before if each not in kept)
        for index, keys in enumerate(scenes):
            self.insert(index, keys)

    def _mask(self, spelling: str) -> str:
        self._strings.append(spelling)
        return f"{_MASK}{len(self._strings) - 1}"

    def _masked(self, value: object) -> object:
        if isinstance(value, Mapping):
            return {key: self._masked(entry) for key, entry in value.items()}
        if isinstance(value, list | tuple):
            return [self._masked(entry) for entry in value]
        return self._mask(_spelt(value)) if isinstance(value, str) else value


def _spelt(text: str) -> str:
    """Write a TOML string as a person would: with real line breaks, and no doubled backslash."""
    if not _CONTROL.search(text):
        if "\n" in text and "'''" not in text:
            return f"'''\n{text}'''"
        if re.search(r'["\\]', text) and not re.search(r"['\n]", text):
            return f"'{text}'"
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _comments_in(text: str) -> list[str]:
    return [token[0] for token in TOKEN.finditer(text) if token["comment"]]


def _cut(text: str) -> tuple[list[TextBlock], str]:
    """Return the blocks, and the comments at the very end. The first block has the top keys."""
    blocks = [TextBlock("")]
    owner, waiting = blocks[0], ""
    for line in (f"{each}\n" for each in text.removesuffix("\n").split("\n")):
        if not line.strip() or line.lstrip().startswith("#"):
            waiting += line
            continue
        if header := _HEADER.fullmatch(line):
            stays, waiting = _parted(waiting, is_top=owner is blocks[0])
            owner.text += stays
            if not header[2]:
                blocks.append(TextBlock("", is_scene=header[1] == "scenes"))
            owner = next(each for each in blocks[::-1] if each.is_scene == (header[1] == "scenes"))
        owner.text += waiting + line
        waiting = ""
    stays, gap, tail = f"\n{waiting}".partition("\n\n")
    owner.text += (stays + gap[:1])[1:]
    return blocks, gap[1:] + tail


def _parted(between: str, *, is_top: bool) -> tuple[str, str]:
    """Split the comments above a table at a blank line. Earlier ones go with the last table."""
    gaps = [gap.start() for gap in re.finditer(r"^(?:[ \t]*\n)+", between, re.MULTILINE)] or [0]
    at = gaps[-1] if is_top else gaps[0]
    return between[:at], between[at:]
