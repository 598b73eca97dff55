"""Checks a tournament's update from a replay file."""

from fowlplay_client import TournamentState, Update
from fowlplay_client.session.recording import MOST_ITEMS, check_range
from fowlplay_protocol.events import BoardScored


def check_tournament(update: Update[TournamentState]) -> None:
    state = update.state
    check_range("the number of entrants", len(state.standings), 0, MOST_ITEMS)
    check_range("the number of pairings", len(state.pairings), 0, MOST_ITEMS)
    for event in update.events:
        if isinstance(event, BoardScored):
            check_range("a board", event.board, 0, len(state.pairings) - 1)
