"""What all the connections of a server have in common."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import TYPE_CHECKING

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import RuleSetInfo, ServerInfo, Shared
from fowlplay_protocol.requests import Share
from fowlplay_server.duel import BREEDS, RULE_SETS
from fowlplay_server.hall.hall import Hall
from fowlplay_server.hall.tidying import expire_put_down, expire_unplayed
from fowlplay_server.net.rates import PerAddress

if TYPE_CHECKING:
    from fowlplay_server.net.session import Session

_TIDY_SECONDS = 3600


class Service:
    def __init__(self, hall: Hall) -> None:
        self.hall = hall
        self.sessions: set[Session] = set()
        self.wrong_codes = PerAddress(hall.limits.wrong_codes_per_minute)
        self.new_players = PerAddress(hall.limits.new_players_per_minute)
        self.share: Callable[[Share], Awaitable[Shared]] = _cannot_share
        self.info = ServerInfo(
            breeds=[breed.info() for breed in BREEDS.values()],
            rules=[RuleSetInfo(name, rules.description) for name, rules in RULE_SETS.items()],
            limits=asdict(hall.limits),
        )
        hall.steward.every(_TIDY_SECONDS, self._tidy)

    async def _tidy(self) -> None:
        await expire_unplayed(self.hall, {s.player.id for s in self.sessions if s.greeted})
        await expire_put_down(self.hall)


async def _cannot_share(request: Share) -> Shared:
    raise Refusal(Code.NOT_ALLOWED, "This server listens only where its operator says.")
