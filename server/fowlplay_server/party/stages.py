"""How a party goes from stage to stage. The room decides when."""

from itertools import count
from random import Random

from fowlplay_protocol.events import Ended, Event, RoundBegan, RoundScored, WalkBegan
from fowlplay_protocol.lookalikes import look_alike
from fowlplay_server.party.round import Round
from fowlplay_server.party.saved import Guest, SavedParty

_BEASTS = ("Duck", "Goat", "Mouse", "Turtle", "Pig", "Hen", "Lamb", "Yak", "Ox", "Quail")


def computer_guest(party: SavedParty) -> Guest:
    """Returns a guest that the computer plays, with a name that nobody here has."""
    taken = party.names
    names = (f"{beast}bot {number}".removesuffix(" 1") for number in count(1) for beast in _BEASTS)
    return Guest(next(name for name in names if not any(look_alike(name, t) for t in taken)))


def fill_seats(party: SavedParty) -> None:
    """Seats the computer up to `fill_to`, and in any gaps, so that people keep their seats."""
    while party.seats[-1] is None:
        party.seats.pop()
    party.seats += [None] * (party.options.fill_to - len(party.seats))
    for seat, guest in enumerate(party.seats):
        party.seats[seat] = guest or computer_guest(party)


def begin_round(party: SavedParty) -> list[Event]:
    number = party.round.number + 1 if party.round else 1
    party.round = Round.deal(number, len(party.seats), Random(f"{party.seed}/{number}"))
    party.stage = "planning"
    for guest in party.guests.values():
        guest.gained = 0
    return [RoundBegan(number, party.round.keeper)]


def begin_walk(party: SavedParty, round: Round) -> list[Event]:
    for seat, guest in party.guests.items():
        guest.idle = guest.player is not None and not round.has_chosen(seat)
    round.fill_in(party.seed)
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
    if party.phase == "over":
        first, second, *_ = party.scores()
        events.append(Ended(first.seat if second.place > 1 else None, "finished"))
    return events
