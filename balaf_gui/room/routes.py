"""The room's routes. They check what HTTP brings, and leave every rule to the `Room`."""

import asyncio
import hmac
import json
import weakref
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic_core import to_json

from balaf_gui.app.room.cards import Screen
from balaf_gui.app.room.room import Room
from balaf_gui.app.room.roster import Refusal, RefusedError
from balaf_gui.room.page import PAGE, POLICY, WRONG_ADDRESS
from balaf_gui.room.rates import RateLimit

MAX_BODY = 4096
PER_PERSON, PER_ADDRESS = (30, 200), (200, 2000)
"""Requests a second, and at once. Only those with no valid token count towards their address."""
_LONGEST_WAIT, _SLOWEST_BODY = 25, 10
_MAX_WAITS = 8
"""The most long-polling requests that one person may have open."""
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Server": "BALAF",
}


class Routes:
    def __init__(self, room: Room) -> None:
        # aiohttp caches handlers for good, and they must not keep a closed room's data.
        self._room: Room = weakref.proxy(room)
        self._people, self._strangers = RateLimit(*PER_PERSON), RateLimit(*PER_ADDRESS)
        self._news = asyncio.Event()
        self._waits: Counter[str] = Counter()

    def application(self) -> web.Application:
        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            response = await self._guarded(request, handler)
            if response.status == 404 and "text/html" in request.headers.get("Accept", ""):
                response = self._html(WRONG_ADDRESS, 404)
            response.headers.update(_HEADERS)
            return response

        app = web.Application(middlewares=[guard], client_max_size=MAX_BODY)
        app.add_routes(
            [
                web.get("/{code}", self._front),
                web.get("/{code}/", self._front),
                web.post("/{code}/join", self._join),
                web.get("/{code}/card", self._card),
                web.post("/{code}/answer", self._answer),
                web.post("/{code}/undo", self._undo),
            ]
        )
        return app

    def wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    async def _guarded(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """The rate is checked before the code, so that a refusal tells nothing about a guess."""
        roster = self._room.roster
        member = roster.find(_token(request))
        limit, key = (self._people, member.name) if member else (self._strangers, request.remote)
        if not limit.allows(key):
            return _refusal(429, f"Too many requests: at most {limit.rate:g} a second.")
        code = request.path.removeprefix("/").partition("/")[0].lower()
        if not hmac.compare_digest(code.encode(errors="replace"), roster.code.encode()):
            return _refusal(404, "There is no room with that code. Check the address.")
        try:
            return await handler(request)
        except RefusedError as error:
            return _refusal(error.kind, error.cause)
        except web.HTTPRequestEntityTooLarge:
            return _refusal(413, f"The body is too large: at most {MAX_BODY:,} bytes.")
        except web.HTTPClientError as error:
            return _refusal(error.status, f"{error.reason}.")

    async def _front(self, request: web.Request) -> web.Response:
        return self._html(PAGE, 200)

    def _html(self, page: str, status: int) -> web.Response:
        headers = {"Content-Security-Policy": POLICY}
        return web.Response(text=page, status=status, content_type="text/html", headers=headers)

    async def _join(self, request: web.Request) -> web.Response:
        body = await _body(request)
        sent = [body.get(part) for part in ("name", "key", "code")]
        return await self._in_room(lambda: {"token": self._room.join(*sent)})

    async def _card(self, request: web.Request) -> web.Response:
        """With `?after=VERSION` it waits a while for the room to turn to something else."""
        token = self._known_token(request)
        if request.query.get("after") == self._room.version:
            if self._waits[token] >= _MAX_WAITS:
                return _refusal(429, "Too many pages are open for this person.")
            self._waits[token] += 1
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_LONGEST_WAIT):
                        await self._news.wait()
            finally:
                self._waits[token] -= 1
        return await self._in_room(lambda: self._room.screen(token), token)

    async def _answer(self, request: web.Request) -> web.Response:
        """The reply holds what `GET card` would give next, which saves the phone a request."""
        token, body = self._known_token(request), await _body(request)
        if not isinstance(body.get("card"), str) or "answer" not in body:
            cause = 'The body needs the "card" as it was given, and an "answer".'
            raise RefusedError(Refusal.INVALID, cause)
        return await self._in_room(lambda: self._room.answer(token, body["card"], body["answer"]))

    async def _undo(self, request: web.Request) -> web.Response:
        token, card = self._known_token(request), (await _body(request)).get("card")
        if not isinstance(card, str):
            raise RefusedError(Refusal.INVALID, 'The body needs the "card" as it was given.')
        return await self._in_room(lambda: self._room.undo(token, card))

    def _known_token(self, request: web.Request) -> str:
        if self._room.roster.find(token := _token(request)) is None:
            cause = "The token is missing or not known here. Join the room."
            raise RefusedError(Refusal.STRANGER, cause)
        return token

    async def _in_room(self, act: Callable[[], Screen], token: str = "") -> web.Response:
        """Act on the application's thread, and reply once the result is on disk."""
        room, done = self._room, Future[Screen]()
        room.require_open()  # That thread is then waiting for the server to end.

        def run() -> None:
            if not done.set_running_or_notify_cancel():
                return
            try:
                result = act()
            except Exception as error:
                done.set_exception(error)
            else:
                room.when_saved(
                    lambda no: done.set_exception(no) if no else done.set_result(result), token
                )

        room.loop.call_soon_threadsafe(run)
        # The standard encoder would take longer over a map's dots than choosing the card did.
        return web.json_response(body=to_json(await asyncio.wrap_future(done)))


def _token(request: web.Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def _body(request: web.Request) -> dict[str, Any]:
    if (request.content_length or 0) > MAX_BODY:
        raise web.HTTPRequestEntityTooLarge(MAX_BODY, request.content_length or 0)
    try:
        async with asyncio.timeout(_SLOWEST_BODY):
            body = json.loads(await request.read())
    except TimeoutError:
        raise web.HTTPRequestTimeout from None
    except (ValueError, RecursionError, web.RequestPayloadError):
        body = None
    if not isinstance(body, dict):
        raise RefusedError(Refusal.INVALID, "The body is not a JSON object.")
    return body


def _refusal(status: int, cause: str) -> web.Response:
    headers = {"Retry-After": "1"} if status in (429, 503) else {}
    return web.json_response({"error": cause}, status=status, headers=headers)
