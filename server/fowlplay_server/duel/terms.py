"""A duel's terms: all that differs between one kind of duel and another.

This is the only place that asks what a duel belongs to. The terms follow from what its set-up has
stored, so they take no space in a turn, and a duel from an earlier release has them too.
"""

from math import inf
from typing import Literal, get_args

from msgspec import Struct

from fowlplay_server.duel.saved import SavedDuel
from fowlplay_server.limits import Limits

Offer = Literal["abort", "resign", "draw", "play_out", "hint", "rematch", "say"]
"""The kind of an action, or the type of a request, that a duel can offer."""

_EVERYTHING: frozenset[Offer] = frozenset(get_args(Offer))
_BETWEEN_PEOPLE = _EVERYTHING - {"hint"}  # the coach must be no help there
_AGAINST_THE_COMPUTER = _EVERYTHING - {"draw"}
_DAY = 86_400


class Terms(Struct, kw_only=True, gc=False):
    """The defaults are those of a duel between friends."""

    # What players may do. Without "say", only the two players can chat, and only while it lasts.
    allows: frozenset[Offer] = _BETWEEN_PEOPLE
    kept_for: tuple[str, ...] = ()  # the only players who may take its seats, by seat
    is_listed: bool = True  # among its players' unfinished games
    can_be_dodged: bool = False  # if it ends before both have acted, that is noted and not rated

    # What an absence costs
    away_seconds: float  # after which an absent player's rival can claim the win
    absence_loses: bool = False  # then there is no need to claim it
    deserted_seconds: float  # after which it ends if everybody is absent
    stayer_wins: bool = False  # a deserted duel goes to a computer, or to the only one who played
    waits_for_arrival: bool = False  # a player's clock stands still until they first come
    waits_for_lost_links: bool = True  # clocks stand still once the last link is lost

    # Its pace
    rest_seconds: float | None = None  # if set, nobody is ever away, and it can rest for this long
    stores_deadline: bool = False  # it ends after that long, however often it is loaded
    is_slow: bool = False  # and then whoever is to move loses
    untimed_seats: tuple[int, ...] = ()  # whose clocks never run down
    first_turn_seconds: float = 0  # the least time before the first turn
    watched_turn_seconds: float = 0  # the least time between turns while somebody watches


def terms_of(duel: SavedDuel, limits: Limits) -> Terms:
    terms = Terms(away_seconds=limits.away_seconds, deserted_seconds=limits.deserted_seconds)
    terms.can_be_dodged = terms.absence_loses = duel.rated
    if duel.follows:
        terms.kept_for = tuple(duel.follows.players)
    served = duel.served_seats
    if len(served) == 2 and not duel.tournament:  # it plays itself, with nobody there
        terms.allows, terms.deserted_seconds = frozenset(), inf
    elif served and not duel.tournament:
        terms.allows = _AGAINST_THE_COMPUTER
        if duel.seconds_left is None:
            terms.rest_seconds = limits.put_down_days * _DAY
    if duel.puzzle:
        terms.allows -= {"hint", "abort"}
        terms.rest_seconds, terms.is_listed = _DAY, False
        terms.stores_deadline = True  # or each list of games would read the abandoned ones
    if duel.days:
        terms.rest_seconds = duel.days * _DAY
        terms.is_slow = terms.stores_deadline = True
    if duel.tournament:
        _hold_to_its_round(terms, duel)
    return terms


def _hold_to_its_round(terms: Terms, duel: SavedDuel) -> None:
    """Gives a tournament's duel its terms. It needs a result, and others are waiting for that."""
    terms.allows -= {"abort", "rematch", "say"}  # the host has no say in a duel's chat
    terms.waits_for_arrival = terms.stayer_wins = terms.absence_loses = True
    served = duel.served_seats
    patience = min(terms.deserted_seconds, 2 * terms.away_seconds)
    terms.deserted_seconds = patience if len(served) < 2 else inf
    if served:
        terms.allows -= {"draw"}
        terms.waits_for_lost_links = False  # or one dropped link could stall the round
        terms.untimed_seats = tuple(served)  # which may have to queue for a worker
    if duel.opening or duel.has_opening:  # between bots, which a spectator has to follow
        terms.first_turn_seconds, terms.watched_turn_seconds = 1, 0.4
