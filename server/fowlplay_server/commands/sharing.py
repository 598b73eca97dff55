"""How friends reach the rooms on this machine's own server: by a network port, or by a tunnel."""

import asyncio
import secrets
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from math import inf
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from fowlplay_protocol import DEFAULT_PORT
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.folders import PORT_FILE, read_page_access, read_port, write_private
from fowlplay_protocol.replies import Shared
from fowlplay_protocol.requests import THE_PAGE, AskInvite, Share
from fowlplay_server.commands.addresses import own_names, page_addresses
from fowlplay_server.commands.tunnel import Tunnel
from fowlplay_server.net.listener import CannotListen, Listener
from fowlplay_server.net.trust import Trust
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.rooms.timekeeper import note_alive
from fowlplay_server.storage.store import LogEntry, StorageError

PAGE_SECONDS = 300  # for a page to open or come back, since it cannot start the server itself
LOOPBACK_PORTS = range(20_000, 32_768)  # below those that systems give to outgoing connections
_FIRST_PORT = DEFAULT_PORT + 1  # the default one stays free for `fowlplay serve`
_MOST_REMEMBERED = 100  # rooms that are no longer hosted, which may be resumed or have a rematch
_FIRST_PAUSE, _LONGEST_PAUSE = 3, 60  # Cloudflare shuts out whoever asks for too many tunnels
_EXCUSE_SECONDS = 5

_THROUGH_CLOUDFLARE = "The game passes through Cloudflare, which can read it."
_STAY_ON = "This machine must be on, with Fowlplay running, for your friend to move."
_NAME_CHANGES = "If it restarts, the link changes and your friend needs their seat back."
_NEW_NAME = "The link has changed to {}. Give friends who have played their seats back."


class _Hosted(Struct):
    """How a room is hosted. It is stored, so that a restarted server opens the same doors."""

    request: Share
    is_open: bool = True
    is_slow: bool = False  # it has to stay reachable while it rests on disk
    players: list[str] = []
    first_page: str = ""


class _Door(ABC):
    """One way in, which all the rooms that need it share."""

    def __init__(self, listener: Listener, port_file: Path) -> None:
        self._listener, self._port_file = listener, port_file
        self.port: int | None = None
        self.page_seen_at = -inf

    @abstractmethod
    async def open(self, request: Share, is_asked: bool) -> list[str]:
        """Opens it if it is shut, and returns the addresses of its page. Raises `Refusal`.

        `is_asked` means that a person is waiting, and is not just the server's own upkeep.
        """

    async def close(self) -> None:
        if self.port:
            await self._listener.close_port(self.port)
        self.port = None

    async def _listen(self, host: str | None, usual: int, may_move: bool) -> int:
        try:
            port = await self._listener.open(host, usual)
        except CannotListen as error:
            if not may_move:
                raise Refusal(Code.NOT_ALLOWED, str(error)) from None
            return await self._listen(host, 0, may_move=False)
        with suppress(OSError):
            write_private(self._port_file, str(port).encode())
        return port


class _NetworkDoor(_Door):
    """A port on the network: the same as last time, so that links and firewall rules stay valid."""

    _host: str | None = None  # the address that it is open on, or None for all

    async def open(self, request: Share, is_asked: bool) -> list[str]:
        if self.port is None:
            asked = request.port if is_asked else None
            usual = (read_port(self._port_file) or _FIRST_PORT) if asked is None else asked
            may_move = is_asked and asked is None and not request.public_url
            self.port, self._host = await self._listen(request.host, usual, may_move), request.host
        if is_asked and request.port and request.port != self.port:
            reason = f"This machine is already hosting on port {self.port}: leave out --port."
            raise Refusal(Code.NOT_ALLOWED, reason)
        if is_asked and request.host != self._host:
            where = self._host or "all its addresses"
            remedy = f"set FOWLPLAY_LISTEN={self._host}" if self._host else "unset FOWLPLAY_LISTEN"
            reason = f"This machine is already hosting on {where}: {remedy}, or end that game."
            raise Refusal(Code.NOT_ALLOWED, reason)
        if request.public_url:
            self._listener.trusts[self.port] = _tunnels_trust(request.public_url)
            return [request.public_url]
        return page_addresses(self._host, self.port) if is_asked else []


class _TunnelDoor(_Door):
    """A tunnel, with a port of its own so that its visitors never count as this machine."""

    def __init__(self, listener: Listener, folder: Path) -> None:
        super().__init__(listener, folder / "tunnel-port")
        self._tunnel = Tunnel(folder)
        self._pause, self._retry_at = _FIRST_PAUSE, inf

    async def open(self, request: Share, is_asked: bool) -> list[str]:
        tunnel, now = self._tunnel, time.monotonic()
        if self.port is None:
            usual = read_port(self._port_file) or secrets.choice(LOOPBACK_PORTS)
            self.port = await self._listen("127.0.0.1", usual, may_move=True)
            self._listener.trusts[self.port] = Trust(names=(), has_tunnel=True)
            if self.port != usual or not tunnel.is_running:  # or the last server's is taken over
                tunnel.stop()
        if (not tunnel.is_leased or now > self._retry_at) and not tunnel.is_running:
            assert request.tunnel
            tunnel.start(request.tunnel, self.port)
            self._pause, self._retry_at = min(2 * self._pause, _LONGEST_PAUSE), inf
        status = tunnel.renew()
        if status.problem and tunnel.is_leased:
            self._retry_at = min(self._retry_at, now + self._pause)
            raise Refusal(Code.NOT_ALLOWED, status.problem)
        if not (status.page and tunnel.is_leased):
            raise Refusal(Code.UNAVAILABLE, "The tunnel is opening.")
        self._listener.trusts[self.port] = _tunnels_trust(status.page)
        self._pause, self._retry_at = _FIRST_PAUSE, inf
        return [status.page]

    async def close(self) -> None:
        self._tunnel.stop()
        self._pause = _FIRST_PAUSE
        await super().close()


def _tunnels_trust(page: str) -> Trust:
    names = [urlsplit(page).hostname or "", *own_names()]
    return Trust(names=names, page=page, has_tunnel=True)


class Sharing:
    """Keeps a hosted room's door open while the room is in memory, or is a slow game on disk.

    That outlasts the game until its last viewer has left, so a friend whose link dropped on the
    final turn can still come back for the result. A friend's web page needs the door for every
    reload, so it also stays open while one is connected, and for a while after.
    """

    def __init__(self, manager: RoomManager, listener: Listener, folder: Path) -> None:
        self._manager, self._folder = manager, folder
        self._network = _NetworkDoor(listener, folder / PORT_FILE)
        self._tunnel = _TunnelDoor(listener, folder)
        self._changing = asyncio.Lock()
        self._rooms: dict[str, _Hosted] = {}  # the latest last
        self._file, self._stored = folder / "hosting.json", b"{}"
        self._excused_at = -inf
        self._last: dict[_Door, Share] = {}  # what each open door was last asked for
        with suppress(OSError, msgspec.DecodeError):
            self._rooms = msgspec.json.decode(self._file.read_bytes(), type=dict[str, _Hosted])
        manager.listeners.append(self._note_commit)

    async def share(self, request: Share) -> Shared:
        """Hosts a room. One that was hosted across the internet is so again, without the flag."""
        async with self._changing:
            hosted = self._rooms.get(request.room)
            if hosted and _is_remote(hosted.request) and not _is_remote(request):
                request = hosted.request
            request = msgspec.structs.replace(request, secret="")
            hosted, door = hosted or _Hosted(request), self._door(request)
            try:
                pages = await door.open(request, is_asked=True)
            except Refusal as refusal:
                if refusal.code == Code.UNAVAILABLE:
                    self._host(hosted, request)
                elif not hosted.first_page and request.room in self._rooms:
                    del self._rooms[request.room]  # nobody has a link, so it is not tried again
                raise
            self._host(hosted, request)
            hosted.first_page = hosted.first_page or pages[0]
            self._store()
            assert door.port
            return Shared(door.port, pages, _notes(hosted, pages[0]))

    async def share_for_page(self, code: str, asked: AskInvite) -> Shared | None:
        """Returns how friends reach a room, if it is hosted. The page's key hosts it."""
        hosted = self._rooms.get(code)
        if asked.key is not None:
            access = read_page_access(self._folder)
            if not (access and access.opens(code, asked.key)):
                reason = "This page may not host on the network. Open it with `fowlplay web`."
                raise Refusal(Code.NOT_ALLOWED, reason)
            if asked.internet or not hosted:
                wants_tunnel = asked.internet or access.internet
                tunnel = access.cloudflared if wants_tunnel else None
                url = None if tunnel else access.public_url
                return await self.share(Share(code, "", None, access.listen, tunnel, url))
        elif not (hosted and hosted.is_open):
            return None
        return await self.share(hosted.request)

    async def keep_up(self, now: float, pages_ports: set[int], has_page: bool) -> None:
        """Opens the doors that rooms need, also after a restart, and closes the others."""
        async with self._changing:
            for code, hosted in self._rooms.items():
                if hosted.is_open and code == THE_PAGE:
                    access = read_page_access(self._folder)
                    hosted.is_open = has_page and bool(access and access.internet)
                elif not (hosted.is_slow or code in self._manager.rooms):
                    hosted.is_open = False
            for door in (self._network, self._tunnel):
                if door.port in pages_ports:
                    door.page_seen_at = now
                await self._keep_door(door, now)
            self._store()

    async def close(self) -> None:
        """Ends the hosting, so that the next server opens nothing unasked."""
        for hosted in self._rooms.values():
            hosted.is_open = False
        self._store()
        await self._tunnel.close()

    @property
    def has_slow_game(self) -> bool:
        return any(hosted.is_open and hosted.is_slow for hosted in self._rooms.values())

    @property
    def game_in_play(self) -> bool:
        rooms = (self._manager.rooms.get(code) for code, h in self._rooms.items() if h.is_open)
        return any(live and live.room.phase == "playing" for live in rooms)

    def _door(self, request: Share) -> _Door:
        return self._tunnel if request.tunnel else self._network

    def _host(self, hosted: _Hosted, request: Share) -> None:
        if request.tunnel and not hosted.request.tunnel:  # its link so far was the network's
            hosted.first_page = ""
        hosted.request, hosted.is_open = request, True
        self._rooms[request.room], self._last[self._door(request)] = hosted, request
        if live := self._manager.rooms.get(request.room):
            self._note_commit(live)

    async def _keep_door(self, door: _Door, now: float) -> None:
        rooms = {
            code: hosted.request
            for code, hosted in self._rooms.items()
            if hosted.is_open and self._door(hosted.request) is door
        }
        if rooms:
            self._last[door] = [*rooms.values()][-1]
        elif door not in self._last or now - door.page_seen_at > PAGE_SECONDS:
            self._last.pop(door, None)
            return await door.close()
        try:
            for request in rooms.values() or [self._last[door]]:
                await door.open(request, is_asked=False)
        except Refusal:
            if now - self._excused_at > _EXCUSE_SECONDS:
                self._excused_at = now
                await self._excuse({code for code in rooms if self._rooms[code].first_page})

    async def _excuse(self, codes: set[str]) -> None:
        """Counts it as an outage for these rooms and their children, as nobody can reach them."""
        if any(self._rooms[code].is_slow for code in codes):
            await note_alive(self._manager, was_down=True)
        for code, live in list(self._manager.rooms.items()):
            if code in codes or live.room.parent in codes:
                with suppress(Refusal, StorageError):
                    async with self._manager.enter(code) as entered:
                        entered.note_outage()

    def _note_commit(self, live: LiveRoom, entry: LogEntry | None = None) -> None:
        """Notes whether a room is slow. A slow rematch is hosted as its players' last game was."""
        room = live.room
        is_slow = room.due is not None and room.is_listed and room.phase != "over"
        players = sorted(room.people().values())
        if is_slow and room.phase == "playing" and live.code not in self._rooms:
            for last in [hosted for hosted in self._rooms.values() if hosted.players == players]:
                request = msgspec.structs.replace(last.request, room=live.code)
                self._rooms[live.code] = _Hosted(request)
        if hosted := self._rooms.get(live.code):
            hosted.is_slow, hosted.players = is_slow, players

    def _store(self) -> None:
        for code in [code for code, h in self._rooms.items() if not h.is_open][:-_MOST_REMEMBERED]:
            del self._rooms[code]
        if (encoded := msgspec.json.encode(self._rooms)) != self._stored:
            with suppress(OSError):
                write_private(self._file, encoded)
                self._stored = encoded


def _is_remote(request: Share) -> bool:
    return bool(request.tunnel or request.public_url)


def _notes(hosted: _Hosted, page: str) -> list[str]:
    """Returns what the host has to know."""
    has_tunnel = bool(hosted.request.tunnel)
    notes = {
        _NEW_NAME.format(f"{page}#{hosted.request.room}"): has_tunnel
        and hosted.first_page not in ("", page),
        _THROUGH_CLOUDFLARE: has_tunnel,
        _STAY_ON: hosted.is_slow,
        _NAME_CHANGES: hosted.is_slow and has_tunnel,
    }
    return [note for note, applies in notes.items() if applies]
