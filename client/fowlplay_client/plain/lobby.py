"""Waiting in plain mode: for a rival, or at the lobby."""

from collections.abc import Callable

from fowlplay_client import Invite
from fowlplay_client.plain.tables import rooms_table
from fowlplay_client.plain.terminal import is_quit, read_line, remark, say
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.tasks import first_of, watching_link
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.replies import RoomSummary


async def follow_lobby(
    launcher: Launcher, show: Callable[[list[RoomSummary]], str] = rooms_table
) -> None:
    async with launcher.connect() as client:
        with watching_link(client, print_link_change):
            async for rooms in client.lobby():
                say(show(rooms))


async def pick_from_lobby(launcher: Launcher) -> OpenRoom | None:
    say("Type a room's code to join it, watch CODE to watch it, or Enter to go back.")
    line = await first_of(follow_lobby(launcher), read_line())
    if not (words := (line or "").lower().split()) or is_quit(words[0]):
        return None
    invite = Invite.parse(words[-1])
    return await (launcher.watch(invite) if words[0] == "watch" else launcher.join(invite))


def print_link_change(connected: bool) -> None:
    remark(sentence("link", connected=connected))
