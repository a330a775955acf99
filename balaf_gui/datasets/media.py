"""Pictures and text files are read here, one at a time."""

import re
import warnings
from collections import Counter
from importlib.util import find_spec
from itertools import filterfalse, islice
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import why
from balaf_gui.core.limits import MAX_PIXELS

PICTURES = frozenset((
    ".png", ".jpg", ".jpeg", ".jfif", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".avif", ".heic",
    ".heif",
))  # fmt: skip
TEXTS = frozenset((".txt", ".md", ".text"))
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "AVIF", "HEIF")
_HUGE = 90_000_000
_NEARLY_WHITE = 215
"""A picture with nothing darker would be blank on white, so it is put on black."""


class GreyLevels(NamedTuple):
    """These are the levels of a grey picture of more than 8 bits, as its file has them."""

    scaled_down: Floats
    low: float
    high: float
    white: int
    """This is white by convention: 65,535 for integers, and 255 for floats."""


def read_picture(
    file: IO[bytes], path: Path, size: int, *, squeeze: bool = False, bicubic: bool = False
) -> tuple[Floats, GreyLevels | None]:
    """Return it upright and on white, as red, green and blue from 0 to 1, fitted to a square."""
    from PIL import Image, ImageOps

    def fitted(image: Image.Image) -> Floats:
        if squeeze:
            how = Image.Resampling.BICUBIC if bicubic else Image.Resampling.BOX
            return np.asarray(image.resize((size, size), how), float)
        image.thumbnail((size, size))
        return np.asarray(image, float)

    if find_spec("pillow_heif"):  # The portable folders lack it.
        from pillow_heif import register_heif_opener

        register_heif_opener()
    elif path.suffix.lower() in (".heic", ".heif"):
        raise BalafError("needs the package pillow-heif. Install it, or use JPEG.", file=path)
    levels = None
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as opened:
            if (pixels := opened.width * opened.height) > MAX_PIXELS:
                raise Image.DecompressionBombError
            opened.draft(None, (2 * size, 2 * size))
            image: Image.Image = opened
            if pixels > _HUGE and min(opened.size) > 4000:  # Copies of it would take gigabytes.
                image = opened.resize((opened.width // 4, opened.height // 4), Image.Resampling.BOX)
            image = ImageOps.exif_transpose(image)
        if image.mode[0] in "IF":
            grey = np.nan_to_num(np.asarray(image), posinf=0, neginf=0)
            small = fitted(Image.fromarray(grey.astype(np.float32)))
            white = 255 if image.mode == "F" else 65_535
            levels = GreyLevels(small, float(grey.min()), float(grey.max()), white)
            image = Image.fromarray((grey.clip(0, white) // (white // 255)).astype(np.uint8))
        image = image.convert("RGBA")
    except Exception as error:  # Pillow's decoders raise many kinds.
        reason = why(error) if getattr(error, "strerror", None) else "it is damaged"
        if isinstance(error, Image.DecompressionBombError):
            reason = f"it has over {MAX_PIXELS // 10**6} megapixels, which is the limit"
        raise BalafError(f"is no readable picture: {reason}. Remove it.", file=path) from error
    shown = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    if np.min(shown.getextrema()) > _NEARLY_WHITE and image.getchannel("A").getbbox():
        shown = Image.alpha_composite(Image.new("RGBA", image.size, "black"), image).convert("RGB")
    return fitted(shown) / 255, levels


def require_encoding(name: str | None) -> str | None:
    try:
        b"a".decode("utf-8" if name is None else name, "replace")
    except (LookupError, ValueError):
        raise ValueError("must be an encoding such as utf-8 or windows-1252") from None
    return name


def encoding_notice(name: str, text: str, encoding: str) -> tuple[str, ...]:
    """An encoding other than Unicode's is a guess, so quote words by which to judge it.

    They come from the commonest cells, which in a table are its classes.
    """
    if encoding.lower().startswith("utf") or text.isascii():
        return ()
    start = next(at for at, letter in enumerate(text) if not letter.isascii())
    cells = Counter(re.split(r'[,;|"\t\n]', text[max(start - 30, 0) : start + 100_000]))
    words = (next(filterfalse(str.isascii, c.split(" ")), "") for c, _ in cells.most_common())
    word = '", "'.join(each[:30] for each in islice(filter(None, words), 4))
    advice = "If that is wrong, set its encoding or save it as UTF-8."
    return (f'{name} was read as {encoding}, which gives "{word}". {advice}',)
