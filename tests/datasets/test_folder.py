import io
import sys

import numpy as np
import pytest
from PIL import Image
from pillow_heif import register_heif_opener

from balaf_gui.core.errors import BalafError
from balaf_gui.datasets.media import read_picture
from balaf_gui.sweeps.plan import Plan
from tests.helpers import experiment, finished, from_gallery, pictures


def made(folder, oracle="unrelated", **keys):
    return experiment({"kind": "folder", "path": str(folder)} | keys, oracle, budget=10)


def test_pictures_are_learned_and_other_files_are_named(tmp_path):
    pictures(tmp_path)
    for name in ("notes.docx", "left/.DS_Store", "Thumbs.db"):
        (tmp_path / name).write_text("x")
    own = made(tmp_path)
    data = own.data
    assert (data.classes, len(data.pool), len(data.test)) == (("left", "right"), 14, 6)
    assert data.notices == ("Left out, as they are not pictures: notes.docx.",)
    assert np.abs(data.pool.points.matrix.mean(axis=0)).max() < 1e-12
    assert all(data.classes[data.pool.labels[n]] in data.card(n).title for n in range(14))
    assert finished(own)[0].accuracies[-1] == 1


def test_transparency_sixteen_bits_and_a_turned_photo_give_the_same_pixels(tmp_path):
    grey = np.array([[0, 255, 255], [100, 255, 0]], dtype=np.uint8)
    clear = np.dstack([grey * (grey < 255)] * 3 + [(grey < 255) * np.uint8(255)])
    turned = Image.fromarray(np.rot90(grey))
    (exif := turned.getexif())[0x0112] = 6
    turned.save(tmp_path / "turned.png", exif=exif)
    Image.fromarray(clear).save(tmp_path / "clear.png")
    Image.fromarray(grey.astype(np.uint16) * 257).save(tmp_path / "deep.png")
    for file in tmp_path.iterdir():
        pixels, _ = read_picture(io.BytesIO(file.read_bytes()), file, 10)
        assert pixels[..., 1] == pytest.approx(grey / 255), file.name


@pytest.mark.parametrize(
    ("kind", "dark", "light"),
    [("uint16", 100, 4095), ("int32", -1000, 900_000), ("float32", 0.1, 0.4)],
)
def test_deep_pictures_are_stretched_over_the_folder(tmp_path, kind, dark, light):
    for name, turns in (("across", 0), ("up", 1)):
        (tmp_path / name).mkdir()
        for number in range(4):
            grey = np.full((16, 16), dark, kind)
            grey[number : number + 4] = light
            Image.fromarray(np.rot90(grey, turns)).save(tmp_path / name / f"{number}.tif")
    plain, stretched = made(tmp_path).data, made(tmp_path, stretch=True).data
    assert np.ptp(stretched.pool.points.matrix, axis=0).max() == pytest.approx(1)
    assert np.unique(plain.card(0).image) == pytest.approx([0, 1], abs=1e-6)
    spread = 15 / 255 if kind == "uint16" else 1  # Recordings hold a hash of these features.
    assert np.ptp(plain.pool.points.matrix, axis=0).max() == pytest.approx(spread)
    assert any("Set stretch" in each for each in plain.notices) == (kind == "uint16")


def test_a_phones_photos_are_read(tmp_path):
    register_heif_opener()
    Image.new("RGB", (64, 48), (255, 0, 0)).save(heic := io.BytesIO(), "HEIF")
    Image.new("L", (12_000, 9_000), 51).save(huge := io.BytesIO(), "JPEG")
    for file, colour in ((heic, [1, 0, 0]), (huge, [0.2] * 3)):
        pixels, _ = read_picture(file, tmp_path, 4, squeeze=True)
        assert pixels.mean(axis=(0, 1)) == pytest.approx(colour, abs=0.03)
    Image.new("1", (14_000, 12_500)).save(larger := io.BytesIO(), "PNG")
    with pytest.raises(BalafError, match="over 170 megapixels"):
        read_picture(larger, tmp_path, 4)


def test_without_the_heic_decoder_other_pictures_are_read(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    pictures(tmp_path)
    assert len(made(tmp_path).data.pool) == 14
    with pytest.raises(BalafError, match="needs the package pillow-heif"):
        read_picture(io.BytesIO(), tmp_path / "photo.HEIC", 4)


def test_texts_in_any_encoding_have_the_pools_words_only(tmp_path):
    for name, words in (("café", "un café crème très chaud"), ("NA", "green tea leaves")):
        (tmp_path / name).mkdir()
        for number, encoding in enumerate(["utf-8", "utf-8-sig", "utf-16", "cp1252"] * 2):
            (tmp_path / name / f"{number}.txt").write_bytes(words.encode(encoding))
    data = made(tmp_path).data
    assert set(data.feature_names) == {
        "un",
        "café",
        "crème",
        "très",
        "chaud",
        "green",
        "tea",
        "leaves",
    }
    assert len(np.unique(data.pool.points.dense(), axis=0)) == 2
    assert data.card(0).title == ""


def test_a_damaged_picture_and_a_wrong_class_are_named(tmp_path):
    pictures(tmp_path)
    with pytest.raises(BalafError, match='Did you mean "left"'):
        made(tmp_path, classes=["lft", "right"])
    (tmp_path / "left" / "3.png").write_bytes(b"\x89PNG nonsense")
    with pytest.raises(BalafError, match=r"3\.png: is no readable picture"):
        made(tmp_path)


def test_a_changed_file_changes_a_sweeps_fingerprint(tmp_path):
    pictures(tmp_path / "data")
    folder = {"kind": "folder", "path": str(tmp_path / "data")}
    document = from_gallery("09").edited([(("dataset",), folder)])
    before = Plan.full(document).fingerprint
    (tmp_path / "data" / "left" / "0.png").rename(tmp_path / "data" / "right" / "a.png")
    assert Plan.full(document).fingerprint != before


def test_train_and_test_folders_are_the_split(tmp_path):
    random = np.random.default_rng(0)
    for part, count, ending in (("train", 5, "jfif"), ("val", 2, "avif"), ("Test", 3, "png")):
        for name in ("dark", "light"):
            (folder := tmp_path / part / name).mkdir(parents=True)
            for n in range(count):
                grey = random.integers(0, 100, (8, 8), np.uint8) + np.uint8(120 * (name == "light"))
                Image.fromarray(grey).save(folder / f"{n}.{ending}")
    own = made(tmp_path)
    assert (own.data.classes, len(own.data.pool), len(own.data.test)) == (("dark", "light"), 14, 6)
    assert not any(own.data.source(n).startswith("Test") for n in range(14))
    assert finished(own)[0].accuracies[-1] == 1


def test_white_on_transparent_can_be_seen(tmp_path):
    alpha = np.array([[0, 255], [255, 0]], np.uint8)
    Image.fromarray(np.dstack([np.full_like(alpha, 255), alpha])).save(file := tmp_path / "w.png")
    assert np.array_equal(
        read_picture(io.BytesIO(file.read_bytes()), file, 9)[0][..., 0], alpha > 0
    )


def test_past_the_limit_on_features_the_commonest_words_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr("balaf_gui.datasets.folder.MAX_FEATURES", 3)
    for name, words in (("coffee", "hot cup black beans"), ("tea", "hot cup green leaves")):
        (tmp_path / name).mkdir()
        for number in range(4):
            (tmp_path / name / f"{number}.txt").write_text(words)
    data = made(tmp_path).data
    assert data.raw.feature_names == ("beans", "cup", "hot")
    assert "the 3 commonest words" in data.raw.preparation[0]


def test_a_test_folder_with_no_classes_is_not_taken_for_a_class(tmp_path):
    pictures(tmp_path / "train")
    (tmp_path / "test").mkdir()
    Image.new("L", (8, 8)).save(tmp_path / "test" / "1.png")
    with pytest.raises(BalafError, match='inside "train" alone'):
        made(tmp_path)
    pictures(tmp_path / "bus")
    (tmp_path / "bus" / "left").rename(tmp_path / "car")
    assert "train" in made(tmp_path).data.classes
