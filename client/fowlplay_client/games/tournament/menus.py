"""The tournament's menu entry, and its section of the help."""

from functools import partial

from fowlplay_client.games.tournament.open_tournament import host_tournament
from fowlplay_client.games.tournament.screen import TournamentScreen
from fowlplay_client.screens.game_screens import GameScreens, MenuEntry, help_section
from fowlplay_client.screens.setup import setup_entry
from fowlplay_client.session.launcher import Launcher
from fowlplay_protocol.narration import sentence

_KEYS = {
    "w": "pick a board to watch; your own duel opens by itself",
    "i": "look up an entrant's tie-breaks",
    "o": "sit out the rounds to come, or come back",
    "b": "list what has gone wrong with your folder of bots",
    "pgup, pgdn": "turn the pages of the standings and the games",
    "bot, out": "after a name: a bot, and an entrant who sits out",
}


def _menu(launcher: Launcher) -> dict[str, list[MenuEntry]]:
    start, about = partial(host_tournament, launcher), "duels for 2 to 128, and bots"
    return {"host": [setup_entry("tournament", about, start)]}


_help = partial(help_section, "The tournament", _KEYS, sentence("rules.tournament"))
SCREENS = GameScreens(TournamentScreen, TournamentScreen.REPLAY, _help, _menu)
