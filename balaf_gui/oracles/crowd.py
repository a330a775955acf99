"""Simulated oracles side by side: the crowd of the introduction of Nguyen et al. (2019).

A labeller's random draws are keyed by the seed and their name, so adding, removing or moving
another changes none of their replies.
"""

from collections.abc import Collection
from functools import partial
from typing import Annotated, Final, Self

from pydantic import Field, field_validator

from balaf_gui.core.arrays import Bools
from balaf_gui.core.cache import Cache
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import inside
from balaf_gui.core.events import Ask, Query
from balaf_gui.core.plug_ins import installed
from balaf_gui.core.protocols import shallow_copy
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.spec import Catalogue
from balaf_gui.oracles.base import OracleSpec, SimulatedOracle, SimulatedSpec
from balaf_gui.oracles.channel import Channel
from balaf_gui.oracles.column import MarkedRows
from balaf_gui.oracles.custom import CustomOracle
from balaf_gui.oracles.difficulty import Easy, Hard
from balaf_gui.oracles.doubting import Doubting
from balaf_gui.oracles.epiphany import Epiphany, EpiphanyOracle
from balaf_gui.oracles.labellers import CrowdOracle
from balaf_gui.oracles.perfect import Perfect
from balaf_gui.oracles.regions import Regions
from balaf_gui.oracles.shapes import RegionalSpec, RegionSpec
from balaf_gui.oracles.unrelated import Unrelated

MAX_LABELLERS: Final = 100
SIMULATED: tuple[type[SimulatedSpec], ...] = (
    Perfect,
    Unrelated,
    Easy,
    Hard,
    Regions,
    Epiphany,
    Doubting,
    Channel,
    MarkedRows,
)
LABELLERS: Catalogue[SimulatedSpec] = Catalogue(
    *SIMULATED,
    more=partial(installed, "balaf.oracles", CustomOracle),
)


def _names(labellers: tuple[SimulatedSpec, ...]) -> list[str]:
    return [each.name or f"Labeller {number}" for number, each in enumerate(labellers, 1)]


class Crowd(OracleSpec):
    """Several simulated labellers, each with blind spots, noise and epiphanies of their own."""

    kind = "crowd"
    title = "A crowd"
    is_crowd = True

    labellers: tuple[Annotated[SimulatedSpec, LABELLERS], ...] = Field(
        min_length=1,
        max_length=MAX_LABELLERS,
        title="Labellers",
        description="Each is the table of a simulated oracle, with a `name`.",
    )

    @field_validator("labellers")
    @classmethod
    def _distinct(cls, labellers: tuple[SimulatedSpec, ...]) -> tuple[SimulatedSpec, ...]:
        names = _names(labellers)
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f'has two labellers with the name "{name}"')
        return labellers

    @property
    def by_name(self) -> dict[str, SimulatedSpec]:
        return dict(zip(_names(self.labellers), self.labellers, strict=True))

    @property
    def members(self) -> tuple[OracleSpec, ...]:
        return self.labellers

    @property
    def regions(self) -> tuple[RegionSpec, ...]:
        """These are the regions of all labellers, in the order in which events count them."""
        regional = (each for each in self.labellers if isinstance(each, RegionalSpec))
        return tuple(region for each in regional for region in each.regions)

    def build(self, data: Dataset, seed: int) -> "SimulatedCrowd":
        return SimulatedCrowd(self, data, seed)

    def notices(self, data: Dataset) -> list[str]:
        """What holds for every labeller is said once."""
        own = {name: spec.notices(data) for name, spec in self.by_name.items()}
        notices = (
            notice if all(notice in other for other in own.values()) else f"{name}: {notice}"
            for name, listed in own.items()
            for notice in listed
        )
        return list(dict.fromkeys(notices))


class SimulatedCrowd(CrowdOracle):
    def __init__(self, spec: Crowd, data: Dataset, seed: int) -> None:
        specs = spec.by_name
        self._members: dict[str, SimulatedOracle] = {}
        for index, (name, own) in enumerate(specs.items()):
            own_seed = int(KeyedRandom(seed, f"labeller {name}").toss(0) * 2**52)
            with inside("labellers", index):
                self._members[name] = own.build(data, own_seed)
        self.askable = dict.fromkeys(specs)
        self._patterns = Cache(len(specs))
        # The regions that the scenario lists come before those that a model finds.
        names = sorted(specs, key=lambda name: not isinstance(specs[name], RegionalSpec))
        spots = [(name, spot) for name in names for spot in self._members[name].blind_spots]
        self.spot_owners = [name for name, _ in spots]
        self.blind_spots = [spot for _, spot in spots]

    def reply_of(self, question: Ask) -> Query:
        query = self._members[question.labeller].answer(question)

        def among_all(spot: int | None) -> int | None:
            return None if spot is None else self.spot_owners.index(query.labeller) + spot

        return query._replace(epiphany=among_all(query.epiphany), doubt=among_all(query.doubt))

    def pattern_of(self, labeller: str) -> Bools:
        return self._patterns.get(labeller, self._members[labeller].pattern)

    def lift(self, spots: Collection[int]) -> None:
        """From now on their owners know these blind spots."""
        for spot in spots:
            owner = self.spot_owners[spot]
            self._members[owner].lift([spot - self.spot_owners.index(owner)])

    def change_beta(self, beta: float) -> None:
        for member in self._members.values():
            if isinstance(member, EpiphanyOracle):
                member.change_beta(beta)

    def copy(self) -> Self:
        twin = shallow_copy(self)
        twin._members = {name: member.copy() for name, member in self._members.items()}
        return twin
