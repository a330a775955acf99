"""The `[model]` table of a scenario."""

from typing import Annotated, Literal

from pydantic import Field

from balaf_gui.core.arrays import Points
from balaf_gui.core.spec import Spec, Symbol
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.laplace import Laplace
from balaf_gui.models.logistic import MapLogistic
from balaf_gui.models.prior import Replies, rate_prior


class ModelSpec(Spec):
    """The logistic models of the pool learners: p(y|x) for the label, r̃(x) for the chance of ⊥."""

    kernel: Literal["auto", "linear", "rbf"] = Field(
        default="auto",
        title="Label model",
        description="linear is the paper's. auto is rbf for one or two features, else linear.",
    )
    abstention_kernel: Literal["same", "linear", "rbf"] = Field(
        default="same",
        title="Model of ⊥",
        description="The kernel of r̃(x). A linear one cannot represent a band or a disc.",
    )
    prior_variance: Annotated[float | None, Symbol("σ²")] = Field(
        default=None,
        ge=1e-6,
        le=1e6,
        title="Prior variance",
        description="Of every parameter, the intercept too. Left out: 0.5 for linear, 10 for rbf.",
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

    def label_model(self, pool: Points, classes: int) -> MapLogistic:
        """Return p before any label."""
        return self._inference.prior(self.label_kernel(pool), pool, classes)

    def rate_model(self, pool: Points, earlier: Replies | None = None) -> MapLogistic:
        """Return r̃ before the first query of a run on this pool."""
        return rate_prior(self.rate_kernel(pool), pool, earlier, self._inference)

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
            return Kernel(self.prior_variance or 0.5)
        spread = pool.total_variance if pool.total_variance > 1e-200 else 1.0
        return Kernel(self.prior_variance or 10.0, self.gamma or (3 if drawable else 1) / spread)
