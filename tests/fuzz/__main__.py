"""Coverage-guided fuzzing with atheris, which is not among the project's dependencies.

    python -m tests.fuzz {decoder,session,moves} [libFuzzer's flags, or a finding to replay]

Findings are written to the system's temporary folder. Each becomes an ordinary test.
"""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

import atheris
import msgpack

with atheris.instrument_imports(["fowlplay_protocol", "fowlplay_server", "fowlplay_client"]):
    from tests.fuzz import targets
    from tests.support.in_memory import Server, open_island, start_duel

from tests.support.scripts import MOVES

CASTS = [["Duck", "Mouse", "Turtle"], ["Lulu", "Mr. Pig"], ["Dud"], ["1", "Moves", "Zo\u00eb"]]
STEPS = [4, 1, 2, 3]
SHEETS = [b"Name,Moves,Note\nDuck,DDDD,a\nMouse,RRUL,b\nTurtle,URRR,c", b"Lulu;Mr. Pig\nD;U\nL;R"]


def decoder(folder):
    with closing(Server(folder / "seeds.db")) as server:
        ann, _, room = start_duel(server)
        ann.act(room, "fire")
        open_island(ann)
    return targets.check_decoder, map(msgpack.packb, targets.GOOD_REQUESTS + ann.received)


def session(folder):
    def check(data):
        nonlocal server
        if len(server.connections) > 150:  # well before any limit on rooms or players
            server.close()
            server.path.unlink()
            server = Server(server.path)
        targets.check_frame(server, data)

    server = Server(folder / "session.db")
    return check, map(msgpack.packb, targets.GOOD_REQUESTS)


def moves(folder):
    def check(data):
        """The first byte picks the animals and the number of steps."""
        pick = data[0] if data else 0
        targets.check_moves_file(data[1:], CASTS[pick % 4], STEPS[pick // 4 % 4])

    files = [*SHEETS, *(path.read_bytes() for path in sorted(MOVES.iterdir()))]
    return check, (bytes([pick]) + file for file in files for pick in (0, 9))


def main():
    known = {target.__name__: target for target in (decoder, session, moves)}
    if len(sys.argv) < 2 or sys.argv[1] not in known:
        sys.exit(__doc__)
    name, *flags = sys.argv[1:]
    folder = Path(tempfile.mkdtemp(prefix="fowlplay-fuzz-"))  # libFuzzer never returns to tidy up
    check, seeds = known[name](folder)
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    bounds = ["-max_total_time=90", "-max_len=2048", "-timeout=5", f"-artifact_prefix={folder}/"]
    replaying = any(not flag.startswith("-") for flag in flags)
    atheris.Setup([name, *bounds, *flags, *([] if replaying else [str(corpus)])], check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
