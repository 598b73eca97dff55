"""Checks a party's update from a replay file."""

from fowlplay_client import PartyState, Update
from fowlplay_client.games.island.checks import check_island
from fowlplay_client.session.recording import MOST_ITEMS, check_range
from fowlplay_protocol.events import RoundScored


def check_party(update: Update[PartyState]) -> None:
    check_island(update)
    state = update.state
    check_range("the number of scores", len(state.scores), 0, MOST_ITEMS)
    has_winner = len(state.scores) > 1 and any(score.place == 1 for score in state.scores)
    if state.phase == "over" and not state.called_off and not has_winner:
        raise ValueError("a finished party needs two scores and a winner")
    is_scored = any(isinstance(event, RoundScored) for event in update.events)
    if is_scored and all(score.seat != state.keeper for score in state.scores):
        raise ValueError("the keeper has no score")
