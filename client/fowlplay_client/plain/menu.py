"""The parts of plain mode's menu that games share: common questions, and the lobby."""

from collections.abc import Awaitable, Callable

from fowlplay_client import Invite
from fowlplay_client.plain.tables import breeds_list, rooms_table
from fowlplay_client.plain.terminal import choose, is_quit, read_line, remark, say
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.profile import read_profile
from fowlplay_client.session.tasks import first_of, watching_link
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.replies import RoomSummary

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


async def follow_lobby(
    launcher: Launcher, show: Callable[[list[RoomSummary]], str] = rooms_table
) -> None:
    async with launcher.connect() as client:
        with watching_link(client, print_link_change):
            async for rooms in client.lobby():
                say(show(rooms))


async def pick_from_lobby(launcher: Launcher) -> OpenRoom | None:
    say("Type a room's code to join it, watch CODE to watch it, or Enter to go back.")
    line = await first_of(follow_lobby(launcher), read_line())
    if not (words := (line or "").lower().split()) or is_quit(words[0]):
        return None
    invite = Invite.parse(words[-1])
    return await (launcher.watch(invite) if words[0] == "watch" else launcher.join(invite))


def print_link_change(connected: bool) -> None:
    remark(sentence("link", connected=connected))
