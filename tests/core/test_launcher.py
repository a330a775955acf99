"""The launcher's logic on each system. Nothing is installed."""

import os
import runpy
import signal
import sys
from pathlib import Path

import pytest

import launch


def environment_of(checkout, monkeypatch, platform):
    checkout.mkdir(parents=True, exist_ok=True)
    (checkout / "launch.py").write_bytes(Path(launch.__file__).read_bytes())
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        return runpy.run_path(str(checkout / "launch.py"))["ENVIRONMENT"]


def test_on_a_mac_each_checkout_has_an_environment_that_icloud_leaves_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    checkouts = [tmp_path / folder / "balaf" for folder in ("Documents", "Desktop", "Documents")]
    one, other, again = (environment_of(each, monkeypatch, "darwin") for each in checkouts)
    assert one == again != other
    assert one.is_relative_to(tmp_path / "Library" / "Application Support")
    assert not [part for part in one.relative_to(tmp_path).parts if part.startswith(".")]


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_elsewhere_the_environment_is_in_the_checkout(tmp_path, monkeypatch, platform):
    assert environment_of(tmp_path, monkeypatch, platform) == tmp_path.resolve() / ".venv"


def test_the_environment_is_made_once_and_updated_with_the_project(tmp_path, monkeypatch):
    python = tmp_path / "é nv" / launch.PYTHON.relative_to(launch.ENVIRONMENT)
    for name, path in {"ROOT": tmp_path, "ENVIRONMENT": tmp_path / "é nv"}.items():
        monkeypatch.setattr(launch, name, path)
    monkeypatch.setattr(launch, "PYTHON", python)
    done = []

    def run(command):
        done.append(command[2])
        if command[2] == "venv":
            assert launch.subprocess.call([*command, "--without-pip"]) == 0
        return True

    monkeypatch.setattr(launch, "run", run)
    for project in ("one", "one", "two"):
        (tmp_path / "pyproject.toml").write_text(project)
        launch.prepare_environment("")
    assert python.is_file()
    assert done == ["venv", "pip", "import pip", "pip"]


@pytest.mark.parametrize(
    ("arguments", "handed_over"),
    [
        (["run", "my file.toml"], ["-m", "balaf_gui", "run", "my file.toml"]),
        (["--python", "-m", "pip", "list"], ["-m", "pip", "list"]),
    ],
)
def test_the_arguments_reach_the_environments_python(monkeypatch, arguments, handed_over):
    monkeypatch.setattr(launch, "prepare_environment", lambda extras: None)
    monkeypatch.setattr(launch, "become", lambda arguments: arguments)
    assert launch.main(arguments) == handed_over


@pytest.mark.skipif(os.name != "nt", reason="elsewhere the launcher's process becomes BALAF's")
def test_on_windows_it_leaves_ctrl_c_to_balaf_and_passes_on_its_exit_code(monkeypatch):
    monkeypatch.setattr(launch, "PYTHON", Path(sys.executable))
    before = signal.getsignal(signal.SIGINT)
    try:
        assert launch.become(["-c", "import sys; sys.exit(len(sys.argv[1]))", "a é"]) == 3
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        pytest.fail("the launcher took Ctrl+C")
    finally:
        signal.signal(signal.SIGINT, before)


def test_slow_tests_are_left_out_unless_all_are_asked_for():
    assert launch.pytest_arguments(["-q"])[-3:] == ["-m", "not slow", "-q"]
    assert launch.pytest_arguments(["--all", "-q"]) == [*launch.pytest_arguments([])[:-2], "-q"]
