"""Checks an island's update from a replay file."""

from fowlplay_client import IslandState, Update
from fowlplay_client.session.recording import MOST_ITEMS, check_range, check_size, check_squares
from fowlplay_protocol.island import MOVE_LETTERS


def check_island(update: Update[IslandState]) -> None:
    state = update.state
    check_size(state)
    check_range("steps", state.steps, 1, MOST_ITEMS)
    check_range("step", state.step, 0, state.steps)
    check_range("the number of animals", len(state.animals), 0, MOST_ITEMS)
    check_range("the number of members", len(state.members), 0, MOST_ITEMS)
    check_squares([state.bridge, *state.cats, *((a.row, a.col) for a in state.animals)], state)
    for animal in state.animals:
        if not animal.name:
            raise ValueError("an animal has no name")
        if len(animal.walked) > state.steps or animal.walked.strip(MOVE_LETTERS):
            raise ValueError(f"an animal's walk is not up to {state.steps} of U, D, L and R")
