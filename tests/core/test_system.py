import sys

import pytest

import launch
from balaf_gui.core import system
from balaf_gui.core.errors import BalafError

pytestmark = pytest.mark.skipif(
    not sys.platform.startswith("linux"), reason="only Linux needs them"
)


@pytest.fixture
def debian_without_a_library(monkeypatch):
    monkeypatch.setattr(system, "_loads", lambda library: library != "libxcb-icccm.so.4")
    monkeypatch.setattr("shutil.which", lambda name: f"/usr/bin/{name}")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    commands = []
    monkeypatch.setattr(launch, "run", lambda command: commands.append(command) or True)
    monkeypatch.setattr(launch, "prepare_environment", lambda extras: None)
    monkeypatch.setattr(launch, "become", lambda arguments: 0)
    return commands


def test_the_library_that_is_really_missing_is_named(debian_without_a_library):
    with pytest.raises(BalafError, match=r"apt-get install -y libxcb-icccm4$"):
        system.require_window()
    assert system.missing_libraries(window=False) == {}


def test_no_display_is_said_in_words(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(BalafError, match="no display"):
        system.require_window()


def test_the_launcher_installs_at_once_as_root(debian_without_a_library, monkeypatch):
    monkeypatch.setattr("os.geteuid", lambda: 0)
    assert launch.main([]) == 0
    assert debian_without_a_library[-1][-1] == "libxcb-icccm4"
    assert "sudo" not in debian_without_a_library[-1]


@pytest.mark.parametrize("answer", ["y", "n"])
def test_the_launcher_asks_anyone_else(debian_without_a_library, monkeypatch, answer):
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda question: answer)
    if answer == "y":
        assert launch.main([]) == 0
        assert debian_without_a_library[-1][0] == "sudo"
    else:
        with pytest.raises(SystemExit, match="sudo apt-get install -y libxcb-icccm4"):
            launch.main([])
        assert debian_without_a_library == []
