"""The party's menu entries, their form, and its section of the help."""

from functools import partial
from typing import Any

from textual.widget import Widget

from fowlplay_client import Client
from fowlplay_client.games.party.screen import PartyScreen
from fowlplay_client.screens.dialog import Form
from fowlplay_client.screens.forms import NEXT_FIELD, FieldsForm, entry_choice, public_choice
from fowlplay_client.screens.game_screens import GameScreens, MenuEntry, help_section
from fowlplay_client.screens.widgets import Choice, TextView
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.narration import sentence

_ABOUT = (
    "Each round one player secretly hides two cats, and the others secretly draw routes to the"
    " bridge. Escapes score for the animal, and meals for the keeper."
)
_KEYS = {
    "← ↑ ↓ →": "draw your route, or move the keeper's cursor (or udlr)",
    "space": "as the keeper, hide a cat; a click on a square does either",
    "backspace": "take back a step or a cat",
    "enter": "lock your choice in",
    "pgup, pgdn": "scroll the scoreboard",
}


def _form(launcher: Launcher, host: bool) -> Form:
    fill_to = Choice({f"{count}": count for count in (2, 3, 4, 6, 10)}, 2)
    rounds = Choice({"to suit": None, "2": 2, "4": 4, "8": 8, "12": 12, "30": 30})
    seconds = Choice({f"{seconds} s": seconds for seconds in (15, 30, 60, 120)}, 1)
    public, newcomers = public_choice(), entry_choice()
    plays = Choice({"play too": True, "only host": False})

    async def create() -> OpenRoom:
        options: dict[str, Any] = {
            "fill_to": fill_to.value,
            "rounds": rounds.value,
            "plan_seconds": seconds.value,
        }
        if not plays.value:  # these two are left out if they can be, for an older server
            options["host_plays"] = False
        if newcomers.value != "open":
            options["entry"] = newcomers.value
        return await launcher.create(Client.create_party, host, public=public.value, **options)

    heading = "Host an island party" if host else "An island party with the computer"
    fields: dict[str, Widget] = {"Players": fill_to, "Rounds": rounds, "Timer": seconds}
    intro, note = (
        [TextView(_ABOUT, classes="paragraph")],
        "The computer makes up that many players.",
    )
    if host:
        fields |= {"Open": public, "Entry": newcomers, "You": plays}
        note += " Up to 30 people can join."
    return FieldsForm(heading, "open the party", fields, create, NEXT_FIELD, intro=intro, note=note)


def _menu(launcher: Launcher) -> dict[str, list[MenuEntry]]:
    alone, host = partial(_form, launcher, host=False), partial(_form, launcher, host=True)
    return {
        "play": [MenuEntry("Island party", "outwit the computer's cats", alone)],
        "host": [MenuEntry("Host a party", "hide and seek for 2 to 30", host)],
    }


_help = partial(help_section, "The island party", _KEYS, sentence("rules.party"))
SCREENS = GameScreens(PartyScreen, PartyScreen.REPLAY, _help, _menu)
