"""The web server, on a thread of its own. It listens from when it is made until it is closed."""

import asyncio
import logging
import os
import socket
import sys
import threading
from contextlib import suppress

from aiohttp import web
from aiohttp.http import HttpProcessingError

from balaf_gui.app.room.room import Room
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import why
from balaf_gui.room.addresses import EVERYWHERE, hosts_for
from balaf_gui.room.routes import Routes

USUAL_PORT = 8642
_BACKLOG, _OPEN_FILES = 1024, 8192


class RoomServer:
    def __init__(self, room: Room, host: str | None = None, port: int | None = None) -> None:
        """With no port it takes the room's last one or the usual one, or else any that is free."""
        host = host or os.environ.get("BALAF_ROOM_HOST") or EVERYWHERE
        wanted = (room.roster.port or USUAL_PORT, 0) if port is None else (port,)
        _allow_many_connections()
        self._socket, self._routes = _listen(host, wanted), Routes(room)
        self._room = room  # The routes hold it only weakly.
        room.roster.port = port = self._socket.getsockname()[1]
        self.addresses = [f"http://{each}:{port}/{room.roster.code}" for each in hosts_for(host)]
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        room.turned.connect(self._wake)
        self._thread = threading.Thread(target=self._run, name="balaf-room", daemon=True)
        self._thread.start()

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join(5.0)

    def _wake(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._routes.wake)

    def _run(self) -> None:
        with self._socket, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        log = logging.Logger("balaf.room")
        log.addFilter(_is_ours)
        runner = web.AppRunner(
            self._routes.application(),
            handler_cancellation=True,
            shutdown_timeout=0.1,
            keepalive_timeout=60,
            auto_decompress=False,
            access_log=None,
            logger=log,
        )
        await runner.setup()
        try:
            await web.SockSite(runner, self._socket, backlog=_BACKLOG).start()
            await self._closing.wait()
        finally:
            await runner.cleanup()


def _is_ours(record: logging.LogRecord) -> bool:
    """Bytes that are not HTTP, as from a phone that tries HTTPS first, deserve no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


def _listen(host: str, ports: tuple[int, ...]) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            return socket.create_server((host, port), family=family, backlog=_BACKLOG)
        except (OSError, TypeError) as error:
            cause = why(error).partition(" (while")[0]
    raise BalafError(f"the room cannot listen on {host}, port {ports[0]}: {cause}.")


def _allow_many_connections() -> None:
    """Each phone holds one or two, and macOS allows a process 256 files at first."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < _OPEN_FILES:
            with suppress(ValueError, OSError):
                most = _OPEN_FILES if hard < 0 else min(_OPEN_FILES, hard)
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
