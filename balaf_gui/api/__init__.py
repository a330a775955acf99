"""The public Python API: the names in `__all__`, and `BalafStrategy`, which needs an extra.

Everything else in the package may change. Importing this loads neither Qt nor scikit-learn.
"""

from typing import Any

from balaf_gui.api.active_learner import ActiveLearner
from balaf_gui.api.display import StagePicture, picture, show
from balaf_gui.api.registry import register
from balaf_gui.api.scenarios import Scenario, load, run, sweep
from balaf_gui.core.errors import BalafError
from balaf_gui.datasets.custom import CustomDataset
from balaf_gui.learners.activeml import require_activeml
from balaf_gui.learners.custom import CustomLearner
from balaf_gui.learners.whole import Knowledge, WholeLearner
from balaf_gui.models.base import CustomModel
from balaf_gui.oracles.custom import CustomOracle

__all__ = [
    "ActiveLearner",
    "BalafError",
    "CustomDataset",
    "CustomLearner",
    "CustomModel",
    "CustomOracle",
    "Knowledge",
    "Scenario",
    "StagePicture",
    "WholeLearner",
    "load",
    "picture",
    "register",
    "run",
    "show",
    "sweep",
]


def __getattr__(name: str) -> Any:
    if name != "BalafStrategy":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    require_activeml()
    from balaf_gui.api.strategy import BalafStrategy

    return BalafStrategy
