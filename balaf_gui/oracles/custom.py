"""Oracles from other packages. `CustomOracle` is public: docs/python.md describes it."""

from abc import abstractmethod
from inspect import signature
from numbers import Integral

import numpy as np

from balaf_gui.core.arrays import Bools, Floats
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN, Ask, Query, Reply, Told
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.oracles.base import SimulatedOracle, SimulatedSpec


class CustomOracle(SimulatedSpec):
    """A simulated oracle whose reply is a function of the item and of its earlier replies."""

    @abstractmethod
    def reply(
        self, x: Floats, label: int, history: tuple[Told, ...], random: np.random.Generator
    ) -> int | None:
        """Return the number of a class, or None for ⊥.

        With a further parameter `cells`, it also gets the item's own values by name.
        """

    def build(self, data: Dataset, seed: int) -> "ScriptedOracle":
        return ScriptedOracle(self, data, seed)


class ScriptedOracle(SimulatedOracle):
    """Its history is replaced and never changed in place, so a shallow copy is a checkpoint."""

    def __init__(self, spec: CustomOracle, data: Dataset, seed: int) -> None:
        super().__init__(data, seed, spec.noise)
        self._spec, self._wants_cells = spec, "cells" in signature(spec.reply).parameters
        self._history: tuple[Told, ...] = ()

    def answer(self, question: Ask) -> Query:
        query = super().answer(question)
        query = query._replace(reply=self._reply(query, self._history))
        self._history += (Told.of(query.item, query.reply),)
        return query

    def pattern(self) -> Bools:
        """Say on which items it would abstain, were each its first question."""
        plain = SimulatedOracle(self._data, self._seed, self._noise)
        queries = (plain.answer(Ask(item)) for item in range(len(self._data.pool)))
        return np.array([self._reply(query, ()) is ABSTAIN for query in queries])

    def _reply(self, truth: Query, history: tuple[Told, ...]) -> Reply:
        if truth.reply is ABSTAIN:  # The item has no class.
            return ABSTAIN
        random = KeyedRandom(self._seed, "custom oracle").generator(truth.item)
        x, classes = self._data.features.point(truth.item).copy(), len(self._data.classes)
        more = {"cells": self._data.cells(truth.item)} if self._wants_cells else {}
        reply = self._spec.reply(x, truth.reply, history, random, **more)
        if reply is None:
            return ABSTAIN
        if not isinstance(reply, Integral | np.bool_) or not 0 <= int(reply) < classes:
            raise BalafError(
                f"{self._spec.title} replied {reply!r}. A reply is None, or the number of a class "
                f"from 0 to {classes - 1}."
            )
        return int(reply)
