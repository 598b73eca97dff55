"""A room that the player has open, with its connection. The screens and plain mode use it."""

import asyncio
import os
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from typing import Any

from fowlplay_client import Abort, Client, Invite, Refusal, Room, Unreachable
from fowlplay_client.library.invite import page_url
from fowlplay_client.session.profile import Bookmark, edit_profile
from fowlplay_client.session.recording import Recording
from fowlplay_protocol.island import HOST_SEAT
from fowlplay_protocol.narration import sentence

_MOST_BOOKMARKS = 20


@dataclass
class OpenRoom:
    server: str | None  # None is this machine's own
    client: Client
    room: Room[Any]
    connection: AsyncExitStack
    bookmark: Bookmark | None = None
    invites: list[Invite] = field(default_factory=list)
    """For a host: what to give a friend, the likeliest first."""
    remarks: list[str] = field(default_factory=list)
    """Sentences to show on arrival."""

    @property
    def is_host(self) -> bool:
        """Whether this player opened the room, so that it ends if they leave before the start."""
        return self.room.seat == HOST_SEAT

    @property
    def title(self) -> str:
        """What the menu calls this game when it offers to resume it."""
        return sentence("bookmark", self.room.state)

    @property
    def join_lines(self) -> list[str]:
        """The commands to send a friend. They start with ./ so that they work in a fresh clone."""
        return [f"./fowlplay join {_for_a_shell(invite)}" for invite in self.invites]

    @property
    def link(self) -> str:
        """What a host's friend opens in a browser."""
        server, code = self.invites[0]
        assert server
        return f"{page_url(server)}#{code}"

    @property
    def resume_line(self) -> str | None:
        """The command that returns to this seat, while the game is under way."""
        if self.bookmark is None or self.room.seat is None or self.room.state.phase != "playing":
            return None
        return command_line("join", Invite(self.bookmark.server, self.bookmark.code))

    def remember(self) -> None:
        """Stores a bookmark for this seat in the profile."""
        code, player = self.room.code, self.client.player
        self.bookmark = Bookmark(self.server, code, player, self.title, hosted=bool(self.invites))
        with edit_profile() as profile:
            others = [b for b in profile.bookmarks if (b.code, b.player) != (code, player)]
            profile.bookmarks = [*others, self.bookmark][-_MOST_BOOKMARKS:]

    async def recording(self) -> Recording:
        return Recording(self.room.code, await self.client.history(self.room.code), self.room.seat)

    async def close(self) -> None:
        """Gives up a seat in a game that has not started, and keeps one in a game that has."""
        room = self.room
        try:
            done = room.state.phase == "over" or room.seat is None
            if room.seat is not None and room.state.phase == "waiting" and room.connected:
                with suppress(Refusal, Unreachable, TimeoutError):
                    async with asyncio.timeout(1):  # quitting must work on a dead link too
                        await (room.act(Abort()) if self.is_host else room.leave())
                        done = True
            if done and self.bookmark:
                forget(self.bookmark)
        finally:
            await self.connection.aclose()


def command_line(command: str, invite: Invite) -> str:
    return f"{program()} {command} {_for_a_shell(invite)}"


def program() -> str:
    """Returns the command that starts this program, which in a clone is `./fowlplay`."""
    return os.environ.get("FOWLPLAY_COMMAND", "fowlplay")


def _for_a_shell(invite: Invite) -> str:
    return f'"{invite}"' if "[" in str(invite) else str(invite)


def forget(bookmark: Bookmark) -> None:
    with edit_profile() as profile:
        profile.bookmarks = [b for b in profile.bookmarks if b != bookmark]
