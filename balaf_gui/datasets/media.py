"""Reading one picture or one text file."""

import warnings
from pathlib import Path

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import why
from balaf_gui.datasets.encodings import encoding_of

PICTURES = frozenset((".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp"))
TEXTS = frozenset((".txt", ".md", ".text"))
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")


def read_picture(path: Path, size: int, *, squeeze: bool = False) -> Floats:
    """Upright and on white, as red, green and blue from 0 to 1. It fits a square, or fills it."""
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", Image.DecompressionBombWarning)
            with Image.open(path, formats=_FORMATS) as opened:
                opened.draft(None, (2 * size, 2 * size))
                image = ImageOps.exif_transpose(opened)
        if image.mode.startswith("I"):  # Pillow would clip 16 bits instead of scaling them.
            image = Image.fromarray((np.asarray(image) // 257).astype(np.uint8))
        image = image.convert("RGBA")
    except Exception as error:  # Pillow's decoders raise many kinds.
        reason = (
            why(error)
            if isinstance(error, OSError) and error.strerror
            else "it is damaged or too large"
        )
        raise BalafError(f"is no readable picture: {reason}. Remove it.", file=path) from error
    image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    if squeeze:
        image = image.resize((size, size), Image.Resampling.BOX)
    else:
        image.thumbnail((size, size))
    return np.asarray(image) / 255


def read_words(path: Path) -> str:
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise BalafError(f"cannot be read: {why(error)}.", file=path) from error
    return raw.decode(encoding_of(raw), "replace").removeprefix("\ufeff").replace("\r\n", "\n")
