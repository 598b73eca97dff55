"""Times `fowlplay arena FOLDER` on a class of the manual's first bot, with its default flags."""

import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from fowlplay_sandbox.build import ensure_built

DOCS = Path(__file__).parents[2] / "docs/program"


def first_example(page):
    return re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)[0]


@click.command()
@click.option("--pupils", default=30)
@click.option("--breeds", default=0, help="How many of them also have the manual's ninja.")
@click.option("--loopers", default=0, help="How many of their bots loop for ever.")
def main(pupils, breeds, loopers):
    ensure_built()
    with TemporaryDirectory() as scratch:
        for number in range(pupils):
            (folder := Path(scratch, f"pupil{number}")).mkdir()
            bot = first_example("bots.md").replace("0.2", str(0.1 + number / pupils / 2))
            looper = "def choose(state):\n    while True: pass\n"
            (folder / "bot.py").write_text(looper if number >= pupils - loopers else bot)
            if number < breeds:
                breed = first_example("adding-a-breed.md").replace('"ninja"', f'"ninja{number}"')
                (folder / "breed.py").write_text(breed)
        start = time.monotonic()
        subprocess.run([sys.executable, "-m", "fowlplay_client", "arena", scratch], check=True)
        print(f"\n{pupils} pupils in {time.monotonic() - start:.0f} s")


if __name__ == "__main__":
    main()
