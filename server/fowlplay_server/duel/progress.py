"""A player's progress on the ladder and with the puzzles, which comes from their stored feats."""

from collections.abc import Mapping
from datetime import date, timedelta
from itertools import count

from fowlplay_protocol.narration import counted
from fowlplay_protocol.progress import Daily, Progress, Rung
from fowlplay_server.duel import puzzles
from fowlplay_server.duel.ladder import RIVALS
from fowlplay_server.duel.setup import day_of
from fowlplay_server.player import Attempts

_MOST_SQUARES = 9  # for failed tries, in the line to share


def progress(feats: Mapping[str, Attempts], now: float) -> Progress:
    """`now` is a date. `results.feats` gives the feats their names."""
    done = {feat for feat, attempts in feats.items() if attempts.won}
    rivals = [
        Rung(
            rung=number,
            name=rival.name,
            breed=rival.breed,
            line=rival.line,
            beaten=f"rung {number}" in done,
            star=f"star {number}" in done,
        )
        for number, rival in enumerate(RIVALS, 1)
    ]
    highest = max((rival.rung for rival in rivals if rival.beaten), default=0)
    unsolved = [n for n in range(1, puzzles.count() + 1) if f"puzzle {n}" not in done]
    return Progress(
        rivals=rivals,
        next_rung=min(highest + 1, len(rivals)),
        puzzles=puzzles.count(),
        solved=puzzles.count() - len(unsolved),
        next_puzzle=unsolved[0] if unsolved else 1,
        daily=_daily(feats, done, day_of(now)),
    )


def _daily(feats: Mapping[str, Attempts], done: set[str], day: int) -> Daily:
    number, (is_solved, tries) = puzzles.daily(day), feats.get(f"day {day}", Attempts(False, 0))
    last = day if is_solved else day - 1
    streak = next(days for days in count() if f"day {last - days}" not in done)
    turns, name = puzzles.puzzle(number)[1], str(date(1970, 1, 1) + timedelta(day))
    squares = "🟥" * min(tries - 1, _MOST_SQUARES) + "🟩"
    share = f"Fowlplay puzzle {name}, win in {turns}: {squares} Streak: {counted(streak, 'day')}."
    return Daily(
        number=number,
        day=name,
        turns=turns,
        tries=tries,
        solved=is_solved,
        streak=streak,
        share=share if is_solved else None,
    )
