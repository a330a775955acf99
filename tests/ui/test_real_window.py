"""The program itself, in a real window on a virtual screen, with real keys and a real kill."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from balaf_gui.cli import main
from balaf_gui.core.files import answers_folder
from balaf_gui.core.system import missing_libraries
from balaf_gui.recordings import file, unfinished
from tests.helpers import from_gallery


@pytest.fixture
def screen(tmp_path):
    missing = [name for name in ("Xvfb", "xdotool") if not shutil.which(name)]
    if missing := [*missing, *missing_libraries(window=True)]:
        assert not os.environ.get("BALAF_REQUIRE_SCREEN"), missing
        pytest.skip(f"needs {', '.join(missing)}")
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-noreset",
        "-screen",
        "0",
        "1280x720x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        own = {"DISPLAY": f":{int(server.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}
        yield os.environ | own | {"XDG_CONFIG_HOME": str(tmp_path)}
        server.terminate()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.slow
def test_answer_hold_a_key_kill_and_continue(screen, tmp_path, capsys):
    document = from_gallery("01").with_settings(["oracle.kind=human"])
    scenario = document.edited([(("learners", 1), None)]).saved_as(tmp_path / "s.toml").path

    def xdotool(*words):
        done = subprocess.run(["xdotool", *words], env=screen, timeout=60, capture_output=True)
        return done.stdout.decode().split()

    def answers():
        found = list(answers_folder().glob("*.balaf"))
        return file.read(found[0])[0].answers if found and found[0].stat().st_size else 0

    def press_until(key, count):
        """Keys before the first card are ignored."""

        def is_answered():
            xdotool("key", key)
            time.sleep(1)
            return answers() >= count

        until(is_answered)

    def started(*words):
        app = subprocess.Popen([sys.executable, "-m", "balaf_gui", *map(str, words)], env=screen)
        window = xdotool("search", "--sync", "--onlyvisible", "--pid", str(app.pid))[-1]
        xdotool("windowfocus", "--sync", window)
        return app

    with started(scenario) as app:
        try:
            press_until("1", 1)
            xdotool("keydown", "0", "sleep", "1.5", "keyup", "0", "key", "--delay", "60", "2", "1")
            until(lambda: answers() >= 4)
        finally:
            app.kill()
    path, recording = unfinished.latest()
    assert recording.answers == 4
    with started(scenario, "--record", path) as app:
        try:
            press_until("2", 5)
            assert main([str(scenario), "--record", str(path)]) == 2
        finally:
            app.kill()
    main(["run", str(path), "--json"])
    out, err = capsys.readouterr()
    assert [e["answer"] for e in json.loads(out)["runs"][0]["events"]] == ["A", None, "B", "A", "B"]
    assert "another window" in err
