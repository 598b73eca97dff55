"""The tournament's entry in plain mode's menu."""

from typing import get_args

from fowlplay_client.games.tournament.open_tournament import BOTS_ARE_CODE, host_tournament
from fowlplay_client.plain.menu import MenuItem, ask_breed, ask_public, ask_rules
from fowlplay_client.plain.terminal import ask, choose, explain
from fowlplay_client.session.files import read_path
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.tournament import Format


async def _host(launcher: Launcher) -> OpenRoom:
    format = await choose("Format: swiss or round_robin", get_args(Format), "swiss")
    rules = await ask_rules(launcher)
    plays = await choose("You play too: yes or no", ("yes", "no"), "no") == "yes"
    breed = await ask_breed(await launcher.info(), rules) if plays else None
    explain(BOTS_ARE_CODE)
    folder = await ask("A folder of bots to enter, or nothing", str)
    return await host_tournament(
        launcher,
        breed,
        read_path(folder) if folder else None,
        format=format,
        rules=rules,
        host_plays=plays,
        public=await ask_public(launcher),
    )


PLAIN_MENU: dict[str, dict[str, MenuItem]] = {"last": {"tournament": ("Host a tournament", _host)}}
