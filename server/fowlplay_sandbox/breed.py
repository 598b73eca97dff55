"""`SandboxedBreed`, a breed whose hooks run in a sandbox, and whose every answer is checked."""

from collections.abc import Callable
from contextlib import suppress

import msgspec

from fowlplay_protocol.faults import BrokenRule, fault_at
from fowlplay_protocol.hooks import Call, Description, Reply
from fowlplay_protocol.programs import Crashed, Program
from fowlplay_sandbox.checks import check_call, check_description, checked_reply
from fowlplay_sandbox.sandbox import FUEL_A_SECOND, Sandbox, no_answer

HOOK_FUEL = FUEL_A_SECOND // 200
LOAD_FUEL = FUEL_A_SECOND // 5
MEMORY = 32 << 20
_CALL_FUEL, _FUEL_A_LETTER = 1_000_000, 5_000  # what the host's side of a call counts as
_MOST_LETTERS = 3000  # of an answer to a rival, who has to read it


def _start(program: Program) -> Sandbox:
    return Sandbox(program.files, "breed", MEMORY)


class SandboxedBreed:
    """One breed for any number of duels, since a hook is handed the whole position."""

    def __init__(self, program: Program, start: Callable[[Program], Sandbox] = _start) -> None:
        self.program, self._start = program, start
        self._idle: list[Sandbox] = []  # a second is needed when a rival's hook calls it back
        self.printed = ""  # by the last call
        self.fuel_used = 0

    def describe(self) -> Description:
        """Loads it afresh, and returns its name and numbers. Raises `Crashed`."""
        sandbox = self._start(self.program)
        description = sandbox.load(("load_breed", self.program.main), LOAD_FUEL, Description)
        self.fuel_used += sandbox.fuel_used
        try:
            check_description(description)
        except BrokenRule as rule:
            raise self.crash(rule) from None
        self._idle = [sandbox]
        return description

    def call(self, call: Call, rival: "SandboxedBreed | None" = None, depth: int = 0) -> Reply:
        """Runs a hook, which may use those of `rival`. Raises `Crashed`."""
        self.printed = ""
        if not self._idle:
            self.describe()
        sandbox = self._idle.pop()
        asked = RivalBreed(rival if depth < 3 else None, HOOK_FUEL, self, depth + 1)
        sandbox.ask_rival, before = asked.answer, sandbox.fuel_used
        try:
            reply = sandbox.request(("call", *call), HOOK_FUEL, Reply)
        finally:
            self.printed = sandbox.take_printed()
            self.fuel_used += sandbox.fuel_used - before + HOOK_FUEL - asked.fuel + _CALL_FUEL
            sandbox.ask_rival = no_answer  # or the two breeds would keep each other in memory
        self._idle.append(sandbox)
        try:
            return checked_reply(call, reply)
        except BrokenRule as rule:
            raise self.crash(rule) from None

    def audit(self) -> None:
        """Raises `Crashed` if its hooks have thrown dice, or kept something in its class."""
        for sandbox in self._idle:
            sandbox.request(["audit"], LOAD_FUEL, type(None))

    def crash(self, rule: BrokenRule) -> Crashed:
        return Crashed(fault_at(rule, self.program.main, self.program.files[self.program.main]))


class RivalBreed:
    """Answers one program's questions about another's breed, for a limited amount of fuel.

    The asker makes up the position, so a crash is nobody's fault. It gets no answer then, and goes
    on with the breed's numbers alone.
    """

    def __init__(
        self,
        breed: SandboxedBreed | None,
        fuel: int,
        asker: SandboxedBreed | None = None,
        depth: int = 0,
    ) -> None:
        self._breed, self.fuel, self._asker, self._depth = breed, fuel, asker, depth
        self._answers: dict[str, Reply | None] = {}  # so that it cannot contradict itself

    def answer(self, question: str) -> Reply | None:
        breed, reply = self._breed, self._answers.get(question)
        if breed and self.fuel > 0 and question not in self._answers:
            before = breed.fuel_used
            with suppress(Crashed, BrokenRule, msgspec.DecodeError, RecursionError):
                check_call(call := msgspec.json.decode(question, type=Call))
                reply = breed.call(call, self._asker, self._depth)
            price = breed.fuel_used - before + _FUEL_A_LETTER * (letters := len(repr(reply)))
            reply = reply if letters <= _MOST_LETTERS else None
            self.fuel -= price if reply else self.fuel
            self._answers[question] = reply
        return reply
