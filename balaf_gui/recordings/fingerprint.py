"""A fingerprint of the data, the same on every machine."""

import hashlib

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import Dataset

_ODD = 0.3183098861837907
"""This offset keeps round numbers away from the edges at which values are rounded."""


def fingerprint(data: Dataset) -> str:
    """Hash the raw features and labels in their order, and then which items a user's own are."""
    return data.raw.cache.get("fingerprint", lambda: _digest(data.raw) + _identities(data))


def has_features_of(data: Dataset, recorded: str) -> bool:
    """The items may still be others: texts with no word in common have the same features."""
    return fingerprint(data).partition(":")[0] == recorded.partition(":")[0]


def _identities(data: Dataset) -> str:
    if data.identity is None:
        return ""
    rows = np.stack([data.identity.content, data.identity.rows.tags])[:, data.pool_rows[0]]
    return f":{hashlib.sha256(rows.astype('<u8').tobytes()).hexdigest()[:16]}"


def _digest(data: Dataset) -> str:
    digest = hashlib.sha256()
    for items in (data.pool, data.test):
        matrix = data.unscaled(items.points).matrix
        parts = [np.array(matrix.shape), items.labels]
        if items.points.is_sparse:
            matrix = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
            parts += [matrix.indptr, matrix.indices]
            matrix = matrix.data[:, None]
        if matrix.size:
            parts += _rounded(matrix)
        for part in parts:
            digest.update(np.ascontiguousarray(part, dtype="<i4").data)
    return digest.hexdigest()


def _rounded(matrix: Floats) -> list[Floats]:
    """Round to 24 bits of each column's largest value: machines differ in a cosine's last bits."""
    powers = np.ceil(np.log2(np.maximum(np.abs(matrix).max(axis=0), 1e-9)) + _ODD)
    return [powers, np.floor(matrix * 2 ** (24 - powers) + _ODD)]
