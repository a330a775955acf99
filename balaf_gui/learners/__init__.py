"""The catalogue of learners."""

from functools import partial

from balaf_gui.core.plug_ins import installed
from balaf_gui.core.spec import Catalogue
from balaf_gui.learners.activeml import Activeml
from balaf_gui.learners.balaf_average import BalafAverage
from balaf_gui.learners.balaf_lookahead import BalafLookahead
from balaf_gui.learners.balaf_robust import BalafRobust
from balaf_gui.learners.balaf_worst import BalafWorst
from balaf_gui.learners.base import LearnerSpec
from balaf_gui.learners.by_hand import ByHand
from balaf_gui.learners.custom import CustomLearner
from balaf_gui.learners.epical import Epical, PassiveVersionSpace
from balaf_gui.learners.epical_showing import EpicalShowing
from balaf_gui.learners.gibbs import Gibbs
from balaf_gui.learners.online import OracularEpicalOnline, PassiveOnline
from balaf_gui.learners.oracular_epical import OracularCal, OracularEpical
from balaf_gui.learners.passive import Passive
from balaf_gui.learners.whole import WholeLearner

LEARNERS: Catalogue[LearnerSpec] = Catalogue(
    BalafAverage,
    BalafWorst,
    BalafRobust,
    BalafLookahead,
    Gibbs,
    Passive,
    Epical,
    PassiveVersionSpace,
    OracularEpical,
    OracularCal,
    OracularEpicalOnline,
    PassiveOnline,
    EpicalShowing,
    ByHand,
    Activeml,
    more=partial(installed, "balaf.learners", CustomLearner, WholeLearner),
)
