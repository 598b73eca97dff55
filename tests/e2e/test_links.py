"""Links to rooms, `fowlplay web`, and the names under which a machine's own server answers."""

import asyncio
import json
import os
import socket
import stat
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from fowlplay_client.session.local_server import local_server
from fowlplay_client.session.qr import qr_lines
from tests.faults.rig import Rig, until
from tests.support.processes import FOWLPLAY, run

pytestmark = pytest.mark.long


def test_a_piped_host_prints_a_link_and_no_qr_code_and_commands_take_the_link(start):
    host = start("host", "--name", "Ann")
    link = host.expect(r"^  (http://127.0.0.1:\d+/#\w{8})$")[1]
    start("watch", f"{link}/screen").expect("Watching")
    guest = start("join", link, "--name", "Bob")
    guest.expect("Ann's turn")
    guest.type("resign")

    assert host.wait() == 0
    assert "█" not in host.stdout
    assert "Bob resigned" in run("replay", f"{link}/replay").stdout


@pytest.mark.parametrize(("lines", "typed"), [("50", b""), ("24", b"qr\n")])
async def test_plain_mode_draws_the_qr_code_at_once_or_when_asked(server, lines, typed):
    screen, terminal = os.openpty()
    os.set_blocking(screen, False)
    host = await asyncio.create_subprocess_exec(
        *(*FOWLPLAY, "island", "party", "--plain", "--server", server.url),
        stdin=asyncio.subprocess.PIPE,
        stdout=terminal,
        env=os.environ | {"TERM": "xterm", "LC_ALL": "C.UTF-8", "LINES": lines},
    )
    shown = bytearray()
    asyncio.get_running_loop().add_reader(screen, lambda: shown.extend(os.read(screen, 65_536)))
    try:
        host.stdin.write(typed + b"last\n")
        await until(lambda: b"is not a word" in shown)
    finally:
        asyncio.get_running_loop().remove_reader(screen)
        await host.communicate(b"quit\n")
        os.close(screen), os.close(terminal)
    text = shown.decode(errors="replace")
    assert ("Type qr" in text) == bool(typed)
    link = next(word for word in text.split() if word.startswith("http://"))
    assert all(f"\x1b[38;5;231m\x1b[48;5;16m{line}\x1b[0m" in text for line in qr_lines(link))


async def test_serve_prints_its_page_and_makes_links_only_of_a_page_and_a_real_room(tmp_path):
    async with Rig(tmp_path) as rig:
        server = await rig.server()
        server.process.expect(f"^play in a browser at http://127.0.0.1:{server.process.port}/$")
        wire = await rig.wire(server, "Ann")
        code = (await wire.ask("create", game="duel"))["room"]
        page = "https://barn.example/sub/"

        reply = await wire.ask("invite", room=code.lower(), page=page, key="ignored")
        assert reply["links"] == [f"{page}#{code}"]
        assert reply["qr"][0].startswith("11111110")
        for bad in ("javascript:x/", "http://a/#/", "http://a/\n", f"http://{'a' * 200}/"):
            assert (await wire.ask("invite", room=code, page=bad))["code"] == "bad_message"
        assert (await wire.ask("invite", room="AAAAAAAA", page=page))["code"] == "no_such_room"


async def test_webs_address_gets_the_pages_key_once_and_soon_and_that_is_not_the_secret(
    home, browser_log, tmp_path
):
    address = run("web").stdout.strip()
    await until(browser_log.exists)

    assert browser_log.read_text().strip() == address
    assert stat.S_IMODE((home / "local/page.json").stat().st_mode) == 0o600
    await asyncio.sleep(5)  # longer than it waits for a terminal
    assert (home / "local/address.json").exists()
    async with Rig(tmp_path) as rig:
        wire, ticket = await rig.wire(await local_server(), "Ann"), address.rpartition("/")[2]
        assert (await wire.ask("page_key", ticket="wröng"))["code"] == "not_allowed"
        key = (await wire.ask("page_key", ticket=ticket))["key"]
        assert key not in address
        assert (await wire.ask("page_key", ticket=ticket))["code"] == "not_allowed"
        assert (await wire.ask("load_breed", path="x.py", secret=key))["code"] == "not_allowed"

        ticket = run("web").stdout.strip().rpartition("/")[2]
        os.utime(home / "local/page-ticket", (0, 0))
        assert (await wire.ask("page_key", ticket=ticket))["code"] == "not_allowed"


async def test_web_on_a_named_server_starts_nothing_here(server, home, browser_log):
    address = run("web", "--server", server.url).stdout
    await until(browser_log.exists)

    assert address == browser_log.read_text() == f"http://127.0.0.1:{server.port}/\n"
    assert not (home / "local").exists()


async def test_a_busy_loopback_port_is_stood_in_for_and_stays_the_usual_one(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        (home / "local").mkdir(parents=True)
        (file := home / "local/loopback-port").write_text(usual := str(taken.getsockname()[1]))

        assert not (await local_server()).url.endswith(usual)
        assert file.read_text() == usual


def test_browsers_are_accepted_only_under_the_machines_own_names_and_programs_under_any(
    start, home
):
    start("play").expect("Your turn")
    port = urlsplit(json.loads((home / "local/address.json").read_text())["url"]).port

    def page_status(host, path="/"):
        (http := HTTPConnection("127.0.0.1", port)).request("GET", path, headers={"Host": host})
        with http.getresponse() as response:
            return response.status

    def socket_status(host, origin):
        with socket.create_connection(("127.0.0.1", port)) as sock:
            try:
                with connect(f"ws://{host}", sock=sock, origin=origin):
                    return 101
            except InvalidStatus as refused:
                return refused.response.status_code

    own = socket.gethostname()
    for name in (
        "127.0.0.1",
        "192.168.1.5",
        "[::1]",
        "localhost",
        own,
        f"{own.split('.')[0]}.local",
    ):
        host = f"{name}:{port}"
        assert (page_status(host), socket_status(host, f"http://{host}")) == (200, 101)
    for name in ("farm.test", "127.0.0.1.farm.test", "localhost.farm.test", f"{own}.farm.test"):
        host = f"{name}:{port}"
        assert (page_status(host), socket_status(host, f"http://{host}")) == (403, 403)
        assert (page_status(host, "/metrics"), page_status(host, "/healthz")) == (404, 200)
        assert socket_status(host, None) == 101
    assert socket_status(f"127.0.0.1:{port}", "http://farm.test") == 403
