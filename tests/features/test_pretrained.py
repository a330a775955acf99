import os
import shutil
import subprocess
import tomllib
import venv
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from scipy.signal import correlate
from sklearn.datasets import load_sample_image

import launch
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError, MissingDataError
from balaf_gui.core.progress import Cancelled, silent
from balaf_gui.features.pretrained import hub
from balaf_gui.features.pretrained.encoder import EncoderSource
from balaf_gui.features.pretrained.resnet import ResNet, convolved
from balaf_gui.features.pretrained.sentences import SentenceEncoder
from tests.benchmarks.features import TASKS, measure
from tests.helpers import experiment, finished, pictures

PRETRAINED = {"representation": "pretrained"}
pytest.importorskip("onnxruntime")


def fetched(name):
    hub.HubModel(name).fetch(silent)
    return hub.HubModel(name).paths()


def test_the_extra_and_the_launcher_name_what_is_fetched():
    project = tomllib.loads((Path(launch.ROOT) / "pyproject.toml").read_text())["project"]
    wanted = [f"{name}>={a}.{b}" for name, (a, b) in hub.PACKAGES.items()]
    assert project["optional-dependencies"]["pretrained"] == wanted
    assert list(launch.ENCODERS) == [hub.TEXT_ENCODER, hub.PICTURE_ENCODER]


def test_a_missing_encoder_is_offered_with_its_size_and_not_downloaded(empty_hub, monkeypatch):
    with pytest.raises(MissingDataError, match=r"24 MB.*balaf fetch Xenova/all-MiniLM-L6-v2"):
        experiment("deck", model=PRETRAINED | {"encoder": hub.TEXT_ENCODER})
    monkeypatch.setitem(hub.PACKAGES, "absent_package", (1, 0))
    with pytest.raises(MissingDataError, match=r"100 MB.*will be installed"):
        hub.HubModel(hub.PICTURE_ENCODER).paths()
    assert not empty_hub.exists()


def wheel(folder, name, version, needs=""):
    about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    record = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as file:
        file.writestr(f"{name}.py", "")
        file.writestr(f"{record}/METADATA", about + (needs and f"Requires-Dist: {needs}\n"))
        file.writestr(f"{record}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        file.writestr(f"{record}/RECORD", "")


@pytest.mark.slow
def test_fetching_adds_packages_and_changes_none(tmp_path, monkeypatch):
    for each in (("old", 1), ("old", 2), ("new", 1, "old"), ("new", 2, "old>=2")):
        wheel(tmp_path, *each)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(launch.ROOT))
    venv.create(home := tmp_path / "env", with_pip=True)
    python = home / ("Scripts" if os.name == "nt" else "bin") / "python"
    subprocess.run([python, "-m", "pip", "install", "old==1"], check=True)

    def fetch(packages):
        script = "from balaf_gui.features.pretrained import hub\n"
        script += f"hub.PACKAGES = {packages}; hub.Extra().fetch(print)"
        errors = subprocess.run([python, "-c", script], capture_output=True, text=True).stderr
        return errors, subprocess.check_output([python, "-m", "pip", "freeze"], text=True).split()

    for packages, words in (({"old": (2, 0)}, "has 1. Upgrade"), ({"new": (2, 0)}, "not be added")):
        errors, installed = fetch(packages)
        assert words in errors
        assert installed == ["old==1"]
    assert fetch({"new": (1, 0)}) == ("", ["new==1", "old==1"])


def test_a_small_picture_reaches_the_encoder_enlarged_bicubically(tmp_path, monkeypatch):
    seen = []

    def vectors(keys, item):
        seen.extend(map(item, range(len(keys))))
        return np.random.default_rng(0).random((len(keys), 8))

    encoder = SimpleNamespace(name="spy", vectors=vectors)
    monkeypatch.setattr(EncoderSource, "load", lambda *_, **__: encoder)
    pictures(tmp_path)
    experiment({"kind": "folder", "path": str(tmp_path)}, model=PRETRAINED)
    small = Image.open(next(tmp_path.glob("left/*"))).convert("RGB")
    expected = np.asarray(small.resize((224, 224), Image.Resampling.BICUBIC)) / 255
    assert any(np.array_equal(each, expected) for each in seen)


def test_a_download_can_be_cancelled(empty_hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    reports = []

    def progress(task, share):
        reports.append(task)
        if len(reports) > 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        hub.HubModel(hub.TEXT_ENCODER).fetch(progress)
    assert reports[0].endswith("0 of 24 MB")


def test_a_folder_without_a_sound_encoder_is_refused(tmp_path):
    model = PRETRAINED | {"encoder_folder": str(tmp_path)}
    (tmp_path / "pytorch_model.bin").write_text("a pickle is never opened")
    with pytest.raises(BalafError, match=r"model.encoder_folder: .* holds no encoder"):
        experiment("deck", model=model)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("damaged")
    with pytest.raises(BalafError, match="cannot be run as an encoder"):
        experiment("deck", model=model)


def test_the_convolution_is_scipys():
    noise = np.random.default_rng(0)
    x, kernel = noise.random((9, 9, 3)), noise.random((1, 3, 3, 3))
    expected = sum(correlate(x[..., c], kernel[0, c], "same") for c in range(3))
    np.testing.assert_allclose(convolved(x, kernel, 2)[..., 0], expected[::2, ::2])


@pytest.mark.slow
def test_texts_are_encoded_by_meaning_and_only_once(needs_models, tmp_path, monkeypatch):
    for file in fetched(hub.TEXT_ENCODER):
        shutil.copy(file, tmp_path)
    texts = ["A doctor treats the illness.", "Physicians cure disease.", "The train is late."]
    keys = [text.encode() for text in texts]
    vectors = EncoderSource().load(Cache(), of_pictures=False).vectors(keys, texts.__getitem__)
    assert vectors[0] @ vectors[1] > 0.5 > 0.2 > vectors[0] @ vectors[2]
    monkeypatch.delattr(SentenceEncoder, "__call__")
    from_folder = EncoderSource(folder=tmp_path).load(Cache(), of_pictures=False)
    assert np.array_equal(from_folder.vectors(keys, texts.__getitem__), vectors)


@pytest.mark.slow
def test_the_resnet_knows_a_flower_and_sorts_a_folder(needs_models, tmp_path):
    from safetensors.numpy import load_file

    config, weights = fetched(hub.PICTURE_ENCODER)
    flower = Image.fromarray(load_sample_image("flower.jpg")).resize((224, 224))
    head = load_file(weights)
    scores = head["fc.weight"] @ ResNet(config, weights)(np.asarray(flower) / 255) + head["fc.bias"]
    assert 985 in np.argsort(-scores)[:5]  # This is ImageNet's "daisy".
    for name in ("china", "flower"):
        (tmp_path / name).mkdir()
        for x in range(0, 240, 30):
            crop = load_sample_image(f"{name}.jpg")[:400, x : x + 400]
            Image.fromarray(crop).save(tmp_path / name / f"{x}.jpg")
    made = experiment({"kind": "folder", "path": str(tmp_path)}, model=PRETRAINED)
    assert finished(made)[0].accuracies[-1] == 1
    with pytest.raises(BalafError, match="no encoder of texts"):
        experiment("deck", model=PRETRAINED | {"encoder": hub.PICTURE_ENCODER})


@pytest.mark.slow
def test_posts_are_learned_from_forty_answers(needs_models, needs_download, tmp_path):
    """A table of a few hundred posts keeps the encoding short."""
    needs_download("newsgroups")
    fetched(hub.TEXT_ENCODER)
    data = experiment(TASKS["med"] | {"pool_size": 300}).data
    rows = ["text,label"]
    for of_test, items, step in ((False, data.pool, 1), (True, data.test, 8)):
        posts = zip(data.contents(of_test).texts[""][::step], items.labels[::step], strict=True)
        rows += [
            f"{' '.join(text.replace(chr(34), '').replace(',', ' ').split())},{y}"
            for text, y in posts
        ]
    (tmp_path / "posts.csv").write_text("\n".join(rows), encoding="utf-8")
    table = {"kind": "table", "path": str(tmp_path / "posts.csv"), "classes": ["0", "1"]}
    assert measure(table, "pretrained", 5)[0].mean() >= 0.93
