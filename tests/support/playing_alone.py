"""Turns and duels for the tests of the ladder and the puzzles."""

import asyncio

from fowlplay_client import Fire, Move, Resign, Turn, connect
from fowlplay_client.games.duel.open_duel import host_duel
from fowlplay_server.duel import Game, puzzles
from fowlplay_server.duel.computer import choose


def puzzle_turn(state, is_right=True):
    """Returns a turn that still wins the puzzle in time, or one that fails and gets a reply."""
    game = Game.from_state(state)

    def fits(action):
        if (after := game.after(action)).result:
            return is_right and after.result.winner == 0
        return is_right != puzzles.defend(after.save(), state.puzzle.turns_left - 1)[1]

    return next(filter(fits, game.legal_actions()))


async def gets_a_turn(room):
    """Waits for the player's turn or the end. It leaves the room's updates for a screen to show."""
    while not (room.my_turn or room.state.result):
        await asyncio.sleep(0.005)
    return room.my_turn


async def solve(room):
    while await gets_a_turn(room):
        await room.act(puzzle_turn(room.state))


async def play_well(room):
    while await gets_a_turn(room):
        await room.act(choose(Game.from_state(room.state).save(), "hard", 1, positions=2000))
    assert room.state.result.winner == room.seat


async def duel_with_a_missed_win(launcher):
    """The rival idles down to 1 HP. On turn 13 the player turns away, where two shots would win."""
    opened = await host_duel(launcher, "plain", rules="fuse")
    mine = [Move()] * 5 + [Turn("down"), Turn("left")]
    theirs = [Fire()] * 4 + [Turn("up"), Move(), Move()]
    async with connect(launcher.server, name="Bob") as bob:
        rooms = opened.room, await bob.join(opened.room.code)
        for turns in zip(mine, theirs, strict=True):
            for room, turn in zip(rooms, turns, strict=True):
                assert await gets_a_turn(room)
                await room.act(turn)
        await opened.room.act(Resign())
    return opened
