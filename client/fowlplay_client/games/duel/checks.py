"""Checks a duel's update from a replay file."""

from fowlplay_client import DuelState, Update
from fowlplay_client.session.recording import MOST_ITEMS, check_range, check_size, check_squares
from fowlplay_protocol.events import Burned, Fired, Moved, Pushed

_LONGEST_CLOCK_MS = 2**53


def check_duel(update: Update[DuelState]) -> None:
    state = update.state
    check_size(state)
    chickens = [chicken for chicken in state.chickens if chicken]
    has_begun = state.phase == "playing" or state.ply > 0
    if len(state.chickens) != 2 or (has_begun and len(chickens) != 2):
        raise ValueError("a duel needs two chickens")
    check_range("turn", state.turn, 0, 1)
    check_squares(state.eggs, state)
    for chicken in chickens:
        check_range("max_hp", chicken.max_hp, 1, MOST_ITEMS)
        check_range("hp", chicken.hp, 0, chicken.max_hp)
        check_squares([(chicken.row, chicken.col), *chicken.aim, *chicken.fuse], state)
    if state.clocks is not None:
        check_range("the number of clocks", len(state.clocks), 2, 2)
        for clock in state.clocks:
            check_range("a clock", clock, 0, _LONGEST_CLOCK_MS)
    if (state.phase == "over") != (state.result is not None):
        raise ValueError("a duel has a result when it is over, and not before")
    if state.result and state.result.winner is not None:
        check_range("winner", state.result.winner, 0, 1)
    for event in update.events:
        if isinstance(event, Moved | Pushed):
            check_squares([event.start, event.end], state)
        elif isinstance(event, Fired):
            check_squares([*event.squares, *filter(None, [event.splash])], state)
        elif isinstance(event, Burned):
            check_squares([event.struck, *event.squares, *event.path], state)
