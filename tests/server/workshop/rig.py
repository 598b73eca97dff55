"""An in-memory server with the workshop on. Code runs in the real sandbox, in this process."""

import base64

import msgpack

from tests.support.in_memory import ScriptedEngine, Server
from tests.support.own_breeds import forget_breeds

TALKER = """\
def choose(state):
    print("{word}")
    return state.legal[state.ply * 7 % 11 % len(state.legal)]
"""
CRASHER = "def choose(state):\n    return 1 / 0\n"
GIANT = """\
from fowlplay_server.duel import Chicken

class Giant(Chicken):
    breed = "giant"
    description = "Too strong."
    max_hp = damage = 100
"""


class _RealEngine(ScriptedEngine):
    async def choose(self, job, payer):
        return job(0)

    async def run_code(self, job, lane, payer, author):
        if self._paused and lane == "bots":
            await self._paused.wait()
        return job()


class WorkshopServer(Server):
    def _start(self):
        self.engine = _RealEngine()
        forget_breeds()  # as its workers are new
        super()._start()
        self.service.context.has_workshop = lambda: True

    def pupil(self, name, **drafts):
        pupil = self.player(name)
        save(pupil, **drafts)
        return pupil


def save(pupil, **drafts):
    for kind, text in drafts.items():
        revision = pupil.ok("workshop")[kind]["revision"]
        pupil.ok("save_draft", kind=kind, text=text, revision=revision)


def packed(main="bot.py", **files):
    files = {f"{name}.py": text.encode() for name, text in files.items()}
    return base64.b64encode(msgpack.packb({"main": main, "files": files})).decode()


def said(reader, room):
    """Returns the distinct lines of a duel's output that this player gets."""
    lines, after = set(), 0
    while after is not None:
        page = reader.ok("output", room=room, after=after)
        lines.update(*(each.get("text", "").splitlines() for each in page["outputs"]))
        after = page["next"]
    return lines
