"""The moments of a run at which the oracle came to know a region, or stopped knowing it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from balaf_gui.core.events import Query, Relabel


class TurningPoint(NamedTuple):
    """This is an epiphany, or the doubt that ended one."""

    query: int
    """This is the index of the query at or after which it came."""
    region: int
    knows: bool
    where: int
    """This is the index of a query that shows where it was."""


def turning_points(
    queries: Sequence[Query], relabels: Iterable[tuple[int, Relabel]]
) -> tuple[TurningPoint, ...]:
    """List those of these first queries of a run, in order."""
    found = []
    for index, query in enumerate(queries):
        if query.epiphany is not None:
            found.append(TurningPoint(index, query.epiphany, True, index))
        elif query.doubt is not None:
            found.append(TurningPoint(index, query.doubt, False, index))
    for index, relabel in relabels:
        if index < len(queries) and not relabel.is_addition:
            labelled = dict(relabel.labels)
            own = (n for n, each in enumerate(queries) if each.item in labelled)
            found.append(TurningPoint(index, relabel.number, True, max(own, default=index)))
    return tuple(sorted(found, key=lambda point: point.query))


def latest(points: Iterable[TurningPoint]) -> list[TurningPoint]:
    """Return each region's last one, which says how that region stands."""
    return list({point.region: point for point in points}.values())


def known_regions(points: Iterable[TurningPoint]) -> dict[int, int]:
    """Map each region that is known at the end to the query of its epiphany."""
    return {point.region: point.query for point in latest(points) if point.knows}
