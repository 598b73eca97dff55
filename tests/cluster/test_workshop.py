"""The workshop works through any node, and entered code outlives the node that took it."""

import io
import random
import zipfile

import pytest

from fowlplay_client import Start
from fowlplay_protocol.programs import Program
from tests.faults.rig import until
from tests.server.workshop.rig import TALKER

pytestmark = pytest.mark.long


async def test_entries_and_runs_reach_a_tournament_on_another_node(cluster):
    first, second = await cluster.process("--workshop"), await cluster.process("--workshop")
    opener = await cluster.wire(first, "Host")
    options = {"pause_seconds": 3, "rounds": 2}
    code = (await opener.ask("create", game="tournament", options=options))["room"]
    teacher = await cluster.client(second, "", token=opener.welcome["token"])
    host, ann = await teacher.join(code), await cluster.client(second, "Ann")
    files = {"bot.py": TALKER.format(word="Ivy").encode(), "data": random.randbytes(200_000)}
    assert not (await teacher.workshop().enter_for(code, "Ivy", Program("bot.py", files))).fault
    await ann.workshop().save("bot", TALKER.format(word="Ann") + "#é\n" * 8000, 0)
    assert not (await ann.workshop().enter(code)).fault

    elsewhere = await cluster.client(first, "", token=ann.token)
    waits = await ann.watch((await elsewhere.workshop().run(by_hand=True)).room)
    await ann.workshop().run(by_hand=True)
    await until(lambda: waits.state.phase == "over")
    ran = await ann.watch((await elsewhere.workshop().run(tournament=code, rival="Ivy")).room)
    await until(lambda: ran.state.phase == "over")
    assert {each.text for each in await ann.workshop().output(ran.code)} == {"Ann\n"}
    archive = zipfile.ZipFile(io.BytesIO(await teacher.workshop().entries(code)))
    assert archive.read("Ivy/data") == files["data"]

    await host.act(Start())
    await until(lambda: host.state.round == 1)
    first.process.popen.kill()
    await until(lambda: host.state.phase == "over")
    (last,) = host.state.pairings
    assert last.result.reason not in ("crashed", "no_show", "stopped", "server_error")
    assert {each.text for each in await teacher.workshop().output(last.room)} == {"Ann\n", "Ivy\n"}
