"""The flags of every client command. --help needs them, so this imports nothing slow."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import click

from fowlplay_client.library.invite import server_url

if TYPE_CHECKING:
    from fowlplay_client.session.launcher import Launcher

T = TypeVar("T")
Command = Callable[..., Any]


class ClientOptions(NamedTuple):
    """The flags that every client command has, after parsing."""

    launcher: "Launcher"
    plain: bool


class ReadBy(Generic[T]):
    """A click callback that parses a flag with a function that raises ValueError."""

    def __init__(self, read: Callable[[str], T]) -> None:
        self._read = read

    def __call__(self, context: click.Context, flag: click.Parameter, value: Any) -> Any:
        if isinstance(value, tuple):
            return [self._read(text) for text in value]
        return None if value is None else self._read(value)


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


client_flags = together(
    click.option(
        "--server",
        metavar="URL",
        envvar="FOWLPLAY_SERVER",
        callback=ReadBy(server_url),
        help="Use this server, not this machine's own. Also FOWLPLAY_SERVER.",
    ),
    click.option("--name", metavar="NAME", help="Your name. It is remembered."),
    click.option("--plain", is_flag=True, help="Line by line, for pipes and screen readers."),
    click.option(
        "--ca-file",
        envvar="FOWLPLAY_CA_FILE",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Trust this certificate authority for wss://. Also FOWLPLAY_CA_FILE.",
    ),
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
    """Adds the `client_flags`, and passes them on as a `ClientOptions`."""

    @client_flags
    @wraps(command)
    def with_options(**flags: Any) -> Any:
        chosen = read_client_options(flags)
        return command(chosen, **flags)

    return with_options
