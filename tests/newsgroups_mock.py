"""A tiny made-up archive in the layout of 20 Newsgroups, and a loopback server for it."""

import hashlib
import io
import tarfile
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

from balaf_gui.datasets import DOWNLOADS, newsgroups
from balaf_gui.datasets.newsgroups import GROUPS


def posts():
    for part in ("train", "test"):
        for index, group in enumerate(GROUPS):
            for number in range(6):
                topic = "abcdefghijklmnopqrst"[index] * 3
                text = (
                    f"From: someone@example.org\nSubject: On {topic} <b>\n\n"
                    f"Café {topic} {'more ' * number}I x9. "
                    f"Write to a.b@example.org {part}{topic}{'z' * number}\n"
                )
                yield f"20news-bydate-{part}/{group}/{number + 8}", text


def archive():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in reversed(list(posts())):
            info = tarfile.TarInfo(name)
            info.size = len(text)
            tar.addfile(info, io.BytesIO(text.encode("latin-1")))
    return packed.getvalue()


@contextmanager
def served(monkeypatch, content, checksum=None, status=200):
    """Points the newsgroups download at a server of our own."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        file = replace(
            newsgroups.DOWNLOAD.files[0],
            url=f"http://127.0.0.1:{server.server_port}/archive",
            sha256=checksum or hashlib.sha256(content).hexdigest(),
        )
        monkeypatch.setitem(DOWNLOADS, "newsgroups", replace(newsgroups.DOWNLOAD, files=(file,)))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        try:
            yield DOWNLOADS["newsgroups"]
        finally:
            server.shutdown()
            thread.join()
