"""The one loop that runs trials: for the band over seeds, explorations, sweeps and lessons."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from functools import partial
from math import inf
from time import monotonic, thread_time

from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Cancelled, Progress, listening, silent
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.trials import Batch, WorkerCache, run_batch
from balaf_gui.sweeps.workers import Workers

_CHECK_SECONDS = 0.02


class Trials:
    """The units of a plan that are still to run, in order, and the results so far."""

    batch_seconds = 0.15
    cpu_limit = inf
    """A batch is given up after this many seconds of CPU, and comes back empty."""
    curved = 0
    """The units below this number return their learning curves."""

    def __init__(self, plan: Plan, units: Iterable[int] | None = None) -> None:
        self.plan, self.results, self.cache = plan, Results(plan), WorkerCache()
        self.waiting = deque(range(plan.units) if units is None else units)
        self.done, self.running, self.seconds = 0, 0, 0.0
        self.error: BalafError | None = None
        plan.changed_files()  # Changes count from here.

    @property
    def is_over(self) -> bool:
        return bool(self.error) or not (self.waiting or self.running)

    def add(self, batch: Batch) -> None:
        """A `BalafError` from here ends these trials, and no others."""
        self.results.add(batch.results)

    def run(self, progress: Progress = silent, workers: Workers | None = None) -> Results:
        run_trials([self], workers or Workers(), progress)
        if self.error:
            raise self.error
        return self.results


def run_trials(sweeps: Sequence[Trials], workers: Workers, progress: Progress) -> None:
    """Run these in turns, in small batches. After `Cancelled` they can be run again."""
    flying: dict[Future[Batch], tuple[Trials, list[int]]] = {}

    def report(*_: object) -> None:
        done = sum(each.done for each in sweeps)
        left = sum(len(each.waiting) + each.running for each in sweeps)
        progress("Running trials", done / max(done + left, 1))

    try:
        while not all(each.is_over for each in sweeps):
            report()
            # A sweep whose trials may turn out too slow sends its first one alone.
            while len(flying) <= workers.count and (ready := [*filter(_is_ready, sweeps)]):
                trials = min(ready, key=lambda each: (each.running, each.seconds))
                units = _next_units(trials, workers.count)
                future = workers.submit(_batch(trials, units), report)
                flying[future] = trials, units
                if future.done():
                    break
            for future in wait(flying, _CHECK_SECONDS, FIRST_COMPLETED).done:
                batch = future.result()
                _collect(*flying.pop(future), batch)
    except BrokenExecutor as error:
        workers.close()
        raise BalafError("a worker died, perhaps for want of memory. Try fewer jobs.") from error
    finally:
        for trials, units in reversed(flying.values()):
            trials.waiting.extendleft(reversed(units))
        for trials in sweeps:
            trials.running = 0
        if flying:
            workers.drop(flying)


def require_unchanged(plan: Plan) -> None:
    if changed := plan.changed_files():
        raise BalafError(
            "was changed during the sweep, so the sweep has stopped. The trials from before are "
            "kept. To resume, put the file back as it was. To use it as it is, start a new sweep.",
            file=changed[0],
        )


def _is_ready(trials: Trials) -> bool:
    is_on_trial = trials.cpu_limit < inf and trials.running and not trials.done
    return bool(trials.waiting) and not (trials.error or is_on_trial)


def _next_units(trials: Trials, workers: int) -> list[int]:
    in_time = int(trials.batch_seconds * trials.done / max(trials.seconds, 1e-9))
    size = max(min(in_time, 8 * trials.done, len(trials.waiting) // workers), 1)
    trials.running += size
    return [trials.waiting.popleft() for _ in range(size)]


def _batch(trials: Trials, units: list[int]) -> Callable[..., Batch]:
    plan, count = trials.plan, len(trials.plan.settings)
    scenarios = {unit % count: plan.settings[unit % count].scenario for unit in units}
    folder = plan.document.folder.absolute()
    work = partial(run_batch, units, count, scenarios, folder, trials.cache, trials.curved)
    return partial(_within, trials.cpu_limit, work)


def _within(limit: float, work: Callable[[Progress], Batch], progress: Progress = silent) -> Batch:
    started, due = thread_time(), 0.0

    def check(task: str, share: float | None) -> None:
        nonlocal due
        if (now := monotonic()) > due:
            due = now + _CHECK_SECONDS
            progress(task, share)
            if thread_time() - started > limit:
                raise Cancelled

    try:
        with listening(check):
            return work(check)._replace(cpu_seconds=thread_time() - started)
    except Cancelled:
        if thread_time() - started <= limit:
            raise
        return Batch([], limit)


def _collect(trials: Trials, units: list[int], batch: Batch) -> None:
    trials.running -= len(units)
    trials.done, trials.seconds = trials.done + len(units), trials.seconds + batch.seconds
    try:
        if not trials.error:
            require_unchanged(trials.plan)
            trials.add(batch)
    except BalafError as error:
        trials.error = error
