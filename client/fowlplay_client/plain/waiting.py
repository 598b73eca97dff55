"""Waiting in plain mode: for a rival, or at the lobby."""

import asyncio
from collections.abc import Callable

from fowlplay_client import Invite
from fowlplay_client.link_watch import watching_link
from fowlplay_client.narration import link_news
from fowlplay_client.plain.tables import rooms_table
from fowlplay_client.plain.terminal import is_quit, is_typed, read_line, remark, say
from fowlplay_client.usher import Usher
from fowlplay_client.visit import Visit
from fowlplay_protocol.replies import RoomSummary


async def wait_for_a_match(usher: Usher, breed: str | None, rules: str) -> Visit | None:
    """None if the player gives up. A pipe's lines are left for the duel."""
    say("Looking for a rival." + " Type computer to play that instead, or quit." * is_typed())
    if not is_typed():
        return await usher.quick_match(breed, rules, _tell_link)

    async def change_of_mind() -> str:
        while (line := await read_line()) is not None and not is_quit(line):
            if line.lower() == "computer":
                return "computer"
            say("Still looking. Type computer or quit.")
        return "quit"

    matching = asyncio.create_task(usher.quick_match(breed, rules, _tell_link))
    typing = asyncio.create_task(change_of_mind())
    try:
        await asyncio.wait([matching, typing], return_when=asyncio.FIRST_COMPLETED)
    finally:
        matching.cancel()
        typing.cancel()
    await asyncio.wait([matching])
    if not matching.cancelled():
        return matching.result()
    return await usher.play(breed, rules=rules) if typing.result() == "computer" else None


async def follow_lobby(
    usher: Usher, show: Callable[[list[RoomSummary]], str] = rooms_table
) -> None:
    async with usher.connect() as client:
        with watching_link(client, _tell_link):
            async for rooms in client.lobby():
                say(show(rooms))


async def pick_from_lobby(usher: Usher) -> Visit | None:
    say("Type a room's code to join it, watch CODE to watch it, or Enter to go back.")
    following = asyncio.create_task(follow_lobby(usher))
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
    return await (usher.watch(invite) if words[0] == "watch" else usher.join(invite))


def _tell_link(connected: bool) -> None:
    remark(link_news(connected))
