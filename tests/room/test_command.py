"""`balaf room`, as a course's script would use it."""

import json
import os
import socket
import subprocess
import sys
import threading
from collections import Counter
from contextlib import suppress
from http.client import HTTPException

import pytest

from balaf_gui.cli import main
from tests.phones import ROOT, Phone, RoomProcess, fruit, fruit_on


def events(path, capsys, *words):
    capsys.readouterr()
    assert main(["run", str(path), "--json", *words]) == 0
    return json.loads(capsys.readouterr().out)["runs"][0]


@pytest.mark.slow
def test_a_killed_room_goes_on_with_nothing_lost_or_doubled(tmp_path, capsys):
    file, record = fruit(tmp_path, budget=12), tmp_path / "out.balaf"
    acknowledged, in_flight, enough = Counter(), {}, threading.Event()

    def work(phone):
        with suppress(OSError, HTTPException):
            while (screen := phone.card())["card"]:
                in_flight[phone] = fruit_on(screen), screen["card"]
                if phone.answer(*in_flight[phone]) == 200:
                    acknowledged[phone] += 1
                if acknowledged.total() >= 20:
                    enough.set()

    with RoomProcess(file, "--record", record) as first:
        phones = [Phone(first.url, name) for name in "aabcde"]
        idle = Phone(first.url, "idle")
        held = idle.card()
        threads = [threading.Thread(target=work, args=(phone,)) for phone in phones]
        for thread in threads:
            thread.start()
        assert enough.wait(60)
    for thread in threads:
        thread.join()
    names = dict(zip(phones, ["a", "a 2", "b", "c", "d", "e"], strict=True))
    kept = Counter(event["labeller"] for event in events(record, capsys)["events"])
    assert all(0 <= kept[names[phone]] - acknowledged[phone] <= 1 for phone in phones)

    with RoomProcess(file, "--record", record, port=first.port) as second:
        assert second.url == first.url
        assert idle.card()["card"] == held["card"]
        for phone, (answer, card) in in_flight.items():
            assert phone.answer(answer, card) == 200
        for phone in phones:
            work(phone)
        assert "a 2: 12 answers" in second.type("people", "in all")
        second.type("lock", "locked")
        assert Phone(second.url).request("join", {"name": "late"})[0] == 403
        second.process.terminate()
        assert second.process.wait(30) == 0 or sys.platform == "win32"
    run = events(record, capsys)
    pairs = [(event["labeller"], event["item"]) for event in run["events"]]
    assert len(set(pairs)) == len(pairs) == run["queries"] == 72
    assert Counter(name for name, _ in pairs) == dict.fromkeys(names.values(), 12)
    assert all((event["answer"] == "pear") == (event["item"] >= 12) for event in run["events"])
    assert (run["stopped"], run["accuracy"] >= 0.9) == ("budget", True)
    assert events(record, capsys, "--set", "budget=5")["queries"] == 30

    sidecar = tmp_path / "out.balaf.room"
    for secret in (first.url.rpartition("/")[2], "127.0.0.1", *(p.token for p in phones)):
        assert secret not in record.read_text()
    assert not any(phone.token in sidecar.read_text() for phone in phones)
    assert os.name != "posix" or sidecar.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (('"human"', '"perfect"'), "needs a human scenario"),
        (("balaf-average", "oracular-epical"), "reads a stream"),
        (("balaf-average", "by-hand"), "cannot keep up"),
    ],
)
def test_what_cannot_serve_a_room_is_refused_before_any_file_is_made(
    tmp_path, capsys, change, cause
):
    file, record = fruit(tmp_path), tmp_path / "out.balaf"
    file.write_text(file.read_text().replace(*change))
    assert main(["room", str(file), "--host", "127.0.0.1", "--record", str(record)]) == 2
    error = capsys.readouterr().err
    assert cause in error
    assert "fruit.toml, line" in error
    assert not record.exists()


def test_a_taken_port_a_taken_file_and_a_missing_folder_are_named(tmp_path, capsys, hall):
    file = fruit(tmp_path)
    words = ["room", str(file), "--host", "127.0.0.1", "--port"]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main([*words, str(port := taken.getsockname()[1])]) == 2
    assert f"port {port}" in capsys.readouterr().err
    assert main([*words, "0", "--record", str(hall(file).record)]) == 2
    assert "is being written" in capsys.readouterr().err
    assert main([*words, "0", "--record", str(tmp_path / "nowhere" / "out.balaf")]) == 2
    printed = capsys.readouterr()
    assert "cannot be written" in printed.err
    assert not printed.out


@pytest.mark.slow
def test_the_window_starts_without_the_web_server():
    code = (
        "import sys, balaf_gui.cli, balaf_gui.ui.shell.start\n"
        "print({'aiohttp', 'segno', 'ifaddr', 'balaf_gui.room'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"
