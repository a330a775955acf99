"""Who is in the room, and the private file by which they come back after a restart.

The file holds the room's code, each person's code and a hash of each token. The recording holds
none of them.
"""

import hashlib
import hmac
import secrets
import unicodedata
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import partial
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
OWN_CODE_LENGTH = 6
_MAX_BROWSERS = 8

Guess: TypeAlias = str | float | tuple[float, float]


class Refusal(IntEnum):
    """Each value is the HTTP status that the phone gets."""

    INVALID = 400
    STRANGER = 401
    SHUT = 403
    STALE = 409
    """This person cannot answer this card now."""
    UNAVAILABLE = 503


class RefusedError(BalafError):
    def __init__(self, kind: Refusal, cause: str) -> None:
        super().__init__(cause)
        self.kind = kind


def _new_code(length: int = CODE_LENGTH) -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(length))


class Member(BaseModel):
    name: str
    number: int = Field(default=0, ge=0)
    """They are "Person 3" if this is 3. No number is given out twice."""
    code: str = Field(default_factory=partial(_new_code, OWN_CODE_LENGTH))
    """It brings them back in another browser."""
    other_tokens: list[str] = []
    """The hashes of those browsers' tokens."""
    item: int | None = Field(default=None, ge=0)
    """The item on the card that they were dealt and have not answered."""
    key: str | None = None
    """The `lasting_key` of that item. Version 0.1 kept only its number."""
    is_reopened: bool = False
    """They took back their answer to that card."""
    guesses: dict[str, Guess] = {}


class AskedQuestion(BaseModel):
    words: str
    phase: Literal["first vote", "discussion", "second vote"] = "first vote"
    result: str | float | None = None


class Roster(BaseModel):
    format: Literal[1] = 1
    code: str = Field(default_factory=_new_code, pattern=f"^[{CODE_LETTERS}]{{{CODE_LENGTH}}}$")
    secret: str = Field(default_factory=secrets.token_hex)
    """The key for the cards' IDs, since an item's number could give its class away."""
    port: int | None = Field(default=None, ge=1, le=65535)
    is_locked: bool = False
    members: dict[str, Member] = {}
    """The keys are the hashes of their tokens."""
    last_number: int = Field(default=0, ge=0)
    questions: dict[str, AskedQuestion] = {}
    """The lessons' questions that went to the phones."""

    @classmethod
    def read(cls, path: Path) -> "Roster":
        try:
            return cls.model_validate_json(read_bytes(path))
        except ValidationError:
            cause = "is damaged. Delete it to go on with a new address; the answers stay."
            raise BalafError(cause, file=path) from None

    def write(self, path: Path) -> None:
        write_file(path, self.model_dump_json().encode(), is_private=True)

    def join(
        self, typed: object, taken: Iterable[str] = (), key: object = None, code: object = None
    ) -> str:
        """A phone's `key` always gives the same token, and a person's `code` that person."""
        if not (key is None or (isinstance(key, str) and key)):
            raise RefusedError(Refusal.INVALID, 'The "key" must be text, and not empty.')
        token = self._signed("token", key or secrets.token_hex())
        if code is not None:
            return self._bring_back(code, token)
        if self.find(token):
            return token
        name = _clean(typed)
        if self.is_locked:
            raise RefusedError(Refusal.SHUT, "The room is locked. Ask the lecturer to unlock it.")
        if len(self.members) >= MAX_PEOPLE:
            raise RefusedError(Refusal.SHUT, f"The room is full: it takes {MAX_PEOPLE} people.")
        names = {member.name for member in self.members.values()}.union(taken)
        if name in names:
            name = next(own for n in count(2) if (own := f"{name} {n}") not in names)
        self.last_number += 1
        member = Member(name=name, number=self.last_number)
        while any(member.code == other.code for other in self.members.values()):
            member.code = _new_code(OWN_CODE_LENGTH)
        self.members[_digest(token)] = member
        return token

    def find(self, token: str) -> Member | None:
        """The server's thread calls this too, so it goes through a copy."""
        digest, members = _digest(token), list(self.members.values())
        returned = (member for member in members if digest in member.other_tokens)
        return self.members.get(digest) or next(returned, None)

    def adopt(self, numbers: Mapping[str, int]) -> None:
        """Go by a recording's numbers. Whoever has none, or somebody else's, gets a new one."""
        taken = {0, *numbers.values()}
        self.last_number = max(self.last_number, *taken)
        for member in self.members.values():
            if member.name in numbers:
                member.number = numbers[member.name]
            elif member.number in taken:
                member.number = self.last_number = self.last_number + 1

    def card_id(self, *parts: object) -> str:
        return self._signed(*parts)[:16]

    def _signed(self, *parts: object) -> str:
        return hmac.new(self.secret.encode(), repr(parts).encode(), "sha256").hexdigest()

    def _bring_back(self, code: object, token: str) -> str:
        typed = "".join(str(code).lower().split())
        member = next((each for each in self.members.values() if each.code == typed), None)
        if member is None:
            raise RefusedError(Refusal.INVALID, "Nobody here has that code. Ask the lecturer.")
        if (known := self.find(token)) is None:
            member.other_tokens = [*member.other_tokens, _digest(token)][-_MAX_BROWSERS:]
        elif known is not member:
            raise RefusedError(Refusal.INVALID, "This browser has joined as somebody else.")
        return token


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
