"""Hosting across the internet: through the stand-in for cloudflared, and behind Caddy."""

import asyncio
import json
import os
import re
import shlex
import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPSConnection
from pathlib import Path
from signal import SIGKILL
from urllib.parse import urlsplit

import pytest

from fowlplay_client import Invite, Refusal, Resign, connect
from fowlplay_client.session.local_server import _running, local_folder, local_server
from fowlplay_server.commands import tunnel
from tests.e2e.test_hosting import eventually, is_listening, one_sentence
from tests.faults.rig import until
from tests.support import engines
from tests.support.cloudflared import authority, is_connected
from tests.support.processes import Process, ServerProcess, run

pytestmark = pytest.mark.long

LINK = r"https://localhost:\d+/#\w+"


def is_up(link):
    return is_listening(urlsplit(link).port)


def status_of(link, path, folder):
    trust = ssl.create_default_context(cafile=authority(folder))
    server = HTTPSConnection(urlsplit(link).netloc, context=trust, timeout=10)
    server.request("GET", path, headers={"X-Forwarded-For": "127.0.0.1"})
    with server.getresponse() as response:
        return response.status


def friend(link, folder, token=None):
    return connect(Invite.parse(link).server, "Bob", token=token, ca_file=authority(folder))


async def kill_server(home):
    address = json.loads((home / "local/address.json").read_text())
    os.kill(address["pid"], SIGKILL)
    return address["pid"]


@pytest.mark.parametrize("command", ["host", "tournament host", "island host", "island party"])
def test_one_command_gives_a_link_and_the_tunnel_ends_with_the_hosting(
    start, home, cloudflared, command
):
    host = start(*command.split(), "--internet")
    link = host.expect(LINK)[0]

    assert "passes through Cloudflare" in host.stdout
    assert status_of(link, "/", cloudflared) == 200
    assert not (home / "local/port").exists()
    host.type("quit", "yes")
    eventually(lambda: not is_up(link))


def test_web_prints_the_link(cloudflared, browser_log):
    link = re.search(r"https://\S+", run("web", "--internet").stdout)[0]
    assert status_of(link, "/", cloudflared) == 200

    run("web")
    eventually(lambda: not is_up(link))


async def test_a_visitor_never_counts_as_this_machine(start, home, cloudflared):
    link = start("host", "--internet").expect(LINK)[0]
    code, secret = Invite.parse(link).code, (await local_server()).secret

    assert status_of(link, "/metrics", cloudflared) == 404
    async with friend(link, cloudflared) as bob:
        for asked in (bob.share(code, secret), bob.load_breed(Path("x.py"), secret)):
            with pytest.raises(Refusal, match="Only this machine's own player"):
                await asked
        page = link.partition("#")[0]
        assert (await bob.invitation(code, page)).notes == []


async def test_the_link_outlasts_a_killed_server(start, home, cloudflared):
    host = start("host", "--internet", "--name", "Ann")
    link = host.expect(LINK)[0]
    async with friend(link, cloudflared) as bob:
        room = await bob.join(Invite.parse(link).code)
        await kill_server(home)
        await until(lambda: not room.connected)
        await room.act(Resign())
        await asyncio.to_thread(host.expect, "resign")


def test_a_killed_keeper_takes_cloudflared_with_it_and_the_host_gets_the_new_link(
    start, cloudflared
):
    host = start("host", "--internet")
    link = host.expect(LINK)[0]
    status = Path(f"/proc/{(cloudflared / 'pid').read_text()}/status").read_text()

    os.kill(int(re.search(r"PPid:\s+(\d+)", status)[1]), SIGKILL)

    eventually(lambda: not is_up(link))
    new = host.expect(f"link has changed.*({LINK})")[1]
    assert status_of(new, "/", cloudflared) == 200


def test_a_tunnel_whose_server_does_not_come_back_ends(cloudflared, tmp_path):
    (lease := tmp_path / "tunnel.lease").touch()
    with ThreadPoolExecutor() as threads:
        keeping = threads.submit(tunnel.keep, tmp_path, "cloudflared", engines.free_port(), 2)
        eventually(lambda: lease.touch() or (tmp_path / "tunnel.json").exists())
        link = json.loads((tmp_path / "tunnel.json").read_text())["page"]
        assert is_up(link)
        keeping.result(20)
    eventually(lambda: not is_up(link))


def test_a_tunnel_that_cannot_connect_is_given_up_with_the_cause(
    cloudflared, tmp_path, monkeypatch
):
    monkeypatch.setattr(tunnel, "_OPENING_SECONDS", 3)
    (cloudflared / "blocked").touch()
    (tmp_path / "tunnel.lease").touch()

    tunnel.keep(tmp_path, "cloudflared", engines.free_port())

    assert "port 7844: Failed to dial" in tunnel.Tunnel(tmp_path).renew().problem


def test_a_missing_or_failing_cloudflared_gets_one_sentence_and_can_be_tried_again(
    start, cloudflared, tmp_path
):
    missing = run("host", "--internet", env={"PATH": str(tmp_path / "nothing")})
    assert "brew install cloudflared" in one_sentence(missing, 1)
    eventually(lambda: not (tmp_path / "home/local/address.json").exists())

    (cloudflared / "offline").touch()
    assert "no such host" in one_sentence(run("host", "--internet"), 1)

    (cloudflared / "offline").unlink()
    start("host", "--internet").expect(LINK)


async def test_a_slow_duel_stays_reachable_with_nobody_there_and_after_a_reboot(home, cloudflared):
    local = await local_server()
    async with connect(local.url, "Ann") as ann:
        code = (await ann.create_duel(days=3)).code
        shared = await ann.share(code, local.secret, tunnel="cloudflared")
        assert "must be on" in " ".join(shared.notes)
    link = f"{shared.pages[0]}#{code}"
    await asyncio.sleep(6)  # longer than the server waits for a terminal
    async with friend(link, cloudflared) as bob:
        await bob.join(code)

    await kill_server(home)
    for name in ("tunnel.lease", "tunnel.json"):
        (home / "local" / name).unlink()
    await until(lambda: not is_up(link))
    local = await local_server()
    await until((home / "local/tunnel.json").exists)  # with nobody asking

    async with connect(local.url, "Ann", token=ann.token) as ann:
        shared = await ann.share(code, local.secret)
    assert "link has changed" in shared.notes[0]
    async with friend(link := f"{shared.pages[0]}#{code}", cloudflared, bob.token) as bob:
        await (await bob.join(code)).act(Resign())
    await until(lambda: not is_up(link))


async def test_a_slow_duel_is_not_charged_while_its_tunnel_is_cut_off(cloudflared):
    local = await local_server()
    async with connect(local.url, "Ann") as ann:
        code = (await ann.create_duel(days=1)).code
        shared = await ann.share(code, local.secret, tunnel="cloudflared")
        before = (await ann.join(code)).state.due

        (cloudflared / "offline").touch()
        await asyncio.sleep(8)
        with pytest.raises(Refusal, match="Is this machine online"):
            await ann.share(code, local.secret)
        assert (await ann.join(code)).state.due > before + 4

        (cloudflared / "offline").unlink()
        await until(lambda: shared.pages[0] in (local_folder() / "tunnel.json").read_text())


async def test_nobody_is_charged_while_a_restarted_server_cannot_reopen_its_port(home):
    local = await local_server()
    async with connect(local.url, "Ann") as ann:
        code = (await ann.create_duel(seat=0, clock={"initial": 10, "increment": 0})).code
        port = (await ann.share(code, local.secret, 0, "127.0.0.1")).port
        async with connect(f"ws://127.0.0.1:{port}", "Bob") as bob:
            await bob.join(code)
            await kill_server(home)
    await until(lambda: not is_listening(port) and _running(local_folder()) is None)

    with socket.create_server(("127.0.0.1", port)):
        async with connect((await local_server()).url, "Ann", token=ann.token) as ann:
            room = await ann.join(code)
            await asyncio.sleep(12)
            assert room.state.phase == "playing"
    await until(lambda: is_listening(port))


def test_links_carry_a_tunnel_of_your_own(start):
    host = start("host", "--port", 0, "--public-url", "HTTPS://Barn.example:443/games")

    host.expect(r"Your tunnel has to lead to port \d+")
    host.expect(r"join wss://barn.example/games/\w+$")
    host.expect(r"https://barn.example/games/#\w+$")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("host --public-url ftp://barn", "takes a page's address"),
        ("host --internet --public-url barn.example", "leave out --public-url"),
        ("web --internet --server 127.0.0.1", "this machine's own server"),
        ("island party --alone --internet", "does not go with --alone"),
    ],
)
def test_flags_that_cannot_work_are_refused(flags, cause):
    assert cause in one_sentence(run(*flags.split()), 2)


def test_the_manuals_caddy_recipe_serves_a_duel(start, start_engine, tmp_path):
    """Its commands run as written, but on free ports, in a folder and with a local authority."""
    caddy = start_engine(lambda: engines.find("caddy", package="caddy"))
    manual = (Path(__file__).parents[2] / "docs/host/server.md").read_text(encoding="utf-8")
    https, port = engines.free_port(), engines.free_port()
    recipe = manual.partition("```sh\n")[2].partition("```")[0]
    recipe = recipe.replace("barn.example", f"localhost:{https}").replace("8765", str(port))
    install, configure, reload, serve = recipe.replace("sudo ", "").splitlines()
    assert (install, reload) == ("apt install caddy", "systemctl reload caddy")

    subprocess.run(configure.replace("/etc/caddy/", ""), shell=True, cwd=tmp_path, check=True)
    local = "admin off", "skip_install_trust", "auto_https disable_redirects"
    here = "default_bind 127.0.0.1", f"storage file_system {tmp_path}"
    file = tmp_path / "Caddyfile"
    file.write_text("\n".join(["{", *local, *here, "}", file.read_text()]))
    folders = dict.fromkeys(["XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(tmp_path))
    start("run", kind=Process, program=[caddy], cwd=tmp_path, env=folders)
    server = start(tmp_path / "data", *shlex.split(serve)[2:], kind=ServerProcess, port=port)
    eventually(lambda: is_connected(tmp_path, https))

    host = start("host", "--server", server.url, "--name", "Ann")
    link = host.expect(LINK)[0]
    assert status_of(link, "/", tmp_path) == 200
    start("join", link, "--name", "Bob", "--ca-file", authority(tmp_path)).type("resign")
    host.expect("Bob")
