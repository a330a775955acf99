"""Section 5.1 of Nguyen et al. (2019)."""

import numpy as np

from balaf_gui.core.data import NO_CLASS, Dataset
from balaf_gui.oracles.base import SimulatedSpec


class Unrelated(SimulatedSpec):
    """Abstains on items that belong to none of the classes. The dataset sets their share."""

    kind = "unrelated"
    title = "Skips unrelated items"

    def notices(self, data: Dataset) -> list[str]:
        if np.any(data.pool.labels == NO_CLASS):
            return []
        return ["The pool has no unrelated items, so this oracle never abstains."]
