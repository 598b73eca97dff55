"""Two plain chickens under classic rules, solved: who can force the first hit, and how soon.

It is written from the rules alone, and shares nothing with the computer.
"""

from functools import cache
from itertools import product

from fowlplay_protocol.duel import Fire
from fowlplay_server.duel import Direction, Game

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
SQUARES = list(product(range(10), repeat=2))
POSES = [(square, facing) for square in SQUARES for facing in range(4)]


def positions():
    """Each is the pose of the side to move, and then the other's."""
    return [(mine, theirs) for mine, theirs in product(POSES, POSES) if mine[0] != theirs[0]]


def ahead(pose, distance):
    (row, column), facing = pose
    return row + STEPS[facing][0] * distance, column + STEPS[facing][1] * distance


@cache
def stride(pose):
    return [(ahead(pose, n), pose[1]) for n in (1, 2) if all(0 <= x <= 9 for x in ahead(pose, n))]


def successors(position):
    """Without a hit. A miss leaves it as it stands, so it can end up facing any way."""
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
    poses = [(mine[0], facing) for facing in range(4)]
    poses += [pose for pose in behind if all(0 <= x <= 9 for x in pose[0]) and pose[0] != theirs[0]]
    return [(pose, theirs) for pose in poses if position in successors((pose, theirs))]


@cache
def solve(shot):
    """Turns until the hit: odd if the side to move lands it, even if it takes it."""
    shots = [(pose, ahead(pose, n)) for pose in POSES for n in ([1, 2] if shot == "lane" else [2])]
    queue = [(pose, (to, way)) for pose, to in shots if to in SQUARES for way in range(4)]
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
    """Whether some action there would be a fault."""
    if position in solve(shot):
        return is_won(position, shot)
    return any(is_won(after, shot) for after in successors(position))


def fault(position, shot, action):
    """What is wrong with that action, if anything."""
    game, turns = game_at(position, shot), solve(shot).get(position)
    game.play(action)
    if turns == 1:
        return None if action == Fire() else "it passed up a shot"
    if is_won(position, shot):
        return None if solve(shot).get(position_of(game)) == turns - 1 else "it let a hit slip"
    if turns is None and is_won(position_of(game), shot):
        return "it allowed a forced hit"
    return None
