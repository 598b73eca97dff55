"""Waiting in plain mode: for a rival, or at the lobby."""

import asyncio
from collections.abc import Callable

from fowlplay_client import Invite
from fowlplay_client.plain.tables import rooms_table
from fowlplay_client.plain.terminal import is_quit, is_typed, read_line, remark, say
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.link_watch import watching_link
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.replies import RoomSummary


async def wait_for_a_match(launcher: Launcher, breed: str | None, rules: str) -> OpenRoom | None:
    """None if the player gives up. A pipe's lines are left for the duel."""
    say("Looking for a rival." + " Type computer to play that instead, or quit." * is_typed())
    if not is_typed():
        return await launcher.quick_match(breed, rules, print_link_change)

    async def change_of_mind() -> str:
        while (line := await read_line()) is not None and not is_quit(line):
            if line.lower() == "computer":
                return "computer"
            say("Still looking. Type computer or quit.")
        return "quit"

    matching = asyncio.create_task(launcher.quick_match(breed, rules, print_link_change))
    typing = asyncio.create_task(change_of_mind())
    try:
        await asyncio.wait([matching, typing], return_when=asyncio.FIRST_COMPLETED)
    finally:
        matching.cancel()
        typing.cancel()
    await asyncio.wait([matching])
    if not matching.cancelled():
        return matching.result()
    return await launcher.play(breed, rules=rules) if typing.result() == "computer" else None


async def follow_lobby(
    launcher: Launcher, show: Callable[[list[RoomSummary]], str] = rooms_table
) -> None:
    async with launcher.connect() as client:
        with watching_link(client, print_link_change):
            async for rooms in client.lobby():
                say(show(rooms))


async def pick_from_lobby(launcher: Launcher) -> OpenRoom | None:
    say("Type a room's code to join it, watch CODE to watch it, or Enter to go back.")
    following = asyncio.create_task(follow_lobby(launcher))
    line = asyncio.create_task(read_line())
    try:
        await asyncio.wait([following, line], return_when=asyncio.FIRST_COMPLETED)
        if following.done():
            following.result()
    finally:
        following.cancel()
        line.cancel()
    if not (words := (line.result() or "").lower().split()) or is_quit(words[0]):
        return None
    invite = Invite.parse(words[-1])
    return await (launcher.watch(invite) if words[0] == "watch" else launcher.join(invite))


def print_link_change(connected: bool) -> None:
    remark(sentence("link", connected=connected))
