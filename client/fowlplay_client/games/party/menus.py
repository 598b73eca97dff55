"""The party's menu entries, and its section of the help."""

from functools import partial

from fowlplay_client.games.party.plain import open_party
from fowlplay_client.games.party.screen import PartyScreen
from fowlplay_client.screens.game_screens import GameScreens, MenuEntry, help_section
from fowlplay_client.screens.setup import setup_entry
from fowlplay_client.session.launcher import Launcher
from fowlplay_protocol.narration import sentence

_KEYS = {
    "← ↑ ↓ →": "draw your route, or move the keeper's cursor (or udlr)",
    "space": "as the keeper, hide a cat; a click on a square does either",
    "backspace": "take back a step or a cat",
    "enter": "lock your choice in",
    "pgup, pgdn": "scroll the scoreboard",
}


def _menu(launcher: Launcher) -> dict[str, list[MenuEntry]]:
    alone = partial(open_party, launcher)
    return {
        "play": [setup_entry("party_alone", "outwit the computer's cats", alone)],
        "host": [setup_entry("party", "hide and seek for 2 to 30", partial(alone, host=True))],
    }


_help = partial(help_section, "The island party", _KEYS, sentence("rules.party"))
SCREENS = GameScreens(PartyScreen, PartyScreen.REPLAY, _help, _menu)
