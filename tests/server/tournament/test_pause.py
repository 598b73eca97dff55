"""The break between rounds is for people."""

import pytest

from fowlplay_protocol.tournament import TournamentOptions
from fowlplay_server.player import Player
from fowlplay_server.tournament.saved import Member, SavedTournament


@pytest.mark.parametrize(
    ("chosen", "is_bot", "seconds"),
    [(None, False, 10), (None, True, 2), (10, True, 10), (0, False, 0)],
)
def test_bots_alone_have_a_short_break_unless_the_host_has_chosen(chosen, is_bot, seconds):
    seats = [None, Member(Player("a", "Ann", is_bot)), Member(Player("b", "Bot", True))]
    options = TournamentOptions(pause_seconds=chosen)

    assert SavedTournament(options=options, host="h", seed="", seats=seats).pause_seconds == seconds
