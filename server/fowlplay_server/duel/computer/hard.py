"""The hard level: the deepest search that time allows, with ties broken by plans and traps."""

from collections.abc import Callable
from math import inf
from random import Random

from fowlplay_server.duel import Game
from fowlplay_server.duel.computer.move_table import SQUARE, enemy_placements, move_table, rotations
from fowlplay_server.duel.computer.opponent_model import OpponentModel, fit_chasers
from fowlplay_server.duel.computer.packed import ACTIONS, Position
from fowlplay_server.duel.computer.pathfinding import STEP_COST, route_lengths
from fowlplay_server.duel.computer.search import Search, outcome
from fowlplay_server.duel.computer.tablebase import Pair, tablebase_for

MIN_DEPTH = 4  # turns
TRAP_BONUS = 0.2  # hit points, for a position in which every reply is a mistake
MISTAKE = 0.7  # a reply that is this many hit points worse than the best is a mistake
NOISE = 0.02  # small enough that it only breaks ties
MAX_DETOUR = 5  # turns; counting more would make a short cut worth taking a hit for
MAX_MODELS = 2  # opponent models that it plans against at once
MAX_PLAN_ROUNDS = 22
PLAN_SLACK = 3  # a plan that takes more rounds than this beyond the quickest is ignored


def play_hard(game: Game, rng: Random, positions: int, timed_out: Callable[[], bool]) -> int:
    """Chooses an action. If `positions` is 0 it makes no plans, and searches only `MIN_DEPTH`."""
    search, tablebase, eggs = Search(game), tablebase_for(game), game.board.takes_eggs
    options = search.options(search.game.start)
    candidates = tablebase.best_options(search.game.start, options) if tablebase else options

    # Plans come first, so that the search gets whatever time they leave.
    bonus = {action: NOISE * rng.random() for action in options}
    if not eggs:
        # If it can already hit, no plan is needed: the search decides whether to trade shots.
        lined_up = game.enemy.square in game.mover.aim(game.shot)
        ambush = _ambush_detours(game, options, timed_out) if positions and not lined_up else {}
        for action, detour in (ambush or _route_detours(game, options)).items():
            bonus[action] -= STEP_COST * detour
    if positions and not game.board.has_fuses:  # among fuses, the time is better spent on depth
        # On an open board a trap is never worth a detour, or it would wait by one for ever.
        trap = TRAP_BONUS if eggs else STEP_COST / 4
        for action, after in options.items():
            bonus[action] += trap * _share_of_bad_replies(search, after)

    most_bonus = NOISE if game.board.has_fuses else TRAP_BONUS + NOISE
    margin = most_bonus if eggs else inf  # a score further behind than this need not be exact
    by_depth = dict(search.deepen(options, MIN_DEPTH, positions, timed_out, margin))
    scores = by_depth[max(by_depth)]
    if all(outcome(scores[a]) < 0 for a in candidates) and outcome(max(scores.values())) >= 0:
        candidates = options  # following the tablebase would lose the duel
    return max(candidates, key=lambda action: scores[action] + bonus[action])


def _share_of_bad_replies(search: Search, position: Position) -> float:
    if search.is_over(position):
        return 0
    scores = search.scores(search.options(position), MIN_DEPTH, 2 * MISTAKE).values()
    return sum(score < max(scores) - MISTAKE for score in scores) / len(scores)


def _route_detours(game: Game, options: dict[int, Position]) -> dict[int, float]:
    """Returns how many turns each option adds to the shortest route to a shot."""
    turns = route_lengths(game)
    fewest = min(turns.values())
    return {action: min(turns[ACTIONS[action]] - fewest, MAX_DETOUR) for action in options}


def _ambush_detours(
    game: Game, options: dict[int, Position], timed_out: Callable[[], bool]
) -> dict[int, float]:
    """Returns how many rounds each option adds to the quickest ambush. Empty if there is none."""
    chasers = fit_chasers(game, guess_early=True)[:MAX_MODELS]
    plans = [_rounds_to_ambush(game, chaser, options, timed_out) for chaser in chasers]
    enemy_stays_put = len({SQUARE[placement] for placement in enemy_placements(game, 4)}) == 1
    if not any(plans) and enemy_stays_put:
        stationary = OpponentModel(move_table(game.enemy, game.shot))
        plans = [_rounds_to_ambush(game, stationary, options, timed_out)]
    plans = [plan for plan in plans if plan]
    detours: dict[int, float] = {}
    for plan in plans:
        for action in options:
            detour = plan[action] - min(plan.values()) if action in plan else MAX_DETOUR
            detours[action] = detours.get(action, 0) + detour / len(plans)
    return detours


def _rounds_to_ambush(
    game: Game, enemy: OpponentModel, options: dict[int, Position], timed_out: Callable[[], bool]
) -> dict[int, int]:
    """Returns the rounds to a shot, for each option that leads to one without being shot at.

    No ambush works against the best replies, so alpha-beta never finds one. A model has only one
    reply, so this breadth-first search can see the sixteen rounds that an ambush may take.
    """
    table, tablebase = move_table(game.mover, game.shot), tablebase_for(game)
    rounds: dict[int, int] = {}
    # One search serves all the options: a pair carries a bit for each option that reaches it.
    frontier: dict[Pair, int] = {}
    for action, (theirs, _, mine, *_) in options.items():
        frontier[theirs, mine] = frontier.get((theirs, mine), 0) | 1 << action
    seen, open_options = frontier.copy(), sum(1 << action for action in options)
    for number in range(MAX_PLAN_ROUNDS):
        if timed_out() or (rounds and number > min(rounds.values()) + PLAN_SLACK):
            break
        frontier, current = {}, frontier
        for (theirs, mine), firsts in current.items():
            firsts &= open_options
            if not firsts or SQUARE[mine] in enemy.table.aim[theirs]:
                continue
            if tablebase and (theirs, mine) in tablebase.won:
                continue
            reply = enemy.reply(theirs, SQUARE[mine])
            if SQUARE[reply] in table.aim[mine]:
                rounds |= {action: number for action in options if firsts >> action & 1}
                open_options &= ~firsts
                continue
            if not enemy.chase_rule and any(
                SQUARE[mine] in enemy.table.aim[turned] for turned in rotations(theirs)
            ):
                continue  # a stationary enemy could turn and fire first
            for step in table.successors(mine, SQUARE[reply]):
                pair = reply, step
                if new := firsts & ~seen.get(pair, 0):
                    seen[pair] = seen.get(pair, 0) | new
                    frontier[pair] = frontier.get(pair, 0) | new
    return rounds
