"""Takes a player to a room: picks the server and the identity, and remembers the seat."""

import asyncio
import getpass
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from fowlplay_client import Client, DuelState, Invite, Refusal, Room, Unreachable, connect
from fowlplay_client.addresses import is_loopback, network_addresses
from fowlplay_client.own_server import hosting_port, own_server
from fowlplay_client.profile import Bookmark, Identity, ProfileError, edit_profile, read_profile
from fowlplay_client.recording import Recording
from fowlplay_client.visit import Visit, command_line
from fowlplay_protocol.coach import ReviewPage
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.errors import Code
from fowlplay_protocol.replies import RoomSummary, ServerInfo
from fowlplay_protocol.text import clean_name

TROUBLE = (Refusal, Unreachable, ProfileError)
"""What an usher and a visit raise. The text of each is a sentence for the player."""

_MOST_BOOKMARKS = 20


@dataclass
class Usher:
    server: str | None = None  # None is this machine's own
    name: str | None = None
    ca_file: Path | None = None
    bot: bool = False  # a bot leaves the person's own name and unfinished games alone
    _remarks: list[str] = field(default_factory=list)

    @property
    def player_name(self) -> str:
        return self.name or read_profile().name or _login_name()

    @asynccontextmanager
    async def connect(self, invite: Invite | None = None) -> AsyncIterator[Client]:
        """To the invite's server, or else to the player's."""
        server = self._server_of(invite) if invite else self.server
        async with AsyncExitStack() as stack:
            yield await self._greet(stack, server, self._identities(server))

    async def info(self) -> ServerInfo:
        async with self.connect() as client:
            return await client.info()

    async def rooms(self) -> list[RoomSummary]:
        async with self.connect() as client:
            return await client.rooms()

    async def recording(self, invite: Invite) -> Recording:
        async with self.connect(invite) as client:
            standing = await client.peek(invite.code)
            if standing.phase != "over" or invite.code == PUBLIC_ISLAND:
                watch = command_line("watch", invite)
                raise Refusal(Code.NOT_ALLOWED, f"That game is not over. To watch it: {watch}")
            return Recording(invite.code, await client.history(invite.code), standing.seat)

    async def review(self, invite: Invite) -> AsyncIterator[ReviewPage]:
        async with self.connect(invite) as client:
            async for page in client.review(invite.code):
                yield page

    async def play(self, breed: str | None, **options: Any) -> Visit:
        """A duel against the computer."""
        return await self._visit(
            self.server, lambda client: client.create_duel(breed, opponent="computer", **options)
        )

    async def open_duel(self, breed: str | None, **options: Any) -> Visit:
        """A duel that waits for somebody on the same server."""
        return await self._visit(self.server, lambda client: client.create_duel(breed, **options))

    async def host_duel(self, breed: str | None, port: int | None = None, **options: Any) -> Visit:
        return await self._visit(
            self.server, lambda client: client.create_duel(breed, **options), host=True, port=port
        )

    async def host_island(self, port: int | None = None, **options: Any) -> Visit:
        return await self._visit(
            self.server, lambda client: client.create_island(**options), host=True, port=port
        )

    async def run_island(self, **options: Any) -> Visit:
        """An island for this player alone."""
        return await self._visit(self.server, lambda client: client.create_island(**options))

    async def watch(self, invite: Invite | None = None) -> Visit:
        invite = invite or Invite(None, PUBLIC_ISLAND)
        return await self._visit(self._server_of(invite), lambda client: client.watch(invite.code))

    async def join(self, invite: Invite, breed: str | None = None) -> Visit:
        """Takes a seat, or returns to one."""
        server, code = self._server_of(invite), invite.code
        marked = [b for b in read_profile().bookmarks if (b.server, b.code) == (server, code)]
        try:
            identities = await self._choose_identity(server, code, {b.player for b in marked})
            host = any(b.hosted and b.player == i.player for b in marked for i in identities)
            return await self._visit(server, lambda c: c.join(code, breed), identities, host=host)
        except Refusal as refusal:
            if refusal.code == Code.NO_SUCH_ROOM and marked:
                _forget(marked)
                raise Refusal(refusal.code, "The server no longer has that game.") from None
            if refusal.code == Code.ROOM_FULL:
                watch = command_line("watch", Invite(server, code))
                hint = f"{refusal.message.rstrip('.')}, but you can watch: {watch}"
                raise Refusal(refusal.code, hint) from None
            raise

    async def unfinished(self) -> list[Bookmark]:
        """The games to resume, newest first. Those found to be over are forgotten."""
        profile = read_profile()
        identities = {identity.player: identity for identity in profile.identities}

        async def is_waiting_for_us(bookmark: Bookmark) -> bool:
            if identity := identities.get(bookmark.player):
                try:
                    async with asyncio.timeout(3), self._as(identity) as client:
                        standing = await client.peek(bookmark.code)
                    if standing.phase != "over" and standing.seat is not None:
                        return not standing.present
                except (Unreachable, TimeoutError):
                    return True  # its server may be back by the time it is picked
                except Refusal as refusal:
                    if refusal.code not in (Code.BAD_TOKEN, Code.NO_SUCH_ROOM):
                        return True
            _forget([bookmark])
            return False

        newest_first = profile.bookmarks[::-1]
        waiting = await asyncio.gather(*map(is_waiting_for_us, newest_first))
        return [bookmark for bookmark, keep in zip(newest_first, waiting, strict=True) if keep]

    async def resume(self, bookmark: Bookmark) -> Visit:
        usher = Usher(bookmark.server, None, self.ca_file)
        return await usher.join(Invite(bookmark.server, bookmark.code))

    async def _visit(
        self,
        server: str | None,
        enter: Callable[[Client], Awaitable[Room[Any]]],
        identities: list[Identity] | None = None,
        host: bool = False,
        port: int | None = None,
    ) -> Visit:
        stack = AsyncExitStack()
        try:
            known = self._identities(server) if identities is None else identities
            client = await self._greet(stack, server, known)
            visit = Visit(server, client, await enter(client), stack, remarks=self._remarks)
            self._remarks = []
            if host and visit.room.state.phase != "over":
                await _invite(visit, server, port)
            if visit.room.seat is not None and not self.bot:
                _remember(visit, server)
        except BaseException:
            await stack.aclose()
            raise
        return visit

    async def _choose_identity(
        self, server: str | None, code: str, marked: set[str]
    ) -> list[Identity]:
        """Who to be in this room, or nobody yet. Two terminals of one person are two players."""
        named = self._identities(server)
        others = [i for i in read_profile().identities if i.player in marked and i not in named]
        outside, inside, free_seat = [], [], False
        for identity in named if self.name else named + others:
            try:
                async with self._as(identity) as client:
                    standing = await client.peek(code)
            except Refusal as refusal:
                if refusal.code != Code.BAD_TOKEN:
                    raise
                self._drop(identity)
                continue
            if standing.seat is not None and not standing.present:
                return [identity]
            free_seat = standing.free_seat
            if standing.seat is not None:
                inside.append(identity)
            elif identity in named:
                outside.append(identity)
        return (outside if free_seat else inside + outside)[:1]

    async def _greet(
        self, stack: AsyncExitStack, server: str | None, identities: list[Identity]
    ) -> Client:
        """Connects as the first of `identities` that the server knows, or else as a new one."""
        name, new = self.player_name, None
        for identity in identities:
            try:
                client = await stack.enter_async_context(self._as(identity))
                break
            except Refusal as refusal:
                if refusal.code != Code.BAD_TOKEN:
                    raise
                self._drop(identity)
        else:
            client = await stack.enter_async_context(
                connect(server or _own_url, name, ca_file=self.ca_file)
            )
            new = Identity(server, name, client.player, client.token)
        with edit_profile() as profile:
            if self.name and not self.bot:
                profile.name = self.name
            profile.identities += [new] if new else []
        return client

    def _as(self, identity: Identity) -> AbstractAsyncContextManager[Client]:
        server = identity.server or _own_url
        return connect(server, identity.name, token=identity.token, ca_file=self.ca_file)

    def _identities(self, server: str | None) -> list[Identity]:
        name = self.player_name
        return [i for i in read_profile().identities if (i.server, i.name) == (server, name)]

    def _drop(self, identity: Identity) -> None:
        with edit_profile() as profile:
            profile.identities = [i for i in profile.identities if i != identity]
        self._remarks = ["That server no longer knows you, so you start afresh there."]

    def _server_of(self, invite: Invite) -> str | None:
        if invite.server is None:
            return self.server
        parts = urlsplit(invite.server)
        host = parts.netloc.rpartition(":")[0]
        is_here = is_loopback(host) or host in network_addresses()
        if is_here and parts.port and parts.port == hosting_port():
            return None  # our own join line, pasted here
        return invite.server


async def _own_url() -> str:
    return (await own_server()).url


async def _invite(visit: Visit, server: str | None, port: int | None) -> None:
    code = visit.room.code
    if server is not None:
        visit.invites = [Invite(server, code)]
        if is_loopback(urlsplit(server).hostname or ""):
            visit.remarks.append("That server's address works on this machine only.")
        return
    visit.invites = [Invite(None, code)]
    only = os.environ.get("FOWLPLAY_LISTEN") or None
    try:
        port = await visit.client.share(code, (await own_server()).secret, port, only)
    except Refusal:
        await visit.close()
        raise
    hosts = [f"[{only}]" if ":" in only else only] if only else network_addresses()
    visit.invites = [Invite(f"ws://{host}:{port}", code) for host in hosts or ["127.0.0.1"]]
    visit.remarks.append(
        f"Listening on {only or 'the network'}, port {port}, until this game is over."
        if hosts
        else f"Listening on port {port}, but this machine is on no network."
    )


def _remember(visit: Visit, server: str | None) -> None:
    state, code, player = visit.room.state, visit.room.code, visit.client.player
    title = "Island"
    if isinstance(state, DuelState):
        rivals = [c.name for seat, c in enumerate(state.chickens) if c and seat != visit.room.seat]
        title = f"Duel against {rivals[0]}" if rivals else "Duel that you host"
    visit.bookmark = Bookmark(server, code, player, title, hosted=bool(visit.invites))
    with edit_profile() as profile:
        others = [b for b in profile.bookmarks if (b.code, b.player) != (code, player)]
        profile.bookmarks = [*others, visit.bookmark][-_MOST_BOOKMARKS:]


def _forget(bookmarks: list[Bookmark]) -> None:
    with edit_profile() as profile:
        profile.bookmarks = [b for b in profile.bookmarks if b not in bookmarks]


def _login_name() -> str:
    with suppress(OSError, KeyError, ImportError, ValueError):
        return clean_name(getpass.getuser()[:20], 20).capitalize()
    return "Player"
