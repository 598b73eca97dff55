"""The questions that set an island up. A bad answer is refused at once, and stores nothing."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from fowlplay_client import Client, IslandState, Room
from fowlplay_client.games.island.animals import Starter, check_starter, read_number, read_square
from fowlplay_client.plain.terminal import InputEnded, ask
from fowlplay_protocol.common import Square
from fowlplay_protocol.island import IslandOptions
from fowlplay_protocol.island_layout import SIZES, check_layout, check_size


async def ask_island(
    size: int | None = None, cats: Sequence[Square] = (), hidden_cats: bool = False
) -> dict[str, Any]:
    """Asks for the size and the cats that are not given, and returns them as options."""
    size = await _ask_size() if size is None else size
    placed = list(cats)
    check_layout(size, placed)  # no later answer could put right what was given

    async def read_cat(answer: str) -> Square:
        check_layout(size, [*placed, cat := read_square(answer)])
        return cat

    if placed or not hidden_cats:  # hidden ones can be random
        for which in ("First", "Second")[len(placed) :]:
            placed.append(await ask(f"{which} cat, as row,column", read_cat))
    return {"size": size, "cats": placed or None}


async def _ask_size() -> int:
    async def read(answer: str) -> int:
        check_size(size := read_number(answer))
        return size

    usual = IslandOptions().size
    try:
        return await ask(f"Size of the island, {SIZES[0]} to {SIZES[-1]}", read, str(usual))
    except InputEnded:
        return usual


async def ask_animals(client: Client, island: Room[IslandState]) -> list[Starter]:
    state, most = island.state, (await client.info()).limits["animals_per_island"]
    starters: list[Starter] = []
    free = next((0, col) for col in range(state.size) if (0, col) not in state.cats)

    async def read_count(answer: str) -> int:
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
