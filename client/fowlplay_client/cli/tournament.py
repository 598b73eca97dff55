"""The `fowlplay tournament` commands: host, results and entries."""

import asyncio
import json
from pathlib import Path
from typing import Any, Literal, get_args

import click

from fowlplay_client import Invite, TournamentState
from fowlplay_client.cli import options
from fowlplay_client.cli.client_options import ClientOptions, client_command, read_by
from fowlplay_client.cli.exports import export_flags, export_table
from fowlplay_client.cli.options import flag_for, given
from fowlplay_client.cli.own_breeds import load_if_file
from fowlplay_client.cli.questions import ask_name_once
from fowlplay_client.cli.rooms import enter
from fowlplay_client.games.tournament.open_tournament import host_tournament
from fowlplay_client.games.tournament.text import games_table, standings_table
from fowlplay_client.plain.terminal import remark, say
from fowlplay_client.session.files import create_file, shown, unzip
from fowlplay_client.session.local_server import build_sandbox
from fowlplay_protocol.duel import Level
from fowlplay_protocol.formats import format_of
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.text import quoted
from fowlplay_protocol.tournament import (
    MOST_COMPUTERS,
    USUAL_CLOCK,
    Format,
    TournamentOptions,
)


def _read_format(text: str) -> str:
    if (format := text.lower().replace("-", "_")) not in get_args(Format):
        raise ValueError(f"{quoted(text)} is not a format: give swiss or round-robin.")
    return format


@click.group()
def tournament() -> None:
    """Duels in rounds, for 2 to 128 people and bots."""


@tournament.command()
@flag_for(
    TournamentOptions,
    "--format",
    "swiss or round-robin.",
    metavar="FORMAT",
    callback=read_by(_read_format),
)
@flag_for(TournamentOptions, "--rounds", "Default: to suit the field.")
@options.rules_flag(TournamentOptions)
@options.clock_flag(USUAL_CLOCK, "Of each duel. Default: {}.")
@flag_for(
    TournamentOptions,
    "--pause-seconds",
    "Between rounds. Default: 10, or 2 if only bots play.",
    type=click.FloatRange(0, 3600),
)
@click.option("--play", "host_plays", is_flag=True, help="Enter it yourself.")
@options.breed_flag
@click.option(
    "--bots",
    "own_bots",
    type=click.Path(exists=True, path_type=Path),
    metavar="FOLDER",
    help="Enter each pupil's bot and breed from this class folder, or its zip.",
)
@click.option("--workshop", is_flag=True, help="Let guests write and enter code in the browser.")
@click.option("--any-breed", is_flag=True, help="Admit a breed however strong it is in its trial.")
@click.option("--no-bots", is_flag=True, help="Let only people enter.")
@click.option(
    "--computer",
    "computers",
    type=click.Choice(get_args(Level), False),
    multiple=True,
    help=f"Enter a computer chicken. Give it up to {MOST_COMPUTERS} times.",
)
@options.entry_flag
@options.sharing_flags
@client_command
def host(chosen: ClientOptions, breed: str | None, no_bots: bool, **flags: Any) -> None:
    """Open a tournament, and show the link and the QR code that entrants need."""
    if no_bots and (flags["own_bots"] or flags["computers"]):
        raise ValueError("--no-bots does not go with --bots or --computer.")
    if len(flags["computers"]) > MOST_COMPUTERS:
        raise ValueError(f"A tournament can have up to {MOST_COMPUTERS} computers.")
    if breed and not flags["host_plays"]:
        raise ValueError("--breed is for a host who plays: add --play.")
    if flags["clock"] and not flags["clock"].get("clock"):
        raise ValueError(
            "A tournament needs a clock in seconds, or one duel could hold everybody up."
        )
    ask_name_once(chosen)
    if (flags["own_bots"] or flags["workshop"]) and chosen.launcher.server is None:
        build_sandbox()
    breed = asyncio.run(load_if_file(chosen.launcher, breed))
    room_options = given(bots=not no_bots, **flags)
    enter(chosen, host_tournament(chosen.launcher, breed, **room_options))


@tournament.command()
@options.invite_argument(required=True)
@click.option("--games", is_flag=True, help="Every game, in place of the standings.")
@export_flags
@client_command
async def results(
    chosen: ClientOptions,
    invite: Invite,
    games: bool,
    as_csv: bool,
    as_json: bool,
    output: Path | None,
) -> None:
    """Print the standings of a tournament, finished or not."""
    format = format_of(as_csv, as_json, output)
    table: Literal["games", "standings"] = "games" if games else "standings"
    async with chosen.launcher.connect(invite) as client:
        if (await client.peek(invite.code)).game != "tournament":
            raise ValueError("That room is not a tournament.")
        if format:
            await export_table(client, table, invite.code, format, output)
        elif games:
            say(games_table(json.loads(await client.export(table, invite.code, format="json"))))
        else:
            state: TournamentState = (await client.watch(invite.code)).state
            say(f"{standings_table(state)}\n{sentence('tournament.stage', state)}")


@tournament.command()
@options.invite_argument(required=True)
@click.option(
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    metavar="FOLDER",
    help="A new folder, or a new NAME.zip.",
)
@client_command
async def entries(chosen: ClientOptions, invite: Invite, output: Path) -> None:
    """Save the bots and breeds in a tournament that you host, as a class folder."""
    async with chosen.launcher.connect(invite, afresh=False) as client:
        data = await client.workshop().entries(invite.code)
    if not data.startswith(b"PK\x03\x04"):  # as a zip does that has any file
        raise ValueError("Nobody has entered code in that tournament.")
    (create_file if output.suffix.lower() == ".zip" else unzip)(output, data)
    remark(f"Saved as {shown(output)}.")
