"""The questions of `island run`, and the island's entries in plain mode's menu."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from fowlplay_client import Client, IslandState, Room
from fowlplay_client.games.island.animals import Starter, check_starter
from fowlplay_client.plain.menu import MenuItem
from fowlplay_client.plain.setup import setup_item
from fowlplay_client.plain.terminal import InputEnded, ask
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.text import read_number, read_square
from fowlplay_protocol.common import Square
from fowlplay_protocol.island import IslandOptions
from fowlplay_protocol.island_layout import SIZES, check_layout, check_size


async def ask_island(size: int | None, cats: Sequence[Square], hidden_cats: bool) -> dict[str, Any]:
    """Asks for the size and the cats that are not given, and returns them as options."""

    def read_size(answer: str) -> int:
        check_size(size := read_number(answer))
        return size

    def read_cat(size: int, answer: str) -> Square:
        check_layout(size, [*placed, cat := read_square(answer)])
        return cat

    if size is None:
        size, question = IslandOptions().size, f"Size of the island, {SIZES[0]} to {SIZES[-1]}"
        with suppress(InputEnded):
            size = await ask(question, read_size, str(size))
    check_layout(size, placed := list(cats))  # no later answer could put right what was given
    if placed or not hidden_cats:  # hidden ones can be random
        for which in ("First", "Second")[len(placed) :]:
            placed.append(await ask(f"{which} cat, as row,column", partial(read_cat, size)))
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


open_island = partial(Launcher.create, create=Client.create_island)

PLAIN_MENU: dict[str, dict[str, MenuItem]] = {
    "more": {
        "island": setup_item(
            "island", "Host an island for friends", partial(open_island, host=True)
        ),
        "run": setup_item("island_alone", "Run an island by yourself", open_island),
    }
}
