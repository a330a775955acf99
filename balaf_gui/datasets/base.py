"""Every dataset's spec builds its data from a request."""

from abc import abstractmethod
from dataclasses import dataclass, field
from pathlib import Path

from balaf_gui.core.cache import Cache
from balaf_gui.core.data import Dataset
from balaf_gui.core.progress import Progress, silent
from balaf_gui.core.spec import Kind


@dataclass(frozen=True)
class Request:
    seed: int
    folder: Path = Path()
    """Paths in the spec are relative to this."""
    progress: Progress = silent
    cache: Cache = field(default_factory=Cache)
    """Whoever builds data again and again passes the same one, and files are then read once."""

    def kept(self, kind: str, size: int = 1) -> Cache:
        """Return the part of the cache that holds the last `size` things of this kind."""
        return self.cache.get(kind, lambda: Cache(size))


class DatasetSpec(Kind):
    @abstractmethod
    def build(self, request: Request) -> Dataset: ...
