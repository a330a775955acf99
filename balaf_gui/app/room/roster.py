"""Who is in the room, and the private file by which they come back after a restart.

The file holds the room's code and a hash of each token. The recording holds neither.
"""

import hashlib
import hmac
import secrets
import unicodedata
from collections.abc import Iterable
from enum import Enum, auto
from itertools import count
from pathlib import Path
from typing import Literal, TypeAlias

from pydantic import BaseModel, Field, ValidationError

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import read_bytes, write_file
from balaf_gui.core.limits import MAX_PEOPLE

MAX_NAME = 80
CODE_LETTERS, CODE_LENGTH = "abcdefghjkmnpqrstuvwyz23456789", 10
"""No letter looks like another, and the font would draw an x as ×. There are 6 × 10¹⁴ codes."""

Guess: TypeAlias = str | float | tuple[float, float]


class Refusal(Enum):
    INVALID = auto()
    STRANGER = auto()
    """The token is not known."""
    SHUT = auto()
    STALE = auto()
    """This person cannot answer this card now."""
    UNAVAILABLE = auto()


class RefusedError(BalafError):
    def __init__(self, kind: Refusal, cause: str) -> None:
        super().__init__(cause)
        self.kind = kind


class Member(BaseModel):
    name: str
    item: int | None = Field(default=None, ge=0)
    """The item on the card that they were dealt and have not answered."""
    key: str | None = None
    """The `lasting_key` of that item. Version 0.1 kept only its number."""
    guesses: dict[str, Guess] = {}


def _new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


class Roster(BaseModel):
    format: Literal[1] = 1
    code: str = Field(default_factory=_new_code, pattern=f"^[{CODE_LETTERS}]{{{CODE_LENGTH}}}$")
    secret: str = Field(default_factory=secrets.token_hex)
    """The key for the cards' IDs, since an item's number could give its class away."""
    port: int | None = Field(default=None, ge=1, le=65535)
    is_locked: bool = False
    members: dict[str, Member] = {}
    """The keys are the hashes of their tokens."""

    @classmethod
    def read(cls, path: Path) -> "Roster":
        try:
            return cls.model_validate_json(read_bytes(path))
        except ValidationError:
            cause = "is damaged. Delete it to go on with a new address; the answers stay."
            raise BalafError(cause, file=path) from None

    def write(self, path: Path) -> None:
        write_file(path, self.model_dump_json().encode(), is_private=True)

    @property
    def names(self) -> list[str]:
        return [member.name for member in self.members.values()]

    def join(self, typed: object, taken: Iterable[str] = ()) -> str:
        name = _clean(typed)
        if self.is_locked:
            raise RefusedError(Refusal.SHUT, "The room is locked. Ask the lecturer to unlock it.")
        if len(self.members) >= MAX_PEOPLE:
            raise RefusedError(Refusal.SHUT, f"The room is full: it takes {MAX_PEOPLE} people.")
        names, token = {*self.names, *taken}, secrets.token_urlsafe(24)
        if name in names:
            name = next(own for n in count(2) if (own := f"{name} {n}") not in names)
        self.members[_digest(token)] = Member(name=name)
        return token

    def find(self, token: str) -> Member | None:
        return self.members.get(_digest(token))

    def remove(self, name: str) -> None:
        self.members = {key: each for key, each in self.members.items() if each.name != name}

    def card_id(self, *parts: object) -> str:
        return hmac.digest(self.secret.encode(), repr(parts).encode(), "sha256").hex()[:16]


def roster_beside(recording: Path) -> Path:
    return recording.with_name(f"{recording.name}.room")


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _clean(typed: object) -> str:
    """Remove invisible characters, and those that control a terminal or the text's direction."""
    if not isinstance(typed, str):
        raise RefusedError(Refusal.INVALID, 'The body needs a "name", as text.')
    spaced = " ".join(unicodedata.normalize("NFC", typed).split())
    joiners = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
    shown = (c for c in spaced if c in joiners or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    name = "".join(shown).strip(f" {joiners}")
    if not 0 < len(name) <= MAX_NAME:
        raise RefusedError(Refusal.INVALID, f"A name has from 1 to {MAX_NAME} characters.")
    return name
