"""The tournament, as a server sees it."""

from fowlplay_protocol.codec import read
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.programs import Crashed
from fowlplay_protocol.replies import Snapshot
from fowlplay_protocol.requests import AskScorecard, Create, Join
from fowlplay_protocol.tournament import Scorecard, TournamentOptions
from fowlplay_server.duel.fair_trial import why_unfair
from fowlplay_server.duel.setup import check_breed, check_rules
from fowlplay_server.duel_rules.breeds import BUILT_IN
from fowlplay_server.net.handlers import rooms
from fowlplay_server.net.plugin import GamePlugin, Handler
from fowlplay_server.net.session import Session
from fowlplay_server.rooms.room import Room
from fowlplay_server.tournament.fair_breeds import trial
from fowlplay_server.tournament.room import TournamentRoom


def as_tournament(room: Room) -> TournamentRoom:
    if not isinstance(room, TournamentRoom):
        raise Refusal(Code.NOT_ALLOWED, "That is only for tournaments.")
    return room


async def scorecard(session: Session, request: AskScorecard) -> Scorecard:
    async with session.enter(request.room) as live:
        return as_tournament(live.room).scorecard(request.name)


# These two stand in front of the core's handlers, since a room cannot wait for a breed's trial.


async def create(session: Session, request: Create) -> Snapshot:
    if request.game == TournamentRoom.game and request.breed:
        options = read(request.options or {}, TournamentOptions, Code.INVALID_OPTIONS)
        if options.host_plays:
            await _require_fair(session, request.breed, options)
    return await rooms.create(session, request)


async def join(session: Session, request: Join) -> Snapshot:
    if request.breed and request.breed not in BUILT_IN:
        async with session.enter(request.room) as live:
            room = live.room
            is_new = room.seat_of(session.player) is None and not room.why_no_seat(session.player)
        if is_new and isinstance(room, TournamentRoom):
            await _require_fair(session, request.breed, room.options)
    return await rooms.join(session, request)


async def _require_fair(session: Session, breed: str, options: TournamentOptions) -> None:
    if options.any_breed or (key := check_breed(breed)) in BUILT_IN:
        return
    try:
        reason = why_unfair(await trial(session, key, check_rules(options.rules)))
    except Crashed:  # whose words are for its author
        reason = "The breed crashes in its trial."
    if reason:
        raise Refusal(Code.NOT_ALLOWED, reason)


TOURNAMENT = GamePlugin(
    TournamentRoom,
    handlers=[
        Handler(AskScorecard, scorecard, read_only=True, bulk=True),
        Handler(Create, create),
        Handler(Join, join),
    ],
)
