"""Requests about one room."""

from collections.abc import Callable
from functools import partial

from fowlplay_protocol import requests
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import Accepted, HistoryPage, Previewed, Snapshot, Standing
from fowlplay_server.net.plugin import Reply
from fowlplay_server.net.session import Session
from fowlplay_server.player import Player
from fowlplay_server.rooms.live_room import LiveRoom, Opening
from fowlplay_server.rooms.room import Room
from fowlplay_server.storage.store import Key


async def create(session: Session, request: requests.Create) -> Snapshot:
    manager = session.manager

    def build() -> Room:
        saved = manager.types[request.game].prepare(request, session.player, manager.rng)
        return manager.build(request.game, saved)

    key = None if request.key is None else Key(session.player.id, request.key)
    return await open_once(session, key, build, request)


async def open_once(
    session: Session,
    key: Key | None,
    build: Callable[[], Room],
    request: requests.Create | requests.Join,
) -> Snapshot:
    """Opens a room and seats the player. If a room already has that key, they join that one."""
    manager, player = session.manager, session.player
    await session.make_space()
    async with manager.keyed(key) as code:
        if code is None:
            room = build()
            _require_seat_limits(session, None)
            first, opening = partial(room.join, player, request), Opening(key, session.opener)
            async with manager.open(room, first, opening) as live:
                return session.follow(live)
        async with manager.enter(code, session.payer) as live:
            if live.room.free_seat(player) is not None:
                await _take_seat(session, live, request)
            return session.follow(live)


async def join(session: Session, request: requests.Join) -> Snapshot:
    await session.make_space()
    async with session.enter(request.room) as live:
        await _take_seat(session, live, request)
        return session.follow(live)


async def _take_seat(
    session: Session, live: LiveRoom, request: requests.Create | requests.Join
) -> None:
    room, player = live.room, session.player
    if room.seat_of(player) is None:
        if room.free_seat(player) is not None:  # otherwise the room refuses, and says why
            _require_seat_limits(session, live.code)
        await live.apply(partial(room.join, player, request))
    else:
        await live.apply(partial(room.rejoin, player, request))


def _require_seat_limits(session: Session, code: str | None) -> None:
    """A seat is stored for good, so taking one has a rate of its own."""
    session.require_space_for(code)
    session.payer.spend("seats_per_minute")


async def watch(session: Session, request: requests.Watch) -> Snapshot:
    await session.make_space()
    async with session.enter(request.room) as live:
        if not request.hidden and live.room.seat_of(session.player) is not None:
            await live.apply(partial(live.room.rejoin, session.player, request))
        return session.follow(live, request.hidden)


async def unwatch(session: Session, request: requests.Unwatch) -> None:
    async with session.enter(request.room) as live:
        live.unsubscribe(session, by_choice=True)


async def peek(session: Session, request: requests.Peek) -> Standing:
    async with session.enter(request.room) as live:
        return _standing(live, session.player)


async def preview(session: Session, request: requests.Preview) -> Previewed:
    if request.room is None:
        return Previewed(session.context.info())
    if await session.manager.store.bans.covers(session.player.id, session.address):
        raise Refusal(Code.BANNED, "The server's operator has banned you.")
    async with session.enter(request.room) as live:
        return Previewed(session.context.info(), _standing(live, session.player), live.state())


def _standing(live: LiveRoom, player: Player) -> Standing:
    room = live.room
    return Standing(
        live.code,
        room.game,
        room.phase,
        seat=(seat := room.seat_of(player)),
        present=player.id in live.audience.present,
        free_seat=room.free_seat(player) is not None,
        mine=room.secrets_of(player),
        why_no_seat=room.why_no_seat(player) if seat is None else None,
        hosts=seat is not None and room.host_id == player.id,
    )


async def act(session: Session, request: requests.Act, has_waited: bool = False) -> Reply:
    clock = session.manager.clock
    async with session.enter(request.room) as live:
        now = clock.now()
        if has_waited or (seconds := live.room.seconds_to_wait(now)) <= 0:
            seq, send_update = await live.act(session.player, request, session.lag(now), now)
            session.socket.measure_lag()
            return Reply(Accepted(seq), then=send_update)
    await clock.sleep(seconds)  # which counts as lag, so it costs the player no time
    return await act(session, request, has_waited=True)


async def check(session: Session, request: requests.Check) -> None:
    async with session.enter(request.room) as live:
        live.copy().act(session.player, request, session.manager.clock.now())


async def leave(session: Session, request: requests.Leave) -> None:
    async with session.enter(request.room) as live:
        await live.leave(session)


async def history(session: Session, request: requests.History) -> HistoryPage:
    async with session.enter(request.room) as live:
        correct = await session.manager.names.corrector(live, session.player.id)
        return await live.history(request.after, session.socket.space(), correct)
