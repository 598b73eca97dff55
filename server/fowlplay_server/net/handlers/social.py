"""Requests about the lobby, the queue, chat and records."""

from itertools import islice

from fowlplay_protocol import requests
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.social import Chat, LeaderboardPage, Queued, RecordPage
from fowlplay_protocol.text import TooLong, clean_line
from fowlplay_server.net.session import Session
from fowlplay_server.duel.setup import check_breed, check_rules
from fowlplay_server.duel.quick_match import refuse_if_dodging

_PAGE = 50


async def list_rooms(session: Session, request: requests.ListRooms) -> None:
    session.require_pace()
    session.ok(await session.service.lobby.page(request.after or ""))


async def follow_lobby(session: Session, request: requests.FollowLobby) -> None:
    session.require_pace()
    if request.on:
        session.ok(await session.service.lobby.follow(session))
    else:
        session.service.lobby.unfollow(session)
        session.ok()


async def queue(session: Session, request: requests.Queue) -> None:
    rules, breed = check_rules(request.rules), check_breed(request.breed)
    session.require_pace()
    await refuse_if_dodging(
        session.manager.store.records, session.player.id, session.manager.clock.date()
    )
    session.ok(
        Queued(await session.service.matchmaker.enqueue(session, session.address, rules, breed))
    )


async def unqueue(session: Session, request: requests.Unqueue) -> None:
    session.require_pace()
    await session.service.matchmaker.dequeue(session)
    session.ok()


async def say(session: Session, request: requests.Say) -> None:
    service, manager = session.service, session.manager
    try:
        joinless = request.text.replace("\u200d", "")  # a joined emoji comes apart, but is no error
        text = clean_line(joinless, manager.limits.chat_length, "A message")
    except ValueError as error:
        limit = "chat_length" if isinstance(error, TooLong) else None
        raise Refusal(Code.BAD_MESSAGE, str(error), limit) from None

    def spend() -> None:
        if not service.chat_lines.spend(session.player.id, manager.clock.now()):
            reason = f"Slow down: at most {manager.limits.chat_lines_per_minute} messages a minute."
            raise Refusal(Code.RATE_LIMITED, reason, "chat_lines_per_minute")

    async with session.enter(request.room) as live:
        session.require_pace()
        await service.chat.say(live, session.player, text, request.key, spend)
        session.ok()


async def read_chat(session: Session, request: requests.ReadChat) -> None:
    async with session.enter(request.room) as live:
        session.require_pace()
        session.ok(Chat(await session.service.chat.latest(live, session.player)))


async def mute(session: Session, request: requests.Mute) -> None:
    session.require_pace()
    await session.service.chat.mute(session.player, request.player, request.on)
    session.ok()


async def leaderboard(session: Session, request: requests.Leaderboard) -> None:
    rules = check_rules(request.rules)
    session.require_pace()
    ratings = await session.manager.store.records.leaderboard(rules, request.after, _PAGE + 1)
    more = len(ratings) > _PAGE
    session.ok(LeaderboardPage(ratings[:_PAGE], request.after + _PAGE if more else None))


async def record(session: Session, request: requests.Record) -> None:
    session.require_pace()
    store, player = session.manager.store, session.player.id
    games = await store.records.past_games(player, request.after or 2**62, _PAGE + 1)
    page = dict(islice(games.items(), _PAGE))
    session.ok(
        RecordPage(
            ratings=await store.records.ratings_of(player),
            games=list(page.values()),
            next=min(page) if len(games) > _PAGE else None,
            muted=await store.chat.muted_by(player),
        )
    )
