"""The wait for a player who keeps ending quick matches before they begin.

It is worked out from their stored duels, so it holds across restarts and on every node.
"""

from math import ceil

import msgspec

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.duel.setup import SavedDuel
from fowlplay_server.storage.records import Records

_REMEMBERED_SECONDS = 86_400
_FIRST_WAIT_SECONDS = 10  # after the second in a row, since anybody can be called away once
_LONGEST_WAIT_SECONDS = 1800


async def refuse_if_dodging(records: Records, player: str, date: float) -> None:
    """The wait doubles with each match dodged since the last one that was played."""
    dodged_at = []
    for at, saved in await records.latest_ended(player, "duel", date - _REMEMBERED_SECONDS):
        duel = msgspec.msgpack.decode(saved, type=SavedDuel)
        if player in duel.dodged_by:
            dodged_at.append(at)
        elif duel.rated and len(duel.turns) >= 2:
            break
    if (count := len(dodged_at)) > 1:
        wait = min(_FIRST_WAIT_SECONDS * 2 ** (count - 2), _LONGEST_WAIT_SECONDS)
        if (left := dodged_at[0] + wait - date) > 0:
            reason = f"You left {count} quick matches in a row unplayed. Wait {ceil(left)} s."
            raise Refusal(Code.RATE_LIMITED, reason)
