"""Stand-ins: classes that play a breed whose code is somewhere else, such as in a sandbox.

A stand-in has the breed's numbers. Only the hooks that the breed replaces are asked for.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import Traits
from fowlplay_protocol.hooks import Call, Reply, Standing
from fowlplay_server.duel_rules import defensive, offensive
from fowlplay_server.duel_rules.chicken import Chicken
from fowlplay_server.duel_rules.direction import Direction
from fowlplay_server.duel_rules.rule_sets import RULE_SETS

Ask = Callable[[Call, Sequence[Chicken]], Reply | None]
"""Runs a hook for the first of those chickens. With None, its parent's hook is used."""

PARENTS: dict[str, type[Chicken]] = {
    each.breed: each
    for each in (*vars(offensive).values(), *vars(defensive).values())
    if isinstance(each, type) and issubclass(each, Chicken)
}
"""The classes that a breed can extend."""


def numbers_of(parent: type[Chicken]) -> list[str]:
    """Returns the names of the numbers and texts that a breed can set."""
    plain = (name for name in dir(parent) if isinstance(getattr(parent, name), int | str))
    return [name for name in plain if name[0] != "_" and name not in ("breed", "numbers")] + (
        ["special"] if parent.special is None else []
    )


def is_whole(name: str, traits: Mapping[str, Traits]) -> bool:
    """Says whether a description has all that a stand-in needs, and nothing else."""
    if name in PARENTS or list(traits) != list(RULE_SETS):
        return False
    first = traits["classic"]
    return first.parent in PARENTS and all(
        (each.parent, each.hooks, list(each.numbers))
        == (first.parent, first.hooks, numbers_of(PARENTS[first.parent]))
        for each in traits.values()
    )


def stand_in(name: str, traits: Mapping[str, Traits], ask: Ask | None = None) -> type[Chicken]:
    """Returns the class, given its traits by rule set. Without `ask` it has only the numbers."""
    first = next(iter(traits.values()))
    parent = PARENTS[first.parent]
    by_rules = {rules: each.numbers for rules, each in traits.items()}
    hooks = {hook: _hook(hook, parent, ask) for hook in first.hooks} if ask else {}
    own = {"breed": name, "by_rules": by_rules, "traits": traits}
    return type(name, (parent,), first.numbers | own | hooks)


def _hook(hook: str, parent: type[Chicken], ask: Ask) -> Callable[..., Any]:
    def run(self: Chicken, *arguments: Any) -> Any:
        if hook == "why_no_special" and (reason := Chicken.why_no_special(self)):
            return reason
        others = (each for each in (*arguments, *self.board.occupants) if each is not self)
        chickens = [self, *[each for each in others if isinstance(each, Chicken)][:1]]
        board = self.board
        eggs = [] if hook == "pattern" else board.all_eggs()  # a search would think it needs them
        call = Call(
            hook,
            [None if isinstance(each, Chicken) else each for each in arguments],
            [(each.breed, each.traits.get(each.numbers)) for each in chickens],
            list(map(standing, chickens)),
            self.numbers,
            board.takes_eggs,
            board.has_fuses,
            eggs,
        )
        if (reply := ask(call, chickens)) is None:
            return getattr(parent, hook)(self, *arguments)
        for chicken, now in zip(chickens, reply.chickens, strict=True):
            take_standing(chicken, now)
        if reply.eggs is not None:
            _replace_eggs(self, set(eggs), set(reply.eggs))
        return reply.result

    return run


def _replace_eggs(chicken: Chicken, before: set[Square], after: set[Square]) -> None:
    chicken.board.burn(before - after)
    for egg in after - before:
        chicken.board.lay(egg)


def standing(it: Chicken) -> Standing:
    counts = it.hp, it.specials_left, it.hits_taken
    return Standing(
        it.seat, it.max_hp, it.square, it.facing, *counts, it.idle_warning, it.conditions
    )


def take_standing(it: Chicken, now: Sequence[Any]) -> None:
    _, _, square, facing, it.hp, it.specials_left, it.hits_taken, it.idle_warning, conditions = now
    it.square, it.facing, it.conditions = (
        (square[0], square[1]),
        Direction(facing),
        dict(conditions),
    )
