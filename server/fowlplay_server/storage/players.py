"""Registers and authenticates players. The server stores only a hash of each player's token."""

import secrets
from collections.abc import Iterator
from contextlib import suppress

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.lookalikes import look_alike
from fowlplay_protocol.text import shortened
from fowlplay_protocol.tokens import hash_token, unknown_token
from fowlplay_server.player import COMPUTER, REMOVED, Player
from fowlplay_server.storage.store import StorageError, Store


async def register(
    store: Store, name: str, bot: bool, max_length: int, date: float
) -> tuple[Player, str]:
    """Adds a player under `name` or a free variant of it, and returns them and their token."""
    id, token = secrets.token_hex(8), _new_token()
    for variant in _variants(name, max_length):
        player = Player(id, variant, bot)
        if await store.add_player(player, hash_token(token), date):
            return player, token
    raise Refusal(Code.LIMIT_REACHED, "That name and its variants are taken.", "name_length")


async def authenticate(store: Store, token: str, date: float) -> tuple[Player, str | None]:
    """Returns the token's player, and the room if it is good for only one."""
    player, room = await store.player(hash_token(token)), ""
    if player is None and (device := await store.devices.find(hash_token(token))):
        player, room = await store.player_by_id(device[0]), device[1]
    if player is None:
        raise unknown_token()
    with suppress(StorageError):  # a full disk must not keep players from their seats
        await store.mark_seen([player.id], date)
    return player, room or None


async def rename(store: Store, id: str, name: str) -> bool:
    """Gives the player exactly this name. Returns False if it is not free."""
    return not _is_reserved(name) and await store.rename_player(id, name)


async def replace_token(store: Store, id: str) -> str:
    """Returns a new token for the player. The old ones stop working, on every device."""
    await store.set_token(id, hash_token(token := _new_token()))
    await store.devices.forget(id)
    return token


def _new_token() -> str:
    return secrets.token_urlsafe(32)


def _is_reserved(name: str) -> bool:
    return look_alike(name, COMPUTER.name) or look_alike(name, REMOVED)


def _variants(name: str, max_length: int) -> Iterator[str]:
    if not _is_reserved(name):
        yield name
    # Later numbers are random, or the thousandth "bot" would need a thousand tries.
    numbers = [2, 3, 4, 5, *(secrets.randbelow(10**digits) for digits in range(2, 10))]
    for suffix in (f" {number}" for number in numbers):
        if len(suffix) < max_length:
            yield shortened(name, max_length - len(suffix)).rstrip() + suffix
