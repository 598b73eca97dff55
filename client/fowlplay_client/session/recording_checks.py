"""Checks that an update from a replay file makes sense, so that drawing it cannot fail or hang.

The bounds are wider than today's rules, because a file may come from a server with other rules.
"""

from collections.abc import Iterable

from fowlplay_client import DuelState, IslandState, PartyState, Update
from fowlplay_protocol import events
from fowlplay_protocol.common import Square
from fowlplay_protocol.island import MOVE_LETTERS
from fowlplay_protocol.island_layout import on_board
from fowlplay_protocol.replies import State

_LARGEST_BOARD = 32
_MOST = 1_000  # of hit points, animals, members, steps or events
_LONGEST_CLOCK_MS = 2**53


def check_update(update: Update[State]) -> None:
    """Raises ValueError with a clause that says what is wrong."""
    state = update.state
    _check_range("size", state.size, 1, _LARGEST_BOARD)
    _check_range("the number of events", len(update.events), 0, _MOST)
    if isinstance(state, DuelState):
        _check_duel(state)
    else:
        _check_island(state)
    if isinstance(state, PartyState):
        _check_party(state)
    for event in update.events:
        _check_event(event, state)


def _check_duel(state: DuelState) -> None:
    chickens = [chicken for chicken in state.chickens if chicken]
    has_begun = state.phase == "playing" or state.ply > 0
    if len(state.chickens) != 2 or (has_begun and len(chickens) != 2):
        raise ValueError("a duel needs two chickens")
    _check_range("turn", state.turn, 0, 1)
    _check_squares(state.eggs, state)
    for chicken in chickens:
        _check_range("max_hp", chicken.max_hp, 1, _MOST)
        _check_range("hp", chicken.hp, 0, chicken.max_hp)
        _check_squares([(chicken.row, chicken.col), *chicken.aim], state)
    if state.clocks is not None:
        _check_range("the number of clocks", len(state.clocks), 2, 2)
        for clock in state.clocks:
            _check_range("a clock", clock, 0, _LONGEST_CLOCK_MS)
    if (state.phase == "over") != (state.result is not None):
        raise ValueError("a duel has a result when it is over, and not before")
    if state.result and state.result.winner is not None:
        _check_range("winner", state.result.winner, 0, 1)


def _check_island(state: IslandState) -> None:
    _check_range("steps", state.steps, 1, _MOST)
    _check_range("step", state.step, 0, state.steps)
    _check_range("the number of animals", len(state.animals), 0, _MOST)
    _check_range("the number of members", len(state.members), 0, _MOST)
    _check_squares([state.bridge, *state.cats, *((a.row, a.col) for a in state.animals)], state)
    for animal in state.animals:
        if not animal.name:
            raise ValueError("an animal has no name")
        if len(animal.walked) > state.steps or animal.walked.strip(MOVE_LETTERS):
            raise ValueError(f"an animal's walk is not up to {state.steps} of U, D, L and R")


def _check_party(state: PartyState) -> None:
    _check_range("the number of scores", len(state.scores), 0, _MOST)
    has_winner = len(state.scores) > 1 and any(score.place == 1 for score in state.scores)
    if state.phase == "over" and not state.called_off and not has_winner:
        raise ValueError("a finished party needs two scores and a winner")


def _check_event(event: events.Event, state: State) -> None:
    match event:
        case events.Moved() | events.Pushed():
            _check_squares([event.start, event.end], state)
        case events.Fired():
            _check_squares(event.squares, state)
        case events.Ended() if state.phase != "over":
            raise ValueError("the game ends but is not over")
        case events.RoundScored() if isinstance(state, PartyState):
            if all(score.seat != state.keeper for score in state.scores):
                raise ValueError("the keeper has no score")


def _check_squares(squares: Iterable[Square], state: State) -> None:
    if not all(on_board(square, state.size) for square in squares):
        raise ValueError("a square is off the board")


def _check_range(what: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        wanted = least if least == most else f"from {least} to {most:,}"
        raise ValueError(f"{what} must be {wanted}")
