"""Times the rival's replies in the shipped puzzles, and the coach's search for missed wins."""

import time
from collections import Counter
from random import Random
from statistics import median
from unittest.mock import patch

from fowlplay_server.duel import Game, puzzles
from fowlplay_server.duel.coach import analysis, missed_wins
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.jobs import PuzzleDefence
from fowlplay_server.duel.results import Transcript
from fowlplay_server.duel_rules.breeds import BUILT_IN
from fowlplay_server.duel_rules.chicken import CACHES

DUELS = 30


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), 1000 * (time.process_time() - start)


def report(name, times):
    print(f"{name}: median {median(times):.1f} ms, worst {max(times):.1f} ms, of {len(times)}")


def replies():
    """Each reply starts with empty caches, as in a worker that has just started."""
    openings, times, sizes = [], [], Counter()
    for number in range(1, puzzles.count() + 1):
        (saved, turns), ms = timed(puzzles.puzzle, number)
        openings.append(ms)
        sizes[turns] += 1
        game = Game.restore(saved)
        for after in map(game.after, game.legal_actions()):
            for clear in CACHES:
                clear()
            if not after.result:
                times.append(timed(PuzzleDefence(after.save(), turns - 1), 1)[1])
    print("puzzles by N:", dict(sizes))
    report("opening a puzzle", openings)
    report("the reply to a first move", times)


def duel(seed):
    """Plays normal against normal, with random breeds."""
    breeds = Random(seed).choices(list(BUILT_IN), k=2)
    games, actions = [Game(*(BUILT_IN[breed]() for breed in breeds), rules="fuse")], []
    while not games[-1].result:
        actions.append(choose(games[-1].save(), "normal", seed))
        games.append(games[-1].after(actions[-1]))
    transcript = Transcript(
        rules="fuse",
        shot="lane",
        numbers="fuse",
        names=["Ann", "Bob"],
        breeds=breeds,
        actions=actions,
        seqs=list(range(len(actions))),
        winner=games[-1].result.winner,
        reason=games[-1].result.reason,
        opening=0,
    )
    return transcript, games


def reviews():
    marking, last, found, unbounded = [], [], 0, 0
    for transcript, games in map(duel, range(DUELS)):
        ply = 0
        while ply is not None:
            page, ms = timed(analysis.review_games, transcript, games, ply)
            (marking if (ply := page.next) is not None else last).append(ms)
        with patch.object(missed_wins, "REVIEW_POSITIONS", float("inf")):
            every = missed_wins.missed_wins(transcript, games)
        found += sum(miss in page.missed_wins for miss in every)
        unbounded += len(every)
    report("a page of marks", marking)
    report("the last page, with the missed wins", last)
    print(f"it finds {found} of the {unbounded} missed wins that it would with no budget")


if __name__ == "__main__":
    replies()
    reviews()
