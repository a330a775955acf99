"""A user's folder of pictures or texts, with a subfolder for each class."""

import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field, field_validator

from balaf_gui.core.arrays import Floats, Ints
from balaf_gui.core.data import NO_CLASS, Card
from balaf_gui.core.errors import BalafError, listed, nearest
from balaf_gui.core.files import beside, files_in
from balaf_gui.core.limits import MAX_CELLS, MAX_CLASSES, MAX_FEATURES, MAX_FILE_BYTES
from balaf_gui.core.progress import Progress
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.spec import Advanced, Choices, DataFile
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.finite import Finite, Rows, Selection, classes_of_groups, no_repeats, split
from balaf_gui.datasets.media import PICTURES, TEXTS, read_picture, read_words
from balaf_gui.datasets.words import Vocabulary

_LOOSE = "(no subfolder)"
_SHOWN_PIXELS = 400
_SHOWN_CHARACTERS = 6000


class Folder(DatasetSpec):
    """Pictures or text files, with a subfolder for each class."""

    kind = "folder"
    title = "Your folder"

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
    test_fraction: Annotated[float, Advanced()] = Field(
        default=0.3,
        ge=0.05,
        le=0.9,
        title="Test share",
        description="The share of each class that is held out.",
    )

    _once = field_validator("classes")(no_repeats)

    def build(self, request: Request) -> Finite:
        root = beside(request.folder, self.path or "")
        if not self.path or not root.is_dir():
            cause = f"there is no folder {root}." if self.path else "choose a folder."
            raise BalafError(cause, place=("path",))
        found = _read(root, self.size, request.progress)
        names = [_LOOSE if self.unlabelled else _group(file, root) for file in found.files]
        groups = tuple(sorted(set(names)))
        classes = self._classes(groups)
        class_of_group = classes_of_groups(groups, () if self.unlabelled else classes)
        group = np.searchsorted(groups, names)
        test = split(group, self.test_fraction, request.seed)[1]
        test = test[class_of_group[group[test]] != NO_CLASS]
        # In the order of the files, an item's number would give its class away.
        pool = KeyedRandom(request.seed, "files").shuffled(
            np.setdiff1d(np.arange(len(names)), test)
        )
        rows, steps = (_words if found.texts else _pixels)(found, pool, group, groups, root)
        rows = rows._replace(content=lambda row: found.files[row].read_bytes())
        chosen = Selection(classes, class_of_group, pool, test, found.notices)
        data = Finite(rows, chosen, request.seed, standardize=False)
        data.preparation, data.axes = steps, ()
        return data

    def _classes(self, groups: tuple[str, ...]) -> tuple[str, ...]:
        found = tuple(name for name in groups if name != _LOOSE)
        for name in () if self.unlabelled else self.classes or ():
            if name not in found:
                cause = f'there is no subfolder "{name}". {nearest(name, found) if found else ""}'
                raise BalafError(cause, place=("classes",))
        if self.classes is None and not 2 <= len(found) <= MAX_CLASSES:
            cause = f"{len(found)} subfolders hold files, and 2 to {MAX_CLASSES} are needed."
            cause = "name the classes." if self.unlabelled else f"{cause} Or list the classes."
            raise BalafError(cause, place=("classes",))
        return self.classes or found


class Contents(NamedTuple):
    files: list[Path]
    texts: list[str]
    pixels: Floats
    """(files, size, size, 3), if they are pictures."""
    notices: tuple[str, ...]


_latest: dict[object, Contents] = {}


def _group(file: Path, root: Path) -> str:
    first, *rest = file.relative_to(root).parts
    return unicodedata.normalize("NFC", first).strip() if rest else _LOOSE


def _read(root: Path, size: int, progress: Progress) -> Contents:
    progress("Listing the folder", None)
    every = files_in(root)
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
    key = (stamps, size, len(every))
    if key not in _latest:
        _latest.clear()
        skipped = [file.relative_to(root).as_posix() for file in sorted({*every} - {*files})]
        noun = "text files" if are_texts else "pictures"
        notices = [f"Left out, as they are not {noun}: {listed(skipped, 3)}."] if skipped else []
        read, pixels = [], np.empty((0 if are_texts else len(files), size, size, 3))
        for index, file in enumerate(files):
            progress("Reading the files", index / len(files))
            if are_texts:
                read.append(read_words(file))
            else:
                pixels[index] = read_picture(file, size, squeeze=True)
        _latest[key] = Contents(files, read, pixels, tuple(notices))
    return _latest[key]


def _words(
    found: Contents, pool: Ints, group: Ints, groups: tuple[str, ...], root: Path
) -> tuple[Rows, tuple[str, ...]]:
    vocabulary = Vocabulary.fit(found.texts[row] for row in pool)
    if not 0 < (count := len(vocabulary.words)) <= MAX_FEATURES:
        cause = f"{count:,} words occur in two of its texts, and 1 to {MAX_FEATURES:,} must."
        raise BalafError(cause, file=root)

    def card(row: int) -> Card:
        return Card("", found.texts[row][:_SHOWN_CHARACTERS].strip() or "(no text)")

    step = f"Each text became the counts of {count:,} words that occur in two texts of the pool."
    return Rows(vocabulary.transform(found.texts), group, groups, card, vocabulary.words), (step,)


def _pixels(
    found: Contents, pool: Ints, group: Ints, groups: tuple[str, ...], root: Path
) -> tuple[Rows, tuple[str, ...]]:
    size, is_grey = found.pixels.shape[1], not np.ptp(found.pixels, axis=3).any()
    ink = 1 - (found.pixels[..., 0] if is_grey else found.pixels).reshape(len(group), -1)

    @lru_cache(maxsize=16)
    def card(row: int) -> Card:
        try:
            picture = read_picture(found.files[row], _SHOWN_PIXELS)
        except BalafError:  # It has gone since.
            picture = found.pixels[row]
        return Card(f"File {found.files[row].relative_to(root).as_posix()}", image=picture)

    steps = (
        f"Each picture became {size} × {size} {'grey' if is_grey else 'colour'} pixels.",
        "The mean picture of the pool was subtracted.",
    )
    shape = (size, size) if is_grey else None
    return Rows(ink - ink[pool].mean(axis=0), group, groups, card, image_shape=shape), steps
