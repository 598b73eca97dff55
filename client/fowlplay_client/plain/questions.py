"""The questions that set an island up. The server judges every answer."""

from functools import partial
from typing import Any

from fowlplay_client import Abort, Client, IslandState, Room
from fowlplay_client.plain.terminal import InputEnded, ask
from fowlplay_client.typed import Starter, check_starter, read_number, read_square
from fowlplay_protocol.common import Square
from fowlplay_protocol.island import IslandOptions


async def try_island(client: Client, **options: Any) -> IslandState:
    """Raises the `Refusal` that these options would get."""
    island = await client.create_island(**options)
    await island.act(Abort())
    await island.leave()
    return island.state


async def ask_size(client: Client) -> int:
    async def read(answer: str) -> int:
        return (await try_island(client, size=read_number(answer))).size

    usual = IslandOptions().size
    try:
        return await ask("Size of the island, 9 to 12", read, str(usual))
    except InputEnded:
        return usual


async def ask_cats(client: Client, size: int, given: list[Square]) -> list[Square]:
    """Asks for those of the two that are not `given`."""

    async def read_first(answer: str) -> Square:
        cat = read_square(answer)
        stand_in = (0, 1) if cat == (0, 0) else (0, 0)
        await try_island(client, size=size, cats=[cat, stand_in])
        return cat

    async def read_second(answer: str) -> Square:
        cat = read_square(answer)
        await try_island(client, size=size, cats=[first, cat])
        return cat

    # What was given is judged first: no answer to a question could put it right.
    if given:
        first = await read_first(f"{given[0][0]},{given[0][1]}")
    else:
        await try_island(client, size=size)
        first = await ask("First cat, as row,column", read_first)
    return [first, await ask("Second cat, as row,column", read_second)]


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
