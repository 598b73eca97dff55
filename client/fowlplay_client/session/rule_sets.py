"""What the menus need to know of a duel's rule sets: which to offer first, and their breeds."""

from fowlplay_client import DuelState, Invite, Refusal
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.profile import edit_profile
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.replies import BreedInfo, RuleSetInfo, ServerInfo

RECOMMENDED = "fuse"
"""What the menus pick for a player who has never chosen. Commands default to classic."""


def describe_rules(rules: RuleSetInfo, usual: str | None) -> str:
    """Returns a menu's line about a rule set. `usual` is the player's last choice, if any."""
    recommended = usual is None and rules.name == RECOMMENDED
    line = sentence("rule_set", name=rules.name, description=rules.description)
    return line + " (recommended)" * recommended


def remember_rules(rules: str) -> None:
    with edit_profile() as profile:
        profile.rules = rules


def breeds_under(info: ServerInfo, rules: str | None) -> list[BreedInfo]:
    """Returns the breeds with their numbers under those rules. An older server has only one set."""
    return next((each.breeds for each in info.rules if each.name == rules), None) or info.breeds


async def rules_to_join(launcher: Launcher, invite: Invite) -> str | None:
    """Returns the rules of a duel in which joining would take a new seat, and otherwise None.

    Taking the seat starts the clock, so a breed has to be picked before.
    """
    async with launcher.connect(invite) as client:
        try:
            standing = await client.peek(invite.code)
        except Refusal:
            return None  # joining says why, and knows more about it
        is_returning = standing.seat is not None and not standing.present
        if standing.game != "duel" or not standing.free_seat or is_returning:
            return None
        state: DuelState = (await client.watch(invite.code)).state
        return state.rules
