"""Plain mode's questions for a new island. A bad answer is refused before a room exists."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from fowlplay_client import Client, IslandState, Room
from fowlplay_client.games.island.animals import Starter, check_starter, read_square
from fowlplay_client.plain.menu import MenuItem, ask_public
from fowlplay_client.plain.terminal import InputEnded, ask
from fowlplay_client.session.launcher import Launcher, choices
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.text import read_number
from fowlplay_protocol.common import Square
from fowlplay_protocol.island import IslandOptions
from fowlplay_protocol.island_layout import SIZES, check_layout


async def ask_island(
    launcher: Launcher,
    size: int | None = None,
    cats: Sequence[Square] = (),
    hidden_cats: bool = False,
) -> dict[str, Any]:
    """Asks for the size and the cats that are not given, and returns them as options."""
    sizes: Sequence[int] = SIZES
    if size not in SIZES:
        sizes = choices(await launcher.info(), "island", "size") or SIZES

    def check(size: int, cats: Sequence[Square]) -> int:
        if size in SIZES or size not in sizes:  # a size that only the server knows is left to it
            check_layout(size, cats)
        return size

    def read_cat(answer: str) -> Square:
        check(side, [*placed, cat := read_square(answer)])
        return cat

    if size is None:
        size, question = IslandOptions().size, f"Size of the island, {sizes[0]} to {sizes[-1]}"
        with suppress(InputEnded):
            size = await ask(question, lambda answer: check(read_number(answer), []), str(size))
    placed = list(cats)
    side = check(size, placed)  # no later answer could put right what was given
    if placed or not hidden_cats:  # hidden ones can be random
        for which in ("First", "Second")[len(placed) :]:
            placed.append(await ask(f"{which} cat, as row,column", read_cat))
    return {"size": size, "cats": placed or None}


async def ask_animals(client: Client, island: Room[IslandState]) -> list[Starter]:
    state, most = island.state, (await client.info()).limits["animals_per_island"]
    starters: list[Starter] = []
    free = next((0, col) for col in range(state.size) if (0, col) not in state.cats)

    def read_count(answer: str) -> int:
        if not 1 <= (count := read_number(answer)) <= most:
            raise ValueError(f"An island takes from 1 to {most} animals.")
        return count

    async def read_name(answer: str) -> str:
        await check_starter(island, Starter(answer, *free), starters)
        return answer

    async def read_start(name: str, answer: str) -> Starter:
        await check_starter(island, starter := Starter(name, *read_square(answer)))
        return starter

    for number in range(1, await ask("How many animals", read_count) + 1):
        name = await ask(f"Name of animal {number}", read_name)
        starters.append(
            await ask(f"Start of {name}, as row,column", partial(read_start, name), "0,0")
        )
    return starters


async def _open(launcher: Launcher, host: bool = False) -> OpenRoom:
    options = await ask_island(launcher)
    public = host and await ask_public(launcher)
    return await launcher.create(Client.create_island, host, public=public, **options)


PLAIN_MENU: dict[str, dict[str, MenuItem]] = {
    "more": {
        "island": ("Host an island for friends", partial(_open, host=True)),
        "run": ("Run an island by yourself", _open),
    }
}
