"""What the menus need to know of a duel's rule sets: which to offer first, and their breeds."""

from fowlplay_client import DuelState, Invite, Refusal, TournamentState
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.profile import edit_profile
from fowlplay_protocol.duel import BreedInfo
from fowlplay_protocol.forms import RECOMMENDED
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.replies import RuleSetInfo, ServerInfo


def describe_rules(rules: RuleSetInfo, usual: str | None) -> str:
    """Returns a menu's line about a rule set. `usual` is the player's last choice, if any."""
    recommended = usual is None and rules.name == RECOMMENDED
    line = sentence("rule_set", name=rules.name, description=rules.description)
    return line + " (recommended)" * recommended


def remember_rules(rules: str) -> None:
    with edit_profile() as profile:
        profile.rules = rules


def breeds_under(info: ServerInfo, rules: str | None) -> list[BreedInfo]:
    """Returns the breeds with their numbers under those rules, or else under the default ones."""
    return next((each.breeds for each in info.rules if each.name == rules), None) or info.breeds


async def game_to_join(launcher: Launcher, invite: Invite) -> DuelState | TournamentState | None:
    """Returns the state of a duel or a tournament in which joining would take a new seat.

    A seat comes with its breed, and may start a clock, so the breed has to be picked before.
    """
    if launcher.kept_room(invite):
        return None
    async with launcher.connect(invite) as client:
        try:
            standing = await client.peek(invite.code)
        except Refusal:
            return None  # joining says why, and knows more about it
        is_returning = standing.seat is not None and not standing.present
        if standing.game not in ("duel", "tournament") or not standing.free_seat or is_returning:
            return None
        state: DuelState | TournamentState = (await client.watch(invite.code)).state
        return state


def describe_bots(state: DuelState | TournamentState) -> str:
    """Returns what somebody should know of a tournament's bots before they enter it."""
    if not isinstance(state, TournamentState):
        return ""
    bots = [entrant.name for entrant in state.standings if entrant.bot]
    so_far = f" {len(bots)} of {len(state.standings)} so far: {', '.join(bots)}." if bots else ""
    return sentence("tournament.bots", state) + so_far
