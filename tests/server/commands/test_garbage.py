import subprocess
import sys

SCRIPT = """
import asyncio, gc, weakref
from fowlplay_server.commands import garbage

class Knot:
    def __init__(self):
        self.me = self

async def main():
    garbage._YOUNG_SECONDS = 0
    gone = 0
    garbage.collect_on_a_timer(lambda: garbage.Counts(5000, gone))

    async def is_collected(knot):
        for _ in range(5):
            await asyncio.sleep(0)
        return knot() is None

    old = Knot()
    print(await is_collected(weakref.ref(Knot())))
    knot, old = weakref.ref(old), None
    gone = 4999
    print(await is_collected(knot))
    gone = 5000
    print(await is_collected(knot))

asyncio.run(main())
"""


def test_young_cycles_go_at_once_and_old_ones_when_as_much_has_gone_as_is_left():
    """In a process of its own, since it takes the collector over."""
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True
    )

    assert done.stdout.split() == ["True", "False", "True"]
