import asyncio
import threading
from concurrent.futures import Future

import pytest

from balaf_gui.recordings.recorder import recording_to
from balaf_gui.room.console import Console
from balaf_gui.room.server import RoomServer


class Hall:
    """What `balaf room` runs, with its loop on a thread of this process."""

    def __init__(self, file, record, port=0):
        self.record, self.loop = record, asyncio.new_event_loop()
        document, self.recorder = recording_to(record, file, file)
        self.console = Console(document, self.recorder, self.loop)
        self.room = self.console.room
        self.server = RoomServer(self.room, "127.0.0.1", port)
        self.console.start()
        self.url = self.server.addresses[0]
        self._thread = threading.Thread(target=self.loop.run_forever)
        self._thread.start()

    def do(self, act):
        done = Future()
        self.loop.call_soon_threadsafe(lambda: done.set_result(act()))
        return done.result(30)

    def close(self):
        if self._thread.is_alive():
            self.do(self.room.close)
            self.server.close()
            self.loop.call_soon_threadsafe(self.loop.stop)
            self._thread.join()
            self.loop.close()
            self.recorder.close()


@pytest.fixture
def hall(tmp_path):
    halls = []

    def opened(file, record="room.balaf", port=0):
        halls.append(Hall(file, tmp_path / record, port))
        return halls[-1]

    yield opened
    for each in halls:
        each.close()
