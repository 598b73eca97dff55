"""The flags that commands share, and how their text is read."""

import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar, get_args

import click

from fowlplay_client import Invite
from fowlplay_client.library.invite import server_url
from fowlplay_client.typed import read_square, read_starter
from fowlplay_client.usher import Usher
from fowlplay_protocol.duel import Level
from fowlplay_protocol.text import quoted

T = TypeVar("T")
Command = Callable[..., Any]


class Setting(NamedTuple):
    """Where and how the player is playing."""

    usher: Usher
    plain: bool


class _Read(Generic[T]):
    """A flag's type, from a function that raises ValueError with a sentence."""

    def __init__(self, read: Callable[[str], T]) -> None:
        self._read = read

    def __call__(self, context: click.Context, flag: click.Parameter, value: Any) -> Any:
        if isinstance(value, tuple):
            return [self._read(text) for text in value]
        return None if value is None else self._read(value)


def read_clock(text: str) -> dict[str, Any]:
    if text.lower() in ("none", "off"):
        return {"clock": None}
    if found := re.fullmatch(r"(\d{1,6})(?:\+(\d{1,6}))?", text.replace(" ", "")):
        return {"clock": {"initial": int(found[1]), "increment": int(found[2] or 0)}}
    raise ValueError(f"{quoted(text)} is not a clock: give seconds, such as 300+3, or none.")


def given(**options: Any) -> dict[str, Any]:
    """The options whose flags were used. The rest are left to the server's defaults."""
    return {name: value for name, value in options.items() if value is not None}


def _all(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


_CLIENT_FLAGS = _all(
    click.option(
        "--server",
        metavar="URL",
        envvar="FOWLPLAY_SERVER",
        callback=_Read(server_url),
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


def client_command(command: Command) -> Command:
    """Adds the flags of every client command, and passes them on as a `Setting`."""

    @_CLIENT_FLAGS
    @wraps(command)
    def with_setting(**flags: Any) -> Any:
        context = click.get_current_context()

        def flag(name: str) -> Any:
            """They work before the command's name too."""
            here, before = flags.pop(name), context.find_root().params.get(name)
            typed = context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
            return here if typed else before

        usher = Usher(flag("server"), flag("name"), flag("ca_file"))
        return command(Setting(usher, flag("plain")), **flags)

    return with_setting


def invite_argument(required: bool) -> Callable[[Command], Command]:
    return click.argument("invite", required=required, callback=_Read(Invite.parse))


breed_flag = click.option(
    "--breed",
    metavar="BREED",
    callback=_Read(str.lower),
    help="Your chicken: your last one unless given. `fowlplay breeds` lists them.",
)

rules_flag = click.option(
    "--rules", metavar="RULES", callback=_Read(str.lower), help="classic, the default, or eggs."
)

computer_flags = _all(
    click.option("--level", type=click.Choice(get_args(Level), False), help="Default: normal."),
    click.option("--computer-breed", metavar="BREED", type=str.lower, help="Default: any one."),
)

duel_flags = _all(
    breed_flag,
    rules_flag,
    click.option(
        "--shot",
        type=click.Choice(["exact", "lane"], case_sensitive=False),
        help="Whether a shot passes over the next square, or hits it too.",
    ),
    click.option(
        "--clock",
        metavar="SECONDS+INCREMENT",
        callback=_Read(read_clock),
        help="Or none. Default: 300+3 between people, none against the computer.",
    ),
    click.option("--seat", type=click.IntRange(0, 1), help="Yours. Seat 0 acts first."),
)

hosting_flags = _all(
    click.option("--public", is_flag=True, help="List the room for all on the server."),
    click.option("--port", type=click.IntRange(0, 65535), help="Listen on this port."),
)

island_flags = _all(
    click.option("--size", type=int, help="9 to 12."),
    click.option(
        "--cat",
        "cats",
        metavar="ROW,COL",
        multiple=True,
        callback=_Read(read_square),
        help="Give it twice.",
    ),
    click.option("--steps", type=int, help="Moves in a string. Default: 4."),
    click.option("--hidden-cats", is_flag=True, help="Show a cat only once it has eaten."),
)

animal_flags = _all(
    click.option(
        "--animal",
        "animals",
        metavar="NAME:ROW,COL",
        multiple=True,
        callback=_Read(read_starter),
        help="Once for each animal. A name alone starts at 0,0.",
    ),
    click.option("--moves", metavar="FILE", help="One string of moves for each animal."),
)
