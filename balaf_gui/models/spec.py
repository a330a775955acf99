from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Bools, Points
from balaf_gui.core.spec import Advanced, DataFile, Spec, Symbol
from balaf_gui.models import MODELS
from balaf_gui.models.base import ClassifierSpec, CustomModel, Model
from balaf_gui.models.classifiers import LogisticRegression
from balaf_gui.models.estimator import EstimatorModel
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.laplace import Laplace
from balaf_gui.models.logistic import Logistic, MapLogistic, fit_all
from balaf_gui.models.prior import Replies


class ModelSpec(Spec):
    """The models of the pool learners: p(y|x) for the label, r̃(x) for the chance of ⊥."""

    representation: Literal["raw", "auto", "pretrained"] = Field(
        default="auto",
        title="Representation",
        description="How texts, pictures and rows [become vectors](your-data.md#features). raw "
        "is the papers' counts and pixels. auto is the best that needs no download. pretrained is "
        "a downloaded encoder.",
    )
    encoder: Annotated[str | None, Advanced()] = Field(
        default=None,
        pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*/[A-Za-z0-9][A-Za-z0-9_.-]*$",
        title="Encoder",
        description="Its name on the Hugging Face Hub. Left out: Xenova/all-MiniLM-L6-v2 for "
        "texts, and timm/resnet18.a1_in1k for pictures.",
    )
    encoder_folder: Annotated[str | None, DataFile(is_folder=True), Advanced()] = Field(
        default=None,
        title="Encoder's folder",
        description="An encoder's files, which are used in place of the Hub's.",
    )
    classifier: Annotated[ClassifierSpec, MODELS] = Field(
        default_factory=LogisticRegression,
        title="Classifier for labels",
        description="The model of p: the name of [a classifier](#a-models-classifier), or a table "
        "with its `kind` and keys. The kernels, prior and posterior are the logistic one's.",
    )
    abstention_classifier: Annotated[ClassifierSpec, MODELS] = Field(
        default_factory=LogisticRegression,
        title="Classifier for ⊥",
        description="The model of r̃, named in the same way. balaf-lookahead keeps its own.",
    )
    kernel: Literal["auto", "linear", "rbf"] = Field(
        default="auto",
        title="Kernel",
        description="linear is the paper's. auto is rbf for one or two features, else linear.",
    )
    abstention_kernel: Literal["same", "linear", "rbf"] = Field(
        default="same",
        title="Kernel for ⊥",
        description="The kernel of r̃(x). A linear one cannot represent a band or a disc.",
    )
    prior_variance: Annotated[float | None, Symbol("σ²")] = Field(
        default=None,
        ge=1e-6,
        le=1e6,
        title="Prior variance",
        description="Of every parameter, the intercept too. Left out: 10 for rbf, and for linear "
        "0.5 on raw features and 1 on others.",
    )
    gamma: Annotated[float | None, Symbol("γ")] = Field(
        default=None,
        ge=1e-12,
        le=1e12,
        title="RBF sharpness",
        description="k = exp(−γ‖x − x′‖²). Left out: 3 ÷ the pool's total variance for one or two "
        "features, else 1 ÷ it.",
    )
    posterior: Literal["map", "laplace"] = Field(
        default="map",
        title="Posterior",
        description="map is the paper's point estimate. laplace is ours: p and r̃ are posterior "
        "means, and the maps show sampled boundaries and where r̃ is unsure.",
    )

    @property
    def vectors(self) -> tuple[str | None, ...]:
        """Models for which this is the same see the same vectors."""
        encoder = (self.encoder, self.encoder_folder) if self.uses("encoder") else ()
        return self.representation, *encoder

    def label_model(self, pool: Points, classes: int, seed: int = 0) -> Model:
        if isinstance(self.classifier, CustomModel):
            return EstimatorModel.prior(self.classifier.estimator(), pool, classes, seed)
        return self._inference.prior(self.label_kernel(pool), pool, classes)

    def rate_model(self, pool: Points, earlier: Replies | None = None, seed: int = 0) -> Model:
        """Return r̃ before the first query of a run on this pool."""
        points = pool if earlier is None else pool.followed_by(earlier.points)
        blank: Model
        if isinstance(spec := self.abstention_classifier, CustomModel):
            blank = EstimatorModel.prior(spec.estimator(), points, 2, seed)
        else:
            blank = self._inference.prior(self.rate_kernel(pool), points, 2)
        if earlier is None:
            return blank
        return blank.refitted(np.arange(len(pool), len(points)), earlier.abstained.astype(np.intp))

    def known_rates(self, pool: Points, pattern: Bools, seed: int) -> Logistic | Model:
        """Return r̃ as fitted to whether the oracle abstains on each item of the pool."""
        labels = pattern.astype(np.intp)
        if isinstance(self.abstention_classifier, CustomModel):
            return self.rate_model(pool, None, seed).refitted(np.arange(len(pool)), labels)
        return fit_all(self.rate_kernel(pool), pool, labels, 2)

    def uses(self, key: str) -> bool:
        """Say whether a key matters to these classifiers. Some are the logistic one's alone."""
        if key in ("encoder", "encoder_folder"):
            return self.representation == "pretrained"
        own_p = isinstance(self.classifier, CustomModel)
        own_r = isinstance(self.abstention_classifier, CustomModel)
        if key in ("kernel", "prior_variance", "gamma", "posterior"):
            return not (own_p and own_r)
        return not (key == "abstention_kernel" and own_r)

    def overridden_by(self, own: "ModelSpec") -> "ModelSpec":
        """Return this table with the keys that the other one states."""
        return self.model_copy(update={key: getattr(own, key) for key in own.model_fields_set})

    @property
    def _inference(self) -> type[MapLogistic]:
        return Laplace if self.posterior == "laplace" else MapLogistic

    def label_kernel(self, pool: Points) -> Kernel:
        return self._kernel(self.kernel, pool)

    def rate_kernel(self, pool: Points) -> Kernel:
        same = self.abstention_kernel == "same"
        return self._kernel(self.kernel if same else self.abstention_kernel, pool)

    def _kernel(self, name: str, pool: Points) -> Kernel:
        drawable = pool.dimension <= 2
        if name == "linear" or (name == "auto" and not drawable):
            return Kernel(
                self.prior_variance or (0.5 if drawable or self.representation == "raw" else 1.0)
            )
        spread = pool.total_variance if pool.total_variance > 1e-200 else 1.0
        return Kernel(self.prior_variance or 10.0, self.gamma or (3 if drawable else 1) / spread)
