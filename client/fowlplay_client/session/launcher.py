"""Takes a player to a room: gets them in, invites their friends, and remembers the seat."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from fowlplay_client import (
    Client,
    DuelState,
    Invite,
    PartyState,
    Refusal,
    Room,
    UnknownState,
    Unreachable,
)
from fowlplay_client.library.compatibility import require_known_game
from fowlplay_client.session.addresses import is_loopback, network_addresses
from fowlplay_client.session.identities import Identities
from fowlplay_client.session.link_watch import watching_link
from fowlplay_client.session.local_server import local_server
from fowlplay_client.session.open_room import OpenRoom, command_line
from fowlplay_client.session.profile import (
    Bookmark,
    Identity,
    ProfileError,
    edit_profile,
    read_profile,
)
from fowlplay_client.session.recording import Recording, load
from fowlplay_client.session.tasks import in_background
from fowlplay_protocol.coach import ReviewPage
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.errors import Code
from fowlplay_protocol.replies import RoomSummary, ServerInfo

CLIENT_ERRORS = (Refusal, Unreachable, ProfileError)
"""What an usher and a visit raise. The text of each is a sentence for the player."""

_MOST_BOOKMARKS = 20


class Launcher(Identities):
    async def info(self) -> ServerInfo:
        async with self.connect() as client:
            return await client.info()

    async def rooms(self) -> list[RoomSummary]:
        async with self.connect() as client:
            return await client.rooms()

    async def recording(self, invite: Invite) -> Recording:
        async with self.connect(invite) as client:
            standing = await client.peek(invite.code)
            require_known_game(standing.game)
            if standing.phase != "over" or invite.code == PUBLIC_ISLAND:
                watch = command_line("watch", invite)
                raise Refusal(Code.NOT_ALLOWED, f"That game is not over. To watch it: {watch}")
            return Recording(invite.code, await client.history(invite.code), standing.seat)

    async def find_recording(self, text: str) -> Recording:
        """From the file of that name if there is one, and otherwise by invite."""
        path = Path(text.strip().strip("\"'"))
        with suppress(ValueError):
            if not os.path.exists(os.path.expanduser(path)):  # noqa: PTH110, PTH111 - never raises
                invite = Invite.parse(text)
                return await self.recording(invite)
        return await in_background(lambda: load(path))

    async def review(self, invite: Invite) -> AsyncIterator[ReviewPage]:
        async with self.connect(invite) as client:
            async for page in client.review(invite.code):
                yield page

    async def play(self, breed: str | None, **options: Any) -> OpenRoom:
        """A duel against the computer."""
        return await self._opened(
            self.server,
            lambda client: client.create_duel(self._breed(breed), opponent="computer", **options),
        )

    async def learn(self) -> OpenRoom:
        """The guided first duel, which is a real one against the easy computer."""
        with edit_profile() as profile:
            profile.guided = True
        # With lobbed shots a first hit can take thirty turns, even on the coach's advice.
        opened = await self.play(
            "plain", computer_breed="plain", level="easy", shot="lane", clock=None
        )
        opened.guided = True
        return opened

    async def open_duel(self, breed: str | None, **options: Any) -> OpenRoom:
        """A duel that waits for somebody on the same server."""
        return await self._opened(
            self.server, lambda client: client.create_duel(self._breed(breed), **options)
        )

    async def quick_match(
        self,
        breed: str | None,
        rules: str = "classic",
        on_link: Callable[[bool], object] = lambda connected: None,
    ) -> OpenRoom:
        """Waits for a rival. Cancel it to leave the queue."""

        async def wait(client: Client) -> Room[DuelState]:
            with watching_link(client, on_link):
                return await client.quick_match(self._breed(breed), rules)

        return await self._opened(self.server, wait)

    async def rematch(self, opened: OpenRoom) -> OpenRoom:
        """The next duel: a player offers it or takes it, and a spectator follows it."""
        room, client = opened.room, opened.client
        same = [Identity(opened.server, client.name, client.player, client.token)]
        if room.seat is None and (rematch := room.rematch):
            return await self._opened(opened.server, lambda c: c.watch(rematch.next), same)
        host = opened.server is None and bool(
            opened.invites
        )  # the friend's way in has to stay open
        after = await self._opened(
            opened.server, lambda c: c.rematch(room.code), same, host=host, rival=_rival(room)
        )
        after.remarks.clear()
        return after

    async def host_duel(
        self, breed: str | None, port: int | None = None, **options: Any
    ) -> OpenRoom:
        return await self._opened(
            self.server,
            lambda client: client.create_duel(self._breed(breed), **options),
            host=True,
            port=port,
        )

    async def host_island(self, port: int | None = None, **options: Any) -> OpenRoom:
        return await self._opened(
            self.server, lambda client: client.create_island(**options), host=True, port=port
        )

    async def host_party(self, port: int | None = None, **options: Any) -> OpenRoom:
        return await self._opened(
            self.server, lambda client: client.create_party(**options), host=True, port=port
        )

    async def run_party(self, **options: Any) -> OpenRoom:
        """A party for this player and the computer."""
        return await self._opened(self.server, lambda client: client.create_party(**options))

    async def run_island(self, **options: Any) -> OpenRoom:
        """An island for this player alone."""
        return await self._opened(self.server, lambda client: client.create_island(**options))

    async def watch(self, invite: Invite | None = None) -> OpenRoom:
        invite = invite or Invite(None, PUBLIC_ISLAND)
        server = self._server_of(invite)
        return await self._for_lookup(server)._opened(server, lambda c: c.watch(invite.code))

    async def join(self, invite: Invite, breed: str | None = None) -> OpenRoom:
        """Takes a seat, or returns to one."""
        server, code = self._server_of(invite), invite.code
        marked = [b for b in read_profile().bookmarks if (b.server, b.code) == (server, code)]

        async def take_seat(client: Client) -> Room[Any]:
            require_known_game((await client.peek(code)).game)  # a seat could start the game
            return await client.join(code, self._breed(breed))

        try:
            identities = await self._choose_identity(server, code, {b.player for b in marked})
            host = any(b.hosted and b.player == i.player for b in marked for i in identities)
            return await self._opened(server, take_seat, identities, host=host)
        except Refusal as refusal:
            if refusal.code == Code.NO_SUCH_ROOM and marked:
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

        async def can_resume(bookmark: Bookmark) -> bool:
            if identity := identities.get(bookmark.player):
                try:
                    async with asyncio.timeout(3), self._connect_as(identity) as client:
                        standing = await client.peek(bookmark.code)
                    if standing.phase != "over" and standing.seat is not None:
                        return not standing.present
                except (Unreachable, TimeoutError):
                    return True  # its server may be back by the time it is picked
                except Refusal as refusal:
                    if refusal.code == Code.BAD_TOKEN:
                        return False  # kept, as another server may have that address for now
                    if refusal.code != Code.NO_SUCH_ROOM:
                        return True
            _forget(bookmark)
            return False

        newest_first = profile.bookmarks[::-1]
        waiting = await asyncio.gather(*map(can_resume, newest_first))
        return [bookmark for bookmark, keep in zip(newest_first, waiting, strict=True) if keep]

    async def resume(self, bookmark: Bookmark) -> OpenRoom:
        launcher = Launcher(bookmark.server, None, self.ca_file)
        return await launcher.join(Invite(bookmark.server, bookmark.code))

    def _breed(self, chosen: str | None) -> str | None:
        """The one picked last time, unless one is picked now."""
        return chosen or (None if self.bot else read_profile().breed)

    async def _opened(
        self,
        server: str | None,
        enter: Callable[[Client], Awaitable[Room[Any]]],
        identities: list[Identity] | None = None,
        host: bool = False,
        port: int | None = None,
        rival: str | None = None,
    ) -> OpenRoom:
        stack = AsyncExitStack()
        try:
            known = self._identities(server) if identities is None else identities
            client = await self._sign_in(stack, server, known)
            opened = OpenRoom(server, client, await enter(client), stack, remarks=self._remarks)
            self._remarks = []
            if isinstance(opened.room.state, UnknownState):
                require_known_game(opened.room.state.game)
            if host and opened.room.state.phase != "over":
                await _invite(opened, server, port)
            if opened.room.seat is not None and not self.bot:
                _remember(opened, server, _rival(opened.room) or rival)
        except BaseException:
            await stack.aclose()
            raise
        return opened


async def _invite(opened: OpenRoom, server: str | None, port: int | None) -> None:
    code = opened.room.code
    if server is not None:
        opened.invites = [Invite(server, code)]
        if is_loopback(urlsplit(server).hostname or ""):
            opened.remarks.append("That server's address works on this machine only.")
        return
    opened.invites = [Invite(None, code)]
    only = os.environ.get("FOWLPLAY_LISTEN") or None
    try:
        port = await opened.client.share(code, (await local_server()).secret, port, only)
    except Refusal:
        await opened.close()
        raise
    hosts = [f"[{only}]" if ":" in only else only] if only else network_addresses()
    opened.invites = [Invite(f"ws://{host}:{port}", code) for host in hosts or ["127.0.0.1"]]
    opened.remarks.append(
        f"Listening on {only or 'the network'}, port {port}, until this game is over."
        if hosts
        else f"Listening on port {port}, but this machine is on no network."
    )


def _rival(room: Room[Any]) -> str | None:
    """Returns the name of the other player in a duel, if there is one."""
    chickens = room.state.chickens if isinstance(room.state, DuelState) else []
    return next((c.name for seat, c in enumerate(chickens) if c and seat != room.seat), None)


def _remember(opened: OpenRoom, server: str | None, rival: str | None) -> None:
    state, code, player = opened.room.state, opened.room.code, opened.client.player
    title = "Island party" if isinstance(state, PartyState) else "Island"
    if isinstance(state, DuelState):
        title = f"Duel against {rival}" if rival else "Duel that you host"
    opened.bookmark = Bookmark(server, code, player, title, hosted=bool(opened.invites))
    with edit_profile() as profile:
        if isinstance(state, DuelState) and (mine := state.chickens[opened.room.seat or 0]):
            profile.breed = mine.breed if state.ply < 2 else profile.breed  # not on resuming
        others = [b for b in profile.bookmarks if (b.code, b.player) != (code, player)]
        profile.bookmarks = [*others, opened.bookmark][-_MOST_BOOKMARKS:]


def _forget(bookmark: Bookmark) -> None:
    with edit_profile() as profile:
        profile.bookmarks = [b for b in profile.bookmarks if b != bookmark]
