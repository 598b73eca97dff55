"""Expires what is only on disk, and so has no timer: unused players, old games and their code."""

import logging
from collections.abc import Collection
from functools import partial

from fowlplay_protocol.errors import Refusal
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.storage.store import NoLease, NotOwner, StorageError

log = logging.getLogger(__name__)

_DAY = 86_400
_BATCH = 100  # small, so that games go on in between


async def expire_old_data(manager: RoomManager, connected: Collection[str]) -> None:
    """Expires unused players, put-down games and old games. `connected` are on now, by id."""
    try:
        await _expire_unplayed(manager, connected)
        await _expire_put_down(manager)
        await _forget_old_games(manager)
        await manager.store.programs.forget_unused(manager.clock.date(), _DAY)
    except NoLease:  # a node does it again as soon as it is back in the cluster
        pass
    except StorageError as error:
        log.warning("old data cannot be expired, and is left until next time: %s", error)


async def _expire_unplayed(manager: RoomManager, connected: Collection[str]) -> None:
    """Forgets the players who never took a seat and have not been seen for long."""
    date = manager.clock.date()
    await manager.store.mark_seen(connected, date)
    while await manager.store.forget_unplayed(date - manager.limits.unplayed_days * _DAY, _BATCH):
        pass


async def _expire_put_down(manager: RoomManager) -> None:
    """Ends the games that were put down and never taken up again."""
    before = manager.clock.date() - manager.limits.put_down_days * _DAY
    due = partial(manager.store.resting_since, before, _BATCH)

    async def expire(code: str) -> bool:
        try:
            async with manager.enter(code) as live:
                # Its player may have come back while the rooms before it were seen to.
                if not live.audience and code in await due():
                    await live.apply(partial(live.room.call_off, "expired"))
                    return True
        except NotOwner:
            pass
        except NoLease:
            raise
        except (StorageError, Refusal) as error:
            log.warning("room %s cannot be expired, and is left until next time: %s", code, error)
        except Exception:
            log.exception("room %s cannot be expired, and is left until next time", code)
        return False

    while sum([await expire(code) for code in await due()]):
        pass


async def _forget_old_games(manager: RoomManager) -> None:
    if days := manager.limits.keep_games_days:
        while await manager.store.forget_games(manager.clock.date() - days * _DAY, _BATCH):
            pass
