"""The deadlines of what is only on disk, where no room's alarm can keep them."""

import logging
from collections.abc import Collection
from functools import partial

from fowlplay_server.hall.hall import Hall
from fowlplay_server.storage.store import Elsewhere, NoLease, StorageError

log = logging.getLogger(__name__)

_DAY = 86_400
_BATCH = 100  # small, so that games go on in between


async def expire_unplayed(hall: Hall, connected: Collection[str]) -> None:
    """Forgets the players who never took a seat and have not been seen for long."""
    date = hall.clock.date()
    await hall.store.mark_seen(connected, date)
    while await hall.store.forget_unplayed(date - hall.limits.unplayed_days * _DAY, _BATCH):
        pass


async def expire_put_down(hall: Hall) -> None:
    """Ends the games that were put down and never taken up again."""
    before = hall.clock.date() - hall.limits.put_down_days * _DAY
    due = partial(hall.store.resting_since, before, _BATCH)

    async def expire(code: str) -> bool:
        try:
            async with hall.enter(code) as live:
                # Its player may have come back while the rooms before it were seen to.
                if not live.audience and code in await due():
                    await live.change(partial(live.room.call_off, "expired"))
                    return True
        except Elsewhere:
            pass
        except NoLease:  # a node takes the clean-up up again once it is back in the cluster
            raise
        except StorageError as error:
            log.warning("room %s cannot be expired, and is left until next time: %s", code, error)
        except Exception:
            log.exception("room %s cannot be expired, and is left until next time", code)
        return False

    while sum([await expire(code) for code in await due()]):
        pass


async def forget_old_games(hall: Hall) -> None:
    if days := hall.limits.keep_games_days:
        while await hall.store.forget_games(hall.clock.date() - days * _DAY, _BATCH):
            pass
