"""The catalogue of oracles."""

from functools import partial

from balaf_gui.core.plug_ins import installed
from balaf_gui.core.spec import Catalogue
from balaf_gui.oracles.base import OracleSpec
from balaf_gui.oracles.channel import Channel
from balaf_gui.oracles.column import MarkedRows
from balaf_gui.oracles.crowd import LABELLERS, Crowd
from balaf_gui.oracles.custom import CustomOracle
from balaf_gui.oracles.difficulty import Easy, Hard
from balaf_gui.oracles.doubting import Doubting
from balaf_gui.oracles.epiphany import Epiphany
from balaf_gui.oracles.human import Human
from balaf_gui.oracles.perfect import Perfect
from balaf_gui.oracles.recorded import Recorded
from balaf_gui.oracles.regions import Regions
from balaf_gui.oracles.unrelated import Unrelated

ORACLES: Catalogue[OracleSpec] = Catalogue(
    Perfect,
    Unrelated,
    Easy,
    Hard,
    Regions,
    Epiphany,
    Doubting,
    Channel,
    MarkedRows,
    Crowd,
    Recorded,
    Human,
    more=partial(installed, "balaf.oracles", CustomOracle),
)
LABELLERS.registered = ORACLES.registered  # type: ignore[assignment]
"""An oracle that a program registers can be a labeller too."""
