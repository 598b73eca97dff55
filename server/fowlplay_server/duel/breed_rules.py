"""Checks a breed against the rules in docs/program/adding-a-breed.md, by playing it.

Each check raises `BrokenRule`, or whatever the breed's own code raises.
"""

import random
import re
from typing import Any

import msgspec

from fowlplay_protocol import events
from fowlplay_protocol.duel import ChickenState, Fire, Move, Special, TurnAction
from fowlplay_server.duel import BREEDS, RULE_SETS, Chicken, Direction, Game
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel_rules.breeds import BUILT_IN

_LIMITS = {
    "max_hp": (1, 100),
    "damage": (1, 100),
    "range": (1, 20),
    "stride": (1, 20),
    "specials": (0, 100),
}
_LONGEST_DESCRIPTION = 110
_CHECKED_TURNS = 30  # of each duel. Only that against itself is then played to its end
_LONGEST_DUEL = 20_000
_MOST_BLOCKED_HITS = 50


class BrokenRule(Exception):
    """The text says what the breed does wrong, as the rest of a sentence."""


def check_class(breed: type[Chicken], again: type[Chicken]) -> None:
    """Checks the name and the numbers. `again` is the class from a second run of its file."""
    name = breed.breed
    if not (isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9_-]{0,19}", name)):
        raise BrokenRule(f"its name must be up to 20 of a-z, 0-9, - and _, not {name!r:.40}")
    if name in BUILT_IN:
        raise BrokenRule(f"the name {name} is taken by a built-in breed")
    if not isinstance(breed.by_rules, dict):
        raise BrokenRule('by_rules must look like {"fuse": {"max_hp": 4}}')
    for rules, numbers in breed.by_rules.items():
        if rules not in RULE_SETS:
            raise BrokenRule(f"by_rules is for {', '.join(RULE_SETS)}, not {rules!r:.40}")
        if not isinstance(numbers, dict):
            raise BrokenRule('by_rules must look like {"fuse": {"max_hp": 4}}')
        if unknown := [name for name in numbers if not hasattr(breed, str(name))]:
            raise BrokenRule(f"by_rules sets {unknown[0]!r:.40}, which the class does not have")
    for rules in RULE_SETS:
        _check_numbers(Game(breed(), rules=rules).mover)
        if breed.info(rules) != again.info(rules):
            raise BrokenRule("it differs each time that it is loaded, and breeds have no dice")


def _check_numbers(chicken: Chicken) -> None:
    for name, (least, most) in _LIMITS.items():
        if type(value := getattr(chicken, name)) is not int or not least <= value <= most:
            raise BrokenRule(
                f"its {name} must be a whole number from {least} to {most}, not {value!r:.40}"
            )
    texts = {"description": _LONGEST_DESCRIPTION, "family": 20}
    if chicken.specials or chicken.special is not None:
        texts["special"] = 20
    for name, most in texts.items():
        text = getattr(chicken, name)
        if not (isinstance(text, str) and text.isprintable() and 0 < len(text) <= most):
            raise BrokenRule(f"its {name} must be a line of text of up to {most} characters")
    blocked = 0
    while chicken.is_alive():
        hp = chicken.hp
        chicken.hit(1)
        blocked = blocked + 1 if chicken.hp >= hp else 0
        if blocked > _MOST_BLOCKED_HITS:
            raise BrokenRule("its guard must let some hits through, or a duel would never end")


def check_duel(name: str, rival: str, rules: str) -> None:
    """Plays a duel of random turns at close quarters, between two breeds that are on offer."""
    rng, breed = random.Random(f"{rival}/{rules}"), BREEDS[name]
    dice, attributes = random.getstate(), _class_attributes(breed)
    game = Game(
        *rng.sample([breed(), BREEDS[rival]()], 2), rules=rules, shot=rng.choice(["exact", "lane"])
    )
    row, column = rng.randrange(game.board.size), rng.randrange(game.board.size - 2)
    game.mover.square, game.enemy.square = (row, column), (row, column + 2)
    start = game.save()
    while not game.result and (game.ply < _CHECKED_TURNS or rival == name):
        if game.ply > _LONGEST_DUEL:
            raise BrokenRule(f"a duel with it does not end under {rules} rules")
        action = _some_action(game, rng)
        if game.ply < _CHECKED_TURNS:
            _check_pattern(game.mover, game)
            _check_turn(game, action)
        else:
            game.play(action)
    if rival == name:
        choose(start, "normal", seed=0)
    if random.getstate() != dice:
        raise BrokenRule("it uses `random`, and breeds have no dice")
    _require_unchanged(attributes, _class_attributes(breed))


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
        raise BrokenRule("its pattern may depend only on its square, its facing and the shot")


def _check_turn(game: Game, action: TurnAction) -> None:
    """Plays the turn, and again on a saved copy, which has to come out the same."""
    before = game.save()
    twin = Game.restore(before)
    for chicken, restored in zip(game.chickens, twin.chickens, strict=True):
        _require_unchanged(_attributes(restored), _attributes(chicken))
    happened = game.play(action)
    _check_types(game, happened)
    if twin.play(action) != happened or twin.save() != game.save():
        raise BrokenRule("the same turn came out in two ways, and breeds have no dice or memory")
    if any(isinstance(e, events.Hit) and e.damage + e.absorbed < 1 for e in happened):
        raise BrokenRule("each hit must do at least 1 damage, or a duel would never end")
    for chicken, was in zip(game.chickens, before.chickens, strict=True):
        is_its_special = action == Special() and chicken is game.enemy
        if not 0 <= chicken.specials_left <= was.specials_left - is_its_special:
            raise BrokenRule("it must leave specials_left alone, or a duel might never end")
        if chicken.hp > was.hp and action != Special():
            raise BrokenRule("only a special may heal, or a duel might never end")
        if not 0 <= chicken.hp <= chicken.max_hp:
            raise BrokenRule(f"hp must stay from 0 to max_hp, and it became {chicken.hp}")
        if not game.board.contains(chicken.square) or game.mover.square == game.enemy.square:
            raise BrokenRule(f"it put a chicken on {chicken.square}, which is not a free square")
    if not all(map(game.board.contains, game.eggs)):
        raise BrokenRule("it laid an egg off the board")


def _check_types(game: Game, happened: list[events.Event]) -> None:
    """Checks that the update could be sent, and that a client could read it."""
    if strange := [each for each in happened if type(each).__module__ != events.__name__]:
        raise BrokenRule(f"a hook must return a list of the game's events, not {strange[0]!r:.40}")
    if not all(isinstance(chicken.facing, Direction) for chicken in game.chickens):
        raise BrokenRule("a chicken's facing must be a Direction")
    states: list[ChickenState] = [game.chicken_state(seat, "") for seat in (0, 1)]
    for part in (*states, *happened):
        try:
            msgspec.msgpack.decode(msgspec.msgpack.encode(part), type=type(part))
        except (msgspec.MsgspecError, TypeError, OverflowError) as error:
            raise BrokenRule(f"it gave a {type(part).__name__} a wrong value: {error}") from None


def _attributes(chicken: Chicken) -> dict[str, Any]:
    return {name: value for name, value in vars(chicken).items() if name != "board"}


def _class_attributes(breed: type[Chicken]) -> dict[str, Any]:
    return {name: repr(getattr(breed, name)) for name in dir(breed) if not name.startswith("__")}


def _require_unchanged(before: dict[str, Any], after: dict[str, Any]) -> None:
    for name, value in after.items():
        if name not in before or before[name] != value:
            raise BrokenRule(
                f"its attribute {name} changes, which a saved duel would forget."
                " Keep passing state in self.conditions"
            )
