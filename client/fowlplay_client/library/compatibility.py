"""Reads what a server sends, allowing for what a newer server may have added."""

from contextlib import suppress
from typing import Any, TypeVar, cast, get_args

from msgspec import Struct, structs

from fowlplay_protocol import codec
from fowlplay_protocol.coach import Mark
from fowlplay_protocol.common import Phase
from fowlplay_protocol.duel import TurnAction
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import Snapshot, State, Update
from fowlplay_protocol.social import Verdict
from fowlplay_protocol.text import quoted

T = TypeVar("T")

GAMES = tuple(state.__struct_config__.tag for state in get_args(State))

# For each field with a fixed set of words: those words, and the one that replaces any other.
_WORDS = {"phase": (get_args(Phase), "playing"), "verdict": (get_args(Verdict), "played")}
# For each list that is still of use without some of its entries: the shape of an entry.
_LISTS: dict[str, Any] = {"legal": TurnAction, "marks": Mark}


class UnknownState(Struct, frozen=True):
    """The state of a game that this release does not know. `fields` is all that was sent."""

    game: str
    phase: Phase = "playing"
    fields: dict[str, Any] = {}


class _SnapshotOfAnyGame(Snapshot, frozen=True):
    state: Any


def read_reply(message: object, shape: type[T]) -> T:
    """Returns `message` as a `shape`, or raises a `Refusal` that suggests an upgrade."""
    with suppress(Refusal):
        return codec.read(message, shape)
    try:
        return codec.read(_without_additions(message), shape)
    except Refusal as cause:
        reason = f"{cause} A newer Fowlplay may be able to read that."
        raise Refusal(Code.UNSUPPORTED_PROTOCOL, reason) from None


def read_snapshot(message: dict[str, Any]) -> Snapshot:
    fields = structs.asdict(read_reply(message, _SnapshotOfAnyGame))
    fields["state"] = _read_state(fields["state"])
    return Snapshot(**fields)


def read_update(room: str, message: dict[str, Any]) -> Update[State]:
    """Like `codec.read_update`, but also for a state that has something new in it."""
    with suppress(Refusal):
        return codec.read_update(room, message)
    seq, events = codec.read(message.get("seq"), int), codec.read_events(message.get("events"))
    return Update(room, seq, events, _read_state(message.get("state")))


def require_known_game(game: str) -> None:
    """Raises a `Refusal` for a game that this release can neither draw nor play."""
    if game not in GAMES:
        reason = f"The game {quoted(game)} needs a newer Fowlplay: please upgrade."
        raise Refusal(Code.UNSUPPORTED_PROTOCOL, reason)


def _read_state(state: object) -> State:
    if isinstance(state, dict) and state.get("game") not in GAMES:
        return cast(State, read_reply(state | {"fields": state}, UnknownState))
    return cast(State, read_reply(state, cast(Any, State)))


def _without_additions(value: object) -> object:
    """Returns a copy with unknown words replaced, and with unreadable entries left out."""
    if isinstance(value, list):
        return [_without_additions(item) for item in value]
    if not isinstance(value, dict):
        return value
    known: dict[str, object] = {}
    for key, item in value.items():
        if key in _WORDS and isinstance(item, str):
            words, default = _WORDS[key]
            known[key] = item if item in words else default
        elif key in _LISTS and isinstance(item, list):
            known[key] = [entry for entry in item if _is_readable(entry, _LISTS[key])]
        else:
            known[key] = item if key == "fields" else _without_additions(item)
    return known


def _is_readable(value: object, shape: type) -> bool:
    with suppress(Refusal):
        codec.read(value, shape)
        return True
    return False
