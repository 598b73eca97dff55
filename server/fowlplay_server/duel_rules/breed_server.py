"""The other end of a stand-in, which runs beside a user's breed: it describes it and calls it."""

import difflib
import inspect
import linecache
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from fowlplay_protocol.duel import Traits
from fowlplay_protocol.faults import BrokenRule, fault_at
from fowlplay_protocol.hooks import HOOKS, Call, Description, Reply
from fowlplay_protocol.programs import Crashed, Fault
from fowlplay_server.duel_rules.board import Board
from fowlplay_server.duel_rules.chicken import Chicken
from fowlplay_server.duel_rules.rule_sets import RULE_SETS
from fowlplay_server.duel_rules.stand_in import (
    PARENTS,
    numbers_of,
    stand_in,
    standing,
    take_standing,
)

_GUESSES = {"hp": "max_hp", "health": "max_hp", "hit_points": "max_hp", "speed": "stride"}
_SLIPS = {  # by a line's start. The group is a name that excuses it, if the class has that
    rf"def ({'|'.join(HOOKS)})\(self\b": "{} is outside your class. Indent all of it.",
    r"""[^#"']*\.facing *(?:[=!]=|in) *[(\[]?["'](\w+)""": (
        'In a breed, `.facing` is no text. Compare `.facing.word` with "{}".'
    ),
}
_CHANGING = {*vars(Chicken())}
_FORGOTTEN = "changes, which a saved duel would forget. Keep what changes in self.conditions."


def find_breed(module: ModuleType) -> type[Chicken]:
    own = {
        each
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Chicken)
        if each.__module__ == module.__name__ and "breed" in vars(each)
    }
    if not own:
        raise BrokenRule('It has no breed. It needs a subclass of Chicken with breed = "its name".')
    if len(own) > 1:
        names = " and ".join(sorted(each.__name__ for each in own))
        raise BrokenRule(f"It has several breeds, {names}. Give each its own file.")
    return own.pop()


class BreedServer:
    def __init__(
        self, module: ModuleType, file: str, ask_rival: Callable[[Call], Reply | None]
    ) -> None:
        self.breed = breed = find_breed(module)
        self._file, self._code = file, "".join(linecache.getlines(file))
        self._parent: type[Chicken] = next(
            each for each in breed.__mro__ if each in PARENTS.values()
        )
        own = [each for each in breed.__mro__ if each not in self._parent.__mro__]
        self._own = {name: value for each in reversed(own) for name, value in vars(each).items()}
        self._ask_rival = ask_rival
        self._rivals: dict[str, type[Chicken]] = {}

    def describe(self) -> Description:
        self._check_class()
        self._check_by_rules()
        names, traits = numbers_of(self._parent), {}
        methods = {name for name, value in self._own.items() if hasattr(value, "__get__")}
        methods &= set(dir(self._parent)) - {"__init__", "__repr__", "__dict__", "__weakref__"}
        # Any hook may use a replaced helper of its parent's, such as `heal`.
        hooks = tuple(hook for hook in HOOKS if hook in methods or methods - HOOKS.keys())
        for rules in RULE_SETS:
            chicken = self.breed()
            chicken.use_numbers(rules)
            numbers = {name: getattr(chicken, name) for name in names}
            for name, value in numbers.items():
                if not isinstance(value, int | str | None):
                    raise self._crash(
                        f"Its {name} cannot be {value!r:.40}. Use a whole number.",
                        name,
                    )
            traits[rules] = Traits(self._parent.breed, numbers, hooks)
        self.breed.traits = traits  # for the calls that it makes to its rival's hooks
        self._at_first = self._memory()
        return Description(str(self.breed.breed), traits, self._slip())

    def call(self, call: Call) -> Reply:
        board = Board(takes_eggs=call.takes_eggs, has_fuses=call.has_fuses)
        board.eggs = eggs = frozenset((row, column) for row, column in call.eggs)
        breeds = [self.breed, *(self._rival(*each, call.numbers) for each in call.breeds[1:])]
        chickens = [breed() for breed in breeds]
        for chicken, now in zip(chickens, call.chickens, strict=True):
            chicken.use_numbers(call.numbers)
            take_standing(chicken, now)
            chicken.seat, chicken.board = now[0], board
        board.occupants += chickens
        fixed = [vars(chicken).copy() for chicken in chickens]
        arguments = [chickens[-1] if each is None else each for each in call.arguments]
        result = getattr(chickens[0], call.hook)(*arguments)
        for chicken, before in zip(chickens, fixed, strict=True):
            for name in vars(chicken).keys() - _CHANGING:
                if name not in before or before[name] != vars(chicken)[name]:
                    raise self._crash(f"The attribute {name} {_FORGOTTEN}", call.hook)
        board.occupants.clear()
        changed = None if board.eggs == eggs else sorted(board.eggs)
        return Reply(result, list(map(standing, chickens)), changed)

    def audit(self) -> None:
        for name, value in self._memory().items():
            if self._at_first.get(name) != value:
                if not name:
                    raise self._crash("It uses `random`, and breeds have no dice.", "random")
                raise self._crash(f"The attribute {name} {_FORGOTTEN}", name)

    def _memory(self) -> dict[str, object]:
        breed, dice = self.breed, sys.modules["random"].getstate()
        return {"": dice} | {n: repr(getattr(breed, n)) for n in dir(breed) if n[:2] != "__"}

    def _rival(self, name: str, traits: Any, numbers: str) -> type[Chicken]:
        if traits is None:
            return PARENTS.get(name, Chicken)
        if (key := f"{name} {numbers} {traits}") not in self._rivals:
            if len(self._rivals) > 20:
                self._rivals.clear()
            known = {numbers: Traits(traits["parent"], traits["numbers"], traits["hooks"])}
            self._rivals[key] = stand_in(name, known, lambda call, _: self._ask_rival(call))
        return self._rivals[key]

    def _check_class(self) -> None:
        breed = self.breed
        if breed.breed in PARENTS:
            raise self._crash(f"The name {breed.breed} is taken by a built-in breed.", "breed")
        for name, own in self._own.items():
            if name in (*HOOKS, "__init__") and not _fits(own, getattr(Chicken, name)):
                takes = ", ".join(inspect.signature(getattr(Chicken, name)).parameters)
                if name == "__init__":
                    raise self._crash(
                        "A breed needs no __init__. Set numbers in the class: `max_hp = 4`.",
                        name,
                    )
                raise self._crash(f"This must start with `def {name}({takes}):`.", name)

    def _check_by_rules(self) -> None:
        by_rules: Any = self.breed.by_rules
        if not isinstance(by_rules, dict) or {*map(type, by_rules.values())} - {dict}:
            raise self._crash('by_rules must look like {"fuse": {"max_hp": 4}}.', "by_rules")
        for rules, numbers in by_rules.items():
            if rules not in RULE_SETS:
                raise self._crash(
                    f"by_rules is for {', '.join(RULE_SETS)}, not {rules!r:.40}.", "by_rules"
                )
            if unknown := [name for name in numbers if not hasattr(self.breed, str(name))]:
                raise self._crash(
                    f"by_rules sets {unknown[0]!r:.40}, which the class does not have.", "by_rules"
                )

    def _slip(self) -> Fault | None:
        """Finds a mistake that Python lets pass, and that would make some code do nothing."""
        known = [*numbers_of(self._parent), *HOOKS, "by_rules"]
        for name in self._own:
            is_used = re.search(rf"\.{name}\b", self._code) and name not in _CHANGING
            near = difflib.get_close_matches(_GUESSES.get(name, name).lower(), known, 1, 0.8)
            if near and not (is_used or name[0] == "_" or hasattr(self._parent, name)):
                return self._crash(f"A breed has no {name}. Did you mean {near[0]}?", name).fault
        for number, line in enumerate(self._code.split("\n"), 1):
            for sign, text in _SLIPS.items():
                if (found := re.match(sign, line)) and found[1] not in self._own:
                    return Fault(text.format(found[1]), self._file, number)
        return None

    def _crash(self, text: str, name: str) -> Crashed:
        return Crashed(fault_at(BrokenRule(text, name), self._file, self._code.encode()))


def _fits(function: Any, original: Callable[..., object]) -> bool:
    try:
        if not isinstance(function, staticmethod | classmethod):
            inspect.signature(function).bind(*inspect.signature(original).parameters)
    except TypeError:
        return False
    return True
