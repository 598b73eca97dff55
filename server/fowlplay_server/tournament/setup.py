"""How a `create` request becomes a tournament."""

from collections import Counter
from random import Random
from typing import get_args

from msgspec.structs import replace

from fowlplay_protocol.codec import read
from fowlplay_protocol.duel import Level
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.requests import Create
from fowlplay_protocol.tournament import MOST_COMPUTERS, USUAL_CLOCK, TournamentOptions
from fowlplay_server.duel.setup import check_breed, check_rules
from fowlplay_server.duel_rules.breeds import BUILT_IN
from fowlplay_server.player import COMPUTER, Player
from fowlplay_server.tournament.saved import Member, SavedTournament


def _computer_name(level: Level, number: int) -> str:
    return f"{level.title()} CPU {number}".removesuffix(" 1")


COMPUTER_NAMES = [
    _computer_name(level, n + 1) for level in get_args(Level) for n in range(MOST_COMPUTERS)
]


def set_up(request: Create, creator: Player, rng: Random) -> SavedTournament:
    options = read(request.options or {}, TournamentOptions, Code.INVALID_OPTIONS)
    check_rules(options.rules)
    check_breed(request.breed)
    if options.computers and not options.bots:
        raise Refusal(Code.INVALID_OPTIONS, "A tournament with no bots can have no computers.")
    seats: list[Member | None] = [None]
    counts: Counter[str] = Counter()
    for level in options.computers:
        counts[level] += 1
        name = _computer_name(level, counts[level])
        player = Player(f"{COMPUTER.id}#{len(seats)}", name, bot=True)
        seats.append(Member(player, rng.choice(list(BUILT_IN)), level))
    return SavedTournament(
        options=replace(options, clock=options.clock or USUAL_CLOCK),
        host=creator.id,
        seed=rng.randbytes(16).hex(),
        seats=seats,
        entry=options.entry,
    )
