"""Says what is wrong with a bot or a breed, at its author's own line and in a beginner's words."""

import difflib
import inspect
import re
import traceback
from collections.abc import Callable, Container

from msgspec import to_builtins

from fowlplay_protocol.duel import DuelState, TurnAction
from fowlplay_protocol.programs import Crashed, Fault

# The first pattern that is found in Python's own words chooses the advice.
_ADVICE = {
    "invalid character '[“”‘’]": "Type the quotes again here, so that they are straight.",  # noqa: RUF001
    "non-printable character": "This line has a character that cannot be seen. Type it again.",
    "^TabError": "Some lines start with tabs and others with spaces. Use four spaces.",
    "^IndentationError": "Check the spaces at the start of this line. After a colon, add four.",
    "expected ':'": "This line needs a colon at its end.",
    "^SyntaxError(?!.*(Maybe|Perhaps|Did you))": "Look for a missing bracket, quote or colon.",
    "name '(Move|Fire|Turn|Special)' is not": "Add it to `from fowlplay_client import` at the top.",
    "name 'Chicken' is not": "Put `from fowlplay_server.duel import Chicken` at the top.",
    "name 'state' is not": "Only `choose` is given the state, and the game calls that for you.",
    r"\bTurn\.__init__": 'Turn needs one direction, as in Turn("up").',
    r"\b(Move|Fire|Special)\.__init__": "Leave its brackets empty: it goes the way you face.",
    "'ChickenState' object has no attribute '[xy]'": "Its square is .row and .col.",
    "can only concatenate str": "Put str() round a number to join it to text.",
    "'(bool|int|str|list|tuple)' object is not callable": "It is a value, so it needs no ().",
    "name '(up|down|left|right)' is not": 'A direction needs quotes, as in Turn("up").',
    "^UnboundLocalError": "To change a variable made outside the function, use `global`.",
    "^NameError(?!.*(Did you|forget))": "Check its spelling, and that it has a value by now.",
    "^ModuleNotFoundError": "You can import your own files, and modules such as random and math.",
    "'(Duel|Chicken)State' object is not subscriptable": "Use a dot, as in state.turn.",
    "^IndexError": "A list's places count from 0, and an empty list has none.",
    "^RecursionError": "A function kept calling itself, and never came back.",
    "^MemoryError": "It used up its memory. Does a list grow for ever?",
    "^SystemExit": "It must not exit. Use `return` to leave a function.",
}


class BrokenRule(Exception):
    """A program has broken a rule of the game. `name` is the attribute or function at fault."""

    def __init__(self, text: str, name: str = "") -> None:
        super().__init__(text)
        self.name = name
        self.place: tuple[str, int] | tuple[()] = ()

    def at(self, function: object) -> "BrokenRule":
        if code := getattr(function, "__code__", None):
            self.place = code.co_filename, code.co_firstlineno
        return self


def fault_at(rule: BrokenRule, file: str, code: bytes) -> Fault:
    """Returns the fault, at the first line of that file which sets the rule's name, or calls it."""
    name = re.escape(rule.name)
    starts = re.compile(rf"""(^\s*|def |["']){name}\b["']?\s*[=(:]|^[^#"']*\b{name}\.\w+\(""")
    for number, line in enumerate(code.decode(errors="replace").split("\n"), 1):
        if rule.name and starts.search(line):
            return Fault(str(rule), file, number)
    return Fault(str(rule), *rule.place)


def explain(error: BaseException, own_files: Container[str]) -> Fault:
    """Returns the fault, with a traceback that has only the author's own files."""
    if isinstance(error, Crashed):
        return error.fault
    if isinstance(error, BrokenRule):
        return Fault(str(error), *error.place)
    whole = traceback.TracebackException.from_exception(error)
    whole.stack[:] = [frame for frame in whole.stack if frame.filename in own_files]
    said = [line for line in whole.format_exception_only() if line[:1] != " "][-1].strip()
    advice = next((text for sign, text in _ADVICE.items() if re.search(sign, said)), "")
    if isinstance(error, AttributeError) and error.name and "Did you mean" not in said:
        near = difflib.get_close_matches(error.name, dir(error.obj), 1)
        advice = f"Did you mean {near[0]}?" if near else advice
    said = said.removeprefix("PermissionError: ")  # whose words are the sandbox's own
    text = f"{said:.300}{'' if said[-1] in '.?' else '.'} {advice}".strip()
    place: tuple[str | None, int | None] = None, None
    if isinstance(error, SyntaxError) and error.filename in own_files:
        place = error.filename, error.lineno
    elif whole.stack:
        place = whole.stack[-1].filename, whole.stack[-1].lineno
    return Fault(text, *place, "".join(whole.format(chain=False)).rstrip())


def legal_choice(choose: Callable[[DuelState], object], state: DuelState) -> TurnAction:
    """Returns the bot's choice, which may be a map. Raises `BrokenRule` if that is not legal."""
    legal, me = list(state.legal), state.chickens[state.turn]  # a bot may shuffle or pop its own
    if inspect.isfunction(choose) and not (
        choose.__code__.co_argcount or choose.__code__.co_flags & inspect.CO_VARARGS
    ):
        raise BrokenRule("choose must take the state: `def choose(state):`.").at(choose)
    answer = choose(state)
    for action in legal:
        if answer in (action, to_builtins(action)):
            return action
    if answer is None:
        why = "choose returned nothing. Every way through it must end with a `return`."
    elif isinstance(answer, type):
        why = f"choose returned {answer.__name__} with no brackets after it."
    elif isinstance(answer, str):
        why = f"choose returned the text {answer!r:.40}. An action has brackets, and no quotes."
    elif me and getattr(answer, "direction", None) == me.facing:
        why = f"choose returned {answer!r}, but your chicken already faces {me.facing}."
    else:
        why = f"choose returned {answer!r:.80}, which is not allowed now."
    choices = ", ".join(map(repr, legal)).replace("direction=", "")
    raise BrokenRule(f"{why} It could return {choices}.").at(choose)
