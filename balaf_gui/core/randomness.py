"""Randomness keyed by seed and role.

A draw is a hash of (seed, role, position). Nothing is consumed, so rewinding, redrawing or adding
a learner changes no other draw, and the numbers are the same on every machine and NumPy version.
"""

from hashlib import shake_128

import numpy as np

from balaf_gui.core.arrays import Floats, Ints

_BLOCK = 512
_BITS = 52
_UNIT = 2.0**-_BITS


class KeyedRandom:
    """This is an endless, random-access sequence of uniform draws from the open interval (0, 1)."""

    def __init__(self, seed: int, role: str) -> None:
        self._key = f"{seed}/{role}".encode()

    def uniforms(self, count: int, start: int = 0) -> Floats:
        first, end = start // _BLOCK, start + count
        raw = b"".join(
            shake_128(b"%b/%d" % (self._key, block)).digest(8 * min(_BLOCK, end - block * _BLOCK))
            for block in range(first, -(-end // _BLOCK))
        )
        words = np.frombuffer(raw, dtype="<u8")[start - first * _BLOCK :]
        return ((words >> (64 - _BITS)) + 0.5) * _UNIT

    def toss(self, number: int) -> float:
        """Return one draw, from a second sequence that is cheap to read one at a time."""
        word = int.from_bytes(shake_128(b"%b#%d" % (self._key, number)).digest(8), "little")
        return ((word >> (64 - _BITS)) + 0.5) * _UNIT

    def generator(self, number: int = 0) -> np.random.Generator:
        """Return a NumPy generator for other people's code. Its draws may differ by version."""
        return np.random.default_rng(int(self.toss(number) / _UNIT))

    def shuffled(self, values: Ints) -> Ints:
        """Two equal draws of 52 bits are too rare to pay for a stable sort."""
        return values[np.argsort(self.uniforms(len(values)))]
