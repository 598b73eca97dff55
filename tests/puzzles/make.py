"""Makes the shipped puzzles from self-played duels: `python -m tests.puzzles.make`.

The same seed gives the same file, as long as the rules and the computer's search are the same.
Players' records name puzzles by number, so after a release replace only the lines that break.
"""

from collections import Counter
from itertools import count, product
from pathlib import Path
from random import Random

import click

from fowlplay_server.duel import Board, Direction, Game
from fowlplay_server.duel.computer.packed import ACTIONS
from fowlplay_server.duel.computer.search import Search
from fowlplay_server.duel.openings import opening
from fowlplay_server.duel.puzzles.in_duels import for_the_mover
from fowlplay_server.duel.puzzles.shipped import FILE, line_for
from fowlplay_server.duel_rules.breeds import BUILT_IN
from tests.puzzles.judging import judge

PLAIN = {2: 10, 3: 140, 4: 130, 5: 110}  # how many of each N. A win in 2 is always "turn, fire"
WITH_BREEDS = {3: 90, 4: 130, 5: 120}
PLAIN_FIRST = 100
LAST_PLIES = 14  # of a duel, in which puzzles are sought
MAX_PLIES = 300
SHARE_OF_A_SHAPE = {2: 1, 3: 0.45, 4: 0.22, 5: 0.1}  # so that no one pattern solves most of them


def self_play(breeds, rng):
    """Returns the positions of a duel between two players of about normal's strength."""
    game = Game(*(BUILT_IN[breed]() for breed in breeds), rules="fuse")
    for action in opening([game], rng):
        game.play(action)
    positions = []
    while not game.result and game.ply < MAX_PLIES:
        positions.append(game.save())
        search = Search(game, hit_bonus=0.2)
        scores = search.scores(search.options(search.game.start), rng.choice((2, 4)), margin=0.1)
        game.play(ACTIONS[max(scores, key=lambda action: scores[action] + 0.1 * rng.random())])
    return positions


def stance(saved):
    """Returns the breeds, squares and facings, alike under the board's eight symmetries."""

    def seen(square, flip_rows, flip_columns, transpose):
        row, column = square
        row = Board.size - 1 - row if flip_rows else row
        column = Board.size - 1 - column if flip_columns else column
        return (column, row) if transpose else (row, column)

    squares = [
        Direction.from_word(chicken.facing).step((chicken.row, chicken.col), ahead)
        for chicken in saved.chickens
        for ahead in (0, 1)
    ]
    views = ([seen(at, *how) for at in squares] for how in product((False, True), repeat=3))
    return *(chicken.breed for chicken in saved.chickens), *min(views)


def collect(quotas, breeds, seed, harder_than=(0, 0)):
    """Plays duels until it has so many puzzles of each N, and takes at most one from each duel."""
    found, turns, shapes = {}, Counter(), Counter()
    for number in count():
        if not (wanted := [n for n in quotas if turns[n] < quotas[n]]):
            break
        rng = Random(f"{seed}/{len(breeds)}/{number}")
        pair = rng.choice(breeds), rng.choice(breeds)
        if len(breeds) > 1 and pair == ("plain", "plain"):
            continue
        for saved in map(for_the_mover, self_play(pair, rng)[-LAST_PLIES:]):
            if stance(saved) in found or not (puzzle := judge(saved, wanted)):
                continue
            most = SHARE_OF_A_SHAPE[puzzle.turns] * quotas[puzzle.turns]
            if puzzle.difficulty > harder_than and shapes[puzzle.shape] < most:
                found[stance(saved)] = puzzle
                turns[puzzle.turns] += 1
                shapes[puzzle.shape] += 1
                break
    click.echo(f"{len(found)} puzzles from {number} duels", err=True)
    return list(found.values())


def make(seed, plain=PLAIN, with_breeds=WITH_BREEDS, plain_first=PLAIN_FIRST):
    """Returns the file's contents."""
    puzzles = collect(plain, ["plain"], seed)
    floor = sorted(puzzle.difficulty for puzzle in puzzles)[plain_first - 1]
    puzzles += collect(with_breeds, list(BUILT_IN), seed, harder_than=floor)
    Random(seed).shuffle(puzzles)  # which mixes the breeds among equally hard ones
    puzzles.sort(key=lambda puzzle: puzzle.difficulty)
    return b"".join(line_for(puzzle.saved, puzzle.turns) for puzzle in puzzles)


@click.command(help=__doc__)
@click.option("--seed", default=2027, show_default=True)
@click.option("--output", type=Path, default=str(FILE))
def main(seed, output):
    output.write_bytes(make(seed))


if __name__ == "__main__":
    main()
