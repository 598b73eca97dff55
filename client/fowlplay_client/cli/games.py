"""The commands that get a player or a bot into a duel, or into any room by invite."""

import asyncio
import json
from pathlib import Path
from typing import Any

import click
import msgspec

from fowlplay_client import Invite
from fowlplay_client.cli import options
from fowlplay_client.cli.client_options import ClientOptions, client_command, json_flag
from fowlplay_client.cli.options import given
from fowlplay_client.cli.own_breeds import load_if_file
from fowlplay_client.cli.questions import ask_name_once, may_ask
from fowlplay_client.cli.rooms import AnimalFlags, enter, pick_breed_and_join
from fowlplay_client.games.duel.alone import open_puzzle, play_rung, read_puzzle
from fowlplay_client.games.duel.open_duel import host_duel, play_computer
from fowlplay_client.games.island.animals import Starter
from fowlplay_client.plain.terminal import say
from fowlplay_client.session.own_games import OwnGames


@click.command()
@click.option("--ladder", is_flag=True, help="Your next rival of the ladder, under fuse rules.")
@options.computer_flags
@options.duel_flags
@client_command
def play(chosen: ClientOptions, breed: str | None, ladder: bool, **flags: Any) -> None:
    """Duel the computer, or climb its ladder."""
    if ladder and flags["rung"]:
        raise ValueError("--ladder is your next rival, and --rung is any. Give one of them.")
    ask_name_once(chosen)
    breed = asyncio.run(load_if_file(chosen.launcher, breed))
    flags["computer_breed"] = asyncio.run(load_if_file(chosen.launcher, flags["computer_breed"]))
    enter(
        chosen, (play_rung if ladder else play_computer)(chosen.launcher, breed, **given(**flags))
    )


@click.command()
@click.argument("number", default="today")
@client_command
def puzzle(chosen: ClientOptions, number: str) -> None:
    """Force a win within a few turns. With no NUMBER, it is today's puzzle."""
    which = read_puzzle(number)
    ask_name_once(chosen)
    enter(chosen, open_puzzle(chosen.launcher, which))


@click.command()
@options.duel_flags
@options.sharing_flags
@client_command
def host(chosen: ClientOptions, breed: str | None, **flags: Any) -> None:
    """Open a duel for a friend, and show the line that they need."""
    ask_name_once(chosen)
    breed = asyncio.run(load_if_file(chosen.launcher, breed))
    enter(chosen, host_duel(chosen.launcher, breed, **given(**flags)))


@click.command()
@options.invite_argument(required=True)
@options.breed_flag
@options.animal_flags
@client_command
def join(
    chosen: ClientOptions,
    invite: Invite,
    breed: str | None,
    animals: list[Starter],
    moves: str | None,
) -> None:
    """Take a seat, or return to one.

    INVITE is a link, CODE, HOST:PORT/CODE or ws[s]://HOST[:PORT]/CODE.
    """
    breed = asyncio.run(load_if_file(chosen.launcher, breed, invite))
    if may_ask():
        pick_breed_and_join(chosen, invite)
        return
    animal_flags = AnimalFlags.from_flags(animals, moves)
    enter(chosen, chosen.launcher.join(invite, breed), animal_flags)


@click.command()
@json_flag
@client_command
async def games(chosen: ClientOptions, as_json: bool) -> None:
    """List your unfinished games, yours to move first. To return to one: join INVITE."""
    own = OwnGames(chosen.launcher)
    try:
        await own.refresh()
    finally:
        await own.close()
    if own.failure and not own.listed:
        raise own.failure
    rows = [(str(Invite(line.identity.server, line.game.room)), line) for line in own.listed]
    if as_json:
        say(json.dumps([msgspec.to_builtins(line.game) | {"invite": at} for at, line in rows]))
    else:
        say("\n".join(f"{at}  {line.about}" for at, line in rows) or "No unfinished games.")


@click.command()
@options.invite_argument(required=False)
@client_command
def watch(chosen: ClientOptions, invite: Invite | None) -> None:
    """Watch a game: with no INVITE, the public island."""
    enter(chosen, chosen.launcher.watch(invite))


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("rival", required=False)
@options.computer_flags
@options.duel_flags
@click.option("--games", type=click.IntRange(1, 10_000), default=1, metavar="N", help="Default: 1.")
@click.option("--sandbox", is_flag=True, help="Run the file as a tournament's server would.")
@client_command
def bot(chosen: ClientOptions, **flags: Any) -> None:
    """Play a bot: a Python FILE with a function choose(state).

    RIVAL is an invite, another bot's file, or the word match for rated quick matches.
    Without one, it plays the computer. With a tournament's invite, FILE can be a class folder.
    """
    from fowlplay_client.cli.bots import run_bot

    asyncio.run(run_bot(chosen.launcher, **given(**flags)))
