"""Errors whose text is meant for the user."""

from collections.abc import Collection, Iterable
from dataclasses import KW_ONLY, dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple, TypeAlias

Place: TypeAlias = tuple[str | int, ...]
"""A place is a path into a scenario, such as ("learners", 0, "epsilon")."""


class Fix(NamedTuple):
    """A fix is one edit of the scenario that ends an error. A value of None removes the place."""

    label: str
    place: Place
    value: object


@dataclass(eq=False, repr=False)
class BalafError(Exception):
    """The input is bad. Each layer that it passes adds what it knows about the place."""

    cause: str
    _: KW_ONLY
    place: Place = ()
    file: Path | None = None
    line: int | None = None
    fix: Fix | None = None

    def __str__(self) -> str:
        where = [str(self.file or ""), f"line {self.line}" if self.line else "", dotted(self.place)]
        prefix = ", ".join(filter(None, where))
        return f"{prefix}: {self.cause}" if prefix else self.cause


class MissingDataError(BalafError):
    """A dataset or an encoder has to be downloaded first. `name` is what `balaf fetch` takes."""

    def __init__(self, by_hand: str, name: str) -> None:
        super().__init__(f"{by_hand} To download it, run: balaf fetch {name}")
        self.by_hand = by_hand
        self.name = name


class inside:  # noqa: N801
    """Errors raised in this block lie under this place of the scenario, unless they name a file."""

    def __init__(self, *place: str | int) -> None:
        self._place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, BalafError):
            if error.file is None:
                error.place = (*self._place, *error.place)
            if error.fix is not None:
                error.fix = error.fix._replace(place=(*self._place, *error.fix.place))


def dotted(place: Place) -> str:
    return ".".join(map(str, place))


def nearest(wrong: object, valid: Iterable[str]) -> str:
    """Offer the nearest valid name in a sentence, or list them when none is near."""
    names = {name.casefold(): name for name in valid}
    longer = [f'"{names[n]}"' for n in names if n.startswith(f"{wrong}-".casefold())]
    if longer:
        return f"Did you mean {' or '.join(longer)}?"
    close = get_close_matches(str(wrong).casefold(), names, n=1, cutoff=0.55)
    if close:
        return f'Did you mean "{names[close[0]]}"?'
    return f"Choose from: {listed(names.values(), most=20)}."


def require_among(
    names: Iterable[str], valid: Collection[str], lack: str, key: str, fix: Fix | None = None
) -> None:
    """Refuse the first of a key's names that is not valid. The message begins with `lack`."""
    for name in names:
        if name not in valid:
            hint = nearest(name, valid) if valid else ""
            raise BalafError(f'{lack} "{name}". {hint}', place=(key,), fix=fix)


def listed(names: Iterable[str], most: int = 6) -> str:
    everything = list(names)
    more = f" and {len(everything) - most} more" if len(everything) > most else ""
    return ", ".join(everything[:most]) + more
