"""Quick matches: the duel that a pair gets, and the wait for a player who keeps dodging them."""

from functools import partial
from math import ceil

import msgspec

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.requests import Join
from fowlplay_server.duel import offered_breeds
from fowlplay_server.duel.room import DuelRoom
from fowlplay_server.duel.saved import SavedDuel
from fowlplay_server.duel.setup import set_up_match
from fowlplay_server.player import Seeker
from fowlplay_server.rooms.live_room import Change
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.rooms.room import Room
from fowlplay_server.storage.records import Records

_REMEMBERED_SECONDS = 86_400
_FIRST_WAIT_SECONDS = 10  # after the second in a row, since anybody can be called away once
_LONGEST_WAIT_SECONDS = 1800


class DuelMatches:
    """The duel's `MatchRules`."""

    def can_play(self, seeker: Seeker) -> bool:
        return offered_breeds.key_of(seeker.breed) is not None

    def set_up(self, manager: RoomManager, first: Seeker, second: Seeker) -> tuple[Room, Change]:
        room = manager.build(DuelRoom.game, set_up_match(first.rules, first.player, first.breed))
        return room, partial(room.join, second.player, Join("", second.breed))

    def is_match(self, room: Room) -> bool:
        return isinstance(room, DuelRoom) and room.is_rated


async def refuse_if_dodging(records: Records, player: str, date: float) -> None:
    """Makes a player wait, twice as long for each match dodged since the last that they played.

    The wait is worked out from their stored duels, so it holds across restarts and on every node.
    """
    dodged_at = []
    for at, saved in await records.latest_ended(player, "duel", date - _REMEMBERED_SECONDS):
        try:
            duel = msgspec.msgpack.decode(saved, type=SavedDuel)
        except msgspec.DecodeError:  # a damaged duel must not keep its players out of the queue
            continue
        if player in duel.dodged_by:
            dodged_at.append(at)
        elif duel.rated and len(duel.turns) >= 2:
            break
    if (count := len(dodged_at)) > 1:
        wait = min(_FIRST_WAIT_SECONDS * 2 ** (count - 2), _LONGEST_WAIT_SECONDS)
        if (left := dodged_at[0] + wait - date) > 0:
            reason = f"You left {count} quick matches in a row unplayed. Wait {ceil(left)} s."
            raise Refusal(Code.RATE_LIMITED, reason)
