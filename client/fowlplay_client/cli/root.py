"""The `fowlplay` command itself. It loads a subcommand only to run it, so that --help is quick."""

import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from fowlplay_client.cli.client_options import client_flags, read_client_options
from fowlplay_client.session.server_command import SERVER_COMMAND

# Each command's module in this package, or None for one that the server package runs.
COMMANDS = {
    "play": ("games", "Duel the computer, or climb its ladder."),
    "puzzle": ("games", "Solve today's puzzle, or another."),
    "host": ("games", "Open a duel for a friend."),
    "join": ("games", "Take a seat, or return to one."),
    "games": ("games", "List your unfinished games."),
    "watch": ("games", "Watch a game, or the public island."),
    "web": ("web", "Play in your browser."),
    "island": ("island", "Run or host an island, or an island party."),
    "tournament": ("tournament", "Host a tournament, or get its results."),
    "match": ("social", "Find a rival for a rated duel."),
    "rematch": ("social", "Offer a rematch, or take one."),
    "rooms": ("social", "List the public rooms."),
    "leaderboard": ("social", "Show the best ratings."),
    "record": ("social", "Show your ratings and past games."),
    "replay": ("social", "Go through a finished game again."),
    "review": ("social", "Go through a finished duel with the coach."),
    "breeds": ("social", "Say what each breed does."),
    "identity": ("social", "Carry your name to another machine."),
    "bot": ("games", "Play a bot from a Python file."),
    "arena": (None, "Play seeded matches between levels, breeds or bots."),
    "serve": (None, "Run a server."),
    "backup": (None, "Copy a server's database, also while it runs."),
    "migrate": (None, "Copy a server's data into a cluster's PostgreSQL."),
    "ban": (None, "Shut a player or an address out of a server."),
    "admin": (None, "See who is on, end a room, rename a player, or export games."),
    "loadtest": ("loadtest", "Put a server under load, and time its answers."),
    "completion": ("root", "Print a shell's completion script."),
}


class _Root(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        module, about = COMMANDS[name]
        if module is None:
            return _server_command(name, about)
        command: click.Command = getattr(import_module(f"{__package__}.{module}"), name)
        return command

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, about) for name, (_, about) in COMMANDS.items()])


@click.group(
    cls=_Root, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="fowlplay")
@client_flags
def fowlplay(**flags: Any) -> None:
    """Chicken duels and shared islands. With no command, the menu opens."""
    if click.get_current_context().invoked_subcommand is None:
        from fowlplay_client.cli.rooms import open_menu

        open_menu(read_client_options(flags))


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print a shell's completion script.

    In ~/.bashrc: eval "$(fowlplay completion bash)"
    """
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer
    print(completer(fowlplay, {}, "fowlplay", "_FOWLPLAY_COMPLETE").source())


def _server_command(name: str, about: str) -> click.Command:
    settings = {"ignore_unknown_options": True}

    @click.command(name, help=about, add_help_option=False, context_settings=settings)
    @click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
    def run_server(arguments: tuple[str, ...]) -> None:
        command = [*SERVER_COMMAND, name, *arguments]
        if sys.platform == "win32":
            import signal
            import subprocess

            # The server gets Ctrl-C too. If `call` saw it, it would kill the server as it stops.
            signal.signal(signal.SIGINT, lambda *_: None)
            sys.exit(subprocess.call(command))
        os.execv(command[0], command)  # the same process, so that signals reach the server

    return run_server


def _arguments() -> list[str]:
    """Returns the command line, with `~` expanded on Windows, whose shells leave that to us.

    Click would expand patterns there too, and turn `--allow-origin "*"` into a list of files.
    """
    homes = ("~/", "~\\") if sys.platform == "win32" else ()
    return [os.path.expanduser(a) if a.startswith(homes) else a for a in sys.argv[1:]]  # noqa: PTH111


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot spell
    try:
        fowlplay(_arguments(), prog_name="fowlplay")
    except Exception as error:
        from fowlplay_client.cli.failures import exit_for

        exit_for(error)
