"""The web server, on a thread of its own. It listens from when it is made until it is closed."""

import asyncio
import logging
import os
import socket
import sys
import threading
from contextlib import suppress
from functools import partial
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError
from wakepy import keep

from balaf_gui.app.room.room import Room
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import why
from balaf_gui.room.addresses import EVERYWHERE, hosts_for, networks
from balaf_gui.room.routes import Routes

USUAL_PORT = 8642
_BACKLOG, _OPEN_FILES = 1024, 8192


class RoomServer:
    def __init__(
        self,
        room: Room,
        host: str | None = None,
        port: int | None = None,
        *,
        one_network: bool = False,
    ) -> None:
        """With no port it takes the room's last one or the usual one, or else any that is free.

        With no host it listens on all networks, or on the likeliest one until it is moved.
        """
        host = host or os.environ.get("BALAF_ROOM_HOST")
        self._may_move = one_network and not host
        self._host = host or (next(iter(networks())) if one_network else EVERYWHERE)
        wanted = (room.roster.port or USUAL_PORT, 0) if port is None else (port,)
        _allow_many_connections()
        self._room, self._routes = room, Routes(room)  # The routes hold it only weakly.
        self._sockets: asyncio.Queue[socket.socket | None] = asyncio.Queue()
        """The socket to listen on next, or None to listen again at the same place."""
        self._sockets.put_nowait(self._bind(self._host, wanted))
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        self._loop.set_exception_handler(partial(_on_error, self._sockets))
        room.turned.connect(self._wake)
        self._thread = threading.Thread(target=self._run, name="balaf-room", daemon=True)
        self._thread.start()

    @property
    def networks(self) -> dict[str, str]:
        return networks() if self._may_move else {}

    def move(self, host: str) -> None:
        if host != self._host:
            moved = self._bind(host, (self._port, 0))
            self._loop.call_soon_threadsafe(self._sockets.put_nowait, moved)

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join(5.0)

    def _wake(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._routes.wake)

    def _bind(self, host: str, ports: tuple[int, ...]) -> socket.socket:
        bound, roster = _listen(host, ports), self._room.roster
        self._host, self._port = host, bound.getsockname()[1]
        roster.port = self._port
        self.addresses = [f"http://{each}:{self._port}/{roster.code}" for each in hosts_for(host)]
        return bound

    def _run(self) -> None:
        with (
            keep.presenting(on_fail="pass"),
            asyncio.Runner(loop_factory=lambda: self._loop) as run,
        ):
            run.run(self._serve())

    async def _accept(self, runner: web.AppRunner) -> None:
        while True:
            bound = await self._sockets.get()
            for site in runner.sites:
                await site.stop()
            bound = bound or self._bind(self._host, (self._port,))
            await web.SockSite(runner, bound, backlog=_BACKLOG).start()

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
            async with asyncio.TaskGroup() as tasks:
                accepting = tasks.create_task(self._accept(runner))
                await self._closing.wait()
                accepting.cancel()
        finally:
            await runner.cleanup()


def _on_error(
    sockets: asyncio.Queue[socket.socket | None],
    loop: asyncio.AbstractEventLoop,
    context: dict[str, Any],
) -> None:
    """Windows closes the listening socket if one phone resets while it is being accepted."""
    if context["message"] == "Accept failed on a socket":
        sockets.put_nowait(None)
    else:
        loop.default_exception_handler(context)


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
