"""Sweeps that fill in while a person watches, and are dropped when the scenario changes.

One thread hands their units to the warm workers in turns, in small batches. Only that thread
changes a `LiveSweep`. Others read its `latest`, which is replaced whole.
"""

import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor, Future
from math import inf
from queue import Empty, SimpleQueue
from time import monotonic
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from balaf_gui.core.errors import BalafError
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.trials import Batch

if TYPE_CHECKING:
    from balaf_gui.sweeps.warm import Attempt, WarmWorkers

T = TypeVar("T")

_BATCH_SECONDS = 0.15
_REPORT_SECONDS = 0.4
_STUCK_SECONDS = 5.0
"""Workers that take longer than this to drop a batch are replaced."""


class LiveSweep(ABC, Generic[T]):
    """A subclass says what to run, in which order, and what to make of the results."""

    with_curves = False
    batch_limit = inf
    """A batch is given up after this many seconds of CPU."""

    def __init__(self) -> None:
        self.latest: T | None = None
        self.problem: str | None = None
        """This says why it has stopped with nothing to show."""
        self.is_over = False
        self.plan: Plan | None = None
        self.waiting: deque[int] = deque()
        self.done, self.seconds = 0, 0.0

    @abstractmethod
    def begin(self) -> tuple[Plan, Iterable[int]]:
        """Return the plan and the order of its units. It may raise `BalafError`."""

    @abstractmethod
    def add(self, batch: Batch | None, seconds: float) -> None:
        """Take a batch, or None for one that went over the limit."""

    @abstractmethod
    def digest(self) -> T | None:
        """Return what is to be shown, if there is enough for that."""

    def stand_down(self, why: str) -> None:
        self.problem, self.latest = why, None
        self.waiting.clear()

    def next_units(self, workers: int) -> list[int]:
        in_time = int(_BATCH_SECONDS * self.done / max(self.seconds, 1e-9))
        size = max(min(in_time, 8 * self.done, len(self.waiting) // workers), 1)
        return [self.waiting.popleft() for _ in range(size)]


class LiveRunner:
    def __init__(self, tell: Callable[[], object], scheduler: str | None = None) -> None:
        """`tell` is called on the runner's thread whenever a sweep has news."""
        self._tell, self._scheduler = tell, scheduler
        self._inbox: SimpleQueue[object] = SimpleQueue()
        self._wanted: tuple[LiveSweep[Any], ...] = ()
        self._is_closing = False
        self._thread: threading.Thread | None = None
        self._workers: WarmWorkers | None = None
        self._flying: dict[Future[Attempt], tuple[LiveSweep[Any], list[int]]] = {}
        self._due: dict[LiveSweep[Any], float] = {}
        self._dropped_at = inf
        self._turn = 0

    def want(self, *sweeps: LiveSweep[Any]) -> None:
        """Work on these, and drop any other at once. One that is wanted again goes on."""
        if sweeps == self._wanted or self._is_closing:
            return
        self._wanted = sweeps
        if self._thread is None:
            self._thread = threading.Thread(target=self._serve, name="balaf-live", daemon=True)
            self._thread.start()
        self._inbox.put(None)

    def close(self) -> None:
        self._is_closing = True
        self._inbox.put(None)
        if self._thread:
            self._thread.join(15)

    def _serve(self) -> None:
        while not self._is_closing:
            wanted = self._wanted
            try:
                self._collect()
                self._drop_all_but(wanted)
                self._hand_out(wanted)
            except Exception as error:
                self._dismiss_workers()
                died = "a worker died, perhaps for want of memory."
                for sweep in (each for each in wanted if not each.is_over):
                    sweep.stand_down(died if isinstance(error, BrokenExecutor) else str(error))
                    self._report(sweep)
            try:
                self._inbox.get(timeout=None if self._dropped_at == inf else 1)
            except Empty:
                continue
        self._dismiss_workers()

    def _collect(self) -> None:
        for future in [each for each in self._flying if each.done()]:
            batch, seconds = future.result()
            sweep, units = self._flying.pop(future)
            if sweep.problem:
                continue
            if sweep.plan and (changed := sweep.plan.changed_files()):
                sweep.stand_down(f"{changed[0].name} has changed.")
                self._report(sweep)
                continue
            if batch is None and seconds <= sweep.batch_limit:
                sweep.waiting.extendleft(reversed(units))
                continue
            sweep.done, sweep.seconds = sweep.done + len(units), sweep.seconds + seconds
            sweep.add(batch, seconds)
            self._report(sweep)

    def _report(self, sweep: LiveSweep[Any]) -> None:
        is_over = bool(sweep.problem) or not (sweep.waiting or self._is_flying(sweep))
        if is_over or sweep.latest is None or monotonic() > self._due.get(sweep, 0):
            sweep.latest = None if sweep.problem else sweep.digest()
            sweep.is_over, self._due[sweep] = is_over, monotonic() + _REPORT_SECONDS
            if is_over or sweep.latest is not None:
                self._tell()

    def _is_flying(self, sweep: LiveSweep[Any]) -> bool:
        return any(owner is sweep for owner, _ in self._flying.values())

    def _drop_all_but(self, wanted: tuple[LiveSweep[Any], ...]) -> None:
        self._due = {sweep: due for sweep, due in self._due.items() if sweep in wanted}
        if self._workers is None:
            return
        if any(sweep not in wanted or sweep.problem for sweep, _ in self._flying.values()):
            self._dropped_at = min(self._dropped_at, monotonic())
            self._workers.drop()
            if monotonic() > self._dropped_at + _STUCK_SECONDS:
                self._dismiss_workers()
        else:
            self._dropped_at = inf
            self._workers.resume()

    def _hand_out(self, wanted: tuple[LiveSweep[Any], ...]) -> None:
        for sweep in wanted:
            if sweep.plan is None and not sweep.problem:
                try:
                    sweep.plan, order = sweep.begin()
                    sweep.plan.changed_files()  # Changes count from here.
                    sweep.waiting.extend(order)
                except BalafError as error:
                    sweep.stand_down(error.cause)
                    self._report(sweep)
        while self._dropped_at == inf:
            # A sweep's first trial goes alone, since it may turn out dear.
            ready = [s for s in wanted if s.waiting and (s.done or not self._is_flying(s))]
            if not ready or len(self._flying) >= (workers := self._warm_workers()).count:
                return
            self._turn += 1
            sweep = ready[self._turn % len(ready)]
            assert sweep.plan is not None
            units = sweep.next_units(workers.count)
            future = workers.submit(sweep.plan, units, sweep.with_curves, sweep.batch_limit)
            self._flying[future] = sweep, units
            future.add_done_callback(self._inbox.put)

    def _warm_workers(self) -> "WarmWorkers":
        from balaf_gui.sweeps.warm import WarmWorkers  # joblib is slow to import.

        self._workers = self._workers or WarmWorkers(self._scheduler)
        return self._workers

    def _dismiss_workers(self) -> None:
        for sweep, units in self._flying.values():
            sweep.waiting.extendleft(() if sweep.problem else reversed(units))
        workers, self._workers, self._flying, self._dropped_at = self._workers, None, {}, inf
        if workers:
            workers.close()
