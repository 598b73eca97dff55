"""The three levels: how far each looks, what it wants, and how it goes wrong."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import filterfalse
from math import inf

from fowlplay_protocol.duel import Level, TurnAction
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.duel.computer.ambush import dead_ends, plan_ambush
from fowlplay_server.duel.computer.habits import guess_chasers
from fowlplay_server.duel.computer.hard import play_hard
from fowlplay_server.duel.computer.hunting import ROUTE_STEP, routes, spare_rounds
from fowlplay_server.duel.computer.packed import ACTIONS, FIRE, MOVE, TURNS, PackedGame, Position
from fowlplay_server.duel.computer.search import Search
from fowlplay_server.duel import Game, SavedGame

THINKING_TIME = 0.4  # seconds, which leaves room to answer within half of one
MOST_POSITIONS = 200_000  # however fast the machine, for each one takes memory
SPARE_ROUNDS = 6  # when the round limit leaves it no more than these, it goes straight in


@dataclass(frozen=True)
class Style:
    depth: int  # turns that it looks ahead
    depth_among_eggs: int
    zeal: float  # what landing a hit is worth to it, beyond the damage
    room: float  # how much it cares for room among the eggs
    blur: float  # among eggs, by how many hit points it may misjudge an action
    patience: int  # rounds without a hit, after which it attacks whatever that costs
    slips: float  # the share of turns that it wastes
    slips_among_eggs: float  # fewer, for there each can cost a hit point


EASY = Style(1, 3, zeal=1, room=0.05, blur=2, patience=6, slips=0.35, slips_among_eggs=0.12)
NORMAL = Style(4, 4, zeal=0.45, room=0.5, blur=0.8, patience=10, slips=0, slips_among_eggs=0)
STYLES: dict[Level, Style] = {"easy": EASY, "normal": NORMAL}


def choose(
    saved: SavedGame,
    level: Level,
    seed: int,
    *,
    seconds: float = THINKING_TIME,
    positions: int | None = None,
    clock: Callable[[], float] = time.monotonic,
) -> TurnAction:
    """A legal action for the side to move.

    Hard searches for `seconds` or, if they are given, through that many `positions` however long
    it takes. Unless it is timed, the same game and seed give the same action; one seed may serve
    a whole duel. With no time at all, any level answers at a glance: it reads no habits and looks
    no further than normal does.
    """
    deadline = clock() + seconds if positions is None else inf
    if level != "hard" and level not in STYLES:
        raise ValueError(f"There is no level called {level!r}.")
    game = Game.restore(saved)
    if game.result:
        raise Refusal(Code.ILLEGAL_ACTION, "The duel is over.")
    dice = random.Random(f"{seed}/{game.ply}")
    glance = (seconds if positions is None else positions) <= 0
    if level == "hard":
        budget = 0 if glance else positions or MOST_POSITIONS
        return ACTIONS[play_hard(game, dice, budget, lambda: clock() >= deadline)]
    if game.board.takes_eggs:
        return ACTIONS[_roam(game, STYLES[level], dice)]
    return ACTIONS[_hunt(game, STYLES[level], dice, glance)]


def _roam(game: Game, style: Style, dice: random.Random) -> int:
    """Easy and normal among eggs: room to move, and any shot that comes their way."""
    search = Search(PackedGame(game), zeal=style.zeal, room=style.room)
    options = search.options(search.game.start)
    if dice.random() < style.slips_among_eggs:
        return MOVE if game.chickens[game.turn].idle_warning else _slip(search, options, dice)
    scores = search.scores(options, style.depth_among_eggs, margin=style.blur)
    return max(scores, key=lambda action: scores[action] + style.blur * dice.random())


def _hunt(game: Game, style: Style, dice: random.Random, glance: bool) -> int:
    """Easy and normal on an open board: the way to a shot, unless hit points say otherwise."""
    search = Search(PackedGame(game), zeal=style.zeal, mindful=False)
    options = search.options(search.game.start)
    chasers = [] if glance else guess_chasers(game)
    ambush = plan_ambush(game, chasers[0], wary=style.depth > 1) if chasers else None
    steps = {action: 2 * (action != ambush) for action in ACTIONS} if ambush else routes(game)
    restless = game.quiet_turns >= 2 * style.patience or spare_rounds(game) <= SPARE_ROUNDS
    scores = search.scores(options, 1 if restless else style.depth)
    for action in options:
        scores[action] -= ROUTE_STEP * (steps[ACTIONS[action]] + dice.random())  # dice settle ties

    wishes = sorted(options, key=scores.__getitem__, reverse=True)
    if not restless and dice.random() < style.slips:
        wishes.insert(0, _slip(search, options, dice))
    risk = cache(lambda action: dead_ends(game, ACTIONS[action], chasers) if ambush else 0)
    safe = next(filterfalse(risk, wishes), None)
    return min(wishes, key=risk) if safe is None else safe


def _slip(search: Search, options: dict[int, Position], dice: random.Random) -> int:
    """A beginner's mistakes: firing too soon, or else running on or turning the wrong way."""
    if FIRE in options and options[FIRE][1].hits == search.game.start[3].hits:
        return FIRE
    return dice.choice([action for action in (MOVE, *TURNS) if action in options])
