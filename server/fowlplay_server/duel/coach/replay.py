"""Replays a finished duel on the current rules, and checks it against its log."""

from collections.abc import Sequence
from typing import Any

import msgspec

from fowlplay_protocol import codec
from fowlplay_server.duel import BREEDS, Game
from fowlplay_server.duel.results import Transcript

_OF_PLAYERS = {"name", "bot"}  # which are no part of the rules, and the operator can rename


def replay(transcript: Transcript, log: Sequence[bytes]) -> list[Game] | None:
    """Returns the game before each turn and after the last, or None if it differs from the log.

    A breed may have been tuned since, and advice would then be about a game that nobody played.
    """
    logged = {update["seq"]: update["state"] for update in map(codec.decode, log)}
    first, second = (BREEDS[breed]() for breed in transcript.breeds)
    rules, shot, numbers = transcript.rules, transcript.shot, transcript.numbers
    games = [Game(first, second, rules=rules, shot=shot, numbers=numbers)]
    for ply, (action, seq) in enumerate(zip(transcript.actions, transcript.seqs, strict=True), 1):
        if action not in games[-1].legal_actions():
            return None
        games.append(games[-1].after(action))
        is_logged = ply >= transcript.opening
        if is_logged and not _agrees(_visible(games[-1], transcript.names), logged[seq]):
            return None
    return games


def _visible(game: Game, names: Sequence[str]) -> Any:
    chickens = [game.chicken_state(seat, name) for seat, name in enumerate(names)]
    state = {"chickens": chickens, "eggs": game.eggs, "result": game.result}
    return msgspec.msgpack.decode(msgspec.msgpack.encode(state))


def _agrees(now: Any, then: Any) -> bool:
    """Compares only the fields that both have, because an old log lacks the newer ones."""
    if isinstance(now, dict) and isinstance(then, dict):
        return all(
            _agrees(now[field], then[field]) for field in (now.keys() & then.keys()) - _OF_PLAYERS
        )
    if isinstance(now, list) and isinstance(then, list):
        return len(now) == len(then) and all(map(_agrees, now, then))
    return bool(now == then)
