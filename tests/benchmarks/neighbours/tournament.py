"""The case in which a folder of 128 bots plays a tournament, through `fowlplay bot`."""

import asyncio
import os
import re
import tempfile
import time
from pathlib import Path

from tests.support.processes import FOWLPLAY

from .client import connect

BOTS = 128
MOST_SECONDS = 120
_PAGE = Path(__file__).parents[3] / "docs/program/bots.md"


async def bots(trial):
    example = re.search(r"```python\n(.*?)```", _PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]
    host = await connect(trial.port)
    room = (await host.ask("create", game="tournament")).room
    with tempfile.TemporaryDirectory(prefix="fowlplay-bots-") as folder:
        for number in range(BOTS):
            Path(folder, f"bot{number}.py").write_text(example)
        began = time.monotonic()
        command = await asyncio.create_subprocess_exec(
            *(*FOWLPLAY, "bot", folder, f"127.0.0.1:{trial.port}/{room}"),
            env=os.environ | {"FOWLPLAY_HOME": folder},
            stdout=asyncio.subprocess.DEVNULL,
        )
        try:
            await host.until(room, lambda state: len(state.standings) == BOTS)
            started = time.monotonic()
            await host.ask("act", room=room, action={"kind": "start"})
            await trial.measure(during=host.until(room, lambda state: state.phase == "over"))
            seconds = time.monotonic() - started
            await command.wait()
        finally:
            if command.returncode is None:
                command.kill()
        failed = len(list(Path(folder).glob("*.errors.txt")))
    trial.misses += ["too slow"] * (seconds >= MOST_SECONDS) + ["a bot failed"] * bool(failed)
    return (
        f"{BOTS} bots entered in {started - began:.0f} s, and played"
        f" {host.states[room].round} rounds in {seconds:.0f} s"
    )
