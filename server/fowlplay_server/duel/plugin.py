"""The duel, as a server sees it."""

from fowlplay_protocol.replies import RuleSetInfo
from fowlplay_server.duel.arena.command import arena
from fowlplay_server.duel.breeds import BREEDS
from fowlplay_server.duel.handlers import HANDLERS
from fowlplay_server.duel.quick_match import DuelMatches
from fowlplay_server.duel.room import DuelRoom
from fowlplay_server.duel.rule_sets import RULE_SETS
from fowlplay_server.net.plugin import GamePlugin


def _info() -> dict[str, object]:
    return {
        "breeds": [breed.info() for breed in BREEDS.values()],
        "rules": [
            RuleSetInfo(name, rules.description, [breed.info(name) for breed in BREEDS.values()])
            for name, rules in RULE_SETS.items()
        ],
    }


DUEL = GamePlugin(
    DuelRoom, handlers=HANDLERS, info=_info, quick_match=DuelMatches(), commands=[arena]
)
