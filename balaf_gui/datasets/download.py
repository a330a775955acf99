"""Some data is fetched on request. A file appears in the data folder only whole and verified."""

import time
from dataclasses import dataclass
from pathlib import Path

from balaf_gui.core.errors import BalafError, MissingDataError
from balaf_gui.core.files import data_folder, why
from balaf_gui.core.progress import Progress

RETRY_SECONDS = (1.0, 3.0)
"""A refused download is tried again after each of these pauses."""


@dataclass(frozen=True)
class RemoteFile:
    name: str
    """This is its path in the data folder."""
    url: str
    sha256: str


@dataclass(frozen=True)
class Download:
    name: str
    title: str
    megabytes: int
    files: tuple[RemoteFile, ...]

    def paths(self) -> list[Path]:
        """Return where the files are. If one is missing, the error says how to get it."""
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
            task = f"Downloading {self.title}"
            for pause in (*RETRY_SECONDS, None):
                (bar := _Bar(task, progress)).update(0)
                get = pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 16, timeout=15)
                try:
                    pooch.retrieve(file.url, file.sha256, path.name, path.parent, downloader=get)
                    break
                except (ValueError, OSError) as error:  # Those of `requests` are among them.
                    response = getattr(error, "response", None)
                    if pause is None or response is None or response.status_code == 404:
                        raise BalafError(
                            f"{self.title} could not be downloaded: {_reason(error)}. Try again "
                            f"later, or save {file.url} as {path} yourself."
                        ) from error
                    for _ in range(round(10 * pause)):
                        progress(f"{task}: {_reason(error)}. Trying again", None)
                        time.sleep(0.1)


def wrong_file(path: Path, expected: str, reason: str) -> BalafError:
    return BalafError(f"is not {expected}: {reason}. Remove it and download it again.", file=path)


def _reason(error: Exception) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"the server refused ({response.status_code} {response.reason})"
    if not isinstance(error, OSError):
        return "what came has the wrong checksum, and was discarded"
    return why(error) if error.strerror else f"there was no answer ({type(error).__name__})"


@dataclass
class _Bar:
    """This is the progress bar that pooch expects."""

    task: str
    progress: Progress
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        self.done += size
        self.progress(self.task, min(self.done / self.total, 1.0) if self.total else None)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        """There is nothing to release."""
