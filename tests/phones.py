"""Scripted phones, and `balaf room` as a process. All of it stays on loopback."""

import http.client
import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).parent.parent
FRUIT = """format = 1
budget = {budget}
[dataset]
kind = "table"
path = "pool.csv"
test_path = "test.csv"
label = "fruit"
classes = ["apple", "pear"]
[oracle]
kind = "human"
[[learners]]
kind = "{learner}"
"""


def fruit(folder, budget=4, items=24, learner="balaf-average"):
    """Write a human scenario in which the taller half of the fruit are pears."""
    for name, count, shift in (("pool", items, 0), ("test", 10, 0.01)):
        rows = (
            f"{5 + n * 7 % 11 / 5:.1f},{5 + 4 * n / count + shift:.3f},"
            f"{'pear' if 2 * n >= count else 'apple'}\n"
            for n in range(count)
        )
        (folder / f"{name}.csv").write_text("width,height,fruit\n" + "".join(rows))
    (folder / "fruit.toml").write_text(FRUIT.format(budget=budget, learner=learner))
    return folder / "fruit.toml"


def fruit_on(screen):
    return "pear" if float(dict(screen["items"][0]["cells"])["height"]) >= 7 else "apple"


class Phone:
    def __init__(self, url, name=None):
        self.url, self.token = url, None
        if name is not None:
            status, reply = self.request("join", {"name": name})
            assert status == 200, reply
            self.token = reply["token"]

    def request(self, route, body=None, method=None):
        url = urlsplit(self.url)
        assert url.hostname == "127.0.0.1"
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        raw = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection = http.client.HTTPConnection(url.hostname, url.port, timeout=60)
        try:
            method = method or ("GET" if body is None else "POST")
            connection.request(method, f"{url.path}/{route}", raw, headers)
            response = connection.getresponse()
            text = response.read().decode()
            return response.status, json.loads(text) if text.startswith("{") else text
        finally:
            connection.close()

    def card(self):
        status, screen = self.request("card")
        assert status == 200, screen
        return screen

    def answer(self, answer, card=None):
        return self.request("answer", {"card": card or self.card()["card"], "answer": answer})[0]


class RoomProcess:
    def __init__(self, file, *words, port=0):
        command = [sys.executable, "-m", "balaf_gui", "room", file, "--host", "127.0.0.1"]
        self.process = subprocess.Popen(
            [*map(str, (*command, "--port", port, *words))],
            cwd=ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.process.communicate()[1]
        self.port = urlsplit(self.url).port

    def type(self, line, until):
        """Give a command, and return what is said up to a line that holds these words."""
        print(line, file=self.process.stdin, flush=True)
        said = ""
        while until not in said and (more := self.process.stderr.readline()):
            said += more
        return said

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
