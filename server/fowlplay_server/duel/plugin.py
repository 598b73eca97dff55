"""The duel, as a server sees it."""

from fowlplay_protocol.replies import RuleSetInfo
from fowlplay_protocol.requests import LoadBreed
from fowlplay_server.duel import offered_breeds
from fowlplay_server.duel.arena.command import arena
from fowlplay_server.duel.coach.command import review_file
from fowlplay_server.duel.handlers import HANDLERS
from fowlplay_server.duel.own_breeds import BREEDS_FLAG, load_breed
from fowlplay_server.duel.quick_match import DuelMatches
from fowlplay_server.duel.room import DuelRoom
from fowlplay_server.duel_rules.rule_sets import RULE_SETS
from fowlplay_server.net.plugin import GamePlugin, Handler


def _info() -> dict[str, object]:
    return {
        "breeds": offered_breeds.infos("classic"),
        "rules": [
            RuleSetInfo(name, rules.description, offered_breeds.infos(name))
            for name, rules in RULE_SETS.items()
        ],
    }


DUEL = GamePlugin(
    DuelRoom,
    handlers=[*HANDLERS, Handler(LoadBreed, load_breed, read_only=True, slow=True)],
    info=_info,
    quick_match=DuelMatches(),
    commands=[arena, review_file],
    serve_flags=[BREEDS_FLAG],
)
