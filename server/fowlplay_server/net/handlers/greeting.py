"""Requests about the connection and the server."""

from fowlplay_protocol import PROTOCOL_VERSION, requests, tokens
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import Proof, ServerInfo, Shared, Welcome
from fowlplay_protocol.text import TooLong, clean_name
from fowlplay_server.net.handlers import devices
from fowlplay_server.net.session import Session
from fowlplay_server.storage import players


async def challenge(session: Session, request: requests.Challenge) -> Proof:
    token_hash = await session.manager.store.token_hash(bytes.fromhex(request.token_id))
    if token_hash is None:
        raise tokens.unknown_token()
    session.exchange = exchange = tokens.Exchange(token_hash, request.nonce, tokens.new_nonce())
    return Proof(exchange.server_nonce, exchange.proof)


async def hello(session: Session, request: requests.Hello) -> Welcome:
    store, limits, clock = session.manager.store, session.manager.limits, session.manager.clock
    if session.greeted:
        raise Refusal(Code.BAD_MESSAGE, "This connection has already said hello.")
    token = _unseal(session, request.sealed) if request.sealed else request.token or ""
    try:  # a returning player keeps their name, so theirs is not looked at
        name = "" if token else clean_name(request.name, limits.name_length)
    except ValueError as error:
        limit = "name_length" if isinstance(error, TooLong) else None
        raise Refusal(Code.BAD_MESSAGE, str(error), limit) from None
    if request.protocol != PROTOCOL_VERSION:
        reason = f"This server speaks protocol {PROTOCOL_VERSION}, not {request.protocol}."
        raise Refusal(Code.UNSUPPORTED_PROTOCOL, reason)
    if request.code is not None:
        await devices.use_code(session, request.code, token)
    player, room = await players.authenticate(store, token, clock.date()) if token else (None, None)
    if await store.bans.covers(player.id if player else "", session.address):
        raise Refusal(Code.BANNED, "The server's operator has banned you.")
    if player is None:
        session.payer.spend("new_players_per_minute")
        player, token = await players.register(
            store, name, request.bot, limits.name_length, clock.date()
        )
    session.player, session.exchange = player, None
    session.token_hash, session.only_room = tokens.hash_token(token), room
    session.payer.identify(player.id)
    return Welcome(player.id, player.name, "" if request.sealed else token, room, clock.date())


def _unseal(session: Session, sealed: str) -> str:
    if session.exchange is None:
        raise Refusal(Code.BAD_MESSAGE, "A sealed token needs a `challenge` first.")
    return session.exchange.mask(bytes.fromhex(sealed)).decode(errors="replace")


async def ping(session: Session, request: requests.Ping) -> None:
    pass


async def info(session: Session, request: requests.Info) -> ServerInfo:
    return session.context.info()


async def share(session: Session, request: requests.Share) -> Shared:
    if session.context.owner is None:
        raise Refusal(Code.NOT_ALLOWED, "This server listens only where its operator says.")
    return await session.require_owner(request.secret).share(request)
