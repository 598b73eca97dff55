"""The limit on the rooms that are open from one address, shared among the players there."""

from collections import Counter

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.limits import Limits
from fowlplay_server.rooms.live_room import LiveRoom, Opener

_HOARD = 10  # more rooms than the asker has, which no ordinary player needs


class RoomQuota:
    """Counts rooms by address. One player may have them all, until a classmate needs one."""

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

        That is a room in which nobody else loses a game: one whose opener hoards rooms, or, if the
        asker has none, one that was left before its start.
        """
        rooms = self.by_address.get(asker.address, {})
        if len(rooms) < self._limit:
            return None
        held = Counter(rooms.values())
        for live, player in sorted(rooms.items(), key=lambda item: -held[item[1]]):
            is_hoarded = held[player] >= held[asker.player] + _HOARD
            is_alone = set(live.room.people().values()) <= {player}
            is_left = not live.audience and live.room.phase == "waiting" and live.room.seq > 0
            if (is_hoarded and (is_alone or not live.audience)) or (
                is_left and not held[asker.player] and len(rooms) >= _HOARD
            ):
                self.remove(live)
                return live
        reason = f"At most {self._limit} rooms can be open from one address."
        raise Refusal(Code.LIMIT_REACHED, reason, "rooms_per_address")
