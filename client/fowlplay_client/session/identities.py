"""Who a player is on each server: picks the token to connect with, and keeps new ones.

A token is never deleted. A server that refuses it may only have borrowed the address, or have been
started on the wrong data, and the token is the player's only way back to their name and ratings.
"""

import base64
import getpass
import re
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import msgspec

from fowlplay_client import Client, Invite, Refusal, Unreachable, connect
from fowlplay_client.library.invite import page_url, server_url
from fowlplay_client.session.addresses import network_addresses
from fowlplay_client.session.local_server import local_ports, local_server
from fowlplay_client.session.profile import (
    MOST_BOOKMARKS,
    Bookmark,
    Identity,
    Profile,
    ProfileError,
    edit_profile,
    read_profile,
    save_warning,
)
from fowlplay_protocol.addresses import is_loopback
from fowlplay_protocol.codes import DEVICE_CODE_LENGTH, device_link, read_code
from fowlplay_protocol.errors import Code
from fowlplay_protocol.text import clean_name, name_key

_RECENT_SERVERS = 8
_KEY_PREFIX = "fowlplay-key-1:"
_STARTING_AFRESH = "That server no longer knows you, so you start afresh. Your old key is kept."


@dataclass
class Identities:
    server: str | None = None  # None is this machine's own
    name: str | None = None
    ca_file: Path | None = None
    bot: bool = False  # a bot leaves the person's own name and unfinished games alone
    _remarks: list[str] = field(default_factory=list)
    # A bot is known by its file's stem, because its name depends on what else is in its folder.
    bot_file: str | None = field(default=None, kw_only=True)

    @property
    def player_name(self) -> str:
        return self.name or read_profile().name or _login_name()

    @property
    def shown_name(self) -> str:
        """The player's name, or the one that this server's operator has given them instead."""
        known = self._identities(self.server)
        return (known[0].renamed if known else None) or self.player_name

    @asynccontextmanager
    async def connect(
        self, invite: Invite | None = None, afresh: bool = True
    ) -> AsyncIterator[Client]:
        """Connects for a look-up, to the invite's server or else to the player's.

        One that is about the player passes `afresh=False`: a newcomer's answer would be wrong.
        """
        server = self.server_of(invite)
        chosen = self._for_lookup(server)
        async with AsyncExitStack() as stack:
            yield await chosen._sign_in(stack, server, chosen._identities(server), afresh)

    def connect_again(
        self, server: str | None, client: Client
    ) -> AbstractAsyncContextManager[Client]:
        """Opens another connection as that client's player."""
        return self._connect_as(Identity(server, client.name, client.player, client.token))

    async def switch_to(self, server: str | None, name: str | None) -> None:
        """Changes server or name, once that server has accepted that name."""
        changed = replace(self, server=server, name=name)
        async with AsyncExitStack() as stack:
            await changed._sign_in(stack, server, changed._identities(server))
            self.server, self.name = server, name

    async def export_identity(self) -> str:
        """Returns a key with which to be this player on another machine. It is a password."""
        server = self._reachable_server()
        async with self.connect(afresh=False) as client:
            key = msgspec.json.encode([server, client.token])
        return _KEY_PREFIX + base64.urlsafe_b64encode(key).decode()

    async def device_link(self) -> str:
        """Returns a link that makes another device this player. It works once, for ten minutes."""
        server = self._reachable_server()
        async with self.connect(afresh=False) as client:
            return device_link(page_url(server), await client.device_code())

    def _reachable_server(self) -> str:
        if self.server is None:
            raise ValueError(
                "Choose a server first: this machine's own cannot be reached from another."
            )
        return self.server

    async def import_identity(self, text: str) -> Identity:
        """Becomes the player of a key, a device code or its link, once their server agrees.

        A host's code for a seat gives only that: a bookmark, and an identity to go with it.
        """
        page, _, typed = "".join(text.split()).rpartition("#/code/")
        code, token = read_code(typed.rstrip("."), DEVICE_CODE_LENGTH), None
        if code:
            server = self.server_of(Invite(server_url(page) if page else None, code))
        else:
            server, token = _read_key(text)
        url = server or _local_url
        async with connect(url, "", token=token, code=code, ca_file=self.ca_file) as client:
            room = client.only_room
            identity = Identity(server, client.name, client.player, client.token, room=room)
        with edit_profile() as profile:
            # It comes first, so it is preferred, but a seat's goes after all the whole ones.
            others = (i for i in profile.identities if i != identity)
            profile.identities = sorted([identity, *others], key=lambda i: bool(i.room))
            if room:
                seat = Bookmark(server, room, identity.player)
                profile.bookmarks = [*profile.bookmarks, seat][-MOST_BOOKMARKS:]
            else:
                profile.name = identity.name
            if server:
                _note_server(profile, server)
        if warning := save_warning():
            raise ProfileError(f"{warning} Keep that key: it has not been stored.")
        if not room:
            self.server, self.name = server, identity.name
        return identity

    async def _choose_identity(
        self, server: str | None, code: str, marked: set[str]
    ) -> list[Identity]:
        """Returns the identity with which to join a room, or none if a new one is needed.

        Two terminals of one person are two players, so a seat that is in use is not taken over.
        """
        named = self._identities(server)
        known = read_profile().identities
        others = [i for i in known if i.player in marked and i not in named and not i.room]
        seats = [i for i in known if (i.server, i.room) == (server, code)]
        outside, inside, free_seat = [], [], False
        for identity in named + ([] if self.name else others) + seats:
            try:
                async with self._connect_as(identity) as client:
                    standing = await client.peek(code)
            except Refusal as refusal:
                if refusal.code != Code.BAD_TOKEN:
                    raise
                continue
            if standing.seat is not None and not standing.present:
                return [identity]
            free_seat = standing.free_seat
            if standing.seat is not None:
                inside.append(identity)
            elif identity in named:
                outside.append(identity)
        if named and not (inside or outside):
            self._remarks = [_STARTING_AFRESH]
        return (outside if free_seat else inside + outside)[:1]

    async def _sign_in(
        self,
        stack: AsyncExitStack,
        server: str | None,
        identities: list[Identity],
        afresh: bool = True,
    ) -> Client:
        """Connects as the first of `identities` that the server knows, or else as a new one."""
        name, own = self.player_name, server or await local_server()
        for identity in identities:
            try:
                client = await stack.enter_async_context(self._connect_as(identity))
                break
            except Refusal as refusal:
                if refusal.code != Code.BAD_TOKEN:
                    raise
        else:
            if identities and not afresh:
                reason = (
                    f"That server does not know you as {name}. Your key is kept for one that does."
                )
                raise Refusal(Code.BAD_TOKEN, reason)
            client = await stack.enter_async_context(
                connect(server or _local_url, name, ca_file=self.ca_file, bot=self.bot)
            )
            identity = Identity(
                server, name, client.player, client.token, self.bot, bot_file=self.bot_file
            )
            if identities:
                self._remarks = [_STARTING_AFRESH]
        # Only a server that ran throughout has held its port, and may be sent its owner's secret.
        if server is None and own != await local_server():
            raise Unreachable("This machine's server stopped just then. Try again.")
        with edit_profile() as profile:
            if self.name and not self.bot:
                profile.name = self.name
            if server and not self.bot:
                _note_server(profile, server)
            if not identities:
                profile.identities.append(identity)
            elif identity != identities[0]:  # next time, try it before those that were refused
                profile.identities = [identity, *(i for i in profile.identities if i != identity)]
            if identities:
                profile.identities = [_as_known(i, client) for i in profile.identities]
        return client

    def _connect_as(self, identity: Identity) -> AbstractAsyncContextManager[Client]:
        server = identity.server or _local_url
        return connect(server, identity.name, token=identity.token, ca_file=self.ca_file)

    def _identities(self, server: str | None) -> list[Identity]:
        name = self.player_name
        here = (i for i in read_profile().identities if (i.server, i.bot) == (server, self.bot))
        if self.bot_file:
            return [i for i in here if self.bot_file == (i.bot_file or i.name)]
        return [i for i in here if name in (i.name, i.renamed) and not i.room]

    def _for_lookup(self, server: str | None) -> Self:
        """Returns these identities as a bot's if the name is that of a bot and of no person.

        Looking at a bot's record must not create a person of that name.
        """
        as_bot = replace(self, bot=True)
        is_bot = self.name and as_bot._identities(server) and not self._identities(server)
        return as_bot if is_bot else self

    def server_of(self, invite: Invite | None) -> str | None:
        if invite is None or invite.server is None:
            return self.server
        parts = urlsplit(invite.server)
        host = parts.netloc.rpartition(":")[0]
        is_here = is_loopback(host) or host in network_addresses()
        if is_here and parts.port in local_ports():
            return None  # our own join line or link, pasted here
        return invite.server


def _read_key(key: str) -> tuple[str, str]:
    """Returns the server and the token in a key, which mail may have wrapped."""
    try:
        encoded = "".join(key.split()).partition(_KEY_PREFIX)[2]
        server, token = msgspec.json.decode(base64.urlsafe_b64decode(encoded), type=tuple[str, str])
    except (ValueError, msgspec.DecodeError):
        reason = f"That is not a whole key or code: a key starts with {_KEY_PREFIX}"
        raise ValueError(f"{reason} and a code has ten letters and digits.") from None
    return server_url(server), token


def _as_known(identity: Identity, client: Client) -> Identity:
    """Returns an identity with its new name, if it is the client's and has been renamed."""
    if identity.token != client.token:
        return identity
    asked, numbered = name_key(identity.name), re.fullmatch(r"(.+) \d+", client.name)
    is_variant = asked == name_key(client.name) or (
        numbered and asked.startswith(name_key(numbered[1]))
    )
    return msgspec.structs.replace(identity, renamed=None if is_variant else client.name)


async def _local_url() -> str:
    return (await local_server()).url


def _note_server(profile: Profile, server: str) -> None:
    profile.servers = [server, *(s for s in profile.servers if s != server)][:_RECENT_SERVERS]


def _login_name() -> str:
    with suppress(OSError, KeyError, ImportError, ValueError):
        return clean_name(getpass.getuser()[:20], 20).capitalize()
    return "Player"
