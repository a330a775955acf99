"""Text in whatever encoding it was saved."""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from balaf_gui.core.errors import BalafError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_SAMPLE = 200_000


def encoding_of(raw: bytes) -> str:
    for mark, name in _MARKS.items():
        if raw.startswith(mark):
            return name
    even, odd = (raw[start:2000:2].count(0) for start in (0, 1))
    if abs(even - odd) > len(raw[:2000]) / 10:
        return "utf-16-be" if even > odd else "utf-16-le"
    with suppress(UnicodeDecodeError):
        raw.decode()
        return "utf-8"
    start = raw.rfind(b"\n", 0, _first_beyond_ascii(raw)) + 1
    sample = raw[start : start + _SAMPLE]
    as_utf8 = re.findall(r"[^\0-\x7f]", sample.decode(errors="replace"))
    if 2 * as_utf8.count("\ufffd") <= len(as_utf8):
        return "utf-8"  # With a damaged place, which is then reported.
    # On a few accents among ASCII, charset-normalizer prefers Windows-1250, and turns è into č.
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(map(len, runs)) < 2 * len(runs) or max(map(len, runs), default=0) <= 2:
        with suppress(UnicodeDecodeError):
            raw.decode("windows-1252")
            return "windows-1252"
    from charset_normalizer import from_bytes

    words = re.findall(rb"[\x30-\xff]+", sample)  # Numbers and separators mislead it.
    prose = b" ".join(word for word in words if not word.isascii())
    best = from_bytes(prose, cp_exclusion=["utf_16_le", "utf_16_be"]).best()
    return best.encoding if best else "windows-1252"


def _first_beyond_ascii(raw: bytes) -> int:
    found = re.search(rb"[\x80-\xff]", raw)
    return found.start() if found else 0


def decoded(path: Path, raw: bytes, encoding: str) -> str:
    try:
        text = raw.decode(encoding)
        text.encode()
    except UnicodeError as error:
        raise BalafError(
            f"is not {encoding} text. Set its encoding, or save it as UTF-8.",
            file=path,
            line=raw.count(b"\n", 0, getattr(error, "start", 0)) + 1,
        ) from None
    head = text[:_SAMPLE]
    if len(re.findall(r"[\0-\x08\x0e-\x19]", head)) > max(len(head) / 20, 2):
        cause = f"is neither a workbook nor {encoding} text. Save it as CSV in UTF-8, or as xlsx."
        raise BalafError(cause, file=path)
    text = text.replace("\0", "").replace("\ufeff", "").removesuffix("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")
