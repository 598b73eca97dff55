"""The flags that commands share, and how their text is read."""

import re
from collections.abc import Callable
from typing import Any, get_args

import click

from fowlplay_client import Invite
from fowlplay_client.cli.client_options import Command, ReadBy, together
from fowlplay_client.cli.own_breeds import read_breed
from fowlplay_client.games.island.animals import read_starter
from fowlplay_client.session.text import read_square
from fowlplay_protocol.common import Entry
from fowlplay_protocol.duel import Level
from fowlplay_protocol.text import quoted


def read_clock(text: str) -> dict[str, Any]:
    if text.lower() in ("none", "off"):
        return {"clock": None}
    if found := re.fullmatch(r"(\d{1,6})(?:\+(\d{1,6}))?", text.replace(" ", "")):
        return {"clock": {"initial": int(found[1]), "increment": int(found[2] or 0)}}
    raise ValueError(f"{quoted(text)} is not a clock: give seconds, such as 300+3, or none.")


def given(**options: Any) -> dict[str, Any]:
    """Returns the options whose flags were used. The rest are left to the server's defaults."""
    return {name: value for name, value in options.items() if value is not None}


def invite_argument(required: bool) -> Callable[[Command], Command]:
    return click.argument("invite", required=required, callback=ReadBy(Invite.parse))


breed_flag = click.option(
    "--breed",
    metavar="BREED",
    callback=ReadBy(read_breed),
    help="Your chicken: one of `fowlplay breeds`, or your own FILE.py. Default: your last one.",
)

rules_flag = click.option(
    "--rules", metavar="RULES", callback=ReadBy(str.lower), help="classic (default), eggs or fuse."
)

computer_flags = together(
    click.option("--level", type=click.Choice(get_args(Level), False), help="Default: normal."),
    click.option(
        "--computer-breed",
        metavar="BREED",
        callback=ReadBy(read_breed),
        help="Or a FILE.py. Default: any.",
    ),
)

duel_flags = together(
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
        callback=ReadBy(read_clock),
        help="Or none. Default: 300+3 between people, none against the computer.",
    ),
    click.option("--seat", type=click.IntRange(0, 1), help="Yours. Seat 0 acts first."),
)

sharing_flags = together(
    click.option("--public", is_flag=True, help="List the room for all on the server."),
    click.option("--port", type=click.IntRange(0, 65535), help="Listen on this port."),
)

entry_flag = click.option(
    "--entry",
    type=click.Choice(get_args(Entry), False),
    help="Who gets a seat: anybody (default), those whose names you approve, or nobody new.",
)

island_flags = together(
    click.option("--size", type=int, help="9 to 12."),
    click.option(
        "--cat",
        "cats",
        metavar="ROW,COL",
        multiple=True,
        callback=ReadBy(read_square),
        help="Give it twice.",
    ),
    click.option("--steps", type=int, help="Moves in a string. Default: 4."),
    click.option("--hidden-cats", is_flag=True, help="Show a cat only once it has eaten."),
)

animal_flags = together(
    click.option(
        "--animal",
        "animals",
        metavar="NAME:ROW,COL",
        multiple=True,
        callback=ReadBy(read_starter),
        help="Once for each animal. A name alone starts at 0,0.",
    ),
    click.option(
        "--moves",
        metavar="FILE",
        help="One string of moves for each animal: a file, or the strings, as in DDDD,RRUL.",
    ),
)
