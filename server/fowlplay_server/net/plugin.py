"""How a game plugs into a server: its room, and any requests that only it has."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, NamedTuple

from click import Command, Option
from msgspec import Struct

from fowlplay_protocol.requests import Request
from fowlplay_server.fairness.payer import OverLimit
from fowlplay_server.net.session import Session
from fowlplay_server.rooms.room import PermanentRoom, Room
from fowlplay_server.social.pairing import MatchRules

_WAIT_SECONDS = 5  # less than a client waits for its `hello` to be answered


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
    price: int = 200  # in microseconds of the event loop, beside what its frame and its room cost

    async def reply(self, session: Session, request: Request) -> Reply:
        """Runs the handler. If that meets an empty bucket, it waits for it and runs it again."""
        payer, clock, give_up_at = session.payer, session.manager.clock, None
        try:
            while True:
                try:
                    payer.require_shares(not self.read_only, now := clock.now())
                    if self.price:
                        payer.charge_cpu(self.price, 0, now)
                    if self.bulk:
                        with payer.bulk_read(is_timed=not self.slow):
                            reply = await self.run(session, request)
                    else:
                        reply = await self.run(session, request)
                    return reply if isinstance(reply, Reply) else Reply(reply)
                except Exception as error:
                    payer.refund()
                    give_up_at = give_up_at or clock.now() + _WAIT_SECONDS
                    if not isinstance(error, OverLimit):
                        raise
                    if not await payer.wait_out(error, give_up_at):
                        raise
        finally:
            payer.end_request()


class GamePlugin(NamedTuple):
    """All that a server knows of one game."""

    room: type[Room]
    permanent_rooms: Sequence[type[PermanentRoom]] = ()
    handlers: Sequence[Handler] = ()
    info: Callable[[], Mapping[str, Any]] = dict  # its fields in the reply to `info`
    quick_match: MatchRules | None = None  # for the one game that the queue is for
    commands: Sequence[Command] = ()
    serve_flags: Sequence[Option] = ()  # which act in their callbacks


def match_rules(games: Sequence[GamePlugin]) -> MatchRules:
    (rules,) = (game.quick_match for game in games if game.quick_match)
    return rules
