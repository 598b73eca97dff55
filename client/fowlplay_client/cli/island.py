"""`fowlplay island run`: one walk from flags or answers, and its results on stdout."""

from functools import partial

from fowlplay_client import IslandState, Refusal, Room, Start
from fowlplay_client.cli.client_options import ClientOptions
from fowlplay_client.cli.options import given
from fowlplay_client.cli.rooms import can_draw
from fowlplay_client.games.island.animals import Starter, add_from_file, check_starters
from fowlplay_client.games.island.plain import animal_result, describe_walk
from fowlplay_client.games.island.questions import ask_animals, ask_island
from fowlplay_client.plain.terminal import ask, remark, say
from fowlplay_protocol.common import Square
from fowlplay_protocol.errors import Code
from fowlplay_protocol.narration import sentence


async def run_island(
    chosen: ClientOptions,
    size: int | None,
    cats: list[Square],
    steps: int | None,
    hidden_cats: bool,
    animals: list[Starter],
    moves: str | None,
    watch: bool,
) -> None:
    if len(cats) > 2:
        raise ValueError(f"An island has two cats, not {len(cats)}.")
    options = given(
        **await ask_island(size, cats, hidden_cats),
        steps=steps,
        hidden_cats=hidden_cats,
        tick_ms=None if watch else 0,
    )
    opened = await chosen.launcher.run_island(**options)
    try:
        island: Room[IslandState] = opened.room
        animals = animals or await ask_animals(opened.client, island)
        if moves is None:
            await check_starters(island, animals)  # before a question that could not mend them
            await ask("File of moves", partial(add_from_file, opened, animals))
        else:
            await add_from_file(opened, animals, moves)
        await island.act(Start())

        drawn = watch and can_draw(chosen)
        if drawn:
            from fowlplay_client.app.application import show_walk

            await show_walk(opened)
        if island.state.phase != "over":
            async for update in island.updates():
                if watch and not drawn and update.state.phase != "waiting":
                    remark(describe_walk(update.state))
        if island.state.called_off:
            raise Refusal(Code.INTERNAL, sentence("result", island.state))
        say("\n".join(map(animal_result, island.state.animals)))
    finally:
        await opened.close()
