"""The duel's entries in plain mode's menu, and the wait for a quick match."""

import asyncio

from fowlplay_client.games.duel.alone import open_puzzle, play_rung, read_puzzle, rival_row
from fowlplay_client.games.duel.open_duel import (
    guided_duel,
    host_duel,
    play_computer,
    quick_match,
)
from fowlplay_client.plain.menu import MenuItem, ask_breed, print_link_change
from fowlplay_client.plain.setup import setup_item
from fowlplay_client.plain.terminal import ask, choose, is_quit, is_typed, read_line, say
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.narration import sentence


async def wait_for_a_match(launcher: Launcher, breed: str | None, rules: str) -> OpenRoom | None:
    """Returns the duel, or None if the player gives up. A pipe's lines are kept for the duel."""
    say("Looking for a rival." + " Type computer to play that instead, or quit." * is_typed())
    if not is_typed():
        return await quick_match(launcher, breed, rules, print_link_change)
    offered: list[str] = []

    def offer(others: list[str]) -> None:
        for other in sorted({*others} - {*offered}):
            say(f"{sentence('others_waiting', rules=other)} Type {other} to play them.")
            offered.append(other)

    async def read_command() -> str:
        while (line := await read_line()) is not None and not is_quit(line):
            if line.lower() in ("computer", *offered):
                return line.lower()
            say("Still looking. Type computer or quit.")
        return "quit"

    matching = asyncio.create_task(quick_match(launcher, breed, rules, print_link_change, offer))
    typing = asyncio.create_task(read_command())
    try:
        await asyncio.wait([matching, typing], return_when=asyncio.FIRST_COMPLETED)
    finally:
        matching.cancel()
        typing.cancel()
    await asyncio.wait([matching])
    if not matching.cancelled():
        return matching.result()
    if (word := typing.result()) in offered:
        return await wait_for_a_match(launcher, breed, word)
    return await play_computer(launcher, breed, rules=rules) if word == "computer" else None


async def _climb(launcher: Launcher) -> OpenRoom:
    async with launcher.connect() as client:
        progress, info = await client.progress(), await client.info()
    for rival in progress.rivals:
        say(f"{rival_row(rival, 'star').rstrip()}\n    {rival.line}")
    rungs = [str(rival.rung) for rival in progress.rivals]
    rung = int(await choose("Rung", rungs, str(progress.next_rung)))
    return await play_rung(launcher, await ask_breed(info, "fuse"), rung)


async def _puzzle(launcher: Launcher) -> OpenRoom:
    async def open_one(answer: str) -> OpenRoom:
        return await open_puzzle(launcher, read_puzzle(answer))

    number = launcher.progress.next_puzzle if launcher.progress else 1
    return await ask(f"Today's, or a number (your next is {number})", open_one, "today")


PLAIN_MENU: dict[str, dict[str, MenuItem]] = {
    "first": {
        "guide": ("Learn to play, in a guided duel", guided_duel),
        "play": setup_item("computer", "Duel the computer", play_computer),
        "match": setup_item("match", "Find a rival for a rated duel", wait_for_a_match),
        "host": setup_item("duel", "Duel a friend", host_duel),
    },
    "alone": {
        "ladder": ("Climb the ladder of rivals", _climb),
        "puzzle": ("Solve today's puzzle, or another", _puzzle),
    },
}
