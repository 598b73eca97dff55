"""Answers the host's requests: to load a bot or a breed, to choose a turn, or to run a hook."""

import io
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from types import CodeType, FrameType, ModuleType
from typing import Any

from fowlplay_protocol import duel, events
from fowlplay_protocol.faults import BrokenRule, explain, legal_choice
from fowlplay_protocol.hooks import Call, Reply, Standing
from fowlplay_protocol.programs import MOST_PRINTED
from fowlplay_sandbox.guest import system
from fowlplay_sandbox.guest.structs import to_builtins
from fowlplay_server.duel_rules import breeds
from fowlplay_server.duel_rules.breed_server import BreedServer
from fowlplay_server.duel_rules.chicken import Chicken

_OWN = "own breed"
_NAMES = vars(duel) | vars(events) | {"Reply": Reply, "Standing": Standing}
_encode = json.JSONEncoder(default=to_builtins, check_circular=False).encode
_ask: Callable[[str, str], str]


class _Breeds(breeds.Breeds):
    """A bot looks ahead with its own breed's code, and asks the host about its rival's."""

    seat = 0

    def take_own(self, breed: type[Chicken]) -> None:
        self[_OWN], self._keys[breed] = breed, _OWN

    def key_in(self, state: duel.DuelState, seat: int) -> str:
        return _OWN if _OWN in self and seat == self.seat else super().key_in(state, seat)


# The manual's names, without the server and the client behind them.
breeds.known = _known = _Breeds(ask=lambda call, _: _ask_rival(call))
sys.modules["fowlplay_client"] = duel
sys.modules["fowlplay_server.duel.breeds"] = _module = ModuleType("breeds")
vars(_module).update(BREEDS=_known)
__import__("fowlplay_server.duel")


class _Printed(io.StringIO):
    is_watched = False

    def write(self, text: str) -> int:
        if (space := MOST_PRINTED + 1 - self.tell()) > 0:
            super().write(kept := text[:space].encode(errors="replace").decode())
            if self.is_watched:
                _ask("print", kept)
        return len(text)


class _Program:
    """Each public method is a request."""

    _returned_at: tuple[str, int] | tuple[()] = ()

    def start(self, seed: str, files: dict[str, str]) -> None:
        system.seed(seed)
        system.FILES.update({name: data.encode("latin-1") for name, data in files.items()})

    def load_bot(self, file: str, breed_file: str | None) -> None:
        if breed_file:
            with suppress(Exception):  # its breed's faults are found where it is played
                self.load_breed(breed_file)
                _known.take_own(self._breed.breed)
        self._bot = system.run(file)
        if not callable(getattr(self._bot, "choose", None)):
            raise BrokenRule("A bot needs a function that starts with `def choose(state):`.")
        if code := getattr(self._bot.choose, "__code__", None):  # to point at a wrong `return`
            monitoring = vars(sys)["monitoring"]
            monitoring.use_tool_id(4, "returns")
            monitoring.register_callback(4, monitoring.events.PY_RETURN, self._note_return)
            monitoring.set_local_events(4, code, monitoring.events.PY_RETURN)

    def choose(self, fields: dict[str, Any]) -> int:
        state = _state_from(fields)
        legal, _known.seat = list(state.legal), state.turn
        try:
            return legal.index(legal_choice(self._bot.choose, state))
        except BrokenRule as rule:
            rule.place = self._returned_at or rule.place
            raise

    def _note_return(self, code: CodeType, offset: int, value: object) -> None:
        line = next(line for start, end, line in code.co_lines() if start <= offset < end)
        self._returned_at = (code.co_filename, line) if line and value is not None else ()

    def load_breed(self, file: str) -> object:
        self._breed = BreedServer(system.run(file), file, _ask_rival)
        return self._breed.describe()

    def call(self, *call: Any) -> Reply:
        return self._breed.call(Call(*call))

    def audit(self) -> None:
        self._breed.audit()


_program, _printed = _Program(), _Printed()


def answer(request: str, ask: Callable[[str, str], str]) -> str:
    global _ask
    _ask, sys.stdout, sys.stderr = ask, _printed, _printed
    _printed.is_watched, name, *arguments = json.loads(request)
    _printed.truncate(_printed.seek(0))
    if _printed.is_watched:
        sys.settrace(_watch)
    try:
        value, fault = _encode(getattr(_program, name)(*arguments)), None
    except BaseException as error:
        value, fault = "null", explain(error, system.FILES)
    return f"[{value},{_encode(_printed.getvalue())},{_encode(fault)}]"


def _state_from(state: dict[str, Any]) -> duel.DuelState:
    """Returns the state of a running duel, from its JSON."""
    del state["game"]
    for chicken in state["chickens"]:
        chicken["aim"], chicken["fuse"] = [*map(tuple, chicken["aim"])], _tuples(chicken["fuse"])
        chicken["status"] = tuple(chicken["status"])
        if traits := chicken["traits"]:
            chicken["traits"] = duel.Traits(**traits | {"hooks": tuple(traits["hooks"])})
    state["chickens"] = [duel.ChickenState(**chicken) for chicken in state["chickens"]]
    state["legal"] = [_NAMES[action.pop("kind").title()](**action) for action in state["legal"]]
    state["eggs"], state["offers"] = _tuples(state["eggs"]), _tuples(state["offers"])
    state["playing_out"] = tuple(state["playing_out"])
    state["score"] = state["score"] and tuple(state["score"])
    state["puzzle"] = state["puzzle"] and duel.Puzzle(**state["puzzle"])
    return duel.DuelState(**state)


def _tuples(lists: list[list[Any]]) -> tuple[tuple[Any, ...], ...]:
    return tuple(map(tuple, lists))


def _ask_rival(call: Call) -> Reply | None:
    """The answer is the host's own `repr` of what it has checked."""
    return eval(_ask("rival", _encode(call)), _NAMES)  # type: ignore[no-any-return]


_lines = count()


def _watch(frame: FrameType, event: str, _: object) -> Any:
    """Tells the host where the program is, since nothing can be read from a sandbox that traps."""
    if (file := frame.f_code.co_filename) not in system.FILES:
        return None
    if event == "line" and ((number := next(_lines)) < 1000 or number % 101 == 0):
        _ask("line", f"{frame.f_lineno} {file}")
    return _watch
