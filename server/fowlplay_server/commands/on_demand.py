"""This machine's own server: started by a client that needs it, and gone when none does."""

import asyncio
import os
import secrets
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from fowlplay_protocol import DEFAULT_PORT
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.folders import ADDRESS_FILE, PORT_FILE, LocalAddress
from fowlplay_protocol.replies import Shared
from fowlplay_protocol.requests import Share
from fowlplay_server.commands.startup import open_service, own_folder, stop_signal
from fowlplay_server.games import GAMES
from fowlplay_server.limits import Limits
from fowlplay_server.net.listener import CannotListen, Listener
from fowlplay_server.net.service import Service
from fowlplay_server.net.session import Owner
from fowlplay_server.net.trust import Trust

_IDLE_SECONDS = 4
_FIRST_PORT = DEFAULT_PORT + 1  # the default one stays free for `fowlplay serve`


class Hosting:
    """Listens on the network for as long as a hosted room is in memory.

    That outlasts the game until its last viewer has left, so a friend whose link dropped on the
    final turn can still come back for the result.
    """

    def __init__(self, service: Service, listener: Listener, folder: Path) -> None:
        self._listener = listener
        self._service = service
        self._port_file = folder / PORT_FILE
        self._rooms: set[str] = set()
        self._opening = asyncio.Lock()
        self._port: int | None = None
        self._host: str | None = None  # the address that the port is open on, or None for all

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

    async def close_unused_port(self) -> None:
        async with self._opening:
            self._rooms &= self._service.manager.rooms.keys()
            if self._port and not self._rooms:
                await self._listener.close_port(self._port)
                self._port = None

    @property
    def game_in_play(self) -> bool:
        rooms = self._service.manager.rooms
        return any(code in rooms and rooms[code].room.phase == "playing" for code in self._rooms)

    async def _listen(self, host: str | None, asked: int | None) -> int:
        """Opens a port, the same as last time, so that invites and firewall rules stay valid."""
        usual = _FIRST_PORT
        with suppress(OSError, ValueError):
            usual = int(self._port_file.read_text())
        try:
            port = await self._listener.open(host, usual if asked is None else asked)
        except CannotListen:
            if asked is not None:
                raise
            port = await self._listener.open(host, 0)
        with suppress(OSError):
            self._port_file.write_text(str(port))
        return port


async def serve_locally(folder: Path) -> None:
    address_file, limits = folder / ADDRESS_FILE, Limits()
    with own_folder(folder):
        secret = _secret(folder / "secret")
        address_file.unlink(missing_ok=True)  # left by a server that was killed
        for game in GAMES:
            game.start_on_demand(folder)
        # A laptop loses power more often than a server, and has few commits to pay for.
        async with open_service(folder, limits, "full") as service:
            listener = Listener(service, Trust())
            hosting = Hosting(service, listener, folder)
            service.context.owner = Owner(secret, folder, hosting.share)
            stop = stop_signal()
            url = f"ws://127.0.0.1:{await listener.open('127.0.0.1', 0)}"
            _write_private(
                address_file, msgspec.json.encode(LocalAddress(url, secret, os.getpid()))
            )

            needed_at = time.monotonic()
            while not stop.is_set():
                await asyncio.sleep(0.2)
                await hosting.close_unused_port()
                if service.sessions:
                    needed_at = time.monotonic()
                # A friend across the network cannot start it again, so it waits for them.
                patience = limits.away_seconds if hosting.game_in_play else _IDLE_SECONDS
                if time.monotonic() - needed_at > patience:
                    break

            address_file.unlink(missing_ok=True)
            await listener.shut_down()


def _secret(path: Path) -> str:
    """Returns the owner's secret. It is kept, so a client can ask again after a restart."""
    if not (path.exists() and path.read_text()):
        _write_private(path, secrets.token_urlsafe(32).encode())
    return path.read_text()


def _write_private(path: Path, data: bytes) -> None:
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)
    draft.write_bytes(data)
    draft.replace(path)
