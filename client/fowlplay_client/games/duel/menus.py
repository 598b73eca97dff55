"""The duel's menu entries, their forms, and its section of the help."""

from functools import partial

from fowlplay_client.games.duel.open_duel import guided_duel, host_duel, levels, play_computer
from fowlplay_client.games.duel.quick_match import quick_match_form
from fowlplay_client.games.duel.screen import DuelScreen
from fowlplay_client.screens.breeds import BreedForm, BreedTable
from fowlplay_client.screens.dialog import Form
from fowlplay_client.screens.forms import public_choice, rules_choice
from fowlplay_client.screens.game_screens import GameScreens, MenuEntry, help_section
from fowlplay_client.screens.themes import preferences
from fowlplay_client.screens.widgets import Choice, ServerChoice, TextView
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.duel import DuelOptions
from fowlplay_protocol.narration import sentence

_CLOCKS = {
    "1 min + 1 s": {"initial": 60, "increment": 1},
    "5 min + 3 s": {"initial": 300, "increment": 3},
    "15 min + 10 s": {"initial": 900, "increment": 10},
    "none": None,
}
_KEYS = {
    "← ↑ ↓ →": "the way you face moves, another way turns (or wasd, hjkl)",
    "space": "fire",
    "e": "use your breed's special",
    "r, o, x": "resign; offer or accept a draw; abort at the start. All ask",
    "i, v": "a hint, against the computer; the coach's review, at the end",
    "enter": "at the end: offer or take a rematch; a watcher follows it",
    "g": "skip the guide, in the guided duel",
    "1► 2◄": "a chicken: its number, and the way it faces",
    "+ and !": "where your shot would land, and your rival's",
    "∙∙∙ and >*<": "the last move's footprints; where the last shot fell",
    "zz, idle!": "egg rules: the free idle turn is used; the next costs 1 HP",
}


def _play_form(launcher: Launcher) -> Form:
    level = ServerChoice(DuelOptions().level, lambda info: {name: name for name in levels(info)})
    rules = rules_choice()

    async def play(breed: str | None) -> OpenRoom:
        return await play_computer(launcher, breed, level=level.value, rules=rules.value)

    return BreedForm("Play the computer", "play", {"Level": level, "Rules": rules}, play)


def _host_form(launcher: Launcher) -> Form:
    rules, clock, public = rules_choice(), Choice(_CLOCKS, 1), public_choice()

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


def _help() -> list[TextView]:
    breeds = BreedTable("Asking the server for its breeds…", classes="paragraph")
    rules = help_section("The duel", _KEYS, sentence("rules.duel"))
    return [*rules, *help_section("Breeds", {}), breeds]


SCREENS = GameScreens(DuelScreen, _help, _menu)
