"""The handwritten digits of section 5 in Huang et al. (2016). Four pixels in five are blank, so
they are kept sparse."""

import gzip
import zlib
from math import prod
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from balaf_gui.core.arrays import Ints
from balaf_gui.core.data import Card
from balaf_gui.core.progress import pulse
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.collection import CollectionSpec
from balaf_gui.datasets.download import Download, RemoteFile, wrong_file
from balaf_gui.datasets.finite import Rows, of_pixels

_SIDE = 28
_CHUNK = 5000
_TASK = "Loading MNIST"
_EXPECTED = "this file of MNIST"
_CHECKSUMS = {
    "train-images-idx3": "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609",
    "train-labels-idx1": "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c",
    "t10k-images-idx3": "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6",
    "t10k-labels-idx1": "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6",
}
_MIRROR = "https://storage.googleapis.com/cvdf-datasets"
DOWNLOAD = Download(
    "mnist",
    "MNIST",
    12,
    tuple(
        RemoteFile(f"mnist/{name}-ubyte.gz", f"{_MIRROR}/mnist/{name}-ubyte.gz", checksum)
        for name, checksum in _CHECKSUMS.items()
    ),
)


class Mnist(CollectionSpec):
    """60,000 training and 10,000 test digits of 28 × 28 pixels ÷ 255. Downloaded on request."""

    kind = "mnist"
    title = "MNIST"

    def load(self, request: Request) -> tuple[Rows, Ints, Ints]:
        paths = DOWNLOAD.paths()
        request.progress(_TASK, None)
        return request.read_once(self.kind, paths, lambda: _load(paths))


def _load(paths: list[Path]) -> tuple[Rows, Ints, Ints]:
    images = [_read_idx(path, (_SIDE, _SIDE)).reshape(-1, _SIDE**2) for path in paths[::2]]
    labels = [_read_idx(path, ()) for path in paths[1::2]]
    for path, own, pictures in zip(paths[1::2], labels, images, strict=True):
        if len(own) != len(pictures) or own.max() > 9:
            raise wrong_file(path, _EXPECTED, "its labels do not go with the images")
    chunks = []
    for chunk in (part[at : at + _CHUNK] for part in images for at in range(0, len(part), _CHUNK)):
        pulse(_TASK)
        chunks.append(sparse.csr_array(chunk))
    ink = sparse.vstack(chunks, format="csr")
    del chunks  # The pixels are about to be copied once more.
    pixels = sparse.csr_array((ink.data / 255, ink.indices, ink.indptr), shape=ink.shape)

    def card(row: int) -> Card:
        return Card(f"Image {row + 1:,}", image=pixels[[row]].toarray().reshape(_SIDE, _SIDE))

    digits = np.concatenate(labels).astype(np.intp)
    rows = Rows(pixels, digits, tuple("0123456789"), card, image_shape=(_SIDE, _SIDE))
    rows = rows._replace(contents=of_pixels(pixels, _SIDE))
    return rows, np.arange(len(labels[0])), np.arange(len(labels[0]), len(rows.groups))


def _read_idx(path: Path, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    try:
        raw = gzip.decompress(path.read_bytes())
    except (OSError, EOFError, zlib.error) as error:
        raise wrong_file(path, _EXPECTED, f"it cannot be unpacked ({error})") from error
    start = 8 + 4 * len(shape)
    magic, count, *sides = (int.from_bytes(raw[at : at + 4]) for at in range(0, start, 4))
    expected = 0x801 + len(shape), shape, start + count * prod(shape)
    if (magic, tuple(sides), len(raw)) != expected or not count:
        raise wrong_file(path, _EXPECTED, "its header does not describe its contents")
    return np.frombuffer(raw, dtype=np.uint8, offset=start).reshape(count, *shape)
