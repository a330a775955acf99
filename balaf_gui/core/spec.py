"""Parameters, declared once.

A parameter is a field of a frozen `Spec`, with its bounds, title and help. The markers below go
into its `Annotated` type. Forms, validation, `--set` and the reference page all read from here.
"""

import math
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from types import UnionType
from typing import Any, ClassVar, Generic, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError, core_schema

from balaf_gui.core.errors import BalafError, nearest

DECIMAL_COMMA = re.compile(r"[+-]?(?![1-9]\d{0,2},\d{3}\b)\d+,\d+(?:[eE][+-]?\d+)?")
"""0,5 is a half. 1,000 could be one or a thousand, and is not taken."""


def number_in(typed: str) -> float | None:
    """Read a number as people type it: 0.25, 0,25, 2.5e-1, 1/4 or ¼."""
    if any(unicodedata.decomposition(sign).startswith("<super>") for sign in typed):
        return None  # 10² would be read as 102.
    if len(typed.strip()) > 1 and any("<fraction>" in unicodedata.decomposition(s) for s in typed):
        return None  # 1½ would be read as 11/2.
    plain = unicodedata.normalize("NFKC", typed).replace("\N{MINUS SIGN}", "-")
    parts = [part.strip() for part in plain.replace("\N{FRACTION SLASH}", "/").split("/", 1)]
    try:
        numbers = [float(p.replace(",", ".") if DECIMAL_COMMA.fullmatch(p) else p) for p in parts]
        value = numbers[0] / math.prod(numbers[1:])
    except (ValueError, ZeroDivisionError):
        return None
    return value if math.isfinite(value) else None


def keyword(typed: object) -> str:
    """A kind or an option, whatever its letter case, and with spaces or _ for its hyphens."""
    return re.sub(r"[\s_]+", "-", unicodedata.normalize("NFKC", str(typed)).strip().casefold())


@dataclass(frozen=True)
class Symbol:
    text: str


@dataclass(frozen=True)
class Slider:
    """Edited with a slider. A logarithmic one runs from `log_from`, with a stop at 0 if allowed."""

    log_from: float | None = None


@dataclass(frozen=True)
class Advanced:
    """Folded away in the forms until asked for."""


@dataclass(frozen=True)
class Drawn:
    """Set by hand on the stage, and left out of the forms."""


@dataclass(frozen=True)
class DataFile:
    """A path, relative to the scenario."""

    filter: str = "Tables (*.csv)"
    """For the dialog that chooses it."""
    is_folder: bool = False


@dataclass(frozen=True)
class Choices:
    """The names that a list may hold. Left empty, they are the groups of the data."""

    names: tuple[str, ...] = ()


class Spec(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @field_validator("*", mode="before")
    @classmethod
    def _as_meant(cls, value: object, info: ValidationInfo) -> object:
        if not isinstance(value, bool | str):
            return value
        parameter = parameters(cls)[info.field_name or ""]
        if isinstance(value, bool):
            if parameter.type in (int, float):
                raise ValueError("must be a number, not true or false")
        elif parameter.type is float:
            number = value.strip().replace("\N{MINUS SIGN}", "-")
            return number.replace(",", ".") if DECIMAL_COMMA.fullmatch(number) else number
        elif keyword(value) in parameter.options:
            return keyword(value)
        return value

    @property
    def data_files(self) -> dict[str, str]:
        keys = (each.name for each in parameters(type(self)).values() if each.marker(DataFile))
        return {key: name for key in keys if (name := getattr(self, key))}


class Kind(Spec):
    """A spec that is picked from a catalogue with `kind = "…"`. Its docstring is its help."""

    kind: ClassVar[str]
    title: ClassVar[str]
    revision: ClassVar[str] = ""
    """It identifies an installed plug-in's code, so that no sweep resumes across a change in it."""
    source_digests: ClassVar[Mapping[Path, str]] = {}
    """These are an installed plug-in's Python files, as they were when it was loaded."""
    is_registered: ClassVar[bool] = False
    """True if the kind was added with `api.register`."""


K = TypeVar("K", bound=Kind)
M = TypeVar("M")


class Catalogue(Mapping[str, type[K]], Generic[K]):
    """The kinds that may stand at one place. As an `Annotated` marker, it validates that place."""

    def __init__(
        self, *kinds: type[K], more: Callable[[], Iterable[type[K]]] = tuple, by_name: bool = False
    ) -> None:
        """`more` is called only when the catalogue is listed, or lacks a kind."""
        self._own, self._more = {kind.kind: kind for kind in kinds}, more
        self.by_name = by_name
        """A bare name may stand for the table that has only that kind."""
        self.registered: dict[str, type[K]] = {}

    def register(self, kind: type[K]) -> None:
        """Add a kind, or replace the plug-in of that name."""
        if kind.kind in self._own:
            raise BalafError(f'"{kind.kind}" is a kind of BALAF\'s own. Choose another name.')
        self.registered[kind.kind] = kind

    @cached_property
    def _installed(self) -> dict[str, type[K]]:
        found = {each.kind: each for each in self._more()}
        for name in found.keys() & self._own.keys():
            warnings.warn(f'The plug-in "{name}" is left out: that kind exists.', stacklevel=1)
            del found[name]
        return found

    @property
    def _kinds(self) -> dict[str, type[K]]:
        return self._own | self._installed | self.registered

    def __getitem__(self, kind: str) -> type[K]:
        return self._own.get(kind) or self.registered.get(kind) or self._installed[kind]

    def __iter__(self) -> Iterator[str]:
        return iter(self._kinds)

    def __len__(self) -> int:
        return len(self._kinds)

    __hash__ = object.__hash__

    def __get_pydantic_core_schema__(self, source: object, handler: object) -> Any:
        return core_schema.no_info_plain_validator_function(self._validate)

    def _validate(self, table: object) -> Kind:
        if isinstance(table, Kind) and type(table) in self.values():
            return table
        if self.by_name and isinstance(table, str):
            table = {"kind": table}
        if not isinstance(table, Mapping):
            raise ValueError('must be a table with a "kind"')
        kind = table.get("kind")
        if not isinstance(kind, str) or keyword(kind) not in self:
            problem = "is missing." if kind is None else f'there is no kind "{kind}".'
            raise PydanticCustomError(
                "kind", "{cause}", {"cause": f"{problem} {nearest(kind, self)}"}
            )
        return self[keyword(kind)].model_validate({k: v for k, v in table.items() if k != "kind"})


@dataclass(frozen=True)
class Parameter:
    """A field of a spec, taken apart. For a list, `type` is the type of its entries."""

    name: str
    title: str
    help: str
    default: object
    type: Any
    optional: bool
    is_list: bool
    markers: tuple[object, ...]

    def marker(self, kind: "type[M]") -> M | None:
        return next((marker for marker in self.markers if isinstance(marker, kind)), None)

    def bound(self, name: Literal["ge", "gt", "le", "min_length", "max_length"]) -> float | None:
        return next((getattr(each, name) for each in self.markers if hasattr(each, name)), None)

    @property
    def options(self) -> tuple[str, ...]:
        return get_args(self.type) if get_origin(self.type) is Literal else ()

    @property
    def label(self) -> str:
        symbol = self.marker(Symbol)
        return f"{self.title} {symbol.text}" if symbol else self.title


@cache
def parameters(spec: type[Spec]) -> dict[str, Parameter]:
    return {name: _take_apart(spec, name) for name in spec.model_fields}


def _take_apart(spec: type[Spec], name: str) -> Parameter:
    field = spec.model_fields[name]
    kind: Any = field.annotation
    markers = tuple(field.metadata)
    optional = get_origin(kind) in (Union, UnionType)
    if optional:
        kind = get_args(kind)[0]
    is_list = get_origin(kind) is tuple
    if is_list:
        kind = get_args(kind)[0]
    if hasattr(kind, "__metadata__"):
        kind, markers = kind.__origin__, markers + kind.__metadata__
    default = ... if field.is_required() else field.get_default(call_default_factory=True)
    title, about = field.title or name, field.description or ""
    return Parameter(name, title, about, default, kind, optional, is_list, markers)
