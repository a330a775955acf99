"""A run that can be looked at as it was after any query.

The past is the event log and checkpoints of the learner, thinned to a memory budget. Going back
replays events from the checkpoint before. It leaves the run alone, and never chooses again.
"""

import sys
from typing import Any

import numpy as np

from balaf_gui.core.events import Event, Pass, Query, Stop
from balaf_gui.core.progress import Progress, silent
from balaf_gui.core.protocols import Classifier, Learner
from balaf_gui.engine.run import Run, teach
from balaf_gui.learners.pool import pool_learner

_MAX_CHECKPOINTS = 2048
_SMALL_ROOM = 300


class History:
    def __init__(self, run: Run, memory: int | None = None) -> None:
        """Checkpoints get 4 to 32 MB: more in a large pool, where going back costs more."""
        self.run = run
        self._memory = memory or min((4 << 20) + 512 * len(run.data.pool), 32 << 20)
        self._ends = [len(run.events)]
        """Entry q is the length of the log after q queries."""
        self.seen = [0]
        """Entry q is the number of items that had come after q queries."""
        self._stride = 1
        self._checkpoints = [run.learner.copy()]
        """Entry k is the learner after k × stride queries."""
        self._bytes = 0
        self._latest = (0, self._checkpoints[0])

    def __len__(self) -> int:
        return len(self.run.queries)

    def step(self) -> Event | Stop:
        outcome = self.run.step()
        if isinstance(outcome, Query):
            self._ends.append(len(self.run.events))
            self.seen.append(self.run.seen)
            if len(self) % self._stride == 0:
                self._checkpoint()
        return outcome

    def extend(self, queries: int, progress: Progress = silent) -> None:
        """Run until there are this many queries, or the run stops or waits."""
        while len(self) < queries:
            progress("Running", len(self) / queries)
            if isinstance(self.step(), Stop):
                return

    def rewind(self, queries: int) -> None:
        """Forget what came after this many queries."""
        self.run.rewind(queries, self._ends[queries], self.learner_at(queries).copy())
        del self._ends[queries + 1 :], self.seen[queries + 1 :]
        del self._checkpoints[queries // self._stride + 1 :]

    def events_to(self, query: int) -> list[Event]:
        """Return all that had happened after this many queries, or by now."""
        return self.run.events[: self._ends[min(query, len(self))]]

    def learner_at(self, query: int) -> Learner:
        """Return the learner after this many queries. Do not change it."""
        start = query - query % self._stride
        learner = self._checkpoints[start // self._stride]
        if start < self._latest[0] <= query:
            start, learner = self._latest
        if start < query:
            learner = _replayed(learner, self.run.events[self._ends[start] : self._ends[query]])
        self._latest = (query, learner)
        return learner

    def learner_asking(self, query: int) -> Learner:
        """Return the learner as it asked this query, after any items that it let pass.

        A large room's cards come from an older fit, so there it has the one that the run kept.
        """
        events = self.run.events[self._ends[query - 1] : self._ends[query]]
        learner = _replayed(self.learner_at(query - 1), [e for e in events if isinstance(e, Pass)])
        if query > _SMALL_ROOM and (own := pool_learner(learner)):
            own.p = self.run.classifier_at(query - 1) or own.p
        return learner

    def classifier_asking(self, query: int) -> Classifier:
        """Return the classifier from before this query. A room's may be a little older."""
        return self.run.classifier_at(query - 1) or self.learner_asking(query).classifier

    def _checkpoint(self) -> None:
        self._checkpoints.append(self.run.learner.copy())
        self._bytes += _own_bytes(*self._checkpoints[-2:])
        count = len(self._checkpoints)
        if count > _MAX_CHECKPOINTS or (self._bytes > self._memory and count > 2):
            self._checkpoints = self._checkpoints[::2]
            self._stride *= 2
            self._bytes //= 2


def _replayed(learner: Learner, events: list[Event]) -> Learner:
    learner = learner.copy()
    for event in events:
        teach(learner, event)
    return learner.copy()  # A copy lets go of the part of the stream that the replay read.


def _own_bytes(part: Any, successor: object) -> int:
    """Estimate the memory that a checkpoint, or a part of it, does not share with the next one."""
    if part is successor:
        return 0
    if isinstance(part, np.ndarray):
        return part.nbytes
    if isinstance(part, list) or hasattr(part, "_fields"):  # A named tuple may hold a matrix.
        return sum(_own_bytes(each, None) for each in part)
    if isinstance(part, dict) and isinstance(successor, dict):
        return sum(_own_bytes(each, successor.get(key)) for key, each in part.items())
    if type(part) is type(successor) and hasattr(part, "__dict__"):
        return _own_bytes(vars(part), vars(successor))
    return sys.getsizeof(part)
