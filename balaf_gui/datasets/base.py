"""What every dataset's spec has."""

from abc import abstractmethod
from pathlib import Path
from typing import NamedTuple

from balaf_gui.core.data import Dataset
from balaf_gui.core.progress import Progress, silent
from balaf_gui.core.spec import Kind


class Request(NamedTuple):
    seed: int
    folder: Path = Path()
    """Paths in the spec are relative to this."""
    progress: Progress = silent


class DatasetSpec(Kind):
    @abstractmethod
    def build(self, request: Request) -> Dataset: ...
