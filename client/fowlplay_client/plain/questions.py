"""The questions that plain mode's menu asks for more than one entry."""

from collections.abc import Awaitable, Callable

from fowlplay_client.plain.tables import breeds_list
from fowlplay_client.plain.terminal import choose, say
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.profile import read_profile

MenuItem = tuple[str, Callable[[Launcher], Awaitable[OpenRoom | None]]]
"""What the plain menu says about an entry, and the function that carries it out."""


async def ask_rules(launcher: Launcher) -> str:
    names = [rules.name for rules in (await launcher.info()).rules]
    return await choose(f"Rules: {' or '.join(names)}", names, names[0])


async def ask_breed(launcher: Launcher) -> str:
    breeds = (await launcher.info()).breeds
    say(breeds_list(breeds))
    names, last = [breed.name for breed in breeds], read_profile().breed
    return await choose("Breed", names, last if last and last in names else names[0])


async def ask_public(launcher: Launcher) -> bool:
    """Asks whether to list a room in the lobby, unless the server is this machine's own."""
    if launcher.server is None:
        return False
    return await choose("In the lobby: yes or no", ("yes", "no"), "no") == "yes"
