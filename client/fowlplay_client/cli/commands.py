"""Every command, and how each kind of failure reaches the player."""

import asyncio
import io
import os
import subprocess
import sys
from pathlib import Path
from typing import Any, NoReturn

import click
from click.shell_completion import get_completion_class

from fowlplay_client import Invite, Refusal
from fowlplay_client.cli import options, social
from fowlplay_client.cli.bots import run_bot
from fowlplay_client.cli.island_run import run_island
from fowlplay_client.cli.loadtest import loadtest
from fowlplay_client.cli.options import Setting, client_command, given
from fowlplay_client.cli.party import party
from fowlplay_client.cli.rooms import Bringing, enter, open_menu
from fowlplay_client.own_server import SERVER_COMMAND
from fowlplay_client.plain.terminal import blames_input, remark, say
from fowlplay_client.typed import Starter
from fowlplay_client.usher import TROUBLE
from fowlplay_protocol.bots import BotError
from fowlplay_protocol.common import Square
from fowlplay_protocol.text import printable


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fowlplay")
@client_command
def fowlplay(setting: Setting) -> None:
    """Chicken duels and shared islands. With no command, the menu opens."""
    if click.get_current_context().invoked_subcommand is None:
        open_menu(setting)


@fowlplay.command()
@options.computer_flags
@options.duel_flags
@client_command
def play(setting: Setting, breed: str | None, clock: dict[str, Any] | None, **flags: Any) -> None:
    """Duel the computer."""
    enter(setting, setting.usher.play(breed, **given(**flags), **clock or {}))


@fowlplay.command()
@options.duel_flags
@options.hosting_flags
@client_command
def host(setting: Setting, breed: str | None, clock: dict[str, Any] | None, **flags: Any) -> None:
    """Open a duel for a friend, and show the line that they need."""
    enter(setting, setting.usher.host_duel(breed, **given(**flags), **clock or {}))


@fowlplay.command()
@options.invite_argument(required=True)
@options.breed_flag
@options.animal_flags
@client_command
def join(
    setting: Setting, invite: Invite, breed: str | None, animals: list[Starter], moves: str | None
) -> None:
    """Take a seat, or return to one.

    INVITE is CODE, HOST:PORT/CODE or ws[s]://HOST[:PORT]/CODE.
    """
    bringing = Bringing.from_flags(animals, moves)
    enter(setting, setting.usher.join(invite, breed), bringing)


@fowlplay.command()
@options.invite_argument(required=False)
@client_command
def watch(setting: Setting, invite: Invite | None) -> None:
    """Watch a game: with no INVITE, the public island."""
    enter(setting, setting.usher.watch(invite))


@fowlplay.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("rival", required=False)
@options.computer_flags
@options.duel_flags
@click.option("--games", type=click.IntRange(1, 10_000), default=1, metavar="N", help="Default: 1.")
@client_command
def bot(setting: Setting, clock: dict[str, Any] | None, **flags: Any) -> None:
    """Play a bot: a Python FILE with a function choose(state).

    RIVAL is an invite, another bot's file, or the word match for rated quick matches.
    Without one, it plays the computer.
    """
    asyncio.run(run_bot(setting.usher, **given(**flags), **clock or {}))


@fowlplay.group()
def island() -> None:
    """Walk farm animals past two cats to a bridge."""


@island.command("host")
@options.island_flags
@click.option("--tick-ms", type=int, help="Time for a step. Default: 500.")
@options.animal_flags
@options.hosting_flags
@client_command
def host_island(
    setting: Setting, cats: list[Square], animals: list[Starter], moves: str | None, **flags: Any
) -> None:
    """Open an island for friends, and show the line that they need.

    Unless you give them, the size is 9 and the cats are placed at random.
    """
    if len(cats) not in (0, 2):
        raise ValueError("An island has two cats: give --cat twice, or not at all.")
    bringing = Bringing.from_flags(animals, moves)
    enter(setting, setting.usher.host_island(**given(cats=cats or None, **flags)), bringing)


@island.command("run")
@options.island_flags
@options.animal_flags
@click.option("--watch", is_flag=True, help="Show the walk, step by step.")
@client_command
def run(setting: Setting, **flags: Any) -> None:
    """Print each animal's result. Asks for whatever is left out."""
    asyncio.run(run_island(setting, **flags))


island.add_command(party)
fowlplay.add_command(loadtest)
for _command in social.COMMANDS:
    fowlplay.add_command(_command)


@fowlplay.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print a shell's completion script.

    In ~/.bashrc: eval "$(fowlplay completion bash)"
    """
    completer = get_completion_class(shell)
    assert completer
    say(completer(fowlplay, {}, "fowlplay", "_FOWLPLAY_COMPLETE").source())


def _add_server_command(name: str, about: str) -> None:
    @fowlplay.command(
        name, help=about, add_help_option=False, context_settings={"ignore_unknown_options": True}
    )
    @click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
    def hand_over(arguments: tuple[str, ...]) -> None:
        command = [*SERVER_COMMAND, name, *arguments]
        if sys.platform == "win32":
            sys.exit(subprocess.call(command))
        os.execv(command[0], command)  # the same process, so that signals reach the server


_add_server_command("serve", "Run a server.")
_add_server_command("backup", "Copy a server's database, also while it runs.")
_add_server_command("arena", "Play seeded matches between levels, breeds or bots.")
_add_server_command("ban", "Shut a player or an address out of a server.")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot spell
    try:
        fowlplay(prog_name="fowlplay")
    except TROUBLE as trouble:
        _fail(trouble, 2 if isinstance(trouble, Refusal) and blames_input(trouble) else 1)
    except BotError as fault:
        sys.exit(str(fault))
    except ValueError as bad_input:
        _fail(bad_input, 2)
    except Exception as fault:
        if os.environ.get("FOWLPLAY_DEBUG"):
            raise
        _fail(f"Fowlplay failed: {fault!r}. FOWLPLAY_DEBUG=1 shows where.", 1)


def _fail(reason: object, status: int) -> NoReturn:
    remark(printable(str(reason)))
    sys.exit(status)
