"""The catalogue of oracles."""

from functools import partial

from balaf_gui.core.plug_ins import installed
from balaf_gui.core.spec import Catalogue
from balaf_gui.oracles.base import OracleSpec
from balaf_gui.oracles.crowd import LABELLERS, SIMULATED, Crowd
from balaf_gui.oracles.custom import CustomOracle
from balaf_gui.oracles.human import Human
from balaf_gui.oracles.recorded import Recorded

ORACLES: Catalogue[OracleSpec] = Catalogue(
    *SIMULATED,
    Crowd,
    Recorded,
    Human,
    more=partial(installed, "balaf.oracles", CustomOracle),
)
LABELLERS.registered = ORACLES.registered  # type: ignore[assignment]
"""An oracle that a program registers can be a labeller too."""
