"""The parts of plain mode's menu that games share: common questions, and the lobby."""

from collections.abc import Awaitable, Callable

from fowlplay_client import Invite
from fowlplay_client.plain.tables import breeds_list, rooms_table
from fowlplay_client.plain.terminal import (
    choose,
    explain,
    is_quit,
    is_typed,
    read_line,
    remark,
    say,
)
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.profile import read_profile
from fowlplay_client.session.rule_sets import (
    breeds_under,
    describe_bots,
    describe_rules,
    game_to_join,
)
from fowlplay_client.session.tasks import first_of, watching_link
from fowlplay_protocol.forms import RECOMMENDED
from fowlplay_protocol.narration import game_name, sentence
from fowlplay_protocol.replies import RoomSummary, ServerInfo

MenuItem = tuple[str, Callable[[Launcher], Awaitable[OpenRoom | None]]]
"""What the plain menu says about an entry, and the function that carries it out."""


async def ask_rules(launcher: Launcher, default: str | None = None) -> str:
    """Asks for a rule set. A pipe is shown no list."""
    offered = (await launcher.info()).rules
    names, usual = [rules.name for rules in offered], read_profile().rules
    if is_typed():
        for number, rules in enumerate(offered, 1):
            say(f"{number:>2}. {rules.name:<9} {describe_rules(rules, usual)}")
    default = default or usual or RECOMMENDED
    return await choose("Rules", names, default if default in names else names[0])


async def ask_breed(info: ServerInfo, rules: str | None) -> str:
    breeds = breeds_under(info, rules)
    say(breeds_list(breeds))
    names, last = [breed.name for breed in breeds], read_profile().breed
    return await choose("Breed", names, last if last and last in names else names[0])


async def ask_and_join(launcher: Launcher, invite: Invite) -> OpenRoom:
    """Joins a room. If that is a duel or a tournament, a person is first asked for a breed."""
    if not (is_typed() and (state := await game_to_join(launcher, invite))):
        return await launcher.join(invite)
    info = await launcher.info(invite)
    rules = sentence("rules_name", state)
    explain(f"The {game_name(state)} has {rules}. {describe_bots(state)}".rstrip())
    return await launcher.join(invite, await ask_breed(info, state.rules))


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
    if not (words := (line or "").split()) or is_quit(words[0]):
        return None
    invite = Invite.parse(words[-1])
    watches = words[0].lower() == "watch"
    return await (launcher.watch(invite) if watches else ask_and_join(launcher, invite))


def print_link_change(connected: bool) -> None:
    remark(sentence("link", connected=connected))
