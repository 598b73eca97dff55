"""Requests about the lobby, the queue, chat and records."""

from itertools import islice

from fowlplay_protocol import requests
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import RoomPage
from fowlplay_protocol.social import Chat, RecordPage
from fowlplay_protocol.text import TooLong, clean_line
from fowlplay_server.net.session import Session

_PAGE = 50


async def list_rooms(session: Session, request: requests.ListRooms) -> RoomPage:
    return await session.context.lobby.page(request.after or "")


async def follow_lobby(session: Session, request: requests.FollowLobby) -> RoomPage | None:
    if request.on:
        return await session.context.lobby.follow(session)
    session.context.lobby.unfollow(session)
    return None


async def unqueue(session: Session, request: requests.Unqueue) -> None:
    await session.context.queue.dequeue(session)


async def say(session: Session, request: requests.Say) -> None:
    context, player = session.context, session.player
    try:
        text = clean_line(request.text, session.manager.limits.chat_length, "A message")
    except ValueError as error:
        limit = "chat_length" if isinstance(error, TooLong) else None
        raise Refusal(Code.BAD_MESSAGE, str(error), limit) from None

    def spend() -> None:
        session.payer.spend_own("chat_lines_per_minute")
        session.payer.spend("room_chat_lines_per_minute", live.code)

    async with session.enter(request.room) as live:
        await context.chat.say(live, player, text, request.key, spend)


async def read_chat(session: Session, request: requests.ReadChat) -> Chat:
    async with session.enter(request.room) as live:
        return Chat(await session.context.chat.latest(live, session.player))


async def mute(session: Session, request: requests.Mute) -> None:
    await session.context.chat.mute(session.player, request.player, request.on)


async def record(session: Session, request: requests.Record) -> RecordPage:
    store, player = session.manager.store, session.player.id
    games = await store.records.past_games(player, request.after or 2**62, _PAGE + 1)
    page = dict(islice(games.items(), _PAGE))
    return RecordPage(
        ratings=await store.records.ratings_of(player),
        games=list(page.values()),
        next=min(page) if len(games) > _PAGE else None,
        muted=await store.chat.muted_by(player),
    )
