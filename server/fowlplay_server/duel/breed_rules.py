"""Tries a user's breed in duels of random turns, so that its faults show before it is played.

Each answer of a hook is checked whenever it is given (`fowlplay_sandbox/checks.py`). These are the
rules that take a whole duel to see.
"""

import random
from itertools import product

from fowlplay_protocol.duel import Fire, Move, Special, TurnAction
from fowlplay_protocol.faults import BrokenRule
from fowlplay_protocol.programs import Crashed
from fowlplay_server.duel import BREEDS, RULE_SETS, Chicken, Game
from fowlplay_server.duel.breeds import RationUsed

_CHECKED_TURNS = 20  # of each duel
_MOST_BLOCKED_HITS = 50


def check(key: str) -> None:
    """Raises `Crashed`, with a fault for the breed's author, unless it keeps to the rules."""
    breed, running = BREEDS[key], BREEDS.running(key)
    if slip := BREEDS.slips[key]:
        raise Crashed(slip)
    try:
        if running.describe().traits != breed.traits:
            raise BrokenRule("It differs each time that it is loaded, and breeds have no dice.")
        for rules in RULE_SETS:
            _check_guard(Game(breed(), rules=rules).mover)
        try:
            with BREEDS.rationed():
                for rival, rules in product([key, *BREEDS], RULE_SETS):
                    if breed.traits[rules].hooks:
                        _check_duel(key, rival, rules)
        except RationUsed:
            pass  # it is slow, and has been tried for long enough
        running.audit()
    except BrokenRule as rule:
        raise running.crash(rule) from None


def _check_guard(chicken: Chicken) -> None:
    for _ in range(_MOST_BLOCKED_HITS):
        chicken.hit(1)
        if chicken.hp < chicken.max_hp:
            return
    name = "absorbs" if "absorbs" in vars(type(chicken)) else "guard_every"
    raise BrokenRule("Its guard must let some hits through, or a duel would never end.", name)


def _check_duel(key: str, rival: str, rules: str) -> None:
    """Plays at close quarters, and each turn again on a copy, which has to come out the same."""
    rng = random.Random(f"{rival.partition('@')[0]}/{rules}")
    chickens = rng.sample([BREEDS[key](), BREEDS[rival]()], 2)
    game = Game(*chickens, rules=rules, shot=rng.choice(["exact", "lane"]))
    row, column = rng.randrange(game.board.size), rng.randrange(game.board.size - 2)
    game.mover.square, game.enemy.square = (row, column), (row, column + 2)
    while not game.result and game.ply < _CHECKED_TURNS:
        _check_pattern(game.mover, game)
        game.mover.status()
        twin, action = game.copy(), _some_action(game, rng)
        if twin.play(action) != game.play(action) or twin.save() != game.save():
            BREEDS.running(key).audit()  # which may find the line
            raise BrokenRule("The same turn came out in two ways. Breeds have no dice or memory.")


def _some_action(game: Game, rng: random.Random) -> TurnAction:
    legal, is_aimed = game.legal_actions(), game.mover.would_hit(game.enemy, game.shot)
    for action, chance in (Special(), 0.3), (Fire(), 0.8 * is_aimed), (Move(), 0.3):
        if action in legal and rng.random() < chance:
            return action
    return rng.choice(legal)


def _check_pattern(chicken: Chicken, game: Game) -> None:
    """Calls the hook itself, since `aim` keeps its first answer."""
    alone = type(chicken)()
    alone.use_numbers(chicken.numbers)
    alone.square, alone.facing = chicken.square, chicken.facing
    if chicken.pattern(game.shot) != alone.pattern(game.shot):
        rule = "Its pattern may depend only on its square, its facing and the shot."
        raise BrokenRule(rule, "pattern")
