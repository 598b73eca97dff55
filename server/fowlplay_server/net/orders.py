"""Carries out the orders that `fowlplay admin` leaves in the database. Every node sees each one."""

import logging
from collections.abc import Callable, Collection
from itertools import count

from fowlplay_protocol.errors import Refusal
from fowlplay_server.net.session import Session
from fowlplay_server.player import Player
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.slices import in_slices
from fowlplay_server.storage.orders import (
    Connected,
    Disconnect,
    EndRoom,
    ListConnections,
    ListProxies,
    Order,
    ShowNewName,
)
from fowlplay_server.storage.store import NotOwner, StorageError

log = logging.getLogger(__name__)

_KEEP_SECONDS = 600  # after which it withdraws an order that its command has left behind


class OrderTaker:
    """Tries each order until it is done. Doing one twice, as after a restart, is harmless."""

    def __init__(
        self, manager: RoomManager, sessions: Collection[Session], proxies: Collection[str]
    ) -> None:
        self._manager, self._sessions, self._proxies = manager, sessions, proxies
        self._orders = manager.store.orders
        self._seen_at: dict[str, float] = {}
        self._done: set[str] = set()

    async def take_orders(self) -> None:
        orders, now = await self._orders.all(), self._manager.clock.now()
        self._seen_at = {id: self._seen_at.get(id, now) for id in orders}
        self._done &= orders.keys()
        for id, order in orders.items():
            if now - self._seen_at[id] > _KEEP_SECONDS:
                await self._orders.withdraw(id)
                continue
            # Until every node has dropped a renamed player, they can bring the old name to a room.
            is_due = id not in self._done or isinstance(order, ShowNewName)
            if is_due and await self._carry_out(id, order) and id not in self._done:
                await self._orders.answer(id)
                self._done.add(id)

    async def _carry_out(self, id: str, order: Order) -> bool:
        """Returns whether the order is done."""
        match order:
            case ListConnections():
                parts = count()
                async for sessions in in_slices(self._sessions):
                    found = [_describe(each) for each in sessions if each.greeted]
                    await self._orders.answer(id, next(parts), found)
            case ListProxies():
                await self._orders.answer(id, 0, list(self._proxies))
            case EndRoom(code):
                await self._manager.call_off(code, "operator")
            case Disconnect(player):
                await self._disconnect(lambda who: who.id == player)
            case ShowNewName():
                return await self._show_new_name(order)
        return True

    async def _disconnect(self, is_meant: Callable[[Player], bool]) -> None:
        async for sessions in in_slices(self._sessions):
            for each in sessions:
                if is_meant(each.player):
                    each.socket.disconnect()

    async def _show_new_name(self, order: ShowNewName) -> bool:
        """Renames the player in their rooms. They learn of it from their next hello."""
        store = self._manager.store
        if (player := await store.player_by_id(order.player)) is None:
            return True
        await self._disconnect(lambda who: who.id == player.id and who != player)
        codes = {*order.rooms, *await store.running_rooms_of(player.id)}
        done = [await self._rename_in(code, player) for code in codes]
        # They may also be waiting for a host, be in a chat, or be in a finished game on a screen.
        async for rooms in in_slices(self._manager.rooms.values()):
            stale = [live.code for live in rooms if _has_old_name(live, player)]
            done += [await self._rename_in(code, player) for code in stale]
        return all(done)

    async def _rename_in(self, code: str, player: Player) -> bool:
        """Returns whether the room is rid of the old name. Another node sees to its own rooms."""
        try:
            async with self._manager.enter(code) as live:
                await self._manager.names.update(live)
        except NotOwner:
            room = await self._manager.find(code)
            now = self._manager.clock.now()
            return not (room and room.rename({player.id: player}, now))  # it is a copy
        except (StorageError, Refusal):
            return False
        except Exception:
            log.exception("room %s cannot show a player's new name", code)
        return True


def _has_old_name(live: LiveRoom, player: Player) -> bool:
    if live.speakers.get(player.id, player.name) != player.name:
        return True
    return any(who.id == player.id and who != player for who in live.room.everybody)


def _describe(session: Session) -> Connected:
    who = session.player
    return Connected(who.name, who.id, session.address, who.bot, list(session.rooms))
