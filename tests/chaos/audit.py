"""Holds what the clients were told against the final log, which it reads over the wire."""

from collections import Counter
from dataclasses import dataclass
from math import inf

from msgspec.structs import replace

from fowlplay_client import AddAnimal, DuelState, Fire, Move, Refusal, Special, Turn, connect
from fowlplay_protocol import events

PLAYED_OUT = ("knockout", "round_limit", "finished")
_FIRST_EVENT = {Move: events.Moved, Fire: events.Fired, Special: events.UsedSpecial}


@dataclass
class Log:
    rooms: dict  # updates, by code and then by seq
    strays: list  # running rooms that nobody was told of: a `create` that happened twice


async def read_log(url, witnesses):
    rooms = {witness.room.code: {} for witness in witnesses}
    async with connect(url, "Auditor") as auditor:
        for code, updates in rooms.items():
            try:
                updates.update((update.seq, update) for update in await auditor.history(code))
            except Refusal as refusal:
                if refusal.code != "no_such_room":
                    raise
        running = [summary.room for summary in await auditor.rooms() if summary.players]
    return Log(rooms, [code for code in running if code not in rooms])


def faults(witnesses, log):
    """Each of these has to be 0."""
    lost, twice, astray, forked = set(), len(log.strays), 0, set()
    for witness in witnesses:
        room, updates = witness.room, log.rooms[witness.room.code]
        for _, seen in witness.seen:
            if not _is_kept(seen, updates.get(seen.seq)):
                lost.add((room.code, seen.seq))
                if seen.seq in updates:  # that seq was given out again, for something else
                    forked.add(room.code)
        for deed in witness.deeds:
            if deed.seq and not _shows(deed, updates.get(deed.seq)):
                lost.add((room.code, deed.seq))
        if room.seat is not None:
            asked = 1 + sum(not deed.refused for deed in witness.deeds)  # 1 to take the seat
            twice += max(0, _actions_by_seat(updates)[room.seat] - asked)
        last = updates.get(len(updates))
        astray += not last or (room.seq, room.state) != (last.seq, last.state)
    return {
        "acknowledged actions lost": len(lost),
        "actions applied twice": twice,
        "rooms with two histories": len(forked),
        "clients that end on another state": astray,
        "gaps in the events that a client was given": sum(
            not update.events for witness in witnesses for _, update in witness.seen[1:]
        ),
        "games lost to an outage, or stuck": sum(
            _ending(updates) not in PLAYED_OUT for updates in log.rooms.values()
        ),
    }


def exposure(witnesses, log):
    """How much there was to go wrong."""
    first_seen = {}
    for witness in witnesses:
        for at, update in witness.seen:
            key = witness.room.code, update.seq
            first_seen[key] = min(at, first_seen.get(key, inf))
    deeds = [(witness.room.code, deed) for witness in witnesses for deed in witness.deeds]
    resent = [(code, deed) for code, deed in deeds if deed.resent_at]
    return {
        "games": len(log.rooms),
        "updates in the log": sum(map(len, log.rooms.values())),
        "updates seen and compared": sum(len(witness.seen) for witness in witnesses),
        "actions acknowledged": sum(deed.seq is not None for _, deed in deeds),
        "actions resent": len(resent),
        "of those, seen by others before the resend": sum(
            first_seen.get((code, deed.seq), inf) < deed.resent_at for code, deed in resent
        ),
    }


def _is_kept(seen, logged):
    if seen.events or not logged:
        return seen == logged
    # A snapshot has no events, and its clocks have run on.
    if isinstance(seen.state, DuelState):
        return replace(seen.state, clocks=None) == replace(logged.state, clocks=None)
    return seen.state == logged.state


def _shows(deed, logged):
    if not logged:
        return False
    action, event = deed.action, logged.events[0]
    if isinstance(action, AddAnimal):
        return isinstance(event, events.AnimalAdded) and event.name == action.name
    if deed.ply is None:
        return isinstance(event, events.Started)
    if logged.state.ply != deed.ply + 1:
        return False
    if isinstance(action, Turn):
        return event == events.Turned(deed.ply % 2, action.direction)
    return isinstance(event, _FIRST_EVENT[type(action)])


def _actions_by_seat(updates):
    """An update's first event is the act itself. Only an island's `started` names no seat."""
    firsts = (update.events[0] for update in updates.values())
    return Counter(0 if isinstance(e, events.Started) else getattr(e, "seat", None) for e in firsts)


def _ending(updates):
    return getattr(updates[len(updates)].events[-1], "reason", None) if updates else None
