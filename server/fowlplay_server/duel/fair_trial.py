"""The trial that admits a breed to a championship: normal plays it against each built-in breed.

The seeds are fixed, so a breed's figure changes only when its play does.
"""

from collections.abc import Callable, Iterable
from functools import partial
from math import inf
from random import Random
from statistics import fmean

from fowlplay_protocol.duel import Shot
from fowlplay_protocol.programs import Crashed, Fault
from fowlplay_sandbox.sandbox import FUEL_A_SECOND
from fowlplay_server.duel import BREEDS, Game, referee
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.openings import opening
from fowlplay_server.duel_rules.breeds import BUILT_IN

MOST_WINS = 0.65
"""The largest share of the trial that a fair breed wins. A draw counts as half a win."""
# Each is played against each built-in breed, from both seats. So few games are about 5 points off,
# and on these seeds a plain chicken gets the 50% that it gets in the long run.
_OPENINGS = range(8, 12)
_MOST_FUEL = 3 * FUEL_A_SECOND  # of its hooks in a job, which so takes a few seconds at most
_TOO_SLOW = Fault("The breed's functions take too long for its trial. Make them simpler.")

Answer = float | Fault


def jobs(key: str, rules: str, shot: Shot | None = None) -> list[Callable[[], Answer]]:
    """Returns the trial as picklable jobs, for processes in which `BREEDS[key]` works."""
    return [
        partial(_play_opening, key, rival, rules, shot, number)
        for number in _OPENINGS
        for rival in BUILT_IN
    ]


def share(answers: Iterable[Answer]) -> float:
    """Returns the share that the breed won, from its jobs' answers. Raises `Crashed` if it did."""
    points = []
    for answer in answers:
        if isinstance(answer, Fault):
            raise Crashed(answer)
        points.append(answer)
    return fmean(points)


def why_unfair(won: float) -> str | None:
    """Returns a sentence for the breed's author, or None if that share is fair."""
    if won <= MOST_WINS:
        return None
    return f"The breed is too strong: it wins {won:.1%} of its trial, over {MOST_WINS:.0%}."


def _play_opening(key: str, rival: str, rules: str, shot: Shot | None, number: int) -> Answer:
    rng = Random(f"fair trial/{rival}/{number}")
    seed = rng.getrandbits(32)
    games = [
        Game(BREEDS[first](), BREEDS[second](), rules=rules, shot=shot)
        for first, second in ((key, rival), (rival, key))
    ]
    start, points, fuel_before = opening(games, rng), [], _fuel_used(key)
    for seat, game in enumerate(games):
        while not game.result:
            if _fuel_used(key) - fuel_before > _MOST_FUEL:
                return _TOO_SLOW
            is_open = game.ply >= len(start)
            action = (
                choose(game.save(), "normal", seed, seconds=inf) if is_open else start[game.ply]
            )
            for output in referee.play(game, action)[1]:
                if output.fault:
                    return output.fault
        points.append({seat: 1, None: 0.5}.get(game.result.winner, 0))
    return fmean(points)


def _fuel_used(key: str) -> int:
    return 0 if key in BUILT_IN else BREEDS.running(key).fuel_used
