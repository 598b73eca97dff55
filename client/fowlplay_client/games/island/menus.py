"""The island's menu entries, and its section of the help."""

from functools import partial

from fowlplay_client.games.island.public_screen import PublicIslandScreen
from fowlplay_client.games.island.questions import open_island
from fowlplay_client.games.island.screen import IslandScreen
from fowlplay_client.screens.game_screens import GameScreens, MenuEntry, help_section
from fowlplay_client.screens.setup import setup_entry
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.narration import sentence

_KEYS = {
    "a, f": "add an animal; add several, with moves from a file",
    "↑ ↓": "scroll the list of animals",
    "← ↑ ↓ →": "on the public island, draw a route; space: another start; enter: send",
    "1, x3": "an animal, by its number; three on one square",
    "† ✓ ≈ …": "eaten, escaped, drowned, starved",
}


def _menu(launcher: Launcher) -> dict[str, list[MenuEntry]]:
    alone = partial(open_island, launcher)
    return {
        "host": [
            setup_entry("island", "everybody brings animals", partial(alone, host=True)),
            setup_entry("island_alone", "your animals, your moves", alone),
        ],
        "watch": [
            MenuEntry(
                "Watch the public island", "spot the cats, and send an animal", launcher.watch
            )
        ],
    }


def _screen(opened: OpenRoom) -> IslandScreen | PublicIslandScreen:
    return (PublicIslandScreen if opened.room.state.pays else IslandScreen)(opened)


_RULES = f"{sentence('rules.island')}\n{sentence('rules.public')}"
_help = partial(help_section, "The island", _KEYS, _RULES)
SCREENS = GameScreens(_screen, IslandScreen.REPLAY, _help, _menu)
