"""A saved abstention model: JSON with the features of each asked item, and whether it got ⊥.

Features are stored by name and in the data's own units, so the file fits another pool or seed.
They are the raw ones, so it fits another representation too.
"""

import json
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from scipy import sparse

from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, listed
from balaf_gui.core.files import read_text, write_file
from balaf_gui.features.represented import Represented
from balaf_gui.models.prior import Replies

FORMAT = 1
MAX_REPLIES = 500
"""The latest replies are kept. A refit grows with the cube of their number."""


class _Reply(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)
    abstained: bool
    features: dict[str, Annotated[float, Field(ge=-1e15, le=1e15)]]


class _File(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)
    balaf: Literal["abstention model"]
    format: int = Field(ge=1)
    replies: list[_Reply] = Field(min_length=1, max_length=MAX_REPLIES)


def save_prior(replies: Replies, data: Dataset, path: Path) -> None:
    """The replies' points must be raw features."""
    data = data.raw
    if not len(replies.points):
        raise BalafError("nothing has been asked yet, so there is no abstention model to save.")
    names, raw = _names(data), data.unscaled(replies.points)
    rows = []
    for row in range(len(raw))[-MAX_REPLIES:]:
        values = raw.take(np.array([row])).dense()[0]
        features = {names[index]: values[index] for index in np.flatnonzero(values)}
        rows.append({"abstained": bool(replies.abstained[row]), "features": features})
    whole = {"balaf": "abstention model", "format": FORMAT, "replies": rows}
    write_file(path, json.dumps(whole).encode() + b"\n")


def load_prior(path: Path, data: Dataset) -> Replies:
    if isinstance(data, Represented):
        points, abstained = load_prior(path, data.raw)
        return Replies(data.estimated(points), abstained)
    try:
        saved = _File.model_validate_json(read_text(path))
    except ValidationError:
        raise BalafError("is not an abstention model that BALAF saved.", file=path) from None
    if saved.format > FORMAT:
        raise BalafError("was written by a later BALAF. Update BALAF.", file=path)
    column = {name: index for index, name in enumerate(_names(data))}
    used = {name for reply in saved.replies for name in reply.features}
    unknown = sorted(used - column.keys())
    # Two sets of texts never have quite the same words.
    if len(unknown) > (len(used) / 2 if data.pool.points.is_sparse else 0):
        cause = f"was learned on other data. This data has no feature {listed(unknown, 3)}."
        raise BalafError(cause, file=path)
    matrix = sparse.lil_array((len(saved.replies), len(column)))
    for row, reply in enumerate(saved.replies):
        for name in reply.features.keys() & column.keys():
            matrix[row, column[name]] = reply.features[name]
    raw = matrix.tocsr() if data.pool.points.is_sparse else matrix.toarray()
    return Replies(data.embed(raw), np.array([reply.abstained for reply in saved.replies]))


def _names(data: Dataset) -> list[str]:
    count = data.features.dimension
    return list(data.feature_names or data.axes) or [f"{n + 1} of {count}" for n in range(count)]
