"""Kinds that a notebook or a script defines."""

import re
from collections.abc import Callable
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor

from balaf_gui.core.errors import BalafError
from balaf_gui.core.own_modules import note_imports
from balaf_gui.core.plug_ins import fault_of, named
from balaf_gui.core.spec import Catalogue, Kind, keyword
from balaf_gui.datasets import DATASETS
from balaf_gui.datasets.custom import CustomDataset
from balaf_gui.learners import LEARNERS
from balaf_gui.learners.custom import CustomLearner
from balaf_gui.learners.whole import WholeLearner
from balaf_gui.models import MODELS
from balaf_gui.models.base import CustomModel
from balaf_gui.models.estimator import checked_clone
from balaf_gui.oracles import ORACLES
from balaf_gui.oracles.custom import CustomOracle

_CATALOGUES: dict[type[Kind], Catalogue[Any]] = {
    CustomLearner: LEARNERS,
    WholeLearner: LEARNERS,
    CustomOracle: ORACLES,
    CustomDataset: DATASETS,
    CustomModel: MODELS,
}


def register(kind: str, definition: Any = None) -> Any:
    """Give a name to a plug-in's class or to a scikit-learn classifier. It is a decorator too."""
    if not isinstance(kind, str) or not re.fullmatch(r"\w[\w-]*", keyword(kind)):
        raise BalafError('a kind needs a name of letters and digits, as in register("my-kind").')
    if definition is None:
        return lambda definition: register(kind, definition)
    own = model_of(definition) if hasattr(definition, "fit") else definition
    if fault := fault_of(own, tuple(_CATALOGUES)):
        raise BalafError(f'"{kind}" cannot be registered: {fault}.')
    _adopt([named(own, kind)])
    note_imports()
    return definition


def model_of(estimator: Any) -> Any:
    """Return a kind of model that stands for this classifier as it is now."""
    template = checked_clone(estimator)

    class GivenEstimator(CustomModel):
        """A classifier that was made in Python."""

        def estimator(self) -> Any:
            return template

    return GivenEstimator


def in_another_process(work: Callable[..., Any], *arguments: object) -> Any:
    """That process first learns the kinds that were registered in this one."""
    kinds = [kind for each in _CATALOGUES.values() for kind in each.registered.values()]
    with ProcessPoolExecutor(1) as worker:
        worker.submit(_adopt, kinds).result()
        return worker.submit(work, *arguments).result()


def _adopt(kinds: list[type[Kind]]) -> None:
    for kind in kinds:
        next(each for base, each in _CATALOGUES.items() if issubclass(kind, base)).register(kind)
