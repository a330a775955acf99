import gc
import json
import os
import socket
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from balaf_gui.app.room import roster
from balaf_gui.core.events import ABSTAIN
from balaf_gui.recordings import file
from balaf_gui.recordings.opening import load
from balaf_gui.room import addresses, routes, server
from balaf_gui.room.rates import RateLimit
from tests.helpers import from_gallery
from tests.phones import Phone, fruit, fruit_on
from tests.room.conftest import Hall


def test_a_closed_room_is_freed(tmp_path):
    opened = Hall(fruit(tmp_path), tmp_path / "room.balaf")
    assert Phone(opened.url, "a").answer("pear") == 200
    opened.close()
    room = weakref.ref(opened.room)
    del opened
    gc.collect()
    assert room() is None


def test_bad_requests_get_their_cause_and_change_nothing(hall, tmp_path):
    room = hall(fruit(tmp_path))
    phone, other, stranger = Phone(room.url, "a"), Phone(room.url, "b"), Phone(room.url)
    card, before = phone.card()["card"], room.record.read_bytes()
    lost = Phone(room.url[:-1] + "0")
    stranger.token = "made-up"
    cases = [
        (lost, "join", {"name": "x"}, 404, "code"),
        (lost, "", None, 404, "code"),
        (stranger, "card", None, 401, "token"),
        (stranger, "answer", {"card": card, "answer": "pear"}, 401, "token"),
        (other, "answer", {"card": card, "answer": "pear"}, 409, "not yours"),
        (phone, "answer", {"card": "nonsense", "answer": "pear"}, 409, "not yours"),
        *(
            (phone, "answer", {"card": card, "answer": a}, 400, "class")
            for a in ("fig", 0, ["pear"])
        ),
        (phone, "answer", {"card": card}, 400, '"answer"'),
        (phone, "answer", {"card": [card], "answer": None}, 400, '"card"'),
        *((phone, "answer", raw, 400, "JSON") for raw in (b"", b"{", b"[]", b"\xff", b"[" * 4000)),
        (phone, "answer", b" " * 5000, 413, "4,096"),
        *((stranger, "join", {"name": n}, 400, "name") for n in (" ", 7, None, "x" * 81, "\ud800")),
        *((stranger, "join", {"name": "x", "key": k}, 400, "key") for k in ("", 7, ["k"])),
        *((stranger, "join", {"code": c}, 400, "code") for c in ("", "aaaaaa", 7, {})),
        (phone, "undo", {"card": card}, 409, "latest"),
        (phone, "undo", {}, 400, '"card"'),
        (stranger, "undo", {"card": card}, 401, "token"),
        (phone, "pool.csv", None, 404, "Not Found"),
        (phone, "../pool.csv", None, 404, "Not Found"),
        (phone, "join", None, 405, "Method"),
    ]
    for who, route, body, status, cause in cases:
        got, reply = who.request(route, body)
        assert (got, cause in reply["error"]) == (status, True), (route, body)
    assert room.record.read_bytes() == before
    assert room.room.people == {"a": 1, "b": 2}
    assert phone.card()["card"] == card


def test_an_answer_is_synced_before_its_reply_and_counts_once(hall, tmp_path, monkeypatch):
    room, synced, sync = hall(fruit(tmp_path)), [], os.fsync
    phone = Phone(room.url, "a")
    card = phone.card()["card"]
    monkeypatch.setattr(os, "fsync", lambda fd: (sync(fd), synced.append(os.fstat(fd))))
    assert phone.answer(None, card) == 200
    written = room.record.stat()
    assert (written.st_ino, written.st_size) in [(each.st_ino, each.st_size) for each in synced]
    following = phone.card()["card"]
    assert (phone.answer(None, card), phone.answer("pear", card)) == (200, 409)
    assert phone.card()["card"] == following != card
    (entry,) = file.read(room.record)[0].entries[1:]
    assert (entry.labeller, entry.answer) == ("a", None)


def test_a_full_disk_acknowledges_nothing_until_it_has_room(hall, tmp_path, monkeypatch):
    room = hall(fruit(tmp_path))
    phone = Phone(room.url, "a")
    card = phone.card()["card"]

    def full(fd):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert [phone.answer("pear", card) for _ in range(2)] == [503, 503]
        assert "no space left" in room.room.fault
    assert phone.answer("pear", card) == 200
    assert file.read(room.record)[0].answers == 1


def test_a_card_holds_no_truth_no_row_and_nothing_of_others(hall, tmp_path):
    room = hall(fruit(tmp_path))
    first = Phone(room.url, "Someone Else")
    first.answer("pear")
    screen = Phone(room.url, "b").card()
    assert screen.pop("classes") == ["apple", "pear"]
    for word in ("apple", "pear", "Someone", "pool.csv", "Line"):
        assert word not in json.dumps(screen)
    assert screen["map"]["marks"] == []
    assert screen["map"]["dots"] == sorted(screen["map"]["dots"], key=lambda dot: dot[0])


def test_a_removed_person_leaves_no_trace_and_the_rest_keep_their_answers(hall, tmp_path):
    room = hall(fruit(tmp_path, budget=6, items=6))
    gone, stays = Phone(room.url, "Zebedee"), Phone(room.url, "Ann")
    for phone in (gone, gone, gone, gone, stays, stays, stays, stays):
        phone.answer(fruit_on(phone.card()))
    open_card = stays.card()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(gone.request, f"card?after={open_card['version']}")
        room.do(lambda: room.console.command("remove Zebedee"))
        assert waiting.result(20)[0] == 401
    assert stays.answer(fruit_on(open_card), open_card["card"]) == 200
    room.close()
    assert not [path for path in tmp_path.iterdir() if b"Zebedee" in path.read_bytes()]
    header, *rows = (tmp_path / "pool.csv").read_text().splitlines()
    (tmp_path / "pool.csv").write_text("\n".join([header, *reversed(rows)]))
    people = load(room.record).replay.people
    assert list(load(room.record, hides_names=True).replay.people) == ["Person 2"]
    assert (list(people), len(people["Ann"].standing)) == (["Ann"], 5)
    assert all(reply == (item < 3) for item, reply in people["Ann"].standing.items())


def test_limits_on_people_and_rates_spare_those_who_are_in(hall, tmp_path, monkeypatch):
    monkeypatch.setattr(roster, "MAX_PEOPLE", 2)
    monkeypatch.setattr(routes, "PER_ADDRESS", (0.001, 5))
    monkeypatch.setattr(routes, "PER_PERSON", (0.001, 3))
    room = hall(fruit(tmp_path))
    eager, calm, late = Phone(room.url, "a"), Phone(room.url, "b"), Phone(room.url)
    assert late.request("join", {"name": "c"}) == (
        403,
        {"error": "The room is full: it takes 2 people."},
    )
    lost = Phone(room.url[:-1] + "0")
    assert [lost.request("")[0] for _ in range(3)] == [404, 404, 429]
    assert late.request("")[0] == 429  # Or a refusal would tell a wrong code from the right one.
    assert [eager.request("card")[0] for _ in range(4)] == [200, 200, 200, 429]
    assert calm.answer("pear") == 200


def joined(url, **body):
    phone = Phone(url)
    status, reply = phone.request("join", body)
    assert status == 200, reply
    phone.token = reply["token"]
    return phone


def test_a_key_or_a_personal_code_brings_the_same_person_back(hall, tmp_path):
    room = hall(scenario := fruit(tmp_path))
    screen = joined(room.url, name="Ann", key="k1").card()
    assert joined(room.url, name="Ann", key="k2").card()["name"] == "Ann 2"
    room.do(lambda: room.room.lock(True))
    room.close()
    room = hall(scenario)
    for body in (
        {"name": "Other", "key": "k1"},
        {"code": f" {screen['code'].upper()}", "key": "k3"},
        {"name": "Ann", "key": "k3"},
        {"code": screen["code"]},
    ):
        again = joined(room.url, **body).card()
        assert again | {"version": 0} == screen | {"version": 0}
    assert Phone(room.url).request("join", {"code": screen["code"], "key": "k2"})[0] == 400
    assert Phone(room.url).request("join", {"name": "Ann", "key": "k4"})[0] == 403
    assert room.room.people == {"Ann": 1, "Ann 2": 2}
    assert screen["code"] not in room.record.read_text()


def test_a_number_never_passes_to_somebody_else(hall, tmp_path):
    room = hall(scenario := fruit(tmp_path))
    _, second, third = (Phone(room.url, name) for name in "abc")
    assert (third.answer(None), second.answer(None)) == (200, 200)
    room.do(lambda: room.console.command("remove c"))
    assert Phone(room.url, "d").card()["alias"] == "Person 4"
    room.close()
    roster.roster_beside(room.record).unlink()
    newcomer = Phone(hall(scenario).url, "e")
    assert newcomer.answer(None) == 200
    people = load(room.record, hides_names=True).replay.people
    assert list(people) == ["Person 2", newcomer.card()["alias"]] == ["Person 2", "Person 3"]


def test_a_slip_is_taken_back_once_and_costs_no_budget(hall, tmp_path):
    room = hall(scenario := fruit(tmp_path, budget=2))
    phone, other = Phone(room.url, "a"), Phone(room.url, "b")
    first = phone.card()["card"]
    phone.answer(None)
    slip = phone.card()
    phone.answer("pear")
    other.answer(None)
    assert phone.card()["last"] == {"card": slip["card"], "answer": "pear"}
    assert phone.request("undo", {"card": first})[0] == 409
    assert other.request("undo", {"card": slip["card"]})[0] == 409
    for _ in range(2):
        status, again = phone.request("undo", {"card": slip["card"]})
        assert (status, again["card"], again["progress"]) == (200, slip["card"], [2, 2])
        assert file.read(room.record)[0].answers == 2
        room.close()
        phone.url = (room := hall(scenario)).url
    assert phone.answer("apple", slip["card"]) == 200
    assert phone.card()["kind"] == "verdict"
    heard = [step.query for step in load(room.record).replay.log(0)]
    assert [(query.labeller, query.reply == 0) for query in heard][1:] == [
        ("b", False),
        ("a", True),
    ]


def test_taking_back_passes_over_an_answer_whose_row_was_deleted(hall, tmp_path):
    room = hall(scenario := fruit(tmp_path))
    phone, table = Phone(room.url, "a"), tmp_path / "pool.csv"
    phone.answer("apple")
    height = dict(phone.card()["items"][0]["cells"])["height"]
    phone.answer(None)
    room.close()
    whole = table.read_text()
    table.write_text("".join(row for row in whole.splitlines(True) if f",{height}" not in row))
    phone.url = (room := hall(scenario)).url
    last = phone.card()["last"]
    assert (last["answer"], phone.request("undo", last)[0]) == ("apple", 200)
    assert phone.answer("pear", last["card"]) == 200
    assert [*load(room.record).replay.people["a"].standing.values()] == [1]
    table.write_text(whole)
    assert [*load(room.record).replay.people["a"].standing.values()] == [ABSTAIN, 1]


def test_answers_are_set_aside_and_brought_back_and_stay_in_the_file(hall, tmp_path):
    room = hall(scenario := fruit(tmp_path))
    careless, careful = Phone(room.url, "a"), Phone(room.url, "b")
    for phone in (careless, careful, careless):
        phone.answer("pear")
    before, card = load(room.record).replay.log(0), careless.card()["card"]
    room.do(lambda: room.console.command("aside a"))
    room.close()
    careless.url = (room := hall(scenario)).url
    assert load(room.record).replay.log(0) == before[1:2]
    assert file.read(room.record)[0].answers == 3
    assert ("aside" in careless.card()["message"], careless.answer("pear", card)) == (True, 409)
    room.do(lambda: room.console.command("back a"))
    assert load(room.record).replay.log(0) == before
    assert careless.card()["card"] == card


def test_the_shapes_games_new_examples_reach_a_phone(hall):
    room = hall(from_gallery("18").path)
    phone, counts, data = Phone(room.url, "a"), [], room.room.activity.run.data
    while (screen := phone.card())["card"]:
        counts.append(len(screen["new_examples"]))
        item = room.room.roster.find(phone.token).item
        is_unclear = data.groups[data.pool.groups[item]] == "ambiguous"
        phone.answer(None if is_unclear else data.classes[data.pool.labels[item]])
    assert counts == sorted(counts)
    assert counts[0] == 0 < counts[-1]


def test_a_room_listens_again_after_windows_has_closed_its_socket(hall, tmp_path):
    room = hall(fruit(tmp_path))
    phone, loop, listened = Phone(room.url, "a"), room.server._loop, threading.Event()
    bind = room.server._bind
    room.server._bind = lambda *place: (bind(*place), listened.set())[0]
    fault = {"message": "Accept failed on a socket", "exception": ConnectionResetError()}
    loop.call_soon_threadsafe(loop.call_exception_handler, fault)
    assert listened.wait(20)
    assert phone.answer("pear") == 200


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has one loopback address")
def test_the_window_listens_only_on_the_chosen_network(hall, tmp_path, monkeypatch):
    room = hall(fruit(tmp_path)).room
    monkeypatch.delenv("BALAF_ROOM_HOST")
    monkeypatch.setattr(server, "networks", lambda: {"127.0.0.2": "cable", "127.0.0.1": "Wi-Fi"})
    with closing(server.RoomServer(room, port=0, one_network=True)) as listener:
        assert listener.addresses[0].startswith("http://127.0.0.2:")
        with pytest.raises(ConnectionError):
            socket.create_connection(("127.0.0.1", port := room.roster.port))
        listener.move("127.0.0.1")
        assert Phone(listener.addresses[0], "a").answer("pear") == 200
        with pytest.raises(ConnectionError):
            socket.create_connection(("127.0.0.2", port))


def test_a_bucket_refills_at_its_rate():
    now = SimpleNamespace(seconds=0.0)
    limit = RateLimit(2, 3, lambda: now.seconds)
    assert [limit.allows("a") for _ in range(4)] == [True, True, True, False]
    now.seconds = 1.0
    assert [limit.allows("a") for _ in range(3)] == [True, True, False]


@pytest.mark.parametrize(
    ("interfaces", "hosts"),
    [
        (
            {
                "lo": "127.0.0.1",
                "docker0": "172.17.0.1",
                "eth0": "169.254.3.4",
                "wlan0": "10.1.2.3",
            },
            ["10.1.2.3", "172.17.0.1", "169.254.3.4"],
        ),
        ({"utun3": "10.8.0.2", "en0": "192.168.1.9"}, ["192.168.1.9", "10.8.0.2"]),
        (
            {"Hyper-V Virtual Ethernet": "172.20.0.1", "Wi-Fi": "192.0.2.7"},
            ["192.0.2.7", "172.20.0.1"],
        ),
        *(
            ({vpn: "10.8.0.2", "Intel Wi-Fi 6": "10.1.2.3"}, ["10.1.2.3", "10.8.0.2"])
            for vpn in (
                "Cisco AnyConnect Secure Mobility Client Virtual Miniport Adapter",
                "PANGP Virtual Ethernet Adapter",
                "Fortinet Virtual Ethernet Adapter",
            )
        ),
        ({"lo": "127.0.0.1", "eth0": ("fe80::1", 0, 2)}, ["127.0.0.1"]),
    ],
)
def test_the_address_comes_from_the_list_of_interfaces(monkeypatch, interfaces, hosts):
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)])
        for name, ip in interfaces.items()
    ]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    assert addresses.hosts_for(addresses.EVERYWHERE) == hosts
