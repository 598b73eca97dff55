"""Fills in the templates of `sentences.py`, whose docstring gives their format."""

import re
from typing import Any

from msgspec.structs import asdict

from fowlplay_protocol.duel import DuelState
from fowlplay_protocol.events import BoardScored, Event
from fowlplay_protocol.island import IslandState
from fowlplay_protocol.party import PartyState
from fowlplay_protocol.replies import State
from fowlplay_protocol.sentences import SENTENCES, Wording
from fowlplay_protocol.tournament import Pairing, TournamentState

_PLACEHOLDER = re.compile(r"\{(>?)([\w.]+)(:name)?\}")
_MOST_NAMED = 3
_MOST_FATES_TOLD = 20
_WARN_AT_TURNS_LEFT = 20


def sentence(key: str, state: State | None = None, /, **fields: Any) -> str:
    """Returns a catalogue entry filled in from `state` and `fields`. It may be empty."""
    known = _state_fields(state, fields.get("viewer")) if state else {}
    return _fill(SENTENCES.get(key, ""), known | fields)


def narrate(event: Event, state: State) -> str:
    """Returns the sentence for an event that came with `state`. It may be empty."""
    if isinstance(event, BoardScored) and isinstance(state, TournamentState):
        return describe_pairing(state.pairings[event.board])
    return sentence(f"event.{event.__struct_config__.tag}", state, **asdict(event))


def describe_pairing(pairing: Pairing) -> str:
    first, second = pairing.players
    result = asdict(pairing.result) if pairing.result else {}
    return sentence("pairing", first=first, second=second, **result)


def counted(number: float, noun: str) -> str:
    """Returns a number of things, such as "1 point" or "2.5 points"."""
    return f"{number:g} {noun}{'s' * (number != 1)}"


def clock_name(initial: float, increment: float) -> str:
    return f"{initial / 60:.3g} min + {increment:g} s"


def game_name(state: State) -> str:
    return str(state.__struct_config__.tag)


def seat_name(state: State, seat: int) -> str:
    return _name(_names(state), seat)


def _fill(entry: Wording, fields: dict[str, Any]) -> str:
    if isinstance(entry, dict):
        return next((_fill(each, fields) for key, each in entry.items() if _holds(key, fields)), "")

    def replacement(match: re.Match[str]) -> str:
        is_entry, key, is_seat = match.groups()
        if is_entry:
            return _fill(SENTENCES[key], fields)
        values = _as_list(fields.get(key))
        if is_seat:
            return ", ".join(_name(fields["names"], seat) for seat in values)
        return ",".join(f"{each:g}" if isinstance(each, float) else str(each) for each in values)

    return _PLACEHOLDER.sub(replacement, entry)


def _holds(condition: str, fields: dict[str, Any]) -> bool:
    key, equals, template = condition.partition("=")
    if equals:
        return _fill(f"{{{key}}}", fields) == _fill(template, fields)
    return key == "else" or bool(fields.get(key))


def _as_list(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def _name(names: list[str | None], seat: int) -> str:
    return (names[seat] if 0 <= seat < len(names) else None) or "Somebody"


def _names(state: State) -> list[str | None]:
    if isinstance(state, DuelState):
        return [chicken.name if chicken else None for chicken in state.chickens]
    return list(state.members)


def _some(names: list[str]) -> str:
    return " and ".join(names) if len(names) <= _MOST_NAMED else f"{len(names)} players"


def _state_fields(state: State, viewer: int | None) -> dict[str, Any]:
    """Returns the state's own fields, and the few that the catalogue needs worked out."""
    names = _names(state)
    fields = asdict(state) | {"game": game_name(state), "names": names}
    if isinstance(state, DuelState):
        return fields | _duel_fields(state, viewer)
    fields["reason"] = state.called_off
    fields["seats"] = [seat for seat, name in enumerate(names) if name]
    own_name = None if viewer is None else _name(names, viewer)
    if isinstance(state, TournamentState):
        ranking = [(each.name, each.place, each.points) for each in state.standings]
        fields |= _ranking_fields(ranking, own_name) | (asdict(state.clock) if state.clock else {})
    if isinstance(state, IslandState):
        fates = [animal.fate for animal in state.animals]
        fields |= {
            "escaped": fates.count("escaped"),
            "eaten": fates.count("eaten"),
            "found": len(state.cats),
            "lairs": " and ".join(f"{row},{col}" for row, col in state.cats),
            "crowded": bool(state.pays) and len(fates) > _MOST_FATES_TOLD,
        }
    if isinstance(state, PartyState):
        ranking = [(_name(names, each.seat), each.place, each.points) for each in state.scores]
        fields |= _ranking_fields(ranking, own_name) | {
            "keeper_gained": sum(s.gained for s in state.scores if s.seat == state.keeper),
            "awaited": _some([_name(names, s.seat) for s in state.scores if not s.ready]),
        }
    return fields


def _duel_fields(state: DuelState, viewer: int | None) -> dict[str, Any]:
    result, left = asdict(state.result) if state.result else {}, state.quiet_turns_left
    mine, rival = state.chickens[::-1] if viewer else state.chickens
    return result | {
        "loser": 0 if result.get("winner") else 1,
        "first": 0,
        "second": 1,
        "first_turn": state.ply < 2,
        "on_target": mine and mine.on_target,
        "idle_warning": mine and mine.idle_warning,
        "threatened": rival and rival.on_target,
        "playing_out": viewer in state.playing_out,
        "too_quiet": left is not None and left <= _WARN_AT_TURNS_LEFT,
    }


def _ranking_fields(ranking: list[tuple[str, int, float]], own_name: str | None) -> dict[str, Any]:
    """Takes each player's name, place and points, the leader first."""
    winners = [name for name, place, _ in ranking if place == 1]
    best = [points for *_, points in ranking[:2]]
    own = [{"place": at, "own_points": points} for name, at, points in ranking if name == own_name]
    return (own[0] if own else {}) | {
        "winners": _some(winners),
        "shared": len(winners) > 1,
        "points": best[:1],
        "tied": best[:1] == best[1:],
        "ranked": len(ranking),
    }
