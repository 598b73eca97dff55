"""A room that the player has open, with its connection. The screens and plain mode use it."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from typing import Any

from fowlplay_client import Abort, Client, Invite, Refusal, Room, Unreachable
from fowlplay_client.library.invite import page_url
from fowlplay_client.session.profile import MOST_BOOKMARKS, Bookmark, edit_profile
from fowlplay_client.session.recording import Recording
from fowlplay_protocol.common import HOST_SEAT
from fowlplay_protocol.narration import sentence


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
    tell: Callable[[str], object] = str
    """Shows a sentence that comes later. Whatever shows the room sets it."""
    keeps_seat: bool = False  # on closing, even though the game has not started
    news_seen: str = ""

    @property
    def is_creator(self) -> bool:
        """Whether this player opened the room, so that it ends if they leave before the start."""
        return self.room.seat == HOST_SEAT

    @property
    def is_crowded(self) -> bool:
        """Whether quitting would send so many away that even Ctrl-C must not do it unasked."""
        return False

    @property
    def quit_warning(self) -> str | None:
        """What quitting now would do to others, if anything."""
        is_waiting = self.room.state.phase == "waiting" and not self.keeps_seat
        return "This calls the game off." if self.is_creator and is_waiting else None

    @property
    def is_worth_keeping(self) -> bool:
        """Whether to stay connected while the player looks at something else."""
        return self.room.seat is not None and self.room.state.phase != "over"

    @property
    def news(self) -> str:
        """What a player who is looking at something else should hear, once the game is over."""
        is_over = self.room.state.phase == "over"
        return sentence("result", self.room.state) or "It is over." if is_over else ""

    @property
    def calls_player(self) -> bool:
        """Whether the player should be brought back from the menu."""
        return False

    def holds(self, code: str) -> bool:
        """Returns whether the way to that room is through this one."""
        return code == self.room.code

    def come_back(self) -> None:
        """Readies a kept room to be shown again."""
        self.room.skip_updates()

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
        is_kept = self.keeps_seat or self.room.state.phase == "playing"
        if self.bookmark is None or self.room.seat is None or not is_kept:
            return None
        return command_line("join", Invite(self.bookmark.server, self.bookmark.code))

    @property
    def parting_line(self) -> str | None:
        """What to tell a player who has left this room."""
        return self.resume_line and f"The game is not over. To go back to it: {self.resume_line}"

    def remember(self) -> None:
        """Stores a bookmark for this seat in the profile."""
        code, player = self.room.code, self.client.player
        self.bookmark = self._new_bookmark()
        with edit_profile() as profile:
            others = [b for b in profile.bookmarks if (b.code, b.player) != (code, player)]
            profile.bookmarks = [*others, self.bookmark][-MOST_BOOKMARKS:]

    def _new_bookmark(self) -> Bookmark:
        code, player = self.room.code, self.client.player
        return Bookmark(self.server, code, player, hosted=bool(self.invites))

    async def recording(self) -> Recording:
        history = await self.client.history(self.room.code)
        return Recording(self.room.code, history, self.room.seat, self.server)

    async def close(self) -> None:
        """Gives up a seat in a game that has not started, and keeps one in a game that has."""
        room = self.room
        try:
            done = room.state.phase == "over" or room.seat is None
            if room.connected and (farewell := self._farewell()):
                with suppress(Refusal, Unreachable, TimeoutError):
                    async with asyncio.timeout(1):  # quitting must work on a dead link too
                        await farewell
                        done = room.state.phase != "playing"
            if done and self.bookmark:
                forget(self.bookmark)
        finally:
            await self.connection.aclose()

    def _farewell(self) -> Awaitable[object] | None:
        """Returns the request that tells the server of a player who goes, if one is needed."""
        room = self.room
        if room.seat is None or room.state.phase != "waiting" or self.keeps_seat:
            return None
        return room.act(Abort()) if self.is_creator else room.leave()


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
