"""The flags of every client command. --help needs them, so this imports nothing slow."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from fowlplay_client.library.invite import server_url

if TYPE_CHECKING:
    from fowlplay_client.session.launcher import Launcher

Command = Callable[..., Any]


class ClientOptions(NamedTuple):
    """The flags that every client command has, after parsing."""

    launcher: "Launcher"
    plain: bool


def read_by(read: Callable[[str], object]) -> Command:
    """Returns a click callback that parses a flag with a function that raises ValueError."""

    def callback(context: click.Context, flag: click.Parameter, value: Any) -> Any:
        if isinstance(value, tuple):
            return [read(text) for text in value]
        return None if value is None else read(value)

    return callback


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


json_flag = click.option("--json", "as_json", is_flag=True, help="As JSON.")
ca_file_flag = click.option(
    "--ca-file",
    envvar="FOWLPLAY_CA_FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Trust this certificate authority for wss://. Also FOWLPLAY_CA_FILE.",
)
client_flags = together(
    click.option(
        "--server",
        metavar="URL",
        envvar="FOWLPLAY_SERVER",
        callback=read_by(server_url),
        help="Use this server, not this machine's own. Also FOWLPLAY_SERVER.",
    ),
    click.option("--name", metavar="NAME", help="Your name. It is remembered."),
    click.option("--plain", is_flag=True, help="Line by line, for pipes and screen readers."),
    ca_file_flag,
)


def read_client_options(flags: dict[str, Any]) -> ClientOptions:
    """Takes the `client_flags` out of `flags`. They work before the command's name too."""
    from fowlplay_client.games import GameLauncher

    context = click.get_current_context()
    context.call_on_close(_warn_if_unsaved)

    def flag(name: str) -> Any:
        here, before = flags.pop(name), context.find_root().params.get(name)
        typed = context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
        return here if typed else before

    return ClientOptions(GameLauncher(flag("server"), flag("name"), flag("ca_file")), flag("plain"))


def _warn_if_unsaved() -> None:
    """Runs as a command ends, when no screen can hide the warning."""
    from fowlplay_client.plain.terminal import remark
    from fowlplay_client.session.profile import save_warning

    if warning := save_warning():
        remark(f"Warning: {warning} A new name, setting or seat will not be remembered.")


def client_command(command: Command) -> Command:
    """Adds the `client_flags`, and passes them on as a `ClientOptions`. It may be async."""

    @client_flags
    @wraps(command)
    def with_options(**flags: Any) -> Any:
        import asyncio

        result = command(read_client_options(flags), **flags)
        return asyncio.run(result) if asyncio.iscoroutine(result) else result

    return with_options
