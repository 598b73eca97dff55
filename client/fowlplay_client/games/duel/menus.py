"""The duel's menu entries."""

from functools import partial

from fowlplay_client.games.duel.help import duel_help
from fowlplay_client.games.duel.open_duel import guided_duel, host_duel, play_computer
from fowlplay_client.games.duel.quick_match import join_queue
from fowlplay_client.games.duel.screen import DuelScreen
from fowlplay_client.screens.game_screens import GameScreens, MenuEntry
from fowlplay_client.screens.setup import setup_entry
from fowlplay_client.screens.themes import preferences
from fowlplay_client.session.launcher import Launcher


def _menu(launcher: Launcher) -> dict[str, list[MenuEntry]]:
    guide = MenuEntry(
        "Learn to play", "a guided duel, in one minute", partial(guided_duel, launcher)
    )
    play = setup_entry("computer", "a duel, at once", partial(play_computer, launcher))
    host = setup_entry("duel", "get a line to send a friend", partial(host_duel, launcher))
    match = setup_entry("match", "a rated duel with a person", join_queue)
    guide_place = "you" if preferences().guided else "first"
    return {guide_place: [guide], "play": [play], "match": [match], "host": [host]}


SCREENS = GameScreens(DuelScreen, DuelScreen.REPLAY, duel_help, _menu)
