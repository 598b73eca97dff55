"""The bystander's timed duel, in a process of its own: python -m ...bystander PORT PORT

It starts at the first line of input, stops at the second, and prints its figures as JSON.
"""

import asyncio
import json
import math
import sys
import time

import uvloop

from .client import connect
from .playing import open_duel, take_turn

ADDRESS = "127.2.0.1"
THINKING_SECONDS = 0.01
CLOCK = {"initial": 300, "increment": 0}
ROUNDING_MS = 1  # clocks are sent in whole milliseconds


async def play(pair, stop):
    """Returns each turn's milliseconds, and the clock time charged beyond the thinking."""
    turns, lost = [], 0
    while not stop.done():
        room = await open_duel(pair, clock=CLOCK)
        state = pair[0].states[room]
        while state.phase == "playing" and not stop.done():
            await asyncio.sleep(THINKING_SECONDS)
            seat, before, sent_at = state.turn, state.clocks, time.monotonic()
            thinking = (sent_at - pair[seat].updated_at) * 1000
            state = await take_turn(pair, room)
            turns.append((max(player.updated_at for player in pair) - sent_at) * 1000)
            lost += max(0, before[seat] - state.clocks[seat] - thinking - ROUNDING_MS)
    return sorted(turns), lost


async def main():
    pair = [await connect(int(port), ADDRESS) for port in sys.argv[1:]]
    print("ready", flush=True)
    await asyncio.to_thread(sys.stdin.readline)
    turns, lost = await play(pair, asyncio.create_task(asyncio.to_thread(sys.stdin.readline)))
    shares = {"median": 0.5, "p99": 0.99, "longest": 1}
    figures = {name: turns[math.ceil(share * len(turns)) - 1] for name, share in shares.items()}
    print(json.dumps(figures | {"turns": len(turns), "lost": lost}), flush=True)


if __name__ == "__main__":
    uvloop.run(main())
