"""Data that is fetched on request. A file appears in the data folder only whole and verified."""

from dataclasses import dataclass
from pathlib import Path

from balaf_gui.core.errors import BalafError, MissingDataError
from balaf_gui.core.files import data_folder, why
from balaf_gui.core.progress import Progress


@dataclass(frozen=True)
class RemoteFile:
    name: str
    """Its path in the data folder."""
    url: str
    sha256: str


@dataclass(frozen=True)
class Download:
    name: str
    title: str
    megabytes: int
    files: tuple[RemoteFile, ...]

    def paths(self) -> list[Path]:
        """Where the files are. If one is missing, the error says what to get and where it goes."""
        missing = [file for file in self.files if not (data_folder() / file.name).is_file()]
        if missing:
            by_hand = "; ".join(f"{file.url} as {data_folder() / file.name}" for file in missing)
            raise MissingDataError(
                f"{self.title} ({self.megabytes} MB) is not on this computer. You can save "
                f"{by_hand} yourself. BALAF_DATA_DIR chooses that folder.",
                self.name,
            )
        return [data_folder() / file.name for file in self.files]

    def fetch(self, progress: Progress) -> None:
        import pooch

        pooch.get_logger().setLevel("ERROR")
        for file in self.files:
            path = data_folder() / file.name
            if path.is_file():
                continue
            bar = _Bar(f"Downloading {self.title}", progress)
            downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 16, timeout=15)
            bar.update(0)
            try:
                pooch.retrieve(file.url, file.sha256, path.name, path.parent, downloader=downloader)
            except ValueError as error:
                cause = f"what came from {file.url} has the wrong checksum, and was discarded."
                raise BalafError(cause) from error
            except OSError as error:  # The errors of `requests` are among these.
                reason = why(error) if error.strerror else f"no answer ({type(error).__name__})"
                cause = f"{file.url} could not be saved as {path}: {reason}. Check the connection."
                raise BalafError(cause) from error


class _Bar:
    """The progress bar that pooch expects."""

    def __init__(self, task: str, progress: Progress) -> None:
        self.total = 0
        self._done = 0
        self._task = task
        self._progress = progress

    def update(self, size: int) -> None:
        self._done += size
        self._progress(self._task, min(self._done / self.total, 1.0) if self.total else None)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        """There is nothing to release."""
