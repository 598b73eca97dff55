"""The tournament's menu entry, its form, and its section of the help."""

from functools import partial

from textual.widget import Widget

from fowlplay_client.games.tournament.open_tournament import BOTS_ARE_CODE, host_tournament
from fowlplay_client.games.tournament.screen import TournamentScreen
from fowlplay_client.screens.breeds import BreedForm
from fowlplay_client.screens.dialog import Form, entry
from fowlplay_client.screens.forms import (
    NEXT_FIELD,
    FieldsForm,
    entry_choice,
    public_choice,
    rules_choice,
)
from fowlplay_client.screens.game_screens import GameScreens, MenuEntry, help_section
from fowlplay_client.screens.page import Page
from fowlplay_client.screens.widgets import Choice
from fowlplay_client.session.files import read_path
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.tournament import TournamentOptions

_KEYS = {
    "w": "pick a board to watch; your own duel opens by itself",
    "i": "look up an entrant's tie-breaks",
    "o": "sit out the rounds to come, or come back",
    "pgup, pgdn": "turn the pages of the standings and the games",
    "bot, out": "after a name: a bot, and an entrant who sits out",
}
_CLOCKS = {
    "1 min + 1 s": {"initial": 60, "increment": 1},
    "2 min + 3 s": {"initial": 120, "increment": 3},
    "5 min + 3 s": {"initial": 300, "increment": 3},
}


def _form(launcher: Launcher) -> Form:
    format = Choice({"Swiss": "swiss", "round robin": "round_robin"})
    rounds = Choice({"to suit": None, **{f"{count}": count for count in (3, 4, 5, 7, 9)}})
    rules, clock = rules_choice(TournamentOptions().rules), Choice(_CLOCKS, 1)
    plays, bots = (
        Choice({"only host": False, "play too": True}),
        Choice({"may enter": True, "may not": False}),
    )
    folder = entry("a folder of bots to enter, if any", needed=False)
    newcomers, public = entry_choice(), public_choice()

    async def create() -> OpenRoom | Page:
        if folder.value.strip() and not bots.value:
            raise ValueError("Let bots enter, or leave the folder empty.")
        host = partial(
            host_tournament,
            launcher,
            own_bots=read_path(folder.value) if folder.value.strip() else None,
            entry=newcomers.value,
            format=format.value,
            rounds=rounds.value,
            rules=rules.value,
            clock=clock.value,
            host_plays=plays.value,
            bots=bots.value,
            public=public.value,
        )
        return (
            BreedForm("Your breed", "host", {}, host, rules.value) if plays.value else await host()
        )

    fields: dict[str, Widget] = {
        "Format": format,
        "Rounds": rounds,
        "Rules": rules,
        "Clock": clock,
        "You": plays,
        "Entry": newcomers,
        "Open": public,
        "Bots": bots,
        "Folder": folder,
    }
    return FieldsForm("Host a tournament", "host", fields, create, NEXT_FIELD, note=BOTS_ARE_CODE)


def _menu(launcher: Launcher) -> dict[str, list[MenuEntry]]:
    host = MenuEntry("Host a tournament", "duels for 2 to 128, and bots", partial(_form, launcher))
    return {"host": [host]}


_help = partial(help_section, "The tournament", _KEYS, sentence("rules.tournament"))
SCREENS = GameScreens(TournamentScreen, TournamentScreen.REPLAY, _help, _menu)
