"""Hard: the deepest search that time allows, and among actions that are as good, the nastiest."""

from collections.abc import Callable
from math import inf
from random import Random

from fowlplay_server.duel.computer.forced import forced_hits
from fowlplay_server.duel.computer.habits import Sitter, enemy_sits, guess_chasers
from fowlplay_server.duel.computer.hunting import ROUTE_STEP, routes
from fowlplay_server.duel.computer.outwitting import rounds_to_ambush
from fowlplay_server.duel.computer.packed import ACTIONS, PackedGame, Position
from fowlplay_server.duel.computer.poses import reach
from fowlplay_server.duel.computer.search import Search, outcome
from fowlplay_server.duel import Game

LEAST_DEPTH = 4  # turns
TRAP = 0.2  # what it gives, in hit points, for a position in which nearly every reply is a mistake
MISTAKE = 0.7  # hit points
WHIM = 0.02  # the dice only settle ties
LONGEST_DETOUR = 5  # turns; counting more would make a short cut worth taking a hit for
HABITS_AT_ONCE = 2


def play_hard(game: Game, dice: Random, positions: int, late: Callable[[], bool]) -> int:
    """With no `positions` to spend it plans nothing, and looks only `LEAST_DEPTH` ahead."""
    search, forced = Search(PackedGame(game)), forced_hits(game)
    options = search.options(search.game.start)
    sound = forced.sound(search.game.start, options) if forced else options

    # Plans come first, so that the search gets whatever time they leave.
    wishes = {action: WHIM * dice.random() for action in options}
    if not game.board.takes_eggs:
        # With a shot in hand there is nothing to plan: the search says whether to stand and trade.
        lined_up = game.chickens[1 - game.turn].square in game.chickens[game.turn].aim(game.shot)
        ambush = _ambush_detours(game, options, late) if positions and not lined_up else {}
        for action, detour in (ambush or _route_detours(game, options)).items():
            wishes[action] -= ROUTE_STEP * detour
    if positions:
        # On an open board a trap is never worth a detour, or it would loiter by one for ever.
        trap = TRAP if game.board.takes_eggs else ROUTE_STEP / 4
        for action, after in options.items():
            wishes[action] += trap * _pitfalls(search, after)

    margin = TRAP + WHIM if game.board.takes_eggs else inf
    *_, (_, scores) = search.deepen(options, LEAST_DEPTH, positions, late, margin)
    if all(outcome(scores[action]) < 0 for action in sound) and outcome(max(scores.values())) >= 0:
        sound = options  # no hit is worth the duel
    return max(sound, key=lambda action: scores[action] + wishes[action])


def _route_detours(game: Game, options: dict[int, Position]) -> dict[int, float]:
    """By how many turns each option misses the shortest way to where the enemy stands."""
    turns = routes(game)
    fewest = min(turns.values())
    return {action: min(turns[ACTIONS[action]] - fewest, LONGEST_DETOUR) for action in options}


def _ambush_detours(
    game: Game, options: dict[int, Position], late: Callable[[], bool]
) -> dict[int, float]:
    """The same for an ambush, if the enemy chases or sits, and can be caught."""
    hunter, forced = reach(type(game.chickens[game.turn]), game.shot), forced_hits(game)
    chasers = guess_chasers(game, suspicious=True)[:HABITS_AT_ONCE]
    plans = [rounds_to_ambush(hunter, chaser, options, forced, late) for chaser in chasers]
    if not any(plans) and enemy_sits(game):
        sitter = Sitter(reach(type(game.chickens[1 - game.turn]), game.shot))
        plans = [rounds_to_ambush(hunter, sitter, options, forced, late)]
    plans = [plan for plan in plans if plan]
    detours: dict[int, float] = {}
    for plan in plans:
        for action in options:
            detour = plan[action] - min(plan.values()) if action in plan else LONGEST_DETOUR
            detours[action] = detours.get(action, 0) + detour / len(plans)
    return detours


def _pitfalls(search: Search, position: Position) -> float:
    """The share of the enemy's replies that would be mistakes."""
    if search.is_over(position):
        return 0
    scores = search.scores(search.options(position), LEAST_DEPTH, 2 * MISTAKE).values()
    return sum(score < max(scores) - MISTAKE for score in scores) / len(scores)
