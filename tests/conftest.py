import gc
import os
import sys
import tempfile
import uuid
from pathlib import Path

for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ[variable] = "1"
os.environ["BALAF_SPREAD"] = "0"
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["BALAF_ANIMATE"] = "0"
os.environ["BALAF_LAYOUT"] = "pca"  # t-SNE takes seconds, so only its own tests ask for it.
os.environ["BALAF_ROOM_HOST"] = "127.0.0.1"
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"  # A room leaves the desktop's power settings alone.
_PATHS = str(Path(__file__).parent.parent), os.environ.get("PYTHONPATH")
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, _PATHS))  # For the processes of tests.
if sys.platform == "win32":  # Wine 8 lacks this call, and shutil copies as well without it.
    vars(sys.modules["_winapi"]).pop("CopyFile2", None)

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

from balaf_gui.core.errors import MissingDataError  # noqa: E402
from balaf_gui.datasets import DOWNLOADS  # noqa: E402

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks as slow the cases that `quick_cases` leaves out, and the tests of downloaded data."""
    for item in items:
        case = item.callspec.id if hasattr(item, "callspec") else None
        quick = item.get_closest_marker("quick_cases")
        if (quick and case not in quick.args) or (
            case is None and "needs_download" in item.fixturenames
        ):
            item.add_marker(pytest.mark.slow)


def pytest_runtest_setup(item):
    """What has lived this long is modules and caches, which every collection would go through."""
    if "qapp" in item.fixturenames:
        gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def _own_cache():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BALAF_CACHE_DIR"] = folder
        yield


@pytest.fixture(autouse=True, scope="session")
def _one_platform():
    """On Windows an export would start Qt on the real desktop, for every later test too."""
    if sys.platform == "win32":
        from balaf_gui.ui.charts import export

        export._UNSEEN = os.environ["QT_QPA_PLATFORM"]


@pytest.fixture
def needs_models():
    """Tests download the encoders only where that was asked for, as it is in CI."""
    if not os.environ.get("BALAF_REQUIRE_MODELS"):
        pytest.skip("BALAF_REQUIRE_MODELS=1 downloads the encoders and tests them")


@pytest.fixture
def empty_hub(monkeypatch, tmp_path):
    """Nothing has been downloaded from the Hugging Face Hub yet."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    return tmp_path / "hub"


@pytest.fixture(autouse=True)
def _own_answers(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.getbasetemp() / f"answers-{uuid.uuid4().hex}"
    monkeypatch.setenv("BALAF_ANSWERS_DIR", str(folder))


@pytest.fixture(autouse=True)
def _collect_on_this_thread(request):
    """As the application does. Any other thread, pytest's too, would crash on Qt's objects."""
    if "qapp" not in request.fixturenames:
        yield
        return
    request.getfixturevalue("qapp")
    gc.disable()
    yield
    gc.collect()
    gc.enable()


@pytest.fixture(scope="session")
def needs_download(pytestconfig):
    """Skips without the data, which CI must have.

    Which cases of a test need data is known only as they run, so the quick tier skips them here.
    """

    def check(name):
        if "not slow" in pytestconfig.option.markexpr:
            pytest.skip("downloaded data is tested with --all")
        try:
            DOWNLOADS[name].paths()
        except MissingDataError:
            if os.environ.get("BALAF_REQUIRE_DATA"):
                raise
            pytest.skip(f"{name} is not in BALAF_DATA_DIR")

    return check
