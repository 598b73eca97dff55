"""Scripted opponents for the computer. Each is a function of the game and a `Random`."""

import random
from collections import deque
from functools import cache
from statistics import median

from fowlplay_protocol.duel import Fire, Move, Turn
from fowlplay_server.duel import BREEDS, Direction, Game
from fowlplay_server.duel.computer import choose


def towards(chicken, direction):
    return Move() if chicken.facing == direction else Turn(direction.word)


def computer(level, positions=1_000):
    def play(game, rng):
        return choose(game.save(), level, rng.getrandbits(32), positions=positions)

    return play


# Chickens that stay in their corner


def fires(game, rng):
    return Fire()


def turns_about(game, rng):
    return Turn(game.mover.facing.turned(1).word)


def pushes_the_wall(game, rng):
    return towards(game.mover, Direction.DOWN if game.turn else Direction.UP)


CAMPERS = [fires, turns_about, pushes_the_wall]


# Chasers, for a plain chicken


def close_a_gap(game, in_rows):
    """Shoots if it can. Otherwise `in_rows(rows, columns)` says which of the two gaps to close."""
    me, enemy = game.mover, game.enemy
    if enemy.square in me.aim(game.shot):
        return Fire()
    down, right = enemy.square[0] - me.square[0], enemy.square[1] - me.square[1]
    if in_rows(abs(down), abs(right)):
        return towards(me, Direction.DOWN if down > 0 else Direction.UP)
    return towards(me, Direction.RIGHT if right > 0 else Direction.LEFT)


def greedy(game, rng):
    """Closes the larger gap."""
    return close_a_gap(game, lambda rows, columns: rows > columns)


def shadow(game, rng):
    """Like `greedy`, but breaks ties the other way. Once alongside, it may stay there for good."""
    return close_a_gap(game, lambda rows, columns: rows >= columns)


def straight_on(game, rng):
    """Keeps to its line until that gap is shut. The computer has no model of this."""
    vertical = game.mover.facing in (Direction.UP, Direction.DOWN)
    return close_a_gap(game, lambda rows, columns: rows > 0 if vertical else columns == 0)


def shortest_path(game, rng):
    """Takes the quickest way to a shot at where the enemy stands now."""
    me, enemy = game.mover, game.enemy
    return _first_step(me.square, me.facing, enemy.square)


@cache
def _first_step(start, facing, target):
    queue, seen = deque([(start, facing, None)]), {(start, facing)}
    while True:
        square, facing, first = queue.popleft()
        if facing.step(square, 2) == target:
            return first or Fire()
        end = square
        for ahead in (facing.step(square), facing.step(square, 2)):
            if ahead == target or min(ahead) < 0 or max(ahead) > 9:
                break
            end = ahead
        for placement in [(end, facing), *((square, way) for way in Direction)]:
            if placement not in seen:
                seen.add(placement)
                step = first or (Move() if placement[1] == facing else Turn(placement[1].word))
                queue.append((*placement, step))


def first_timer(game, rng):
    """Knows nothing of the edges and never dodges. One key in five is pressed at random."""
    return rng.choice(game.legal_actions()) if rng.random() < 0.2 else greedy(game, rng)


CHASERS = [greedy, shadow, straight_on, shortest_path]


def rusher(game, rng):
    """Among eggs, fires or turns to fire if that would hit, and otherwise runs at the enemy."""
    me, enemy = game.mover, game.enemy
    if me.would_hit(enemy, game.shot):
        return Fire()
    if me.idle_warning and game.board.is_free(me.facing.step(me.square)):
        return Move()

    def cost(way):
        turned, ahead = me.copy(), way.step(me.square)
        turned.facing = way
        gap = abs(ahead[0] - enemy.square[0]) + abs(ahead[1] - enemy.square[1])
        misses, blocked = not turned.would_hit(enemy, game.shot), not game.board.is_free(ahead)
        return misses, blocked, gap + (way != me.facing), rng.random()

    return towards(me, min(Direction, key=cost))


def fumbler(game, rng):
    """A beginner under fuse rules, who rushes and presses one key in five at random."""
    return rng.choice(game.legal_actions()) if rng.random() < 0.2 else rusher(game, rng)


def damage_from_shots(games):
    """Returns the share of its lost hit points that the rival in a plain `Match` lost to shots."""
    rivals = [game.chickens[1 - number % 2] for number, game in enumerate(games)]
    return sum(c.hits_taken for c in rivals) / sum(c.max_hp - c.hp for c in rivals)


def duel(player, rival, *, seed=0, seat=0, breed="plain", rival_breed="plain", **options):
    """Plays to the end, with `player` and `breed` in `seat`."""
    order = -1 if seat else 1
    game = Game(*[BREEDS[breed](), BREEDS[rival_breed]()][::order], **options)
    players, rng = [player, rival][::order], random.Random(seed)
    while not game.result:
        game.play(players[game.turn](game, rng))
    return game


class Match:
    """Duels in which `player` takes each of `breeds` in turn, and the seats alternate."""

    def __init__(
        self, player, rival, duels, *, breeds=tuple(BREEDS), mirror=False, seed=0, rules="classic"
    ):
        self.games = []
        for number in range(duels):
            breed = breeds[number % len(breeds)]
            options = {"breed": breed, "rival_breed": breed if mirror else "plain", "rules": rules}
            self.games.append(duel(player, rival, seed=seed + number, seat=number % 2, **options))
        winners = [game.result.winner for game in self.games]
        self.won = sum(seat == n % 2 for n, seat in enumerate(winners)) / duels
        self.lost = sum(seat == 1 - n % 2 for n, seat in enumerate(winners)) / duels
        self.knockouts = sum(game.result.reason == "knockout" for game in self.games) / duels
        self.median_rounds = median(game.ply / 2 for game in self.games)
        self.round_limits = sum(game.result.reason == "round_limit" for game in self.games) / duels
        self.stalled_after_one_hit = sum(
            game.result.reason == "round_limit" and sum(c.hits_taken for c in game.chickens) == 1
            for game in self.games
        )
