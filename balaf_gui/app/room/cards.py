"""Items and maps as plain values for a phone. They hold no truth, no row's number and no path."""

import base64
import io
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from balaf_gui.core.arrays import Floats, Ints
from balaf_gui.core.cache import Cache
from balaf_gui.core.data import Card, Dataset
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.explain.canvas import Canvas, Space

Screen: TypeAlias = dict[str, Any]
_MAX_DOTS, _MAX_CELLS, _MAX_TEXT = 300, 100, 5000


class PhoneCards:
    def __init__(self, data: Dataset, canvas: Canvas | None = None) -> None:
        self.data = data
        self.map = PhoneMap(canvas or Canvas.of(data)) if data.axes else None
        self._items = Cache(256)

    def item(self, item: int) -> Screen:
        return self._items.get(item, lambda: self._item(item))

    def asking(
        self,
        items: Iterable[int],
        known: Iterable[tuple[int, Reply]] = (),
        tray: Iterable[int] = (),
    ) -> Screen:
        items, known = list(items), list(known)
        new = self.data.raw.evidence({*dict(known), *tray})
        screen = {
            "kind": "class",
            "question": self.data.question or "Which class is this?",
            "classes": list(self.data.classes),
            "items": [self.item(item) for item in items],
            "examples": self._pictures("old", self.data.examples),
            "new_examples": self._pictures("new", new),
        }
        return screen | ({"map": self.map.showing(items, known)} if self.map else {})

    def _item(self, item: int) -> Screen:
        card = self.data.card(item)
        return {
            "title": card.title if card.text else "",
            "text": card.text[:_MAX_TEXT] + "…" * (len(card.text) > _MAX_TEXT),
            "cells": card.cells[:_MAX_CELLS],
            "image": None if card.image is None else _data_url(card.image),
        }

    def _pictures(self, kind: str, examples: Sequence[tuple[int, Card]]) -> list[tuple[int, str]]:
        inks = ((label, card.image) for label, card in examples)
        return self._items.get(
            (kind, len(examples)),
            lambda: [(y, _data_url(ink)) for y, ink in inks if ink is not None],
        )


class PhoneMap:
    """Positions are fractions of the map's width and height, from the bottom left."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self._corner = np.array([canvas.x_range[0], canvas.y_range[0]])
        self._size = np.array([canvas.x_range[1], canvas.y_range[1]]) - self._corner
        by_x = np.argsort(canvas.pool[:, 0])  # The data's own order is often that of its classes.
        self.sample: Ints = by_x[:: -(-len(by_x) // _MAX_DOTS)]
        self.dots = self.places(canvas.pool[self.sample])
        self._placed: dict[int, list[float]] = {}

    @property
    def aspect(self) -> float:
        if self.canvas.space is Space.LINE:
            return 4.0
        is_true_to_scale = self.canvas.data.is_generated and self.canvas.space is Space.PLANE
        return float(self._size[0] / self._size[1]) if is_true_to_scale else 1.5

    def places(self, positions: Floats) -> list[list[float]]:
        shares = (positions.reshape(-1, 2) - self._corner) / self._size
        if self.canvas.space is Space.LINE:
            shares[:, 1] = 0.5
        return np.round(shares, 3).tolist()

    def place(self, item: int) -> list[float]:
        if item not in self._placed:
            self._placed[item] = self.places(np.array(self.canvas.position(item)))[0]
        return self._placed[item]

    def showing(self, ringed: Iterable[int], known: Iterable[tuple[int, Reply]]) -> Screen:
        return {
            "aspect": self.aspect,
            "axes": self.canvas.data.axes,
            "dots": self.dots,
            "marks": [[*self.place(i), None if reply is ABSTAIN else reply] for i, reply in known],
            "rings": [self.place(item) for item in ringed],
        }


def _data_url(ink: Floats) -> str:
    from PIL import Image

    is_photo, file = ink.ndim == 3 and ink.shape[0] > 128, io.BytesIO()
    light = np.rint(255 * (ink if ink.ndim == 3 else 1 - ink)).astype(np.uint8)
    kind = "jpeg" if is_photo else "png"
    Image.fromarray(light).save(file, kind)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
