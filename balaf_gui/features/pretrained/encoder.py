"""An encoder is found by its name or its folder. The vectors that it gives are kept on disk."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import cache_folder
from balaf_gui.features.directions import unit_rows
from balaf_gui.features.pretrained.files import LAYOUTS, WEIGHTS, model_files
from balaf_gui.features.pretrained.hub import PICTURE_ENCODER, TEXT_ENCODER, Extra, HubModel
from balaf_gui.features.pretrained.resnet import ResNet
from balaf_gui.features.pretrained.sentences import SentenceEncoder

_VERSION = b"2"
"""Vectors that were made another way are not used again."""


class Encoder:
    def __init__(self, name: str, files: list[Path]) -> None:
        self.name, self._files = name, files
        digest = hashlib.sha256(_VERSION)
        for file in files:
            with file.open("rb") as opened:
                digest.update(hashlib.file_digest(opened, "sha256").digest())
        self._store = cache_folder() / "vectors" / f"{digest.hexdigest()[:32]}.sqlite"

    def vectors(self, keys: Sequence[bytes], item: Callable[[int], Any]) -> Floats:
        """Give a row of length 1 for each key. Only the items that are new are asked for."""
        known = self._stored(keys)
        new = {key: at for at, key in enumerate(keys) if key not in known}
        if made := {key: self._encode(item(at)) for key, at in new.items()}:
            with suppress(OSError, sqlite3.Error), closing(self._open()) as store, store:
                store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", made.items())
        known |= made
        return unit_rows(np.array([np.frombuffer(known[key], "<f4") for key in keys], float))

    def _stored(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """Without a store that can be read, it is only slower."""
        with suppress(OSError, sqlite3.Error), closing(self._open()) as store:
            query = f"SELECT * FROM vectors WHERE key IN ({','.join('?' * len(keys))})"
            return dict(store.execute(query, keys))
        return {}

    def _open(self) -> sqlite3.Connection:
        self._store.parent.mkdir(parents=True, exist_ok=True)
        store = sqlite3.connect(self._store)
        store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
        return store

    def _encode(self, item: Any) -> bytes:
        try:
            return np.asarray_chkfinite(self._network(item), "<f4").tobytes()
        except Exception as error:  # ONNX Runtime's and safetensors' errors share no other base.
            cause = f"cannot be run as an encoder: {str(error)[:200]}. {LAYOUTS}"
            raise BalafError(cause, file=self._files[1]) from error

    @cached_property
    def _network(self) -> Callable[[Any], Floats]:
        return (ResNet if self._files[1].name == WEIGHTS else SentenceEncoder)(*self._files)


class EncoderSource(NamedTuple):
    """With neither a name nor a folder, it is the usual encoder for the kind of item."""

    name: str | None = None
    folder: Path | None = None

    def load(self, cache: Cache, *, of_pictures: bool) -> Encoder:
        name = self.name or (PICTURE_ENCODER if of_pictures else TEXT_ENCODER)
        files = _in_folder(self.folder) if self.folder else HubModel(name).paths()
        name, key = (self.folder.name, "encoder_folder") if self.folder else (name, "encoder")
        if (files[1].name == WEIGHTS) != of_pictures:
            kind = "pictures" if of_pictures else "texts"
            raise BalafError(f"{name} is no encoder of {kind}. {LAYOUTS}", place=(key,))
        version = tuple((file, file.stat().st_mtime_ns) for file in files)
        return cache.get(version, lambda: Encoder(name, files))


def _in_folder(folder: Path) -> list[Path]:
    files = model_files(lambda name: folder / name if (folder / name).is_file() else None)
    if not files:
        cause = f"holds no encoder. {LAYOUTS}" if folder.is_dir() else "is not a folder."
        raise BalafError(f"{folder} {cause}", place=("encoder_folder",))
    Extra().paths()
    return files
