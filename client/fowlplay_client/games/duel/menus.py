"""The duel's menu entries."""

from functools import partial

from fowlplay_client.games.duel.alone import TODAYS, open_puzzle, read_puzzle
from fowlplay_client.games.duel.help import duel_help
from fowlplay_client.games.duel.ladder import Ladder
from fowlplay_client.games.duel.open_duel import guided_duel, host_duel, play_computer
from fowlplay_client.games.duel.quick_match import join_queue
from fowlplay_client.games.duel.screen import DuelScreen
from fowlplay_client.screens.dialog import entry
from fowlplay_client.screens.forms import FieldsForm
from fowlplay_client.screens.game_screens import GameScreens, MenuEntry
from fowlplay_client.screens.setup import setup_entry, setup_page
from fowlplay_client.screens.themes import preferences
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.text import daily_standing, ladder_standing
from fowlplay_protocol.forms import FORMS


def _menu(launcher: Launcher) -> dict[str, list[MenuEntry]]:
    guide = MenuEntry(
        "Learn to play", "a guided duel, in one minute", partial(guided_duel, launcher)
    )
    free_duel = partial(setup_page, FORMS["computer"], partial(play_computer, launcher))
    standing = ladder_standing(launcher.progress)
    play = [
        MenuEntry("Play the computer", standing, partial(Ladder, free_duel)),
        _puzzles(launcher),
    ]
    host = setup_entry("duel", "get a line to send a friend", partial(host_duel, launcher))
    match = setup_entry("match", "a rated duel with a person", join_queue)
    guide_place = "you" if preferences().guided else "first"
    return {guide_place: [guide], "play": play, "match": [match], "host": [host]}


def _puzzles(launcher: Launcher) -> MenuEntry:
    progress = launcher.progress
    daily, number = daily_standing(progress), progress.next_puzzle if progress else 1
    solved = f"{progress.solved} of {progress.puzzles} solved" if progress else "the easiest"
    entries = [
        MenuEntry(TODAYS, daily, partial(open_puzzle, launcher)),
        MenuEntry("Your next puzzle", solved, partial(open_puzzle, launcher, number)),
        MenuEntry("A puzzle by number", "the higher, the harder", partial(_by_number, launcher)),
    ]
    return MenuEntry("Puzzles", f"today: {daily}", entries)


def _by_number(launcher: Launcher) -> FieldsForm:
    number = entry("from 1")

    async def enter() -> OpenRoom:
        return await open_puzzle(launcher, read_puzzle(number.value))

    return FieldsForm("A puzzle", "open", {"Number": number}, enter)


SCREENS = GameScreens(DuelScreen, DuelScreen.REPLAY, duel_help, _menu)
