"""Compares what the clients were told with the final log, which it reads from the server."""

from collections import Counter
from dataclasses import dataclass
from math import inf

from msgspec.structs import replace

from fowlplay_client import (
    AddAnimal,
    DuelState,
    Fire,
    Move,
    Refusal,
    Resign,
    Special,
    TournamentState,
    Turn,
    connect,
)
from fowlplay_protocol import events

PLAYED_OUT = ("knockout", "round_limit", "exhausted", "resigned", "finished")
_FIRST_EVENT = {Move: events.Moved, Fire: events.Fired, Special: events.UsedSpecial}


@dataclass
class Log:
    rooms: dict  # updates, by code and then by seq
    unknown_rooms: list  # running rooms that nobody was told of: a `create` that happened twice


async def read_log(url, observers):
    rooms = {observer.room.code: {} for observer in observers}
    async with connect(url, "Auditor") as auditor:
        for code, updates in rooms.items():
            try:
                updates.update((update.seq, update) for update in await auditor.history(code))
            except Refusal as refusal:
                if refusal.code != "no_such_room":
                    raise
        running = [summary.room for summary in await auditor.rooms() if summary.players]
    return Log(rooms, [code for code in running if code not in rooms])


def faults(observers, log):
    """Returns a count of each kind of fault. All must be 0."""
    lost, twice, diverged, forked = set(), len(log.unknown_rooms), 0, set()
    for observer in observers:
        room, updates = observer.room, log.rooms[observer.room.code]
        for _, seen in observer.seen:
            if not _matches_log(seen, updates.get(seen.seq)):
                lost.add((room.code, seen.seq))
                if seen.seq in updates:  # that seq was given out again, for something else
                    forked.add(room.code)
        for attempt in observer.attempts:
            if attempt.seq and not _is_logged(attempt, updates.get(attempt.seq)):
                lost.add((room.code, attempt.seq))
        if room.seat is not None:
            asked = 1 + sum(
                not attempt.refused for attempt in observer.attempts
            )  # 1 to take the seat
            twice += max(0, _actions_by_seat(updates)[room.seat] - asked)
        last = updates.get(len(updates))
        diverged += not last or (room.seq, room.state) != (last.seq, last.state)
    return {
        "acknowledged actions lost": len(lost),
        "actions applied twice": twice,
        "rooms with two histories": len(forked),
        "clients that end on another state": diverged,
        "gaps in the events that a client was given": sum(
            not update.events for observer in observers for _, update in observer.seen[1:]
        ),
        "games lost to an outage, or stuck": sum(
            _ending(updates) not in PLAYED_OUT for updates in log.rooms.values()
        ),
        "pairings or results that changed": _changed_pairings(observers, log),
        "points that are not those of the duels": _miscounted(log),
    }


def _rounds(updates):
    """Returns the last pairings of each round in a tournament's log."""
    states = (update.state for update in updates.values())
    return {state.round: state.pairings for state in states if isinstance(state, TournamentState)}


def _changed_pairings(observers, log):
    changed = set()
    for observer in observers:
        rounds = _rounds(log.rooms[code := observer.room.code])
        for state in (seen.state for _, seen in observer.seen):
            for seen in state.pairings if isinstance(state, TournamentState) else ():
                logged = rounds.get(state.round, [])
                if not seen.result:
                    logged = [replace(each, result=None, points=None) for each in logged]
                if seen not in logged:
                    changed.add((code, state.round, seen.players))
    return len(changed)


def _miscounted(log):
    """Counts the entrants whose points differ from their byes and the wins in their duels' logs."""
    wrong = 0
    for updates in log.rooms.values():
        if rounds := _rounds(updates):
            points = Counter()
            for pairing in (pairing for round in rounds.values() for pairing in round):
                duel = log.rooms.get(pairing.room)
                result = duel[len(duel)].state.result if duel else pairing.result
                if result and result.winner is not None:
                    points[pairing.players[result.winner]] += 1
            wrong += sum(e.points != points[e.name] for e in updates[len(updates)].state.standings)
    return wrong


def coverage(observers, log):
    """Returns counts that show how much the run exercised."""
    first_seen = {}
    for observer in observers:
        for at, update in observer.seen:
            key = observer.room.code, update.seq
            first_seen[key] = min(at, first_seen.get(key, inf))
    attempts = [
        (observer.room.code, attempt) for observer in observers for attempt in observer.attempts
    ]
    resent = [(code, attempt) for code, attempt in attempts if attempt.resent_at]
    return {
        "games": len(log.rooms),
        "rounds of tournaments": sum(len(_rounds(u).keys() - {0}) for u in log.rooms.values()),
        "updates in the log": sum(map(len, log.rooms.values())),
        "updates seen and compared": sum(len(observer.seen) for observer in observers),
        "actions acknowledged": sum(attempt.seq is not None for _, attempt in attempts),
        "actions resent": len(resent),
        "of those, seen by others before the resend": sum(
            first_seen.get((code, attempt.seq), inf) < attempt.resent_at for code, attempt in resent
        ),
    }


def _matches_log(seen, logged):
    if seen.events or not logged:
        return seen == logged
    # A snapshot has no events, and its clocks have run on.
    if isinstance(seen.state, DuelState):
        return replace(seen.state, clocks=None) == replace(logged.state, clocks=None)
    return seen.state == logged.state


def _is_logged(attempt, logged):
    if not logged:
        return False
    action, event = attempt.action, logged.events[0]
    if isinstance(action, AddAnimal):
        return isinstance(event, events.AnimalAdded) and event.name == action.name
    if attempt.ply is None:
        return isinstance(event, events.Started)
    if isinstance(action, Resign):
        return event == events.Ended(1 - attempt.ply % 2, "resigned")
    if logged.state.ply != attempt.ply + 1:
        return False
    if isinstance(action, Turn):
        return event == events.Turned(attempt.ply % 2, action.direction)
    return isinstance(event, _FIRST_EVENT[type(action)])


def _actions_by_seat(updates):
    """Counts the actions by each update's first event. A host's `started` has no seat."""
    firsts = (update.events[0] for update in updates.values())
    return Counter(0 if isinstance(e, events.Started) else getattr(e, "seat", None) for e in firsts)


def _ending(updates):
    return getattr(updates[len(updates)].events[-1], "reason", None) if updates else None
