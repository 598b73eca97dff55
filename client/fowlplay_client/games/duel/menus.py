"""The duel's menu entries and their forms."""

from functools import partial

from fowlplay_client.games.duel.help import duel_help
from fowlplay_client.games.duel.open_duel import guided_duel, host_duel, levels, play_computer
from fowlplay_client.games.duel.quick_match import quick_match_form
from fowlplay_client.games.duel.screen import DuelScreen
from fowlplay_client.screens.breeds import BreedForm
from fowlplay_client.screens.dialog import Form
from fowlplay_client.screens.forms import RulesChoice, public_choice
from fowlplay_client.screens.game_screens import GameScreens, MenuEntry
from fowlplay_client.screens.themes import preferences
from fowlplay_client.screens.widgets import Choice, ServerChoice
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.duel import DuelOptions

_CLOCKS = {
    "1 min + 1 s": {"initial": 60, "increment": 1},
    "5 min + 3 s": {"initial": 300, "increment": 3},
    "15 min + 10 s": {"initial": 900, "increment": 10},
    "none": None,
}


def _play_form(launcher: Launcher) -> Form:
    level = ServerChoice(DuelOptions().level, lambda info: {name: name for name in levels(info)})
    rules = RulesChoice()

    async def play(breed: str | None) -> OpenRoom:
        return await play_computer(launcher, breed, level=level.value, rules=rules.value)

    return BreedForm("Play the computer", "play", {"Level": level, "Rules": rules}, play)


def _host_form(launcher: Launcher) -> Form:
    rules, clock, public = RulesChoice(), Choice(_CLOCKS, 1), public_choice()

    async def host(breed: str | None) -> OpenRoom:
        return await host_duel(
            launcher, breed, rules=rules.value, clock=clock.value, public=public.value
        )

    return BreedForm("Host a duel", "host", {"Clock": clock, "Rules": rules, "Open": public}, host)


def _menu(launcher: Launcher) -> dict[str, list[MenuEntry]]:
    guide = MenuEntry(
        "Learn to play", "a guided duel, in one minute", partial(guided_duel, launcher)
    )
    play = MenuEntry("Play the computer", "a duel, at once", partial(_play_form, launcher))
    host = MenuEntry("Host a duel", "get a line to send a friend", partial(_host_form, launcher))
    match = MenuEntry("Quick match", "a rated duel with a person", quick_match_form)
    guide_place = "you" if preferences().guided else "first"
    return {guide_place: [guide], "play": [play], "match": [match], "host": [host]}


SCREENS = GameScreens(DuelScreen, DuelScreen.REPLAY, duel_help, _menu)
