"""How a game plugs into a server: its room, and any requests that only it has."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from click import Command, Option
from msgspec import Struct

from fowlplay_protocol.requests import Request
from fowlplay_server.fairness.payer import WAIT_SECONDS, OverLimit, over_share
from fowlplay_server.net.session import Session
from fowlplay_server.rooms.room import PermanentRoom, Room
from fowlplay_server.social.pairing import MatchRules


class Reply(Struct, frozen=True):
    """The fields of an `ok`, and what to send right after it."""

    body: Struct | None
    then: Callable[[], None] | None = None


class Handler(NamedTuple):
    """Answers one type of request. `run` returns the reply, or raises a `Refusal`."""

    request: type[Request]
    run: Callable[[Session, Any], Awaitable[Struct | Reply | None]]
    read_only: bool = False  # so a cluster can never be in doubt about what it did
    slow: bool = False  # it waits for a worker process
    bulk: bool = False  # it reads a lot, so turns go ahead of it
    before_hello: bool = False

    async def reply(self, session: Session, request: Request) -> Reply:
        """Runs the handler once the session's shares allow it, and again after a limit's wait."""
        payer = session.payer
        if self.bulk and (limit := await payer.wait_to_read(WAIT_SECONDS)):
            raise over_share(limit)
        if (
            not self.read_only
            and payer.is_over_disk()
            and (limit := await payer.wait_for_disk(WAIT_SECONDS))
        ):
            raise over_share(limit)
        while True:
            try:
                reply = await self.run(session, request)
            except Exception as error:
                payer.end_attempt(refund=True)
                if not (isinstance(error, OverLimit) and await payer.wait_out(error)):
                    raise
            else:
                payer.end_attempt(refund=False)
                return reply if isinstance(reply, Reply) else Reply(reply)


class GamePlugin(NamedTuple):
    """All that a server knows of one game."""

    room: type[Room]
    permanent_rooms: Sequence[type[PermanentRoom]] = ()
    handlers: Sequence[Handler] = ()
    info: Callable[[], Mapping[str, Any]] = dict  # its fields in the reply to `info`
    quick_match: MatchRules | None = None  # for the one game that the queue is for
    commands: Sequence[Command] = ()
    serve_flags: Sequence[Option] = ()  # which act in their callbacks
    start_on_demand: Callable[[Path], object] = bool  # is given that server's folder


def match_rules(games: Sequence[GamePlugin]) -> MatchRules:
    (rules,) = (game.quick_match for game in games if game.quick_match)
    return rules
