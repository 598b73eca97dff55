"""A finished duel, played again on today's rules."""

from collections.abc import Sequence
from typing import Any

import msgspec

from fowlplay_protocol import codec
from fowlplay_server.duel import BREEDS, Game
from fowlplay_server.duel.results import Transcript


def replay(transcript: Transcript, log: Sequence[bytes]) -> list[Game] | None:
    """The game before each turn, and after the last.

    None if it does not go as the log says. A breed may have been tuned since, and advice would then
    be about a game that nobody played.
    """
    logged = {update["seq"]: update["state"] for update in map(codec.decode, log)}
    first, second = (BREEDS[breed]() for breed in transcript.breeds)
    games = [Game(first, second, rules=transcript.rules, shot=transcript.shot)]
    for action, seq in zip(transcript.actions, transcript.seqs, strict=True):
        game = games[-1].copy()
        if action not in game.legal_actions():
            return None
        game.play(action)
        if not _agrees(_visible(game, transcript.names), logged[seq]):
            return None
        games.append(game)
    return games


def _visible(game: Game, names: Sequence[str]) -> Any:
    chickens = [game.chicken_state(seat, name) for seat, name in enumerate(names)]
    state = {"chickens": chickens, "eggs": game.eggs, "result": game.result}
    return msgspec.msgpack.decode(msgspec.msgpack.encode(state))


def _agrees(now: Any, then: Any) -> bool:
    """On the fields that both have, since an old log lacks the newer ones."""
    if isinstance(now, dict) and isinstance(then, dict):
        return all(_agrees(now[field], then[field]) for field in now.keys() & then.keys())
    if isinstance(now, list) and isinstance(then, list):
        return len(now) == len(then) and all(map(_agrees, now, then))
    return bool(now == then)
