"""Opens rooms for a player: connects, enters, makes a host's invites and stores a bookmark."""

import asyncio
import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from fowlplay_client import Client, Invite, Refusal, Room, Unreachable
from fowlplay_client.library.invite import page_url, server_url
from fowlplay_client.session.identities import Identities
from fowlplay_client.session.local_server import local_server
from fowlplay_client.session.open_room import OpenRoom, command_line
from fowlplay_client.session.profile import Bookmark, Identity, ProfileError, read_profile
from fowlplay_client.session.recording import Recording
from fowlplay_protocol.addresses import is_loopback
from fowlplay_protocol.coach import ReviewPage
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.errors import Code
from fowlplay_protocol.progress import Progress
from fowlplay_protocol.replies import RoomSummary, ServerInfo, State
from fowlplay_protocol.social import Rating

_LINK_SECONDS = 5

CLIENT_ERRORS = (Refusal, Unreachable, ProfileError)
"""What opening or using a room can raise. The text of each is a sentence for the player."""


class Reach(NamedTuple):
    """How friends are to reach a room that this player hosts."""

    port: int | None = None
    internet: bool = False
    public_url: str | None = None

    def check(self, server: str | None) -> None:
        if self.internet and (self.public_url or self.port is not None):
            raise ValueError("--internet makes its own link: leave out --public-url and --port.")
        if self.internet and server:
            raise ValueError(
                "Cloudflare's tunnel is for this machine's own server, not for another."
            )


class Launcher(Identities, ABC):
    kept: Sequence[OpenRoom] = ()  # the rooms that this terminal's player has stepped out of
    progress: Progress | None = None  # as `OwnGames` last heard it, for the menus

    def kept_room(self, invite: Invite) -> OpenRoom | None:
        """Returns the kept room for an invite. Joining it afresh would make a second player."""
        here = (o for o in self.kept if o.server == self.server_of(invite) and o.client.connected)
        return next((opened for opened in here if opened.holds(invite.code)), None)

    @abstractmethod
    def room_class(self, state: State) -> type[OpenRoom]:
        """Returns the class for a game's rooms. `GameLauncher` looks it up in the list of games."""

    @abstractmethod
    async def restore(self, opened: OpenRoom, bookmark: Bookmark) -> None:
        """Brings back whatever ended with the terminal that stored this bookmark."""

    async def info(self, invite: Invite | None = None) -> ServerInfo:
        async with self.connect(invite) as client:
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
            history = await client.history(invite.code)
            return Recording(invite.code, history, standing.seat, self.server_of(invite))

    async def review(self, invite: Invite) -> AsyncIterator[ReviewPage]:
        async with self.connect(invite) as client:
            async for page in client.review(invite.code):
                yield page

    async def retry(self, recording: Recording, ply: int) -> OpenRoom:
        """Opens a win that the player missed in that duel, as a puzzle."""
        return await self.open(recording.server, lambda client: client.retry(recording.code, ply))

    async def create(
        self,
        create: Callable[..., Awaitable[Room[Any]]],
        host: bool = False,
        port: int | None = None,
        internet: bool = False,
        public_url: str | None = None,
        **options: Any,
    ) -> OpenRoom:
        """Opens a new room with a method such as `Client.create_duel`. A host gets invites."""
        (reach := Reach(port, internet, public_url)).check(self.server)
        return await self.open(self.server, partial(create, **options), host=host, reach=reach)

    async def watch(self, invite: Invite | None = None) -> OpenRoom:
        invite = invite or Invite(None, PUBLIC_ISLAND)
        server = self.server_of(invite)
        return await self._for_lookup(server).open(server, lambda c: c.watch(invite.code))

    async def join(
        self, invite: Invite, breed: str | None = None, identity: Identity | None = None
    ) -> OpenRoom:
        """Takes a seat, or returns to one."""
        if kept := self.kept_room(invite):
            return kept
        server, code = self.server_of(invite), invite.code
        marked = [b for b in read_profile().bookmarks if (b.server, b.code) == (server, code)]

        left_behind: list[Bookmark] = []

        async def take_seat(client: Client) -> Room[Any]:
            standing = await client.peek(code)
            left_behind.extend(
                b for b in marked if b.player == client.player and not standing.present
            )
            return await client.join(code, await self.breed(client, breed))

        try:
            players = {b.player for b in marked}
            identities = (
                [identity] if identity else await self._choose_identity(server, code, players)
            )
            host = any(b.hosted and b.player == i.player for b in marked for i in identities)
            opened = await self.open(server, take_seat, identities, host=host)
        except Refusal as refusal:
            if refusal.code == Code.NO_SUCH_ROOM and marked:
                raise Refusal(refusal.code, "The server no longer has that game.") from None
            if refusal.code == Code.ROOM_FULL:
                watch = command_line("watch", Invite(server, code))
                hint = f"{refusal.message.rstrip('.')}, but you can watch: {watch}"
                raise Refusal(refusal.code, hint) from None
            raise
        for bookmark in left_behind:
            await self.restore(opened, bookmark)
        return opened

    async def breed(self, client: Client, chosen: str | None) -> str | None:
        """Returns the chosen breed, or else the player's last one if this server has it."""
        if chosen or self.bot or (last := read_profile().breed) in (None, "plain"):
            return chosen
        return last if any(breed.name == last for breed in (await client.info()).breeds) else None

    async def open(
        self,
        server: str | None,
        enter: Callable[[Client], Awaitable[Room[Any]]],
        identities: list[Identity] | None = None,
        host: bool = False,
        reach: Reach | None = None,
    ) -> OpenRoom:
        stack = AsyncExitStack()
        try:
            known = self._identities(server) if identities is None else identities
            client = await self._sign_in(stack, server, known)
            room = await enter(client)
            opened = self.room_class(room.state)(server, client, room, stack, remarks=self._remarks)
            self._remarks = []
            if host and opened.room.state.phase != "over":
                await _invite(opened, server, reach)
            if opened.room.seat is not None and not self.bot:
                opened.remember()
        except BaseException:
            await stack.aclose()
            raise
        return opened


async def _invite(opened: OpenRoom, server: str | None, reach: Reach | None) -> None:
    """Gives a host their invites. With no `reach` the room is not new, and is hosted as before."""
    code, client = opened.room.code, opened.client
    port, internet, public_url = reach or Reach()
    if server is not None:
        link = public_url or (await client.invitation(code, page_url(server))).links[0]
        opened.invites = [Invite(server := server_url(link.partition("#")[0]), code)]
        if is_loopback(urlsplit(server).hostname or ""):
            opened.remarks.append("That server's address works on this machine only.")
        return
    opened.invites = [Invite(None, code)]
    secret, only = (await local_server()).secret, os.environ.get("FOWLPLAY_LISTEN") or None
    tunnel = cloudflared() if internet else None
    try:
        shared = await client.share(code, secret, port, only, tunnel, public_url)
    except Refusal as refusal:
        if reach or opened.room.state.phase == "waiting":
            await opened.close()
            raise
        opened.invites = [Invite(server_url((await local_server()).url), code)]
        opened.remarks.append(f"Friends cannot reach this game for now. {refusal}")
        return
    opened.invites = [Invite(server_url(page), code) for page in shared.pages]
    first = urlsplit(shared.pages[0])
    if public_url:
        opened.remarks.append(f"Your tunnel has to lead to port {shared.port} of this machine.")
    elif first.port == shared.port:
        where = only or "the network"
        opened.remarks.append(
            f"Listening on port {shared.port}, but this machine is on no network."
            if is_loopback(first.hostname or "") and not only
            else f"Listening on {where}, port {shared.port}, until this game is over."
        )
    opened.remarks += shared.notes
    if first.scheme == "https":
        opened.connection.callback(asyncio.create_task(_follow_link(opened)).cancel)


async def _follow_link(opened: OpenRoom) -> None:
    """Tells the host when a tunnel that has failed comes back under another name."""
    while opened.room.state.phase != "over":
        await asyncio.sleep(_LINK_SECONDS)
        with suppress(Refusal, Unreachable):
            now = await opened.client.invitation(opened.room.code, opened.link.partition("#")[0])
            if now.links[0] != opened.link and now.notes:
                opened.invites = [Invite.parse(now.links[0])]
                opened.tell(now.notes[0])


def cloudflared() -> str:
    """Returns the program as this terminal's PATH has it. The server's may be older."""
    return str(Path(found).absolute()) if (found := shutil.which("cloudflared")) else "cloudflared"


async def best_and_own(client: Client, rules: str) -> list[Rating]:
    """Returns the best ratings, followed by the player's own if it is not among them."""
    best = await client.leaderboard(rules)
    if any(rating.name == client.name for rating in best):
        return best
    return best + [rating for rating in (await client.record()).ratings if rating.rules == rules]


async def played_rules(client: Client, usual: str | None, own_first: bool = True) -> str:
    """Returns the rule set for a leaderboard: one that the player is rated in, or anybody is.

    Among those, `usual` comes first, and then the server's order, which starts with classic.
    """
    names = sorted((each.name for each in (await client.info()).rules), key=lambda n: n != usual)
    own = {rating.rules for rating in (await client.record()).ratings} if own_first else set()
    for name in names:
        if name in own or (not own and await client.leaderboard(name, most=1)):
            return name
    return names[0]
