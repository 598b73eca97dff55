"""The forms that set a game up, as data that the screens, plain mode and the browser all show.

To offer another option, add a field to its form. Its default and its range are read from the
game's options, and its answer is sent under its name. The browser gets `FORMS` as `forms.js`.
"""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Literal, NamedTuple, get_args

from msgspec import Struct, inspect
from msgspec.structs import replace

from fowlplay_protocol import duel, tournament
from fowlplay_protocol.common import HostedOptions, Options
from fowlplay_protocol.duel import DuelOptions, Level, TimeControl
from fowlplay_protocol.island import IslandOptions
from fowlplay_protocol.island_layout import SIZES, STEPS
from fowlplay_protocol.narration import clock_name
from fowlplay_protocol.party import PartyOptions
from fowlplay_protocol.tournament import TournamentOptions

RECOMMENDED = "fuse"
"""The rules that a form picks for a person who has never chosen."""


class Choice(NamedTuple):
    value: Any
    label: str
    about: str = ""


class Field(Struct, frozen=True, omit_defaults=True):
    """One question of a form.

    The server lists the choices of `rules` and `breed`. Only a terminal asks for a `folder`, or
    for `internet`: a page offers that beside its link.
    """

    name: str
    label: str  # browsers remember the answer under it, so a new wording forgets that
    choices: list[Choice] = []
    kind: Literal["choice", "number", "cats", "folder", "rules", "breed"] = "choice"
    default: Any = None
    bounds: tuple[int, int] | None = None  # of a number; plain mode takes any, not only the choices
    short: str = ""  # in place of a label of over nine letters, on the screens
    hint: str = ""  # what to type
    usual: bool = False  # plain mode asks it, and only offers to change the others
    unless: tuple[str, Any] | None = None  # an earlier field, and the answer that hides this one
    only: tuple[str, Any] | None = None  # an earlier field, and the one answer that shows this one
    each: str = ""  # its option is a list, with that field's answer this many times


class Form(Struct, frozen=True):
    title: str
    button: str
    fields: list[Field]
    fixed: dict[str, Any] = {}  # options that are not asked for
    note: str = ""

    def applying(self, answers: Mapping[str, Any]) -> dict[str, Any]:
        """Returns the answers of the fields that apply. A hidden field hides those that need it."""
        kept: dict[str, Any] = {}
        for field in self.fields:
            if field.only and kept.get(field.only[0]) != field.only[1]:
                continue
            if not field.unless or kept.get(field.unless[0], field.unless[1]) != field.unless[1]:
                kept[field.name] = answers.get(field.name, field.default)
        return kept

    def options(self, answers: Mapping[str, Any]) -> dict[str, Any]:
        """Returns the room's options, together with the breed and the folder if they apply."""
        options = self.applying(answers)
        for field in self.fields:
            if field.each and field.name in options:
                options[field.name] *= [options.pop(field.each, None)]
        return self.fixed | options


def bounds_of(options: type[Options], name: str) -> tuple[int, int] | None:
    """Returns the least and the most that an option can be, or the lengths that a list can have."""
    struct: Any = inspect.type_info(options)
    [kind] = (field.type for field in struct.fields if field.name == name)
    kind = getattr(kind, "types", [kind])[0]  # the first of a union
    if isinstance(kind, inspect.VarTupleType) and kind.max_length:
        return 0, kind.max_length
    return (kind.ge, kind.le) if getattr(kind, "le", None) else None


def _option(options: type[Options], name: str, *asked: Any, **more: Any) -> Field:
    """Returns the field for an option, with the default and the range that the option has."""
    derived = {"default": getattr(options(), name), "bounds": bounds_of(options, name)}
    return Field(name, *asked, **derived | more)


def _labelled(labels: Mapping[Any, str]) -> list[Choice]:
    return [Choice(value, label) for value, label in labels.items()]


def _each(values: Iterable[Any], label: str = "{}") -> list[Choice]:
    return [Choice(value, "auto" if value is None else label.format(value)) for value in values]


def _clocks(*clocks: TimeControl) -> list[Choice]:
    return [Choice(c, clock_name(c.initial, c.increment)) for c in clocks]


_duel = partial(_option, DuelOptions)
_island = partial(_option, IslandOptions)
_party = partial(_option, PartyOptions)
_tournament = partial(_option, TournamentOptions)

_BULLET = TimeControl(60, 1)
_DUEL_CLOCKS = [*_clocks(_BULLET, duel.USUAL_CLOCK, TimeControl(900, 10)), Choice(None, "none")]
_DAYS = [Choice(None, "live"), Choice(1, "1 day a turn"), *_each([3, 7, 14], "{} days")]
_TOURNAMENT_CLOCKS = _clocks(_BULLET, tournament.USUAL_CLOCK, duel.USUAL_CLOCK)
_FORMATS = [
    Choice("swiss", "Swiss", "equals meet"),
    Choice("round_robin", "round robin", "all meet all"),
]
_LISTINGS = _labelled({False: "friends with the link", True: "anybody, in the lobby"})
_ENTRIES = _labelled({"open": "come straight in", "approve": "I approve each name"})
_ROLES = _labelled({True: "I play too", False: "I only run it"})
_ENTRANTS = _labelled({True: "people and bots", False: "people only"})
_STRENGTHS = _labelled({False: "only fair ones", True: "however strong"})
_SIGHTS = _labelled({False: "in plain sight", True: "hidden until they eat"})

_RULES = _duel("rules", "Rules", kind="rules", usual=True)
_BREED = Field("breed", "Breed", kind="breed", usual=True)
_LEVEL = _duel("level", "Level", _each(get_args(Level)), usual=True)
_PLACES = _labelled({False: "on this network", True: "anywhere, via Cloudflare"})
_INTERNET = Field("internet", "Friends are", _PLACES, default=False, short="Friends")
_ACCESS = [
    _option(HostedOptions, "entry", "Newcomers", _ENTRIES),
    _option(HostedOptions, "public", "Who can find it", _LISTINGS, short="Open to"),
    _INTERNET,
]
_COMPUTER = [_LEVEL, _RULES, _BREED]
_FRIEND = [
    _duel("days", "Days a turn", _DAYS, short="Pace"),
    _duel("clock", "Clock", _DUEL_CLOCKS, default=duel.USUAL_CLOCK, only=("days", None)),
    _RULES,
    _BREED,
    _duel("public", "Open to", _LISTINGS),
    _INTERNET,
]
_ISLAND = [
    _island("size", "Size", _each(SIZES, "{0}\u00d7{0}"), bounds=(SIZES[0], SIZES[-1]), usual=True),
    _island("cats", "Cats", kind="cats", hint="such as 3,5 4,1, or nothing for random", usual=True),
    _island("hidden_cats", "The cats are", _SIGHTS, short="Cats are"),
    _island(
        "steps", "Moves for each animal", kind="number", bounds=(STEPS[0], STEPS[-1]), short="Moves"
    ),
]
_PARTY = [
    _party(
        "fill_to",
        "Players, with the computer filling in",
        _each([2, 3, 4, 6, 10]),
        short="Players",
        usual=True,
    ),
    _party("rounds", "Rounds", _each([None, 2, 4, 8, 12, 30])),
    _party("plan_seconds", "Time to choose", _each([15, 30, 60, 120], "{} s"), short="Timer"),
]
_TOURNAMENT = [
    _tournament("format", "Format", _FORMATS, usual=True),
    _tournament(
        "rounds",
        "Number of rounds",
        _each([None, 3, 4, 5, 7, 9]),
        short="Rounds",
        unless=("format", "round_robin"),
    ),
    _tournament("rules", "Rules", kind="rules", usual=True),
    _tournament(
        "clock",
        "Each player's clock",
        _TOURNAMENT_CLOCKS,
        default=tournament.USUAL_CLOCK,
        short="Clock",
    ),
    _tournament("host_plays", "The tournament's host", _ROLES, short="You", usual=True),
    replace(_BREED, unless=("host_plays", False)),
    _tournament("bots", "Entrants", _ENTRANTS),
    _tournament(
        "computers",
        "Computer chickens",
        [Choice(0, "none"), *_each([1, 2, 3, 7, 15])],
        default=0,
        short="Computers",
        unless=("bots", False),
        each="level",
    ),
    replace(_LEVEL, unless=("computers", 0), usual=False),
    _tournament("any_breed", "Entrants' own breeds", _STRENGTHS, short="Breeds"),
    *_ACCESS,
    Field(
        "own_bots",
        "Bots to enter",
        kind="folder",
        short="Folder",
        hint="a folder of bots, or nothing",
        unless=("bots", False),
    ),
]
_PARTY_HOST = _party("host_plays", "The party's host", _ROLES, short="You")
_ANIMALS_NEXT = "The animals come next, once you can see the island."
_PARTY_NOTE = (
    "Each round one player secretly hides two cats, and the others secretly draw routes to the"
    " bridge. The computer makes up the number of players."
)
_RATED = "A rated duel with a person, who does not see your pick."

FORMS = {
    "computer": Form("Play the computer", "Play", _COMPUTER, {"opponent": "computer"}),
    "duel": Form("Host a duel", "Host", _FRIEND),
    "match": Form("Quick match", "Find a rival", [_RULES, _BREED], note=_RATED),
    "island": Form("Host an island", "Open the island", _ISLAND + _ACCESS, note=_ANIMALS_NEXT),
    "island_alone": Form("Run an island alone", "Open the island", _ISLAND, note=_ANIMALS_NEXT),
    "party": Form(
        "Host a party", "Open the party", [*_PARTY, _PARTY_HOST, *_ACCESS], note=_PARTY_NOTE
    ),
    "party_alone": Form("Island party", "Open the party", _PARTY, note=_PARTY_NOTE),
    "tournament": Form("Host a tournament", "Open the tournament", _TOURNAMENT),
}
