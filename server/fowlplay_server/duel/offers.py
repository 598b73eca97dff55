"""What a duel's players may do beside their turns.

One function, `objection`, gives both the room's refusals and the `offers` in its state, so that a
client is never offered what would be refused.
"""

from functools import cache
from typing import get_args

from msgspec import Struct

from fowlplay_protocol.common import Offers, Phase
from fowlplay_server.duel.terms import Offer

_NOT_IN_ITS_TERMS: dict[Offer, str] = {
    "abort": "This duel cannot be aborted. You can resign.",
    "draw": "The computer plays on: it takes no draws.",
    "hint": "Hints are only for a running duel against the computer.",
    "rematch": "This duel has no rematch.",
}
NOT_PLAYING: dict[Phase, str] = {
    "waiting": "The duel has not started: it needs a second player.",
    "over": "The duel is over.",
}


class Situation(Struct, frozen=True, gc=False):
    """All that the offers depend on. Most turns leave it as it is."""

    allows: frozenset[Offer]
    phase: Phase
    has_started: bool
    have_both_acted: bool
    is_winner_certain: bool
    draw_offer: int | None
    playing_out: tuple[int, ...]


def objection(offer: Offer, seat: int | None, duel: Situation) -> str | None:
    """Returns why a seat, or somebody with none, cannot do that now. None means that they can."""
    match offer:
        case "say" if "say" in duel.allows or (seat is not None and duel.phase != "over"):
            return None
        case _ if seat is None:
            return "You are not playing in this room."
        case "rematch" if duel.phase != "over" or not duel.has_started:
            return "A rematch is for a duel that has been played to its end."
        case "hint" if duel.phase != "playing":
            return _NOT_IN_ITS_TERMS[offer]
        case _ if duel.phase == "over" and offer != "rematch":
            return NOT_PLAYING["over"]
        case _ if offer not in duel.allows:
            return _NOT_IN_ITS_TERMS.get(offer, "That cannot be done in this duel.")
        case "abort" if duel.have_both_acted:
            return "Both players have acted, so it is too late to abort. You can resign."
        case "resign" | "draw" if not duel.has_started:
            return NOT_PLAYING["waiting"]
        case "draw" if duel.draw_offer == seat:
            return "You have offered a draw already."
        case "play_out" if not duel.is_winner_certain:
            return "The rest can be played for you only once the winner is certain."
        case "play_out" if seat in duel.playing_out:
            return "The rest is being played for you already."
    return None


@cache
def offers_in(duel: Situation) -> Offers:
    """Returns the offers. There are few situations, so all rooms share the answers."""

    def to(seat: int | None) -> tuple[Offer, ...]:
        return tuple(offer for offer in get_args(Offer) if not objection(offer, seat, duel))

    return to(0), to(1), to(None)
