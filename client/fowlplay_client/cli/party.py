"""`fowlplay island party`."""

from typing import Any

import click

from fowlplay_client.cli import options
from fowlplay_client.cli.client_options import ClientOptions, client_command
from fowlplay_client.cli.options import given
from fowlplay_client.cli.rooms import enter


@click.command()
@click.option("--alone", is_flag=True, help="Play with the computer, and invite nobody.")
@click.option("--fill-to", type=int, help="The computer makes up this many players. Default: 4.")
@click.option("--rounds", type=int, help="Default: 5 to 12, to suit the players.")
@click.option("--plan-seconds", type=int, help="Time to choose in. Default: 30.")
@click.option("--tick-ms", type=int, help="Time for a step. Default: 500.")
@options.hosting_flags
@client_command
def party(chosen: ClientOptions, alone: bool, **flags: Any) -> None:
    """Hide cats and dodge them, for points: 2 to 30 players.

    It shows the line that friends need to join.
    """
    if alone and flags["port"] is not None:
        raise ValueError("--port is for friends to join by, so it does not go with --alone.")
    launcher = chosen.launcher
    enter(chosen, (launcher.run_party if alone else launcher.host_party)(**given(**flags)))
