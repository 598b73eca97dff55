"""Judges whether a position makes a good puzzle, and how hard a one.

A puzzle's line is its solution against the defence that the server plays. A puzzle is kept if:

- it has one winning first move, and the best defence is beaten by a shot on the last turn;
- some other first move does not lose on the spot, so that there is a choice to make;
- firing every turn, moving every turn, and moving until on target all fail against that defence;
- the rival moves or hits back in the line, and idles away at most one hit point;
- from N = 3, the line has a turn at which a beginner's move (see `beginner`) would not win.

Difficulty is N first, and then the points that `judge` counts.
"""

from itertools import pairwise
from typing import NamedTuple

from fowlplay_server.duel import Game, SavedGame
from fowlplay_server.duel.computer.packed import ACTIONS, FIRE, MOVE, TURNS
from fowlplay_server.duel.puzzles import solver as solving
from fowlplay_server.duel.puzzles.defence import best_reply
from fowlplay_server.duel.puzzles.solver import Solver, turns_in


class Puzzle(NamedTuple):
    turns: int
    points: int
    shape: str  # the solver's actions in the line: (m)ove, (t)urn, (f)ire or (s)pecial
    saved: SavedGame

    @property
    def difficulty(self):
        return self.turns, self.points


class Step(NamedTuple):
    """A turn of the solver's in the line."""

    game: Game  # before it
    action: int
    winning: list[int]  # all the actions that would win in time


def is_on_target(game):
    return game.mover.would_hit(game.enemy, game.shot)


def beginner(game):
    """Returns what a beginner might do: shoot if on target, or else take aim, or else move."""
    if is_on_target(game):
        return [FIRE]
    aims = []
    for action in TURNS:
        if ACTIONS[action] in game.legal_actions():
            turned = game.after(ACTIONS[action])
            if turned.enemy.would_hit(turned.mover, game.shot):
                aims.append(action)
    return aims or [MOVE]


MINDLESS = (
    lambda game: FIRE,
    lambda game: MOVE,
    lambda game: FIRE if is_on_target(game) else MOVE,
)


def play(saved, turns, solver, choose):
    """Plays `choose` against the defence. Returns the solver's steps, and the game at the end."""
    game, position, steps = Game.restore(saved), solver.start, []
    for plies in range(2 * turns, 0, -2):
        winning = solver.winning_actions(position, plies)
        action = choose(game, position, plies)
        if action not in position[1].actions:  # it is reloading
            action = MOVE
        steps.append(Step(game, action, winning))
        if action not in winning:
            break
        game, position = game.after(ACTIONS[action]), solver.options(position)[action]
        if not game.result:
            reply, _ = best_reply(solver, position, plies - 2)
            game, position = game.after(ACTIONS[reply]), solver.options(position)[reply]
        if game.result:
            break
    return steps, game


def line(saved, turns, solver):
    """Plays the quickest win, by a beginner's move wherever one is as quick."""

    def quickest(game, position, _):
        actions = solver.winning_actions(position, solver.plies_to_win(position))
        return next((action for action in beginner(game) if action in actions), actions[0])

    return play(saved, turns, solver, quickest)


def is_mindless(saved, turns, solver):
    return any(
        play(saved, turns, solver, lambda game, *_, habit=habit: habit(game))[1].result
        for habit in MINDLESS
    )


def judge(saved, wanted=solving.TURNS):
    """Returns the position as a puzzle, if it is a good one whose N is wanted."""
    solver = Solver(Game.restore(saved))
    plies = solver.plies_to_win(solver.start, 2 * max(wanted) - 1) or 0
    turns = turns_in(plies)
    if turns not in wanted or plies % 2 == 0:
        return None
    if len(solver.winning_actions(solver.start, 2 * turns)) > 1:
        return None
    if sum(after[3].hp > 0 for after in solver.options(solver.start).values()) < 2:
        return None
    if is_mindless(saved, turns, solver):
        return None
    steps, _ = line(saved, turns, solver)
    replies = [
        (step.game.after(ACTIONS[step.action]), following.game)
        for step, following in pairwise(steps)
    ]
    idled = sum(max(0, before.mover.hp - after.enemy.hp) for before, after in replies)
    resists = any(
        before.mover.square != after.enemy.square
        or before.enemy.hits_taken != after.mover.hits_taken
        for before, after in replies
    )
    surprises = [set(beginner(step.game)).isdisjoint(step.winning) for step in steps]
    if idled > 1 or not resists or (turns > 2 and not any(surprises)):
        return None

    quiet = [step for step in steps if step.action != FIRE or not is_on_target(step.game)]
    points = (
        len(quiet)  # turns that are not a plain hit
        + sum(len(step.winning) == 1 for step in quiet)  # and that are the only way
        + 2 * sum(surprises)
        + 2 * surprises[0]  # the first move counts double
        + 2 * sum(is_on_target(step.game) for step in quiet)  # a hit has to be passed up
        + sum(chicken.breed != "plain" for chicken in saved.chickens)
    )
    return Puzzle(turns, points, "".join("ttttmfs"[step.action] for step in steps), saved)
