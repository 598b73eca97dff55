"""The `fowlplay island` commands: host, run, party and scores."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Any

import click

from fowlplay_client import Invite, IslandState, Refusal, Room, Start
from fowlplay_client.cli import options
from fowlplay_client.cli.client_options import ClientOptions, client_command
from fowlplay_client.cli.exports import export_flags, export_table
from fowlplay_client.cli.options import flag_for, given
from fowlplay_client.cli.rooms import AnimalFlags, can_draw, enter
from fowlplay_client.games.island.animals import Starter, add_from_file, check_starters
from fowlplay_client.games.island.plain import animal_result, describe_walk
from fowlplay_client.games.island.questions import ask_animals, ask_island, open_island
from fowlplay_client.games.party.plain import open_party, scoreboard
from fowlplay_client.plain.terminal import ask, remark, say
from fowlplay_protocol.common import Square
from fowlplay_protocol.errors import Code
from fowlplay_protocol.formats import format_of
from fowlplay_protocol.island import IslandOptions
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.party import PartyOptions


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
    """Runs one walk from flags or answers, and prints its results."""
    if len(cats) > 2:
        raise ValueError(f"An island has two cats, not {len(cats)}.")
    room_options = given(
        **await ask_island(size, cats, hidden_cats),
        steps=steps,
        hidden_cats=hidden_cats,
        tick_ms=None if watch else 0,
    )
    opened = await open_island(chosen.launcher, **room_options)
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


@click.group()
def island() -> None:
    """Walk farm animals past two cats to a bridge."""


@island.command("host")
@options.island_flags
@flag_for(IslandOptions, "--tick-ms", "Time for a step.")
@options.animal_flags
@options.entry_flag
@options.sharing_flags
@client_command
def host_island(
    chosen: ClientOptions,
    cats: list[Square],
    animals: list[Starter],
    moves: str | None,
    **flags: Any,
) -> None:
    """Open an island for friends, and show the line that they need.

    Unless you give them, the size is 9 and the cats are placed at random.
    """
    if len(cats) not in (0, 2):
        raise ValueError("An island has two cats: give --cat twice, or not at all.")
    animal_flags = AnimalFlags.from_flags(animals, moves)
    room_options = given(cats=cats or None, **flags)
    enter(chosen, open_island(chosen.launcher, host=True, **room_options), animal_flags)


@island.command("run")
@options.island_flags
@options.animal_flags
@click.option("--watch", is_flag=True, help="Show the walk, step by step.")
@client_command
def run(chosen: ClientOptions, **flags: Any) -> None:
    """Print each animal's result. Asks for whatever is left out."""
    asyncio.run(run_island(chosen, **flags))


@island.command()
@click.option("--alone", is_flag=True, help="Play with the computer, and invite nobody.")
@click.option("--no-play", is_flag=True, help="Only host it, so that 30 others fit.")
@flag_for(PartyOptions, "--fill-to", "The computer makes up this many players.")
@flag_for(PartyOptions, "--rounds", "Default: 5 to 12, to suit the players.")
@flag_for(PartyOptions, "--plan-seconds", "Time to choose in.")
@flag_for(PartyOptions, "--tick-ms", "Time for a step.")
@options.entry_flag
@options.sharing_flags
@client_command
def party(chosen: ClientOptions, alone: bool, no_play: bool, **flags: Any) -> None:
    """Hide cats and dodge them, for points: 2 to 30 players.

    It shows the line that friends need to join.
    """
    for flag in ("port", "internet", "public_url") if alone else ():
        if flags[flag] is not None and flags[flag] is not False:
            name = flag.replace("_", "-")
            raise ValueError(f"--{name} is for friends to join by, so it does not go with --alone.")
    room_options = given(host_plays=False if no_play else None, **flags)
    enter(chosen, open_party(chosen.launcher, host=not alone, **room_options))


@island.command()
@options.invite_argument(required=True)
@export_flags
@client_command
async def scores(
    chosen: ClientOptions, invite: Invite, as_csv: bool, as_json: bool, output: Path | None
) -> None:
    """Print the scores of a party, finished or not."""
    format = format_of(as_csv, as_json, output)
    async with chosen.launcher.connect(invite) as client:
        if (await client.peek(invite.code)).game != "party":
            raise ValueError("That room is not a party.")
        if format:
            await export_table(client, "scores", invite.code, format, output)
        else:
            say(scoreboard((await client.watch(invite.code)).state))
