"""`Sandbox`, one Python in WebAssembly with one person's files.

Its only ways out are its answer and the function `ask`. It is limited by fuel, which counts
instructions, so that it does the same on every machine. Ten billion take about a second.
"""

import atexit
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from fowlplay_protocol.programs import MOST_PRINTED, Crashed, Fault
from fowlplay_protocol.text import printable
from fowlplay_sandbox import build

if TYPE_CHECKING:
    from wasmtime import Store
    from wasmtime.component import Component, Linker

T = TypeVar("T")

FUEL_A_SECOND = 10**10
_START_FUEL = _WATCH_FUEL = 10**9
_ASK_FUEL, _FUEL_A_LETTER = 300_000, 50  # for the host's own work
_FUEL_TO_READ = 4000  # a letter of an answer
_MOST_ANSWER = 100_000  # letters
TOO_LONG = "It was stopped for thinking too long. Is there a loop that never ends?"
_TRAPS = {
    "all fuel consumed": TOO_LONG,
    "call stack exhausted": "A function kept calling itself, and never came back.",
    "": "It was stopped for trying something that a program cannot do here.",
}
_running = threading.local()


def no_answer(question: str) -> None:
    return None


class Sandbox:
    """Runs requests, which are the methods in `guest/requests.py`. They block, without the GIL."""

    def __init__(self, files: dict[str, bytes], seed: str, memory: int) -> None:
        self._files, self._seed, self._memory = files, seed, memory
        self._set_up: list[Sequence[object]] = []
        self._is_watched = False
        self._place: tuple[str, int] | tuple[()] = ()
        self.printed = ""
        self.fuel_used = 0
        self.ask_rival: Callable[[str], object] = no_answer
        self._start()

    def load(self, request: Sequence[object], fuel: int, kind: type[T]) -> T:
        answer = self.request(request, fuel, kind)
        self._set_up.append(request)
        return answer

    def request(self, request: Sequence[object], fuel: int, kind: type[T]) -> T:
        """Returns the answer, as that type. After `Crashed`, the sandbox is of no more use."""
        from wasmtime import WasmtimeError

        try:
            answer = self._run(request, fuel)
        except WasmtimeError as error:
            trap = _trap_in(error)
            raise Crashed(Fault(_TRAPS[trap], *self._find_line(request, trap))) from None
        try:
            if len(answer) > _MOST_ANSWER:
                raise msgspec.DecodeError("it is too long")
            value, printed, fault = _decode(answer)
            self._print(printed)
            if fault is None:
                return msgspec.json.decode(value, type=kind)
        except (msgspec.DecodeError, RecursionError) as error:
            raise Crashed(
                Fault(f"The game cannot use what it gave back: {error!s:.200}.")
            ) from None
        is_theirs = fault.file in self._files and 0 < (fault.line or 0) < 10**6
        place = (fault.file, fault.line) if is_theirs else (None, None)
        raise Crashed(Fault(_tidy(fault.text, 500), *place, _tidy(fault.traceback, 4000)))

    def take_printed(self) -> str:
        printed, self.printed = self.printed, ""
        return _tidy(printed, MOST_PRINTED)

    def _start(self) -> None:
        linker, component, new_store = _compiled()
        self._store = store = new_store(build.engine())
        store.set_limits(memory_size=self._memory)
        store.set_fuel(_START_FUEL)
        self._answer: Any = linker.instantiate(store, component).get_func(store, "answer")
        files = {name: data.decode("latin-1") for name, data in self._files.items()}
        self._run(["start", self._seed, files], _START_FUEL)

    def _run(self, request: Sequence[object], fuel: int) -> str:
        outer, _running.sandbox = getattr(_running, "sandbox", None), self
        self._store.set_fuel(fuel)
        self.fuel_used += fuel
        self._refundable = fuel
        try:
            text = msgspec.json.encode([self._is_watched, *request]).decode()
            return str(self._answer(self._store, text))
        finally:
            self.fuel_used -= self._store.get_fuel()
            _running.sandbox = outer

    def _find_line(self, request: Sequence[object], trap: str) -> tuple[str, int] | tuple[()]:
        """Does the request again in a fresh sandbox, which says where it is and what it prints."""
        from wasmtime import WasmtimeError

        try:
            self._start()
            for earlier in self._set_up:
                self._run(earlier, _WATCH_FUEL)
            self._is_watched = True
            self._run(request, _WATCH_FUEL)
        except WasmtimeError as error:
            return self._place if _trap_in(error) == trap else ()
        return ()

    def _print(self, text: str) -> None:
        self.printed = (self.printed + text)[: MOST_PRINTED + 1]

    def _reply_to(self, topic: str, question: str) -> str:
        price = _ASK_FUEL + _FUEL_A_LETTER * (len(topic) + len(question))
        self._store.set_fuel(left := max(0, self._store.get_fuel() - price))
        if topic == "rival" and len(question) < _MOST_ANSWER:
            answer = repr(self.ask_rival(question))
            # A long answer must not use up the asker's fuel, up to as much again as it was given.
            refund = min(self._refundable, _FUEL_TO_READ * len(answer))
            self._refundable, self.fuel_used = self._refundable - refund, self.fuel_used + refund
            self._store.set_fuel(left + refund)
            return answer
        if topic == "print" and self._is_watched:
            self._print(question)
        line, _, file = question.partition(" ")
        if topic == "line" and file in self._files:
            with suppress(ValueError):
                self._place = file, int(line[:6])
        return str((self.fuel_used - left) / FUEL_A_SECOND) if topic == "seconds" else "None"


_decode = msgspec.json.Decoder(tuple[msgspec.Raw, str, Fault | None]).decode


@cache
def _compiled() -> "tuple[Linker, Component, type[Store]]":
    from wasmtime import Store
    from wasmtime.component import Component, Linker

    class QuietStore(Store):
        def __del__(self, is_exiting: Callable[[], bool] = sys.is_finalizing) -> None:
            if not is_exiting():  # when wasmtime's own functions may be gone
                self.close()

    build.ensure_built()
    linker = Linker(build.engine())
    with linker.root() as root:
        root.add_func("ask", lambda _, *question: _running.sandbox._reply_to(*question))
    component = Component.deserialize_file(build.engine(), str(build.path()))
    for part in build.engine(), linker, component:
        atexit.register(part.close)  # for the same reason
    return linker, component, QuietStore


def _trap_in(error: Exception) -> str:
    return next(trap for trap in _TRAPS if trap in str(error).rpartition("Caused by")[2])


def _tidy(text: str, most: int) -> str:
    """Cuts it short, and leaves nothing in it that a terminal would obey."""
    lines = text[:most].expandtabs(4).split("\n")
    return "\n".join(map(printable, lines)) + ("…" if len(text) > most else "")
