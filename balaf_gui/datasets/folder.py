"""A user's folder holds pictures or texts, with a subfolder for each class."""

import hashlib
import unicodedata
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field, field_validator

from balaf_gui.core.arrays import Floats, Ints
from balaf_gui.core.contents import Contents, Pictures
from balaf_gui.core.data import Card
from balaf_gui.core.errors import BalafError, listed, require_among
from balaf_gui.core.files import beside, encoding_of, files_in, read_bytes
from balaf_gui.core.identity import Identity, RowDigests, digests
from balaf_gui.core.limits import (
    MAX_CELLS,
    MAX_CLASSES,
    MAX_FEATURES,
    MAX_FILE_BYTES,
    MAX_PICTURE_BYTES,
)
from balaf_gui.core.progress import Progress, tracked
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.spec import Advanced, Choices, DataFile
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.finite import Finite, Rows, Selection, classes_of_groups, no_repeats
from balaf_gui.datasets.media import (
    PICTURES,
    TEXTS,
    GreyLevels,
    encoding_notice,
    read_picture,
    require_encoding,
)
from balaf_gui.datasets.resampling import (
    HeldOutShare,
    PoolShare,
    answered,
    pool_and_test,
    resampled,
)
from balaf_gui.datasets.tables.grid import folded
from balaf_gui.features.words import WordCounts, spacing_notice

_LOOSE = "(no subfolder)"
_TESTS = ("test", "val", "valid", "validation")
_READING = "Reading the files"
_SHOWN_PIXELS = 400
_SHOWN_CHARACTERS = 6000


class UserFolder(DatasetSpec):
    """Pictures or text files, with a subfolder for each class."""

    kind = "folder"
    title = "Your folder"
    takes_new_items = is_own = True

    path: Annotated[str | None, DataFile(is_folder=True)] = Field(
        default=None, title="Folder", description="Files outside any subfolder are unrelated."
    )
    classes: Annotated[tuple[str, ...] | None, Choices()] = Field(
        default=None,
        min_length=2,
        max_length=MAX_CLASSES,
        title="Classes",
        description="Files of other subfolders are unrelated. Left out: every subfolder.",
    )
    unlabelled: Annotated[bool, Advanced()] = Field(
        default=False,
        title="It has no labels",
        description="Subfolders mean nothing, and a person sorts the files into the classes.",
    )
    size: Annotated[int, Advanced()] = Field(
        default=16,
        ge=2,
        le=64,
        title="Picture size",
        description="The learner sees each picture scaled to this many pixels a side.",
    )
    stretch: Annotated[bool, Advanced()] = Field(
        default=True,
        title="Stretch the levels",
        description="In grey pictures of over 8 bits, the folder's darkest level is black and its "
        "lightest is white.",
    )
    encoding: Annotated[str | None, Advanced()] = Field(
        default=None,
        title="Encoding",
        description="Of the text files. Left out: detected for each.",
    )
    test_fraction: HeldOutShare = 0.3
    pool_share: PoolShare = 1.0

    _once = field_validator("classes")(no_repeats)
    _known = field_validator("encoding")(require_encoding)

    def build(self, request: Request) -> Finite:
        root = beside(request.folder, self.path or "")
        if not self.path or not root.is_dir():
            cause = f"there is no folder {root}." if self.path else "choose a folder."
            raise BalafError(cause, place=("path",))
        found = _read(root, self, request)
        paths = [file.relative_to(root).parts for file in found.files]
        is_plain = self.unlabelled or request.old_rules or "train" in (self.classes or ())
        tested = None if is_plain else _test_folder(paths)
        names = [_LOOSE if self.unlabelled else _group(path[bool(tested) :]) for path in paths]
        groups = tuple(sorted(set(names)))
        classes = self._classes(groups)
        class_of_group = classes_of_groups(groups, () if self.unlabelled else classes)
        group = np.searchsorted(groups, names)
        kept = answered(identity := found.identity, len(paths), request)
        is_given = np.array([path[0] == tested for path in paths])
        pool, test, notices = pool_and_test(
            group, class_of_group, is_given, identity.content, kept, self.test_fraction, request
        )
        if tested:
            notices = (f'The folder "{tested}" is the test set.', *notices)
        # In the order of the files, an item's number would give its class away.
        pool = KeyedRandom(request.seed, "files").shuffled(pool)
        pool = resampled(pool, group, self.pool_share, request.seed, kept)
        new = _read(request.new_items, self, request, found.levels) if request.new_items else None
        if new:
            test = len(names) + np.arange(len(new.files))
            found, group = found.followed_by(new), np.append(group, 0 * test)
        parts = found, pool, group, groups
        rows, steps = _words(*parts) if found.texts else _pixels(*parts, len(names))
        rows = rows._replace(
            source=found.source,
            identity=identity,
            own_rows=len(names),
            contents=found.contents,
        )
        chosen = Selection(
            classes, class_of_group, pool, test, (*found.notices, *notices, *found.raw_notices)
        )
        data = Finite(rows, chosen, request.seed)
        data.preparation, data.axes = steps, ()
        data.new_sources = [*map(new.source, range(len(test)))] if new else ()
        data.raw_remarks = frozenset((*steps, *found.raw_notices))
        return data

    def _classes(self, groups: tuple[str, ...]) -> tuple[str, ...]:
        found = tuple(name for name in groups if name != _LOOSE)
        if self.classes and not self.unlabelled:
            require_among(self.classes, found, "there is no subfolder", "classes")
        if self.classes is None and not 2 <= len(found) <= MAX_CLASSES:
            cause = f"{len(found)} subfolders hold files, and 2 to {MAX_CLASSES} are needed."
            cause = "name the classes." if self.unlabelled else f"{cause} Or list the classes."
            raise BalafError(cause, place=("classes",))
        return self.classes or found


@dataclass
class FolderContents:
    root: Path
    files: list[Path]
    notices: list[str]
    raw_notices: list[str] = field(default_factory=list)
    digests: list[bytes] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    pixels: Floats = field(default_factory=lambda: np.empty(0))
    """Pictures have the shape (files, size, size, 3)."""
    levels: tuple[float, ...] = ()
    """These are the darkest and the lightest level among any pictures of more than 8 bits."""

    def source(self, row: int) -> str:
        return self.files[row].relative_to(self.root).as_posix()

    @cached_property
    def identity(self) -> Identity:
        """A text is followed by its path when it is edited, unless the files are only numbered."""
        paths = digests(self.source(row).encode(errors="replace") for row in range(len(self.files)))
        are_named = bool(self.texts) and not all(file.stem.isdecimal() for file in self.files)
        shown = [folded(text).encode(errors="replace") for text in self.texts] or self.digests
        rows = RowDigests(digests(shown), paths, are_named)
        return Identity(lambda _: rows, lambda: [[self.digests]])

    def followed_by(self, new: "FolderContents") -> "FolderContents":
        if bool(new.texts) != bool(self.texts):
            noun = "texts" if self.texts else "pictures"
            raise BalafError(f"holds no {noun}, which the answers are about.", file=new.root)
        lists = ("files", "notices", "digests", "texts")
        joined = {name: getattr(self, name) + getattr(new, name) for name in lists}
        pixels = np.concatenate([self.pixels, new.pixels])
        return replace(self, pixels=pixels, levels=new.levels, **joined)

    def contents(self, rows: Ints) -> Contents:
        if self.texts:
            return Contents(texts={"": [self.texts[row] for row in rows]})
        shown = [digest + repr(self.levels).encode() for digest in self.digests]
        return Contents(pictures=Pictures(rows, self._squares, digests=shown))

    def _squares(self, rows: Ints, side: int, *, bicubic: bool = False) -> Floats:
        squares = np.empty((len(rows), side, side, 3))
        for at, row in enumerate(rows):
            raw = BytesIO(read_bytes(self.files[row], MAX_PICTURE_BYTES))
            pixels, grey = read_picture(raw, self.files[row], side, squeeze=True, bicubic=bicubic)
            squares[at] = self.stretched(grey) if grey else pixels
        return squares

    def stretched(self, grey: GreyLevels) -> Floats:
        low, high = self.levels
        return np.dstack([((grey.scaled_down - low) / (high - low or 1)).clip(0, 1)] * 3)


def _group(path: tuple[str, ...]) -> str:
    return unicodedata.normalize("NFC", path[0]).strip() if path[1:] else _LOOSE


def _test_folder(paths: list[tuple[str, ...]]) -> str | None:
    """Name the folder to test on, if the subfolders are a split with the classes inside it."""
    parts = {path[0].casefold(): path[0] for path in paths if path[2:]}
    is_split = "train" in parts and parts.keys() <= {"train", *_TESTS}
    tested = next((parts[name] for name in _TESTS if name in parts), None) if is_split else None
    if is_split and not tested and {p[0].casefold() for p in paths if p[1:]} <= {"train", *_TESTS}:
        cause = f'has its classes inside "{parts["train"]}" alone. Choose that folder.'
        raise BalafError(cause, place=("path",))
    return tested


def _read(
    root: Path, spec: UserFolder, request: Request, levels: tuple[float, ...] = ()
) -> FolderContents:
    """New pictures are stretched by the `levels` of the old ones, if those have any."""
    if not root.is_dir():
        raise BalafError("is no folder. The answers are about a folder's files.", file=root)
    request.progress("Listing the folder", None)
    every, size = files_in(root), spec.size
    pictures, texts = ([f for f in every if f.suffix.lower() in kind] for kind in (PICTURES, TEXTS))
    are_texts = len(texts) > len(pictures)
    files = texts if are_texts else pictures
    if not files:
        cause = f"holds no pictures or text files ({listed(sorted(PICTURES | TEXTS), 20)})."
        raise BalafError(cause, file=root)
    stamps = tuple((file, file.stat().st_size, file.stat().st_mtime_ns) for file in files)
    if are_texts and sum(stamp[1] for stamp in stamps) > MAX_FILE_BYTES:
        raise BalafError(f"holds over {MAX_FILE_BYTES / 1e6:.0f} MB of text.", file=root)
    if not are_texts and len(files) * size * size * 3 > MAX_CELLS:
        most = int((MAX_CELLS / 3 / len(files)) ** 0.5)
        raise BalafError(f"must be at most {most} for {len(files):,} pictures.", place=("size",))

    def read() -> FolderContents:
        skipped = [file.relative_to(root).as_posix() for file in sorted({*every} - {*files})]
        noun = "text files" if are_texts else "pictures"
        notices = [f"Left out, as they are not {noun}: {listed(skipped, 3)}."] if skipped else []
        found = FolderContents(root, files, notices, levels=levels)
        (_read_texts if are_texts else _read_pictures)(found, spec, request.progress)
        return found

    key = root, stamps, len(every), size, spec.stretch, spec.encoding, levels
    return request.kept("folder").get(key, read)


def _read_texts(found: FolderContents, spec: UserFolder, progress: Progress) -> None:
    guessed: tuple[str, ...] = ()
    for row, file in enumerate(tracked(found.files, _READING, progress)):
        raw = read_bytes(file)
        encoding = encoding_of(raw, spec.encoding)
        text = raw.decode(encoding, "replace").removeprefix("\ufeff").replace("\r\n", "\n")
        found.texts.append(text)
        found.digests.append(hashlib.sha256(text.encode(errors="replace")).digest())
        guessed = guessed or encoding_notice(found.source(row), text, encoding)
    found.notices += () if spec.encoding else guessed
    found.raw_notices += spacing_notice("these files", " ".join(t[:200] for t in found.texts[:200]))


def _read_pictures(found: FolderContents, spec: UserFolder, progress: Progress) -> None:
    found.pixels = np.empty((len(found.files), spec.size, spec.size, 3))
    deep: dict[int, GreyLevels] = {}
    for row, file in enumerate(tracked(found.files, _READING, progress)):
        raw = read_bytes(file, MAX_PICTURE_BYTES)
        found.digests.append(hashlib.sha256(raw).digest())
        found.pixels[row], grey = read_picture(BytesIO(raw), file, spec.size, squeeze=True)
        deep |= {row: grey} if grey else {}
    if deep:
        own = min(g.low for g in deep.values()), max(g.high for g in deep.values())
        low, high = found.levels = found.levels or own
        white = min(grey.white for grey in deep.values())
        if spec.stretch or low < 0 or not white / 255 < high <= white:
            found.pixels[list(deep)] = [found.stretched(grey) for grey in deep.values()]
        elif high - low < white / 4:
            found.raw_notices.append(
                f"The pictures use only the levels {low:,g} to {high:,g} of {white:,}, so the "
                "learner sees them as faint. Set stretch = true."
            )


def _words(
    found: FolderContents, pool: Ints, group: Ints, groups: tuple[str, ...]
) -> tuple[Rows, tuple[str, ...]]:
    words, matrix = (counts := WordCounts.of(found.texts)).bags(pool, most=MAX_FEATURES)
    if not words and found.raw_notices:  # Other representations can still learn.
        words, matrix = counts.bags(pool, least_texts=1, most=MAX_FEATURES)
    if not (count := len(words)):
        cause = "no word occurs in two of its texts, so there is nothing to learn from."
        raise BalafError(" ".join([cause, *found.notices]), file=found.root)

    def card(row: int) -> Card:
        rest = len(text := found.texts[row].strip()) - _SHOWN_CHARACTERS
        more = f" … ({rest:,} more characters)" if rest > 0 else ""
        return Card("", text[:_SHOWN_CHARACTERS] + more or "(no text)")

    which = f"the {count:,} commonest words" if count == MAX_FEATURES else f"{count:,} words"
    step = f"Each text became the counts of {which} that occur in two texts of the pool."
    return Rows(matrix, group, groups, card, words), (step,)


def _pixels(
    found: FolderContents, pool: Ints, group: Ints, groups: tuple[str, ...], own_rows: int
) -> tuple[Rows, tuple[str, ...]]:
    """New pictures in colour are read by their green, if the folder's own are grey."""
    size, is_grey = found.pixels.shape[1], not np.ptp(found.pixels[:own_rows], axis=3).any()
    ink = 1 - (found.pixels[..., 1] if is_grey else found.pixels).reshape(len(group), -1)

    @lru_cache(16)
    def picture(row: int) -> Floats:
        try:
            with found.files[row].open("rb") as file:
                pixels, grey = read_picture(file, found.files[row], _SHOWN_PIXELS)
        except (BalafError, OSError):  # It has gone since.
            return found.pixels[row]
        return found.stretched(grey) if grey else pixels

    def caption(row: int) -> Card:
        return Card(f"File {found.source(row)}", image=found.pixels[row])

    def card(row: int) -> Card:
        return caption(row)._replace(image=picture(row))

    steps = (
        f"Each picture became {size} × {size} {'grey' if is_grey else 'colour'} pixels.",
        "The mean picture of the pool was subtracted.",
    )
    matrix, shape = ink - ink[pool].mean(axis=0), (size, size) if is_grey else None
    return Rows(matrix, group, groups, card, image_shape=shape, caption=caption), steps
