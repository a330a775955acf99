"""The mathematics: classifiers, kernels and hypothesis classes, and the catalogue of models."""

from functools import partial

from balaf_gui.core.plug_ins import installed
from balaf_gui.core.spec import Catalogue
from balaf_gui.models.base import ClassifierSpec, CustomModel
from balaf_gui.models.classifiers import Forest, LogisticRegression, Neighbours, Network

MODELS: Catalogue[ClassifierSpec] = Catalogue(
    LogisticRegression,
    Forest,
    Neighbours,
    Network,
    more=partial(installed, "balaf.models", CustomModel),
    by_name=True,
)
