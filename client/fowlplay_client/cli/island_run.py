"""`fowlplay island run`: one walk from flags or answers, and its results on stdout."""

from functools import partial

from fowlplay_client import IslandState, Refusal, Room, Start
from fowlplay_client.cli.options import given
from fowlplay_client.cli.rooms import can_draw
from fowlplay_client.cli.setting import Setting
from fowlplay_client.narration import animal_result, called_off
from fowlplay_client.plain.island import describe_walk
from fowlplay_client.plain.questions import ask_animals, ask_island
from fowlplay_client.plain.terminal import ask, remark, say
from fowlplay_client.typed import Starter, add_from_file, check_starters
from fowlplay_protocol.common import Square
from fowlplay_protocol.errors import Code


async def run_island(
    setting: Setting,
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
    visit = await setting.usher.run_island(**options)
    try:
        island: Room[IslandState] = visit.room
        animals = animals or await ask_animals(visit.client, island)
        if moves is None:
            await check_starters(island, animals)  # before a question that could not mend them
            await ask("File of moves", partial(add_from_file, visit, animals))
        else:
            await add_from_file(visit, animals, moves)
        await island.act(Start())

        drawn = watch and can_draw(setting)
        if drawn:
            from fowlplay_client.screens import show_walk

            await show_walk(visit)
        if island.state.phase != "over":
            async for update in island.updates():
                if watch and not drawn and update.state.phase != "waiting":
                    remark(describe_walk(update.state))
        if island.state.called_off:
            raise Refusal(Code.INTERNAL, called_off(island.state.called_off))
        say("\n".join(map(animal_result, island.state.animals)))
    finally:
        await visit.close()
