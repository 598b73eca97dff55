"""How a party goes from stage to stage. The room decides when."""

from collections.abc import Iterator
from random import Random

from fowlplay_protocol.events import Ended, Event, RoundBegan, RoundScored, WalkBegan
from fowlplay_protocol.lookalikes import NameSet
from fowlplay_server.party.computer import StandIns
from fowlplay_server.party.round import Round
from fowlplay_server.party.saved import Guest, SavedParty

_BEASTS = ("Duck", "Goat", "Mouse", "Turtle", "Pig", "Hen", "Lamb", "Yak", "Ox", "Quail")
COMPUTER_NAMES = [f"{beast}bot {n}".removesuffix(" 1") for n in range(1, 5) for beast in _BEASTS]
"""There are more of them than a party has seats, so one is always free."""


def computer_guests(party: SavedParty) -> Iterator[Guest]:
    """Yields guests that the computer plays, with names that nobody here has."""
    taken = NameSet(party.names)
    return (Guest(name) for name in COMPUTER_NAMES if taken.look_alike(name) is None)


def fill_seats(party: SavedParty) -> None:
    """Seats the computer up to `fill_to`, and in any gaps, so that people keep their seats."""
    while party.seats[-1] is None:
        party.seats.pop()
    wanted = party.options.fill_to if party.options.host_plays else party.options.fill_to + 1
    party.seats += [None] * (wanted - len(party.seats))
    computers = computer_guests(party)
    party.seats = [guest or next(computers) for guest in party.seats]


def begin_round(party: SavedParty) -> list[Event]:
    number = party.round.number + 1 if party.round else 1
    party.round = Round.deal(number, list(party.guests), Random(f"{party.seed}/{number}"))
    party.stage = "planning"
    for guest in party.guests.values():
        guest.gained = 0
    return [RoundBegan(number, party.round.keeper)]


def begin_walk(party: SavedParty, round: Round, stand_ins: StandIns | None) -> list[Event]:
    for seat, guest in party.guests.items():
        guest.idle = guest.player is not None and not round.has_chosen(seat)
    round.fill_in(party.seed, stand_ins)
    party.stage = "walking"
    return [WalkBegan([seat for seat, guest in party.guests.items() if guest.idle])]


def take_step(party: SavedParty, round: Round) -> list[Event]:
    island = round.island(party.names)
    events = island.tick()
    round.step = island.step
    if not island.finished:
        return events
    walkers, guests = dict(zip(round.starts, island.walkers, strict=True)), party.guests
    for seat, points in round.points(island).items():
        if points and not guests[seat].idle:  # a stand-in earns nothing
            guests[seat].gained = points
            guests[seat].points += points
            guests[seat].escape_moves += len(walkers[seat].walked) if seat in walkers else 0
    party.stage = "scores"
    events.append(RoundScored(round.number))
    return [*events, *ending(party)]


def ending(party: SavedParty) -> list[Event]:
    if party.phase != "over":
        return []
    first, second, *_ = party.scores()
    return [Ended(first.seat if second.place > 1 else None, "finished")]
