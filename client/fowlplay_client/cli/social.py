"""The commands around the games: matches, lists, replays and identity."""

import asyncio
import json
import sys
from contextlib import suppress
from pathlib import Path

import click
import msgspec

from fowlplay_client import Invite
from fowlplay_client.cli import options
from fowlplay_client.cli.client_options import ClientOptions, client_command, json_flag, read_by
from fowlplay_client.cli.exports import export_flags, export_table, write_export
from fowlplay_client.cli.own_breeds import load_if_file
from fowlplay_client.cli.rooms import enter, find_match, open_replay
from fowlplay_client.games import find_recording, invite_unless_file, load_recording
from fowlplay_client.games.duel.open_duel import open_rematch
from fowlplay_client.plain.menu import follow_lobby
from fowlplay_client.plain.tables import breeds_list, games_table, ratings_table, rooms_table
from fowlplay_client.plain.terminal import ask, remark, say
from fowlplay_client.session.device_codes import directions
from fowlplay_client.session.file_review import review_recording
from fowlplay_client.session.files import create_file, read_path, shown
from fowlplay_client.session.launcher import played_rules
from fowlplay_client.session.open_room import OpenRoom, command_line, program
from fowlplay_client.session.profile import read_profile
from fowlplay_client.session.qr import qr_lines
from fowlplay_client.session.recording import save
from fowlplay_client.session.rule_sets import breeds_under
from fowlplay_protocol.duel import DuelOptions
from fowlplay_protocol.folders import make_output_private
from fowlplay_protocol.formats import format_of
from fowlplay_protocol.text import quoted


@click.command()
@options.breed_flag
@options.rules_flag(DuelOptions)
@client_command
def match(chosen: ClientOptions, breed: str | None, rules: str | None) -> None:
    """Find a rival for a rated duel."""
    find_match(
        chosen, asyncio.run(load_if_file(chosen.launcher, breed)), rules or DuelOptions().rules
    )


@click.command()
@options.invite_argument(required=True)
@options.breed_flag
@client_command
def rematch(chosen: ClientOptions, invite: Invite, breed: str | None) -> None:
    """Offer a rematch of a finished duel, or take the one on offer."""
    breed = asyncio.run(load_if_file(chosen.launcher, breed, invite))

    async def opening() -> OpenRoom:
        finished = await chosen.launcher.join(invite)
        try:
            return await open_rematch(chosen.launcher, finished, breed)
        finally:
            await finished.close()

    enter(chosen, opening())


@click.command()
@json_flag
@click.option("--follow", is_flag=True, help="Print the list again whenever it changes.")
@client_command
def rooms(chosen: ClientOptions, as_json: bool, follow: bool) -> None:
    """List the public rooms."""
    show = _as_json if as_json else rooms_table
    if follow:
        with suppress(KeyboardInterrupt):
            asyncio.run(follow_lobby(chosen.launcher, show))
    else:
        say(show(asyncio.run(chosen.launcher.rooms())))


@click.command()
@click.option(
    "--rules", metavar="RULES", callback=read_by(str.lower), help="classic, eggs or fuse."
)
@export_flags
@client_command
async def leaderboard(
    chosen: ClientOptions, rules: str | None, as_csv: bool, as_json: bool, output: Path | None
) -> None:
    """Show the best 100 ratings of each rule set, or of one.

    With --output, --csv or --json it gives every rating. A workbook or a CSV has one rule set:
    without --rules, one that has been played.
    """
    format, is_read = format_of(as_csv, as_json, output), sys.stdout.isatty()
    async with chosen.launcher.connect() as client:
        usual = read_profile().rules if is_read else None
        first = rules or await played_rules(client, usual, own_first=is_read)
        if format in ("csv", "xlsx"):
            await export_table(client, "leaderboard", None, format, output, first)
            return
        others = [] if rules else [each.name for each in (await client.info()).rules]
        sets = dict.fromkeys([first, *others])
        most = sys.maxsize if format else 100
        ratings = [rating for name in sets for rating in await client.leaderboard(name, most)]
    if format:
        write_export(f"{_as_json(ratings)}\n", output)
    else:
        say(ratings_table(ratings))


@click.command()
@click.option("--all", "every", is_flag=True, help="Every game, not just the latest 50.")
@json_flag
@client_command
async def record(chosen: ClientOptions, every: bool, as_json: bool) -> None:
    """Show your ratings and past games. As JSON, it gives every game."""
    async with chosen.launcher.connect(afresh=False) as client:
        page = await client.record()
        ratings, games = page.ratings, page.games
        while (every or as_json) and page.next is not None:
            page = await client.record(page.next)
            games += page.games
    both = {"ratings": ratings, "games": games}
    say(_as_json(both) if as_json else f"{ratings_table(ratings)}\n\n{games_table(games)}")
    if page.next is not None:
        remark("There are older games: add --all.")


@click.command()
@options.rules_flag(DuelOptions)
@client_command
async def breeds(chosen: ClientOptions, rules: str | None) -> None:
    """Say what each breed does, with its numbers under a rule set."""
    info = await chosen.launcher.info()
    if rules not in (None, *(names := [each.name for each in info.rules])):
        raise ValueError(
            f"There is no rule set {quoted(rules or '')}. Choose from {', '.join(names)}."
        )
    say(breeds_list(breeds_under(info, rules)))


@click.command()
@click.argument("game", type=click.Path(readable=False))
@click.option("--export", type=click.Path(path_type=Path), help="Save it to this file instead.")
@client_command
def replay(chosen: ClientOptions, game: str, export: Path | None) -> None:
    """Go through a finished GAME: an invite, or a replay file."""
    if export:
        save(asyncio.run(find_recording(chosen.launcher, game)), export)
        remark(f"Saved. To see it: {program()} replay {export}")
    else:
        open_replay(chosen, find_recording(chosen.launcher, game))


@click.command()
@click.argument("game", type=click.Path(readable=False))
@client_command
def review(chosen: ClientOptions, game: str) -> None:
    """Go through a finished duel with the coach. GAME is an invite, or a replay file."""
    if invite := invite_unless_file(game):
        open_replay(chosen, chosen.launcher.recording(invite), chosen.launcher.review(invite))
    else:
        recording = load_recording(read_path(game))
        open_replay(chosen, asyncio.sleep(0, recording), review_recording(recording))


@click.group()
def identity() -> None:
    """Carry your name and ratings to another machine."""


@identity.command("export")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Save it to this new file, which only you can read.",
)
@client_command
async def export_identity(chosen: ClientOptions, output: Path | None) -> None:
    """Print your key for a server. Whoever has it can play as you."""
    key = await chosen.launcher.export_identity()
    if output:
        create_file(output, f"{key}\n".encode(), mode=0o600)
        remark(f"Saved as {shown(output)}.")
    else:
        make_output_private()
        say(key)


@identity.command("code")
@client_command
async def show_code(chosen: ClientOptions) -> None:
    """Show a code that makes another device you. It works once, for ten minutes."""
    link = await chosen.launcher.device_link()
    make_output_private()
    if sys.stdout.isatty() and sys.stdout.encoding.lower().startswith("utf"):
        say("\n".join(qr_lines(link)))
    say(directions(link))


@identity.command("import")
@client_command
async def import_identity(chosen: ClientOptions) -> None:
    """Read a code, its link or a key from the input, where no list of processes can show it."""
    taken = await ask("Code or key", chosen.launcher.import_identity)
    if taken.room:
        join = command_line("join", Invite(taken.server, taken.room))
        say(f"You have {taken.name}'s seat. To take it: {join}")
    else:
        say(f"You are now {taken.name} on {taken.server or 'this machine'}.")


def _as_json(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value))
