import gzip
import hashlib

import numpy as np
import pytest

from balaf_gui.core.errors import BalafError, MissingDataError
from balaf_gui.datasets.mnist import DOWNLOAD
from tests.helpers import experiment

IMAGES = np.random.default_rng(0).integers(0, 256, (20, 28, 28), dtype=np.uint8)
LABELS = np.arange(20, dtype=np.uint8) % 10


def idx(array):
    header = [0x800 + array.ndim, *array.shape]
    return gzip.compress(b"".join(number.to_bytes(4) for number in header) + array.tobytes())


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setenv("BALAF_DATA_DIR", str(tmp_path))
    (tmp_path / "mnist").mkdir()
    paths = [tmp_path / file.name for file in DOWNLOAD.files]
    for path, array in zip(paths, (IMAGES, LABELS, IMAGES[10:], LABELS[10:]), strict=True):
        path.write_bytes(idx(array))
    return paths


def test_pixels_are_divided_by_255(files):
    data = experiment({"kind": "mnist", "positive": ["5"]}).data
    assert np.array_equal(data.pool.points.dense(), IMAGES.reshape(20, -1) / 255)
    assert np.array_equal(data.test.labels, LABELS[10:] == 5)
    assert np.array_equal(data.card(3).image, IMAGES[3] / 255)


@pytest.mark.parametrize(
    "content", [b"", b"<html>", idx(IMAGES), idx(LABELS[:5]), idx(LABELS)[:-9]], ids=range(5)
)
def test_a_wrong_file_is_named(files, content):
    files[1].write_bytes(content)
    with pytest.raises(BalafError, match="is not this file of MNIST") as raised:
        experiment("mnist")
    assert raised.value.file == files[1]


def test_only_the_missing_file_is_asked_for(files):
    files[2].unlink()
    with pytest.raises(MissingDataError) as raised:
        experiment("mnist")
    assert [str(path) in str(raised.value) for path in files] == [False, False, True, False]


def test_the_real_files_have_the_checksums_that_a_download_needs(needs_download):
    needs_download("mnist")
    assert [hashlib.sha256(path.read_bytes()).hexdigest() for path in DOWNLOAD.paths()] == [
        file.sha256 for file in DOWNLOAD.files
    ]
