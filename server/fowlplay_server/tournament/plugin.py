"""The tournament, as a server sees it."""

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.requests import AskScorecard
from fowlplay_protocol.tournament import Scorecard
from fowlplay_server.net.plugin import GamePlugin, Handler
from fowlplay_server.net.session import Session
from fowlplay_server.tournament.room import TournamentRoom


async def scorecard(session: Session, request: AskScorecard) -> Scorecard:
    async with session.enter(request.room) as live:
        if not isinstance(live.room, TournamentRoom):
            raise Refusal(Code.NOT_ALLOWED, "That is only for tournaments.")
        return live.room.scorecard(request.name)


TOURNAMENT = GamePlugin(
    TournamentRoom, handlers=[Handler(AskScorecard, scorecard, read_only=True, bulk=True)]
)
