"""Requests about the connection and the server."""

from fowlplay_protocol import PROTOCOL_VERSION, requests
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import Welcome
from fowlplay_protocol.text import TooLong, clean_name
from fowlplay_server.net.session import Session
from fowlplay_server.storage import players


async def hello(session: Session, request: requests.Hello) -> None:
    store, limits, clock = session.manager.store, session.manager.limits, session.manager.clock
    if session.greeted:
        raise Refusal(Code.BAD_MESSAGE, "This connection has already said hello.")
    try:  # a returning player keeps their name, so theirs is not looked at
        name = "" if request.token else clean_name(request.name, limits.name_length)
    except ValueError as error:
        limit = "name_length" if isinstance(error, TooLong) else None
        raise Refusal(Code.BAD_MESSAGE, str(error), limit) from None
    if request.protocol != PROTOCOL_VERSION:
        reason = f"This server speaks protocol {PROTOCOL_VERSION}, not {request.protocol}."
        raise Refusal(Code.UNSUPPORTED_PROTOCOL, reason)
    token = request.token or ""
    player = await players.recognise(store, token, clock.date()) if token else None
    session.require_pace()
    if await store.bans.covers(player.id if player else "", session.address):
        raise Refusal(Code.BANNED, "The server's operator has banned you.")
    if player is None:
        if not session.service.new_players.spend(session.address, clock.now()):
            reason = "Too many new players from your address. Wait a minute."
            raise Refusal(Code.RATE_LIMITED, reason, "new_players_per_minute")
        player, token = await players.register(
            store, name, request.bot, limits.name_length, clock.date()
        )
    session.player = player
    session.ok(Welcome(player.id, player.name, token))


async def info(session: Session, request: requests.Info) -> None:
    session.require_pace()
    session.ok(session.service.info)


async def share(session: Session, request: requests.Share) -> None:
    session.require_pace()
    session.ok(await session.service.share(request))
