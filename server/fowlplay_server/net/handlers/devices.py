"""Device codes: asking for one, using one, and what the token from a seat's code may do."""

import hmac

import msgspec

from fowlplay_protocol import requests, tokens
from fowlplay_protocol.codes import device_link, read_code
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import DeviceCode, Sealed
from fowlplay_protocol.text import name_key, quoted
from fowlplay_server.net.handlers.invites import qr_rows
from fowlplay_server.net.session import Session
from fowlplay_server.rooms.room import Room

_SHORTEST_TOKEN = 32
# What a seat's token may ask for. A request that is not listed is refused.
_ANYWHERE = {"ping", "info", "preview", "games", "list", "lobby", "leaderboard"}
_IN_ITS_ROOM = {
    "preview", "peek", "join", "watch", "unwatch", "leave", "act", "check", "history", "say",
    "chat", "invite", "review", "scorecard", "export", "output",
}  # fmt: skip


async def device_code(session: Session, request: requests.AskDeviceCode) -> Sealed:
    exchange = tokens.Exchange(session.token_hash, request.nonce, "")
    if not hmac.compare_digest(request.proof, exchange.code_proof):
        raise Refusal(Code.NOT_ALLOWED, "A code needs proof of your token.")
    player, room, manager = session.player.id, "", session.manager
    if request.room is not None:
        room = read_code(request.room) or ""
        player = await _guest(session, room, request.name)
    session.payer.spend("new_players_per_minute")
    code = await manager.store.devices.new_code(player, manager.clock.date(), room)
    link = request.page and device_link(request.page, code)
    reply = msgspec.json.encode(DeviceCode(code, link, qr_rows(link) if link else None))
    exchange = exchange._replace(server_nonce=tokens.new_nonce())
    return Sealed(exchange.server_nonce, exchange.mask(reply).hex())


async def _guest(session: Session, code: str, name: str) -> str:
    """Returns the id of a player in a room that the session's player hosts."""
    room = await _read_room(session, code)
    if not room or room.host_id != session.player.id or room.phase == "over":
        reason = "Only an unfinished room's host gets codes for its seats. A public duel has none."
        raise Refusal(Code.NOT_ALLOWED, reason)
    for who in room.players:
        if name_key(who.name) == name_key(name) and not who.is_computer:
            return who.id
    raise Refusal(Code.NOT_ALLOWED, f"Nobody called {quoted(name)} has a seat here.")


async def use_code(session: Session, code: str, token: str) -> None:
    """Ties the token to the code's player. The client picks it, so that a repeat is harmless."""
    devices, token_hash = session.manager.store.devices, tokens.hash_token(token)
    if len(token) < _SHORTEST_TOKEN:
        reason = f"A code needs a new random token of at least {_SHORTEST_TOKEN} characters."
        raise Refusal(Code.BAD_MESSAGE, reason)
    if await devices.find(token_hash):
        return
    # It is charged first, or guesses that are made at once would all pass.
    session.payer.require("wrong_codes_per_minute")
    session.payer.charge("wrong_codes_per_minute")
    await devices.use_code(code, token, session.manager.clock.date())
    if not await devices.find(token_hash):
        reason = "That code is wrong, used or more than ten minutes old. Get a new one."
        raise Refusal(Code.BAD_TOKEN, reason)


async def require_in_reach(session: Session, type: str, request: requests.Request) -> None:
    """Refuses a seat's token all that is not about its room."""
    if (typed := getattr(request, "room", None)) is None:
        if type in _ANYWHERE:
            return
    elif type in _IN_ITS_ROOM and await is_in_reach(session, read_code(typed) or ""):
        return
    reason = f"You have {session.player.name}'s seat in one room, and nothing else of theirs."
    raise Refusal(Code.NOT_ALLOWED, reason)


async def is_in_reach(session: Session, code: str) -> bool:
    """Says whether the session's token is good in a room. A tournament's covers its duels."""
    if session.only_room in (None, code) or code in session.rooms:
        return True
    room = await _read_room(session, code)
    return room is not None and room.host_room == session.only_room


async def _read_room(session: Session, code: str) -> Room | None:
    """Returns a copy from the store, which any node of a cluster can read."""
    if not (stored := await session.manager.store.room(code)):
        return None
    session.payer.charge_cpu(0, len(stored.saved), session.manager.clock.now())
    return session.manager.restore(stored)
