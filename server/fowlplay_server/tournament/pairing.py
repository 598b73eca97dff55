"""Who meets whom in a round. It runs in a worker, since a large Swiss round takes a while."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from random import Random
from typing import NamedTuple

import msgspec

from fowlplay_server.duel import BREEDS, Game
from fowlplay_server.duel.openings import opening
from fowlplay_server.duel.saved import letter
from fowlplay_server.tournament.saved import BYE, Board, SavedTournament
from fowlplay_server.tournament.schedule import scheduled
from fowlplay_server.tournament.standings import cards_of

# What a Swiss round avoids, the worst first. Each costs more than all that follow could add up to.
_ANOTHER_BYE, _REPEAT, _BYE_A_PLACE_HIGHER, _POINTS_APART = 10**17, 10**12, 10**9, 10**3
_NOBODY = -1

Pair = tuple[int, int | None]


class PairRound(NamedTuple):
    """The `WorkerJob` that pairs a tournament's next round."""

    saved: bytes

    def __call__(self, share: float) -> list[Board]:
        tournament = msgspec.msgpack.decode(self.saved, type=SavedTournament)
        rng = Random(f"{tournament.seed}/{len(tournament.rounds)}")
        is_swiss = tournament.options.format == "swiss"
        pairs = _swiss(tournament, rng) if is_swiss else _round_robin(tournament)
        return [_board(tournament, *pair, rng) for pair in sorted(pairs, key=_is_bye)]


def _is_bye(pair: Pair) -> bool:
    return pair[1] is None


def _board(tournament: SavedTournament, first: int, second: int | None, rng: Random) -> Board:
    if second is None:
        return Board(first, None, result=BYE)
    members = tournament.entrants[first], tournament.entrants[second]
    if not all(member.is_bot and not member.has_code for member in members):
        return Board(first, second)
    game = Game(*(BREEDS[member.breed]() for member in members), rules=tournament.options.rules)
    return Board(first, second, "".join(map(letter, opening([game], rng))))


def _swiss(tournament: SavedTournament, rng: Random) -> Iterator[Pair]:
    """Yields the cheapest of all pairings, so there is one even when a repeat cannot be avoided."""
    import networkx  # which takes a third of a second

    cards, field = cards_of(tournament), tournament.to_pair
    rng.shuffle(field)
    field.sort(key=lambda seat: (cards[seat].points, cards[seat].tie_breaks), reverse=True)
    met = {seat: Counter(score.rival for score in cards[seat].scores) for seat in field}
    firsts: Counter[int] = Counter()  # how much more often each has had the first turn
    swapped: dict[frozenset[int], Pair] = {}  # for those who have met, their last duel's reverse
    for board in (board for round in tournament.rounds for board in round if board.room):
        firsts.update(dict(zip(board.seats, (1, -1), strict=True)))
        swapped[frozenset(board.seats)] = board.seats[1], board.first

    costs = {
        (one, other): _REPEAT * met[one][other]
        + _POINTS_APART * round(2 * (cards[one].points - cards[other].points)) ** 2
        + (firsts[one] * firsts[other] > 0)
        for one, other in combinations(field, 2)
    }
    for height, seat in enumerate(reversed(field) if len(field) % 2 else ()):
        byes = sum(score.reason == BYE.reason for score in cards[seat].scores)
        costs[seat, _NOBODY] = _ANOTHER_BYE * byes + _BYE_A_PLACE_HIGHER * height
    graph = networkx.Graph((*pair, {"weight": -cost}) for pair, cost in costs.items())
    matching = dict(networkx.max_weight_matching(graph, maxcardinality=True))
    rivals = matching | {other: one for one, other in matching.items()}
    for seat in field:
        if (rival := rivals[seat]) == _NOBODY:
            yield seat, None
        elif (seat, rival) in costs:
            first, second = sorted(rng.sample((seat, rival), 2), key=firsts.__getitem__)
            yield swapped.get(frozenset((first, second)), (first, second))


def _round_robin(tournament: SavedTournament) -> Iterator[Pair]:
    """Yields the schedule's next round. Whoever's rival is out has a bye."""
    playing = set(tournament.to_pair)
    for pair in scheduled(tournament, len(tournament.rounds)):
        if there := [seat for seat in pair if seat is not None and seat in playing]:
            yield there[0], there[1] if len(there) == 2 else None
