"""The limit on the rooms that are open from one address, shared among the players there."""

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.limits import Limits
from fowlplay_server.rooms.live_room import LiveRoom, Opener

_FEW = 10  # rooms, which one player may have however low the limit is


class RoomQuota:
    """Counts rooms by address. One player may have half of them, so that classmates get theirs."""

    def __init__(self, limits: Limits) -> None:
        self._limit = limits.rooms_per_address
        self.by_address: dict[str, dict[LiveRoom, str]] = {}  # each room's opener, the oldest first

    def add(self, opener: Opener, live: LiveRoom) -> None:
        live.opener = opener
        self.by_address.setdefault(opener.address, {})[live] = opener.player

    def remove(self, live: LiveRoom) -> None:
        if live.opener:
            del (rooms := self.by_address[live.opener.address])[live]
            if not rooms:
                del self.by_address[live.opener.address]
            live.opener = None

    def make_space(self, asker: Opener) -> LiveRoom | None:
        """Refuses the asker at the limit, unless it can return a room to call off in their favour.

        That is a room that was left before its start, and it gives way to a player who has none.
        """
        rooms = self.by_address.get(asker.address, {})
        if len(rooms) < self._limit // 2:
            return None
        held = sum(player == asker.player for player in rooms.values())
        if len(rooms) < self._limit and held < max(_FEW, self._limit // 2):
            return None
        for live in rooms if not held and len(rooms) >= _FEW else ():
            if not live.audience and live.room.phase == "waiting" and live.room.seq > 0:
                self.remove(live)
                return live
        reason = f"One address can have {self._limit} rooms open, and one player half of those."
        raise Refusal(Code.LIMIT_REACHED, reason, "rooms_per_address")
