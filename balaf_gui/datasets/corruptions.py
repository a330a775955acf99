"""Ways to make square images of ink, shaped (images, side, side), harder to read."""

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.randomness import KeyedRandom

_GREY = 0.5
_NARROWEST = 0.01


def blurred(images: Floats, width: float, seed: int) -> Floats:
    """Blur each by a Gaussian of 0.5 to 1.5 times this width. Its darkest pixel stays as dark."""
    if width < _NARROWEST:
        return images
    widths = width * (0.5 + KeyedRandom(seed, "blur").uniforms(len(images)))
    steps = np.arange(images.shape[1])
    spread = np.exp(-0.5 * ((steps[:, None] - steps) / widths[:, None, None]) ** 2)
    soft = spread @ images @ spread
    darkest, was = (each.max(axis=(1, 2), keepdims=True) for each in (soft, images))
    return soft / np.where(darkest > 0, darkest, 1) * was


def covered(images: Floats, share: float, seed: int) -> Floats:
    """Grey out this share of each one's pixels: those nearest to a random point."""
    count, side, _ = images.shape
    hidden = round(share * side**2)
    if not hidden:
        return images
    y, x = side * KeyedRandom(seed, "cover").uniforms(2 * count).reshape(2, count, 1, 1)
    centres = np.arange(side) + 0.5
    distances = (centres[:, None] - y) ** 2 + (centres - x) ** 2
    reach = np.sort(distances.reshape(count, -1))[:, hidden - 1, None, None]
    return np.where(distances <= reach, _GREY, images)
