from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, TypeVar

from balaf_gui.core.cache import Cache
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import Place
from balaf_gui.core.identity import Columns, Identity
from balaf_gui.core.progress import Progress, silent
from balaf_gui.core.spec import Kind
from balaf_gui.models.policies import ExactPosterior

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    seed: int
    folder: Path = Path()
    """Paths in the spec are relative to this."""
    progress: Progress = silent
    cache: Cache = field(default_factory=Cache)
    """Whoever builds data again and again passes the same one, and files are then read once."""
    new_items: Path | None = None
    """The items of this table or folder take the place of the test set, and have no labels."""
    answered: Callable[[Identity], Collection[int]] | None = None
    """Finds the rows that a person has answered. They stay in the pool."""
    columns: Columns | None = None
    """The columns with which they were answered. No other becomes a feature by itself."""
    renamed: Sequence[tuple[str, str]] = ()
    """The labels that a table starts from follow these renamings of their classes."""
    old_rules: bool = False
    """Keep counting columns and split copies, for a recording of version 0.1 that did."""

    def kept(self, kind: str, size: int = 1) -> Cache:
        return self.cache.get(kind, lambda: Cache(size))

    def read_once(self, kind: str, files: Iterable[Path], read: Callable[[], T]) -> T:
        """Keep what was last read of this kind, until one of its files changes."""
        versions = tuple((file, file.stat().st_size, file.stat().st_mtime_ns) for file in files)
        return self.kept(kind).get(versions, read)


def name_after(renamings: Sequence[tuple[str, str]], name: T) -> T | str:
    now: T | str = name
    for old, new in renamings:
        now = new if now == old else now
    return now


class DatasetSpec(Kind):
    companions: ClassVar[Mapping[Place, object]] = {}
    """A scenario takes these values when it switches to this kind, and drops them afterwards."""
    takes_new_items: ClassVar[bool] = False
    is_own: ClassVar[bool] = False
    """It is the user's own data, which they may edit and want labelled."""

    @property
    def exact_prior(self) -> ExactPosterior | None:
        """With exact priors over labels and labellers, the best policy can be found by search."""
        return None

    @abstractmethod
    def build(self, request: Request) -> Dataset: ...
