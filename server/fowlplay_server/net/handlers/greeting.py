"""Requests about the connection and the server."""

from fowlplay_protocol import PROTOCOL_VERSION, requests
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import ServerInfo, Shared, Welcome
from fowlplay_protocol.text import TooLong, clean_name
from fowlplay_server.net.session import Session
from fowlplay_server.storage import players


async def hello(session: Session, request: requests.Hello) -> Welcome:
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
    player = await players.authenticate(store, token, clock.date()) if token else None
    if await store.bans.covers(player.id if player else "", session.address):
        raise Refusal(Code.BANNED, "The server's operator has banned you.")
    if player is None:
        session.payer.spend("new_players_per_minute")
        player, token = await players.register(
            store, name, request.bot, limits.name_length, clock.date()
        )
    session.player = player
    session.payer.identify(player.id, is_new=not request.token)
    return Welcome(player.id, player.name, token)


async def ping(session: Session, request: requests.Ping) -> None:
    pass


async def info(session: Session, request: requests.Info) -> ServerInfo:
    return session.context.info()


async def share(session: Session, request: requests.Share) -> Shared:
    if session.context.owner is None:
        raise Refusal(Code.NOT_ALLOWED, "This server listens only where its operator says.")
    return await session.context.require_owner(request.secret).share(request)
