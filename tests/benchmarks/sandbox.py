"""Times the manual's searching bot in the sandbox and natively, and hard against users' breeds."""

import re
import time
from pathlib import Path

from fowlplay_sandbox.bot import SandboxedBot
from fowlplay_server.duel import BREEDS, Chicken, Game, referee
from fowlplay_server.duel.arena.replays import view
from fowlplay_server.duel.computer import choose
from fowlplay_server.player import Player
from tests.support.own_breeds import NINJA, VAMPIRE, program

PAGE = (Path(__file__).parents[2] / "docs/program/bots.md").read_text(encoding="utf-8")
SEARCHER = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
SLOW = NINJA + "\n    def end_turn(self):\n        sum(range(50_000))\n"
SEATS = [Player("a", "a"), Player("b", "b")]


def timed(work, *arguments):
    began = time.perf_counter()
    return work(*arguments), time.perf_counter() - began


def searching_bot(rival_name, rival, duels=5):
    far_seconds = near_seconds = turns = different = 0
    for seed in range(duels):
        game = Game(Chicken(), BREEDS[BREEDS.add(rival)]() if rival else None, rules="fuse")
        far, near = SandboxedBot(program(SEARCHER, "bot.py"), "", rival), {}
        exec(SEARCHER, near)
        while not game.result:
            if game.turn:
                game.play(choose(game.save(), "easy", seed))
                continue
            action, there = timed(far.choose, state := view(game, SEATS))
            native, here = timed(near["choose"], state)
            far_seconds, near_seconds = far_seconds + there, near_seconds + here
            turns, different = turns + 1, different + (action != native)
            game.play(action)
    ratio = far_seconds / near_seconds
    print(
        f"searching bot v {rival_name}: {ratio:.2f} x native, {different} of {turns} moves differ"
    )


def hard(name, code):
    key, seconds = BREEDS.add(program(code)), []
    for rules in "classic", "eggs", "fuse":
        game = Game(Chicken(), BREEDS[key](), rules=rules)
        while not game.result and game.ply < 40:
            action, took = timed(choose, game.save(), "easy" if game.turn else "hard", 1)
            seconds += [] if game.turn else [took]
            referee.play(game, action)
        assert not game.result or game.result.reason != "crashed"
    print(f"hard v {name}: at most {max(seconds):.2f} s, in {len(seconds)} turns")


if __name__ == "__main__":
    SandboxedBot(program(SEARCHER, "bot.py"), "").load()  # which imports wasmtime
    searching_bot("plain", None)
    searching_bot("the vampire", program(VAMPIRE))
    for name, code in ("the ninja", NINJA), ("the vampire", VAMPIRE), ("a slow breed", SLOW):
        hard(name, code)
