"""The extra's packages and a model of the Hugging Face Hub are fetched here, and only on request.

Each is fetched by a process of its own, which can be cancelled even while the network stalls.
"""

import importlib
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from balaf_gui.core.errors import BalafError, MissingDataError
from balaf_gui.core.progress import Progress
from balaf_gui.features.pretrained.files import model_files

TEXT_ENCODER = "Xenova/all-MiniLM-L6-v2"
PICTURE_ENCODER = "timm/resnet18.a1_in1k"
EXTRA = "pretrained"
PACKAGES = {
    "onnxruntime": (1, 19),
    "tokenizers": (0, 15),
    "huggingface_hub": (0, 20),
    "safetensors": (0, 4),
}
HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_MEGABYTES = {TEXT_ENCODER: 24, PICTURE_ENCODER: 47}
_PACKAGES = "ONNX Runtime and its companions (about 100 MB on disk)"


def missing_packages() -> list[str]:
    """A package counts by its module, which onnxruntime-gpu provides too. An old one is refused."""
    least = {name: f"{name}>={a}.{b}" for name, (a, b) in PACKAGES.items()}
    for name, bound in PACKAGES.items():
        with suppress(metadata.PackageNotFoundError):
            if tuple(map(int, re.findall(r"\d+", found := metadata.version(name))[:2])) < bound:
                raise BalafError(
                    f"A pretrained encoder needs {least[name]}, and this Python has {found}. "
                    "Upgrade it yourself, or install BALAF in an environment of its own."
                )
    return [least[name] for name in PACKAGES if not find_spec(name)]


class Extra:
    """The packages alone serve a model that is in a folder."""

    def paths(self) -> list[Path]:
        if missing_packages():
            raise MissingDataError(
                f"A pretrained encoder needs {_PACKAGES} to be installed.", EXTRA
            )
        return []

    def fetch(self, progress: Progress) -> None:
        """Add what is missing, in versions that suit the installed packages, and change none.

        Only the download can be cancelled, so that nothing is left half installed.
        """
        if not (wanted := missing_packages()):
            return
        failure = f"{_PACKAGES} could not be added to the packages that this Python has"

        def report() -> None:
            progress(f"Downloading {_PACKAGES}", None)

        with tempfile.TemporaryDirectory() as folder:
            pins, plan = Path(folder, "pins.txt"), Path(folder, "plan.json")
            names = {each.name for each in metadata.distributions()} - {None}
            pins.write_text("".join(f"{name}==={metadata.version(name)}\n" for name in names))
            resolve = ["--dry-run", "--constraint", str(pins), "--report", str(plan)]
            _python(["pip", "install", "--quiet", *resolve, *wanted], report, failure)
            new = (each["metadata"] for each in json.loads(plan.read_bytes())["install"])
            exact = ["--quiet", "--no-deps", *(f"{m['name']}=={m['version']}" for m in new)]
            _python(["pip", "download", "--dest", folder, *exact], report, failure)
            progress(f"Installing {_PACKAGES}", None)
            install = ["pip", "install", "--no-index", "--find-links", folder, *exact]
            _python(install, lambda: None, failure)
        importlib.invalidate_caches()


@dataclass(frozen=True)
class HubModel:
    """Its files are kept in the Hub's usual cache, which HF_HOME chooses."""

    name: str

    def paths(self) -> list[Path]:
        """Return where its files are, without touching the network."""
        if not (packages := missing_packages()) and (found := model_files(self._cached)):
            return found
        size = f"{_MEGABYTES[self.name]} MB" if self.name in _MEGABYTES else "of unknown size"
        also = f" {_PACKAGES} will be installed with it." if packages else ""
        raise MissingDataError(
            f"The encoder {self.name} ({size}) has to be fetched from the Hugging Face Hub, once."
            f'{also} The representation "auto" needs no download.',
            self.name,
        )

    def fetch(self, progress: Progress) -> None:
        Extra().fetch(progress)
        if model_files(self._cached):
            return
        from huggingface_hub.constants import HF_HUB_CACHE

        blobs = Path(HF_HUB_CACHE, f"models--{self.name.replace('/', '--')}", "blobs")
        total = _MEGABYTES.get(self.name)

        def report() -> None:
            with suppress(FileNotFoundError):  # A file is renamed when it is whole.
                done = sum(file.stat().st_size for file in blobs.glob("*")) / 1e6
                size = f"{done:.0f} of {total} MB" if total else f"{done:.0f} MB"
                progress(f"Downloading {self.name}: {size}", total and min(done / total, 1.0))

        failure = f"{self.name} could not be downloaded. Check its name and the network"
        _python(["balaf_gui.features.pretrained.files", self.name], report, failure)

    def _cached(self, file: str) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        try:
            found = try_to_load_from_cache(self.name, file)
        except ValueError as error:
            raise BalafError(f'"{self.name}" is no name of a model on the Hub.') from error
        return Path(found) if isinstance(found, str) else None


def _python(module: list[str], report: Callable[[], None], failure: str) -> None:
    """Run a module with its arguments, and report until it ends."""
    report()
    command = [sys.executable, "-P", "-m", *module]
    with (
        tempfile.TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as process,
    ):
        try:
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.1)
                report()
        finally:
            process.kill()
        if process.returncode:
            log.seek(0)
            last = log.read().strip().rpartition("\n")[2]
            raise BalafError(f"{failure}. It ended with: {last}")
