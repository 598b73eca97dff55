"""Two plain chickens under classic rules, solved: who can force the first hit, and how soon.

It is written from the rules alone, and shares nothing with the computer.
"""

from functools import cache
from itertools import product

from fowlplay_protocol.duel import Fire
from fowlplay_server.duel import Direction, Game

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
SQUARES = list(product(range(10), repeat=2))
PLACEMENTS = [(square, facing) for square in SQUARES for facing in range(4)]


def positions():
    """Returns every pair of placements (a square and a facing), the mover's first."""
    return [
        (mine, theirs) for mine, theirs in product(PLACEMENTS, PLACEMENTS) if mine[0] != theirs[0]
    ]


def ahead(placement, distance):
    (row, column), facing = placement
    return row + STEPS[facing][0] * distance, column + STEPS[facing][1] * distance


@cache
def stride(placement):
    return [
        (ahead(placement, n), placement[1])
        for n in (1, 2)
        if all(0 <= x <= 9 for x in ahead(placement, n))
    ]


def successors(position):
    """Returns the positions after a turn with no hit. A miss keeps the facing that it had."""
    mine, theirs = position
    moved = mine
    for step in stride(mine):
        if step[0] == theirs[0]:
            break
        moved = step
    return {(theirs, moved), *((theirs, (mine[0], facing)) for facing in range(4))}


def predecessors(position):
    theirs, mine = position
    behind = [(ahead(mine, -n), mine[1]) for n in (1, 2)]
    placements = [(mine[0], facing) for facing in range(4)]
    placements += [
        placement
        for placement in behind
        if all(0 <= x <= 9 for x in placement[0]) and placement[0] != theirs[0]
    ]
    return [
        (placement, theirs)
        for placement in placements
        if position in successors((placement, theirs))
    ]


@cache
def solve(shot):
    """Maps positions to the turns until a hit: odd if the mover lands it, even if it takes it."""
    shots = [
        (placement, ahead(placement, n))
        for placement in PLACEMENTS
        for n in ([1, 2] if shot == "lane" else [2])
    ]
    queue = [(placement, (to, way)) for placement, to in shots if to in SQUARES for way in range(4)]
    turns, escapes = dict.fromkeys(queue, 1), {}
    for position in queue:  # which grows, in order of turns
        for earlier in predecessors(position):
            if earlier in turns:
                continue
            if turns[position] % 2:
                escapes[earlier] = escapes.get(earlier, len(successors(earlier))) - 1
                if escapes[earlier]:
                    continue
            turns[earlier] = turns[position] + 1
            queue.append(earlier)
    return turns


def is_won(position, shot):
    return solve(shot).get(position, 0) % 2 == 1


def game_at(position, shot):
    game = Game(shot=shot)
    for chicken, (square, facing) in zip(game.chickens, position, strict=True):
        chicken.square, chicken.facing = square, Direction(facing + 1)
    return game


def position_of(game):
    return tuple(
        (game.chickens[s].square, game.chickens[s].facing - 1) for s in (game.turn, 1 - game.turn)
    )


def matters(position, shot):
    """Returns whether some action there would be a fault."""
    if position in solve(shot):
        return is_won(position, shot)
    return any(is_won(after, shot) for after in successors(position))


def fault(position, shot, action):
    """Returns what is wrong with that action, if anything."""
    game, turns = game_at(position, shot), solve(shot).get(position)
    game.play(action)
    if turns == 1:
        return None if action == Fire() else "it passed up a shot"
    if is_won(position, shot):
        return None if solve(shot).get(position_of(game)) == turns - 1 else "it let a hit slip"
    if turns is None and is_won(position_of(game), shot):
        return "it allowed a forced hit"
    return None
