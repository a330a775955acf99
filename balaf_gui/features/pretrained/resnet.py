"""A ResNet of basic blocks (He et al., 2016) runs in NumPy, from timm's weights.

A picture's vector is the mean of the last layer over all places.
"""

import json
from itertools import count, takewhile
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from balaf_gui.core.arrays import Floats

SIDE = 224


class ResNet:
    def __init__(self, config: Path, weights: Path) -> None:
        from safetensors.numpy import load_file

        settings = json.loads(config.read_bytes())
        if settings["architecture"] not in ("resnet18", "resnet34"):
            raise ValueError(f"its architecture is {settings['architecture']}")
        self._mean, self._deviation = (settings["pretrained_cfg"][key] for key in ("mean", "std"))
        self._weights = load_file(weights)

    def __call__(self, picture: Floats) -> Floats:
        """The picture is shaped (side, side, 3), from 0 to 1."""
        x = ((picture - self._mean) / self._deviation).astype(np.float32)
        x = np.maximum(self._layer(x, "conv1", "bn1", 2), 0)
        x = windows(x, 3, 2).max(axis=(3, 4))
        for stage in (1, 2, 3, 4):
            blocks = (f"layer{stage}.{number}." for number in count())
            for block in takewhile(lambda name: f"{name}conv1.weight" in self._weights, blocks):
                stride = 2 if f"{block}downsample.0.weight" in self._weights else 1
                y = np.maximum(self._layer(x, f"{block}conv1", f"{block}bn1", stride), 0)
                if stride == 2:
                    x = self._layer(x, f"{block}downsample.0", f"{block}downsample.1", 2)
                x = np.maximum(x + self._layer(y, f"{block}conv2", f"{block}bn2", 1), 0)
        return x.mean(axis=(0, 1))

    def _layer(self, x: Floats, convolution: str, norm: str, stride: int) -> Floats:
        """Convolve, and apply the batch normalization."""
        keys = "weight", "bias", "running_mean", "running_var"
        scale, shift, mean, variance = (self._weights[f"{norm}.{key}"] for key in keys)
        y = convolved(x, self._weights[f"{convolution}.weight"], stride)
        return (y - mean) * (scale / np.sqrt(variance + 1e-5)) + shift


def convolved(x: Floats, kernels: Floats, stride: int) -> Floats:
    """The picture is (height, width, channels), and the kernels (outputs, channels, size, size)."""
    return np.tensordot(windows(x, kernels.shape[-1], stride), kernels, ((2, 3, 4), (1, 2, 3)))


def windows(x: Floats, size: int, stride: int) -> Floats:
    padded = np.pad(x, ((size // 2,) * 2, (size // 2,) * 2, (0, 0)))
    return sliding_window_view(padded, (size, size), axis=(0, 1))[::stride, ::stride]
