"""The cases in which the server runs a class's code: a championship, Runs, and a greedy breed."""

import asyncio
import os
import re
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE

from tests.support.own_breeds import NINJA
from tests.support.processes import FOWLPLAY

from .client import connect
from .playing import insist, play_computer, spin
from .trial import SCHOOL, repeat

BOTS, MOST_SECONDS, MOST_MB = 128, 120, 1000
PUPILS, LOOPERS, MOST_RUN_SECONDS = 30, 5, 15
BURNER = Path(__file__).with_name("burner.py")
_PAGE = Path(__file__).parents[3] / "docs/program/bots.md"
_EXAMPLE = re.search(r"```python\n(.*?)```", _PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]
_LOOPER = "def choose(state):\n    while True:\n        pass\n"


async def bots(trial, with_ninjas=False):
    with tempfile.TemporaryDirectory(prefix="fowlplay-bots-") as home:
        for number in range(BOTS):
            (own := Path(home, f"class/bot{number}")).mkdir(parents=True)
            (own / "bot.py").write_text(f"{_EXAMPLE}# {number}\n")
            if with_ninjas:
                (own / "breed.py").write_text(NINJA.replace('"ninja"', f'"ninja{number}"'))
        began, seen, peak = time.monotonic(), {}, 0
        command = await asyncio.create_subprocess_exec(
            *(*FOWLPLAY, "tournament", "host", "--bots", own.parent, "--any-breed"),
            *("--server", f"ws://127.0.0.1:{trial.port}"),
            env=os.environ | {"FOWLPLAY_HOME": home},
            stdin=PIPE,
            stdout=PIPE,
        )

        async def read_to_the_end():
            command.stdin.write(b"start\n")
            command.stdin.close()
            async for line in command.stdout:
                if found := re.match(rb"Bots entered: \d+|Round \d+ of \d+ begins", line):
                    seen[found[0].decode()] = time.monotonic() - began
            await command.wait()

        async def weigh():
            nonlocal peak
            peak = max(peak, await asyncio.to_thread(_pss_mb, trial.servers.pid, command.pid))

        try:
            await trial.measure(repeat(weigh, 1), during=read_to_the_end())
        finally:
            if command.returncode is None:
                command.kill()
        seconds, failed = time.monotonic() - began, list(Path(home).rglob("*.errors.txt"))
    entered = seen.get(f"Bots entered: {BOTS}")
    if failed or command.returncode or not (entered and "Round 7 of 7 begins" in seen):
        raise RuntimeError(f"{len(failed)} bots failed, and the command said {seen}")
    trial.misses += ["too slow"] * (seconds >= MOST_SECONDS) + ["memory"] * (peak >= MOST_MB)
    return f"entered in {entered:.0f} s, over in {seconds:.0f} s, with at most {peak:.0f} MB"


def _pss_mb(*pids):
    """Returns the summed proportional set size of these processes and all their descendants."""
    total = 0
    for pid in pids:
        with suppress(OSError, TypeError):  # it has ended
            rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
            total += int(re.search(r"Pss: +(\d+)", rollup)[1]) * 1024 / 1e6
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                total += _pss_mb(*children.read_text().split())
    return total


async def runs(trial):
    pupils, seconds = [await connect(trial.port, SCHOOL) for _ in range(PUPILS)], {}
    for number, pupil in enumerate(pupils):
        code = _LOOPER if number < LOOPERS else _EXAMPLE  # the loopers' Runs arrive first
        await pupil.ask("workshop")
        await insist(pupil, "save_draft", kind="bot", revision=0, text=f"{code}# {number}\n")

    async def run(number, pupil):
        began = time.monotonic()
        room = (await insist(pupil, "run", level="normal")).room
        await pupil.ask("watch", room=room)
        await pupil.until(room, lambda state: state.phase == "over")
        seconds[number] = time.monotonic() - began

    await trial.measure(during=trial.count_pupils(run(*each) for each in enumerate(pupils)))
    slowest = max(took for number, took in seconds.items() if number >= LOOPERS)
    trial.misses += ["too slow"] * (slowest >= MOST_RUN_SECONDS)
    return f"the last of the {PUPILS - LOOPERS} others had their result in {slowest:.1f} s"


async def burning_breed(trial):
    player, done = await connect(trial.port, SCHOOL), Counter()

    async def choose(room, ply):
        done["turns"] += 1
        return {"kind": "move"} if ply % 4 else spin(ply // 2)

    duels = [repeat(lambda: play_computer(player, "hard", choose, "burner")) for _ in range(40)]
    await trial.measure(*duels, during=trial.classmates())
    if not done:
        raise RuntimeError("no turn was played with the breed")
    return f"{done['turns']} turns with the breed"
