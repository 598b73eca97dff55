"""Requests about one room."""

from collections.abc import Callable

from fowlplay_protocol import requests
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import Accepted, Standing
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.net.session import Session
from fowlplay_server.rooms import GAMES
from fowlplay_server.duel.room import DuelRoom
from fowlplay_server.rooms.room import Room
from fowlplay_server.storage.store import Key, rematch_key


async def create(session: Session, request: requests.Create) -> None:
    manager, game = session.manager, GAMES[request.game]

    def prepare() -> Room:
        saved = game.prepare(request, session.player, manager.rng)
        return game(saved, 0, manager.limits, manager.clock.now())

    key = None if request.key is None else Key(session.player.id, request.key)
    await _open_once(session, key, prepare, request.breed)


async def rematch(session: Session, request: requests.AskRematch) -> None:
    """The first to ask opens the next room, so an offer is stored like any other room."""
    manager = session.manager
    async with session.enter(request.room) as live:
        saved = _duel(live).prepare_rematch(live.code, session.player, manager.rng)
    room = DuelRoom(saved, 0, manager.limits, manager.clock.now())
    await _open_once(session, rematch_key(live.code), lambda: room, None)


async def _open_once(
    session: Session, key: Key | None, prepare: Callable[[], Room], breed: str | None
) -> None:
    manager, player = session.manager, session.player
    await session.make_space()
    async with manager.keyed(key) as made_before:
        if made_before:
            async with manager.enter(made_before) as live:
                session.admit(live.code)
                if _would_sit(session, live):
                    session.require_seat_allowance()
                    await live.join(player, breed)
                session.follow(live)
        else:
            room = prepare()
            session.admit(None)
            session.require_seat_allowance()
            async with manager.open(room, player, breed, key, session.address) as live:
                session.follow(live)


async def join(session: Session, request: requests.Join) -> None:
    player, now = session.player, session.manager.clock.now
    await session.make_space()
    async with session.enter(request.room) as live:
        session.admit(live.code, lambda: live.rehearsal().join(player, request.breed, now()))
        if _would_sit(session, live):
            session.require_seat_allowance()
        await live.join(player, request.breed)
        session.follow(live)


def _would_sit(session: Session, live: LiveRoom) -> bool:
    room, player = live.room, session.player
    return room.seat_of(player) is None and room.free_seat(player) is not None


async def watch(session: Session, request: requests.Watch) -> None:
    await session.make_space()
    async with session.enter(request.room) as live:
        session.admit(live.code)
        session.follow(live)


async def peek(session: Session, request: requests.Peek) -> None:
    async with session.enter(request.room) as live:
        session.require_pace()
        room, player = live.room, session.player
        session.ok(
            Standing(
                live.code,
                room.game,
                room.phase,
                seat=room.seat_of(player),
                present=player.id in live.audience.present,
                free_seat=room.free_seat(player) is not None,
            )
        )


async def act(session: Session, request: requests.Act) -> None:
    async with session.enter(request.room) as live:
        session.require_pace(lambda: _rehearse(session, live, request))
        await live.act(
            session.player, request, lambda seq: session.ok(Accepted(seq), more_to_come=True)
        )


async def check(session: Session, request: requests.Check) -> None:
    async with session.enter(request.room) as live:
        _rehearse(session, live, request)
        session.require_pace()
        session.ok()


def _rehearse(session: Session, live: LiveRoom, request: requests.Act) -> None:
    live.rehearsal().act(session.player, request.action, request.ply, session.manager.clock.now())


async def leave(session: Session, request: requests.Leave) -> None:
    async with session.enter(request.room) as live:
        session.require_pace()
        await live.leave(session)
        session.ok()


async def history(session: Session, request: requests.History) -> None:
    async with session.enter(request.room) as live:
        session.require_pace()
        session.ok(await live.history(request.after, session.line.space()))


async def hint(session: Session, request: requests.Hint) -> None:
    async with session.enter(request.room) as live:
        game = _duel(live).game_to_hint_at(session.player)
    session.require_pace()
    session.ok(await session.service.coaching.hint(session.address, game))


async def review(session: Session, request: requests.Review) -> None:
    async with session.enter(request.room) as live:
        duel = _duel(live).transcript()
    session.require_pace()
    session.ok(await session.service.coaching.review(session.address, live.code, duel, request.ply))


def _duel(live: LiveRoom) -> DuelRoom:
    if not isinstance(live.room, DuelRoom):
        raise Refusal(Code.NOT_ALLOWED, "That is only for duels.")
    return live.room
