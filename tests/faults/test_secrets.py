"""What must never be seen."""

import hashlib
import json
import stat
from pathlib import Path
from signal import SIGTERM

import msgpack

from fowlplay_client import AddAnimal, Fire, Start
from tests.faults.rig import until


async def test_a_rival_a_late_spectator_and_the_history_get_no_token_route_or_seed(rig):
    server = await rig.server()
    ann, rival = await rig.client(server), await rig.wire(server, "Bob")
    island = await ann.create_island(steps=12, tick_ms=10_000, public=True, cats=[[3, 5], [4, 1]])
    duel = await ann.create_duel(public=True)
    alone = await ann.create_duel(opponent="computer", level="easy", public=True)
    route = "RDLURRLLDDUU"
    for room in (island, duel):
        await rival.ask("join", room=room.code)
    await island.act(AddAnimal("Duck", 0, 0, route))
    await island.act(Start())
    await duel.act(Fire())
    await alone.act(Fire())

    late = await rig.wire(server, "Cy")
    for wire in (rival, late):
        for room in (island, duel, alone):
            for request in ("watch", "peek", "history"):
                assert (await wire.ask(request, room=room.code, after=0))["type"] == "ok"
        assert (await wire.ask("list"))["rooms"]

    ((saved,),) = server.stored("SELECT saved FROM latest WHERE code = ?", alone.code)
    secrets = [ann.token, route[1:], str(msgpack.unpackb(saved)["seed"])]
    for wire, other in (rival, late), (late, rival):
        heard = repr([msgpack.unpackb(message) for message in wire.heard])
        assert "Duck" in heard and wire.welcome["token"] in heard
        assert not [secret for secret in [*secrets, other.welcome["token"]] if secret in heard]


async def test_a_token_is_in_its_owners_private_profile_and_nowhere_else(rig):
    server = await rig.server()
    relay = await server.relay()
    ann, bob = await rig.terminal_duel(relay, server)
    profile = ann.home / "profile.json"
    (token,) = (identity["token"] for identity in json.loads(profile.read_text())["identities"])
    relay.cut()
    await ann.sees("Connected again")
    ann.type("move")
    await until(lambda: bob.my_turn)
    clumsy = await rig.wire(server)
    for mistake in ({"protocol": 9}, {"protocol": "1"}, {"token": f"{token}x"}, {"token": [token]}):
        hello = {"protocol": 1, "name": "Ann", "token": token} | mistake
        assert (await clumsy.ask("hello", **hello))["type"] == "error"

    places = {"the URL and headers": relay.links[-1].request}
    for pid in (server.pid, ann.process.pid):
        places |= {path: path.read_bytes() for path in _arguments_and_environment(pid)}
    ann.type("quit")
    await ann.exit_status()
    await server.stop(SIGTERM)
    places |= {path: path.read_bytes() for path in rig.folder.rglob("*") if path.is_file()}
    places["the log"] = (server.process.stdout + server.process.stderr).encode()
    places["the terminal"] = ann.text.encode()

    assert [place for place, data in places.items() if token.encode() in data] == [profile]
    assert hashlib.sha256(token.encode()).digest() in places[server.data / "fowlplay.db"]
    assert places["the URL and headers"].startswith(b"GET / ")
    assert stat.S_IMODE(profile.stat().st_mode) == 0o600


def _arguments_and_environment(pid):
    return [Path(f"/proc/{pid}/{name}") for name in ("cmdline", "environ")]
