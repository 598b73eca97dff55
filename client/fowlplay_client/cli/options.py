"""The flags that commands share, and how their text is read."""

import re
import sys
from collections.abc import Callable
from typing import Any, get_args

import click

from fowlplay_client import Invite
from fowlplay_client.cli.client_options import Command, read_by, together
from fowlplay_client.cli.own_breeds import read_breed
from fowlplay_client.games.island.animals import read_starter
from fowlplay_client.session.text import read_square
from fowlplay_protocol.addresses import read_public_url
from fowlplay_protocol.common import Entry, HostedOptions, Options
from fowlplay_protocol.duel import USUAL_CLOCK, DuelOptions, Level, Shot, TimeControl
from fowlplay_protocol.forms import bounds_of
from fowlplay_protocol.island import IslandOptions
from fowlplay_protocol.island_layout import SIZES
from fowlplay_protocol.text import quoted


def read_clock(text: str) -> dict[str, Any]:
    if text.lower() in ("none", "off"):
        return {"clock": None}
    if found := re.fullmatch(r"(\d{1,6})(?:\+(\d{1,6}))?", text.replace(" ", "")):
        return {"clock": {"initial": int(found[1]), "increment": int(found[2] or 0)}}
    if found := re.fullmatch(r"(\d{1,6}) ?d(ays?)?", text.lower()):
        return {"days": int(found[1])}
    raise ValueError(
        f"{quoted(text)} is not a clock: give seconds, such as 300+3, days, such as 3d, or none."
    )


def given(clock: dict[str, Any] | None = None, **options: Any) -> dict[str, Any]:
    """Returns the options whose flags were used. The rest are left to the server's defaults."""
    return {name: value for name, value in options.items() if value is not None} | (clock or {})


def _say_wait(context: click.Context, flag: click.Parameter, internet: bool) -> bool:
    if internet and sys.stderr.isatty():
        click.echo("Opening a tunnel takes about ten seconds.", err=True)
    return internet


def flag_for(
    options: type[Options], flag: str, about: str, **more: Any
) -> Callable[[Command], Command]:
    """Returns the flag for one of a room's options, with the option's own range and default."""
    name = flag.removeprefix("--").replace("-", "_")
    if (default := getattr(options(), name)) is not None:
        about = f"{about} Default: {default}.".lstrip()
    if bounds := bounds_of(options, name):
        numbers = click.FloatRange if isinstance(default, float) else click.IntRange
        more = {"type": numbers(*bounds), "metavar": "N"} | more
    return click.option(flag, help=about, **more)


def clock_flag(usual: TimeControl, about: str) -> Callable[[Command], Command]:
    """Returns `--clock`. In `about`, {} stands for the usual clock."""
    about = about.format(f"{usual.initial}+{usual.increment}")
    return click.option(
        "--clock", metavar="SECONDS+INCREMENT", callback=read_by(read_clock), help=about
    )


def rules_flag(options: type[Options]) -> Callable[[Command], Command]:
    return flag_for(
        options, "--rules", "classic, eggs or fuse.", metavar="RULES", callback=read_by(str.lower)
    )


def invite_argument(required: bool) -> Callable[[Command], Command]:
    return click.argument("invite", required=required, callback=read_by(Invite.parse))


breed_flag = click.option(
    "--breed",
    metavar="BREED",
    callback=read_by(read_breed),
    help="Your chicken: one of `fowlplay breeds`, or your own FILE.py. Default: your last one.",
)

computer_flags = together(
    flag_for(DuelOptions, "--rung", "That rival of the ladder, under fuse rules."),
    flag_for(DuelOptions, "--level", "", type=click.Choice(get_args(Level), False)),
    click.option(
        "--computer-breed",
        metavar="BREED",
        callback=read_by(read_breed),
        help="Or a FILE.py. Default: any.",
    ),
)

duel_flags = together(
    breed_flag,
    rules_flag(DuelOptions),
    click.option(
        "--shot",
        type=click.Choice(get_args(Shot), False),
        help="Whether a shot passes over the next square, or hits it too.",
    ),
    clock_flag(
        USUAL_CLOCK,
        "Or none, or days a turn, as in 3d. Default: {} between people, none against the computer.",
    ),
    click.option("--seat", type=click.IntRange(0, 1), help="Yours. Seat 0 acts first."),
)

internet_flags = together(
    click.option(
        "--internet",
        is_flag=True,
        callback=_say_wait,
        help="Make a link that works from anywhere, through Cloudflare. Needs cloudflared.",
    ),
    click.option(
        "--public-url",
        metavar="URL",
        callback=read_by(read_public_url),
        help="The address of a tunnel or proxy of your own, which links then carry.",
    ),
)

sharing_flags = together(
    click.option("--public", is_flag=True, help="List the room for all on the server."),
    click.option("--port", type=click.IntRange(0, 65535), help="Listen on this port."),
    internet_flags,
)

entry_flag = flag_for(
    HostedOptions,
    "--entry",
    "Who gets a seat: anybody, those whose names you approve, or nobody new.",
    type=click.Choice(get_args(Entry), False),
)

island_flags = together(
    click.option("--size", type=int, help=f"{SIZES[0]} to {SIZES[-1]}."),
    click.option(
        "--cat",
        "cats",
        metavar="ROW,COL",
        multiple=True,
        callback=read_by(read_square),
        help="Give it twice.",
    ),
    flag_for(IslandOptions, "--steps", "Moves in a string.", type=int),
    click.option("--hidden-cats", is_flag=True, help="Show a cat only once it has eaten."),
)

animal_flags = together(
    click.option(
        "--animal",
        "animals",
        metavar="NAME:ROW,COL",
        multiple=True,
        callback=read_by(read_starter),
        help="Once for each animal. A name alone starts at 0,0.",
    ),
    click.option(
        "--moves",
        metavar="FILE",
        help="One string of moves for each animal: a file, or the strings, as in DDDD,RRUL.",
    ),
)
