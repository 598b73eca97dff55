"""This machine's own server: started by a client that needs it, and gone when none does."""

import asyncio
import os
import secrets
import time
from contextlib import suppress
from math import inf
from pathlib import Path

import msgspec

from fowlplay_protocol import DEFAULT_PORT
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.folders import (
    ADDRESS_FILE,
    LOOPBACK_PORT_FILE,
    PAGE_FILE,
    PORT_FILE,
    LocalAddress,
    read_page_access,
    read_port,
    write_private,
)
from fowlplay_protocol.replies import Shared
from fowlplay_protocol.requests import Share
from fowlplay_server.commands.addresses import own_names, page_addresses
from fowlplay_server.commands.startup import open_service, own_folder, stop_signal
from fowlplay_server.games import GAMES
from fowlplay_server.limits import Limits
from fowlplay_server.net.listener import CannotListen, Listener
from fowlplay_server.net.service import Service
from fowlplay_server.net.session import Owner
from fowlplay_server.net.trust import Trust

_IDLE_SECONDS = 4
_PAGE_SECONDS = 300  # for a page to open or come back, since it cannot start the server itself
_LOOPBACK_PORTS = range(20_000, 32_768)  # below those that systems give to outgoing connections
_FIRST_PORT = DEFAULT_PORT + 1  # the default one stays free for `fowlplay serve`


class Sharing:
    """Listens on the network for as long as a hosted room is in memory.

    That outlasts the game until its last viewer has left, so a friend whose link dropped on the
    final turn can still come back for the result. A friend's web page needs the port for every
    reload, so the port also stays open while one is connected, and for a while after.
    """

    def __init__(self, service: Service, listener: Listener, folder: Path) -> None:
        self._listener = listener
        self._service = service
        self._folder = folder
        self._rooms: set[str] = set()
        self._opening = asyncio.Lock()
        self._port: int | None = None
        self._host: str | None = None  # the address that the port is open on, or None for all
        self._page_seen_at = -inf

    async def share(self, request: Share) -> Shared:
        async with self._opening:
            try:
                if self._port is None:
                    self._port = await self._listen(request.host, request.port)
                    self._host = request.host
            except CannotListen as error:
                raise Refusal(Code.NOT_ALLOWED, str(error)) from None
        if request.port and request.port != self._port:
            reason = f"This machine is already hosting on port {self._port}: leave out --port."
            raise Refusal(Code.NOT_ALLOWED, reason)
        if request.host != self._host:
            where = self._host or "all its addresses"
            remedy = f"set FOWLPLAY_LISTEN={self._host}" if self._host else "unset FOWLPLAY_LISTEN"
            reason = f"This machine is already hosting on {where}: {remedy}, or end that game."
            raise Refusal(Code.NOT_ALLOWED, reason)
        self._rooms.add(request.room)
        return Shared(self._port)

    async def network_pages(self, code: str, key: str | None) -> list[str]:
        """Returns where friends find the page, if the room is hosted. The page's key hosts it."""
        if key is not None:
            access = read_page_access(self._folder)
            if not (access and access.opens(code, key)):
                reason = "This page may not host on the network. Open it with `fowlplay web`."
                raise Refusal(Code.NOT_ALLOWED, reason)
            if code not in self._rooms:
                await self.share(Share(code, key, host=access.listen))
        return page_addresses(self._host, self._port) if self._port and code in self._rooms else []

    def note_pages(self, ports: set[int], now: float) -> None:
        """Takes note of the ports at which web pages are connected."""
        if self._port in ports:
            self._page_seen_at = now

    async def close_unused_port(self, now: float) -> None:
        async with self._opening:
            self._rooms &= self._service.manager.rooms.keys()
            if self._port and not self._rooms and now - self._page_seen_at > _PAGE_SECONDS:
                await self._listener.close_port(self._port)
                self._port = None

    @property
    def game_in_play(self) -> bool:
        rooms = self._service.manager.rooms
        return any(code in rooms and rooms[code].room.phase == "playing" for code in self._rooms)

    async def _listen(self, host: str | None, asked: int | None) -> int:
        """Opens a port, the same as last time, so that invites and firewall rules stay valid."""
        usual = read_port(self._folder / PORT_FILE) or _FIRST_PORT
        try:
            port = await self._listener.open(host, usual if asked is None else asked)
        except CannotListen:
            if asked is not None:
                raise
            port = await self._listener.open(host, 0)
        with suppress(OSError):
            write_private(self._folder / PORT_FILE, str(port).encode())
        return port


async def serve_locally(folder: Path) -> None:
    address_file, limits = folder / ADDRESS_FILE, Limits()
    with own_folder(folder):
        secret = _secret(folder / "secret")
        address_file.unlink(missing_ok=True)  # left by a server that was killed
        for game in GAMES:
            game.start_on_demand(folder)
        async with open_service(folder, limits, "full") as service:
            listener = Listener(service, Trust(names=own_names()))
            sharing = Sharing(service, listener, folder)
            service.context.owner = Owner(secret, folder, sharing.share, sharing.network_pages)
            stop = stop_signal()
            url = f"ws://127.0.0.1:{await _listen_on_loopback(listener, folder)}"
            write_private(address_file, msgspec.json.encode(LocalAddress(url, secret, os.getpid())))

            needed_at, page_seen_at = time.monotonic(), -inf
            while not stop.is_set():
                await asyncio.sleep(0.2)
                now, ports = time.monotonic(), listener.browsers_ports()
                sharing.note_pages(ports, now)
                await sharing.close_unused_port(now)
                if service.sessions:
                    needed_at = now
                if ports:
                    page_seen_at = now
                # A friend across the network cannot start it again, so it waits for them.
                patience = limits.away_seconds if sharing.game_in_play else _IDLE_SECONDS
                awaits_page = now - page_seen_at < _PAGE_SECONDS or _is_page_opening(folder)
                if now - needed_at > patience and not awaits_page:
                    break

            address_file.unlink(missing_ok=True)
            await listener.shut_down()


async def _listen_on_loopback(listener: Listener, folder: Path) -> int:
    """Opens the same port as in every run. A stand-in for a busy one is not remembered."""
    usual = read_port(file := folder / LOOPBACK_PORT_FILE)
    try:
        port = await listener.open("127.0.0.1", usual or secrets.choice(_LOOPBACK_PORTS))
    except CannotListen:
        port = await listener.open("127.0.0.1", 0)
    if usual is None:
        write_private(file, str(port).encode())
    return port


def _is_page_opening(folder: Path) -> bool:
    """Says whether `fowlplay web` has run lately, so that its page may be on the way."""
    try:
        return abs(time.time() - (folder / PAGE_FILE).stat().st_mtime) < _PAGE_SECONDS
    except OSError:
        return False


def _secret(path: Path) -> str:
    """Returns the owner's secret. It is kept, so a client can ask again after a restart."""
    if not (path.exists() and path.read_text()):
        write_private(path, secrets.token_urlsafe(32).encode())
    return path.read_text()
