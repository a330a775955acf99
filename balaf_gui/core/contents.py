"""What items hold, before they become vectors: texts, pictures, or the cells of rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from balaf_gui.core.arrays import Floats, Ints


class Pictures(NamedTuple):
    """These are some rows of a source of pictures, which are read only when they are needed."""

    rows: Ints
    read: Callable[..., Floats]
    """It gives these rows at this many pixels a side, shaped (rows, side, side, channels).

    Files are resized by averaging, or with `bicubic=True` as a pretrained encoder expects.
    """
    side: int | None = None
    """Pictures that are all small, such as digits, can be read at this size only."""
    digests: Sequence[bytes] = ()
    """Each row of the source has one, if the pictures are files."""


@dataclass(frozen=True, eq=False)
class Contents:
    """Each column has a name, and an entry for each item. A lone text is the column ""."""

    texts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    numbers: Mapping[str, Floats] = field(default_factory=dict)
    """A missing number is NaN."""
    categories: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """An empty cell has a name like any other value."""
    pictures: Pictures | None = None
