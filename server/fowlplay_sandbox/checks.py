"""Checks all that a breed's sandbox says, against the rules in docs/program/adding-a-breed.md.

Each check raises `BrokenRule`, in words for the breed's author. What a rival's breed could push
past a limit, such as a chicken's conditions, is cut short instead, so that it makes nobody lose.
"""

import re
from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from fowlplay_protocol import events
from fowlplay_protocol.common import Square
from fowlplay_protocol.faults import BrokenRule
from fowlplay_protocol.hooks import HOOKS, LOOKING_HOOKS, Call, Description, Reply, Standing

_SIZE = 10  # of the board
_NUMBERS = {"max_hp": (1, 100), "damage": (1, 100), "range": (1, 20), "stride": (1, 20)}
_NUMBERS |= {"guard_every": (1, 1000), "specials": (0, 100)}
_MOST_IN_A_LIST, _MOST_CONDITIONS, _MOST_COUNTED = 20, 8, 10**6
_TEXTS = {"description": 110, "family": 20, "special": 20}

_Far = Annotated[int, Meta(ge=-1000, le=1000)]
_Event = (
    events.Moved
    | events.Turned
    | events.Fired
    | events.Burned
    | events.Hit
    | events.Pushed
    | events.Healed
    | events.Idled
    | events.UsedSpecial
)
_RESULTS: dict[str, tuple[Any, str]] = {
    "squares": (Annotated[list[tuple[_Far, _Far]], Meta(max_length=500)], "a list of squares"),
    "square": (Annotated[list[_Far], Meta(min_length=2, max_length=2)], "a row and a column"),
    "words": (tuple[str, ...], "a tuple of short words"),
    "sentence": (Annotated[str, Meta(max_length=200)] | None, "a sentence, or None"),
    "damage": (Annotated[int, Meta(ge=1, le=1000)], "a whole number from 1 to 1000"),
    "blocked": (Annotated[int, Meta(ge=0)], "a whole number from 0 to the damage"),
    "events": (list[_Event], "a list of events, such as []"),
    "nothing": (Any, ""),
}


def check_description(breed: Description) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,19}", breed.name):
        rule = "must be up to 20 small letters, digits, - and _, with no spaces"
        raise BrokenRule(f"The name of a breed {rule}, not {breed.name!r:.40}.", "breed")
    for traits in breed.traits.values():
        if not set(traits.hooks) <= HOOKS.keys():
            raise BrokenRule("It has a hook that the game does not know.")
        for name, value in traits.numbers.items():
            least, most = _NUMBERS.get(name, (0, 1000))
            if name in _TEXTS:
                is_none = name == "special" and value is None and not traits.numbers.get("specials")
                if not (is_none or _is_line(value, _TEXTS[name])):
                    rule = f"must be a line of text of up to {_TEXTS[name]} characters"
                    raise BrokenRule(f"Its {name} {rule}.", name)
            elif name == "splashes":
                if not isinstance(value, int) or value not in (0, 1):
                    raise BrokenRule("Its splashes must be True or False.", name)
            elif type(value) is not int or not least <= value <= most:
                rule = f"must be a whole number from {least} to {most}"
                raise BrokenRule(f"Its {name:.40} {rule}, not {value!r:.40}.", name)


def check_call(call: Call) -> None:
    """Checks a question that comes from another sandbox, as far as `checked_reply` relies on it."""
    is_whole = 0 < len(call.chickens) == len(call.breeds) <= 2 and call.hook in HOOKS
    if not is_whole or (call.hook == "absorbs" and [*map(type, call.arguments)] != [int]):
        raise BrokenRule("That is no call of a hook.")


def checked_reply(call: Call, reply: Reply) -> Reply:
    """Returns the reply with its result as the game's own types."""
    hook, result = call.hook, _result(call, reply.result)
    if len(reply.chickens) != len(call.chickens):
        raise BrokenRule(f"{hook} must leave both chickens on the board.", hook)
    if hook in LOOKING_HOOKS or (reply.chickens == call.chickens and reply.eggs is None):
        return Reply(result, call.chickens, None)
    for before, after in zip(call.chickens, reply.chickens, strict=True):
        for rule in _faults_in_change(hook, before, after):
            raise BrokenRule(f"{hook} broke a rule: {rule}.", hook)
    if len({chicken.square for chicken in reply.chickens}) < len(reply.chickens):
        raise BrokenRule(f"{hook} put both chickens on one square.", hook)
    if reply.eggs and (len(reply.eggs) > _SIZE**2 or not all(map(_is_on_board, reply.eggs))):
        raise BrokenRule(f"{hook} laid an egg off the board.", hook)
    return Reply(result, list(map(_cut_short, reply.chickens)), reply.eggs)


def _cut_short(chicken: Standing) -> Standing:
    newest = list(chicken.conditions.items())[-_MOST_CONDITIONS:]
    return chicken._replace(
        hits_taken=max(0, min(chicken.hits_taken, _MOST_COUNTED)),
        conditions={word: max(0, min(turns, _MOST_COUNTED)) for word, turns in newest},
    )


def _result(call: Call, given: object) -> Any:
    kind, words = _RESULTS[HOOKS[call.hook]]
    try:
        result: Any = None if kind is Any else msgspec.convert(given, kind)
        if _is_sound(call, result):
            return result[:_MOST_IN_A_LIST] if HOOKS[call.hook] in ("words", "events") else result
    except msgspec.ValidationError:
        pass
    gave = "nothing. Is a `return` missing?" if given is None else f"{given!r:.80}."
    raise BrokenRule(f"{call.hook} must return {words}, but it returned {gave}", call.hook)


def _is_sound(call: Call, result: Any) -> bool:
    match HOOKS[call.hook]:
        case "words":
            return all(_is_line(word, 20) for word in result)
        case "sentence":
            return not result or result.isprintable()
        case "blocked":
            return bool(result <= call.arguments[0])
        case "events":
            fields = (field for event in result for field in msgspec.structs.asdict(event).items())
            return all(_is_sound_field(*field) for field in fields)
    return True


def _is_sound_field(name: str, value: Any) -> bool:
    if name in ("splash", "path"):  # which the room adds
        return not value
    if isinstance(value, list):
        return len(value) <= _SIZE**2 and all(map(_is_on_board, value))
    if isinstance(value, tuple):
        return _is_on_board(value)
    if isinstance(value, str):
        return _is_line(value, 20)
    return bool(0 <= value <= (1 if name == "seat" else _MOST_COUNTED))


def _faults_in_change(hook: str, before: Standing, after: Standing) -> Iterator[str]:
    if after.square != before.square and not _is_on_board(after.square):
        yield f"a chicken must stay on the board, and {after.square!r:.40} is off it"
    if not 1 <= after.facing <= 4:
        yield "a chicken's facing must be a Direction"
    if not 0 <= after.hp <= before.max_hp:
        yield f"hp must stay from 0 to max_hp, and it became {after.hp!r:.20}"
    if after.hp > before.hp and hook != "use_special":
        yield "only a special may heal, or a duel might never end"
    if not 0 <= after.specials_left <= before.specials_left:
        yield "specials do not come back, or a duel might never end"
    if not all(_is_line(word, 20) for word in after.conditions):
        yield "the name of a condition must be a short word"


def _is_line(text: object, most: int) -> bool:
    return isinstance(text, str) and text.isprintable() and 0 < len(text) <= most


def _is_on_board(square: Square) -> bool:
    return 0 <= square[0] < _SIZE and 0 <= square[1] < _SIZE
