"""`fowlplay serve` as its operator meets it."""

import asyncio
import sqlite3
import sys
import urllib.request
from contextlib import AsyncExitStack, closing, suppress
from http.client import HTTPConnection
from urllib.error import HTTPError

import msgpack
import pytest
import trustme
from prometheus_client.parser import text_string_to_metric_families
from websockets.asyncio.client import connect as open_socket
from websockets.exceptions import ConnectionClosed, InvalidStatus

from fowlplay_client import Move, Refusal, Turn, Unreachable, connect
from tests.support.processes import ServerProcess, run

pytestmark = pytest.mark.long


@pytest.fixture
def serve(start, tmp_path):
    return lambda *flags, **options: start(tmp_path / "data", *flags, kind=ServerProcess, **options)


def get(server, path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(f"http://127.0.0.1:{server.port}{path}") as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        return error.code, error.read().decode()


def socket(server, **options):
    return open_socket(server.url, proxy=None, **options)


async def closing_of(socket):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            await socket.recv()
    return closed.value.rcvd


async def test_clients_verify_the_certificate_and_can_trust_a_given_authority(serve, tmp_path):
    authority, ca, pem = trustme.CA(), tmp_path / "ca.pem", tmp_path / "server.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    server = serve("--tls-cert", pem, "--tls-key", pem)

    assert server.url.startswith("wss://")
    for url, ca_file in [(server.url, None), (f"wss://localhost:{server.port}", ca)]:
        with pytest.raises(Unreachable, match="certificate is not trusted"):
            async with connect(url, "Ann", ca_file=ca_file):
                pass
    played = run("play", "--server", server.url, "--ca-file", ca, input="move\nresign\n")
    assert "moves to 0,2" in played.stdout


def test_a_file_that_is_no_certificate_is_bad_input(tmp_path):
    (pem := tmp_path / "notes.txt").write_text("not one")

    done = run("serve", "--port", 0, "--tls-cert", pem, "--tls-key", pem)

    assert done.returncode == 2
    assert "not a PEM certificate" in done.stderr


async def test_flags_come_from_the_environment_too_and_web_pages_need_to_be_allowed(serve):
    settings = {"FOWLPLAY_ALLOW_ORIGIN": "https://a.example,https://b.example"}
    server = serve("--away-seconds", 7, env={**settings, "FOWLPLAY_NAME_LENGTH": "9"})

    async with connect(server.url, "Ann") as ann, socket(server, origin="https://b.example"):
        limits = (await ann.info()).limits
    with pytest.raises(InvalidStatus, match="403"):
        await socket(server, origin="https://c.example")

    assert (limits["away_seconds"], limits["name_length"]) == (7, 9)


async def test_metrics_count_what_happened_and_logs_name_no_text_of_a_player(serve):
    server = serve()
    async with connect(server.url, "Ann") as ann, connect(server.url, "Bob") as bob:
        duel = await ann.create_duel(seat=1)
        rival = await bob.join(duel.code)
        with pytest.raises(Refusal):
            await rival.act(Turn("right"))
        await rival.act(Move())

        status, text = get(server, "/metrics")

    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert status == 200
    assert samples["fowlplay_connections",] == 2
    assert samples["fowlplay_rooms", "duel", "playing"] == 1
    assert samples["fowlplay_updates_total",] == 3
    assert samples["fowlplay_replies_total", "illegal_action"] == 1
    assert f"room {duel.code} opened" in server.stderr
    assert not any(secret in text + server.stderr for secret in ("Ann", ann.token))


async def test_health_follows_whether_the_database_can_be_written(serve):
    server = serve()
    with closing(sqlite3.connect(server.data / "fowlplay.db", isolation_level=None)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        status, text = get(server, "/healthz")

    assert (status, text) == (503, "The database cannot be written: database is locked.\n")
    while get(server, "/healthz") != (200, "ok\n"):
        await asyncio.sleep(0.1)


async def test_metrics_go_through_a_proxy_only_to_the_networks_that_are_named(serve):
    server = serve("--trusted-proxy", "127.0.0.1", "--metrics-from", "10.1.0.0/16,2001:db8::1")

    def status(caller):
        with closing(HTTPConnection("127.0.0.1", server.port)) as http:
            http.request("GET", "/metrics", headers={"X-Forwarded-For": caller})
            return http.getresponse().status

    callers = "10.1.2.3", "2001:db8::1", "10.2.0.1", "127.0.0.1"
    assert [*map(status, callers)] == [200, 200, 404, 404]


async def test_connections_are_counted_by_the_address_that_a_trusted_proxy_gives(serve):
    limits = ["--connections-per-address", 2, "--connections", 5]
    server = serve("--trusted-proxy", "127.0.0.1", *limits)

    async with AsyncExitStack() as sockets:

        async def refusal(address):
            opening = socket(server, additional_headers={"X-Forwarded-For": address})
            try:
                await sockets.enter_async_context(opening)
            except InvalidStatus as refused:
                return refused.response.status_code, refused.response.body.decode().split()[-1]

        answers = [await refusal(f"198.51.100.{host}") for host in (1, 1, 1, 2, 2, 3, 4)]

    assert answers[:3] == [None, None, (429, "(connections_per_address).")]
    assert answers[3:] == [None, None, None, (503, "(connections).")]


async def test_a_strangers_header_buys_nothing_and_a_closed_connection_frees_its_place(serve):
    server = serve("--connections-per-address", 1)

    async with socket(server, additional_headers={"X-Forwarded-For": "198.51.100.1"}):
        with pytest.raises(Unreachable, match="at most 1 connections from one address"):
            async with connect(server.url, "Bob"):
                pass

    async with connect(server.url, "Bob") as bob:
        assert bob.name == "Bob"


@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
async def test_a_crowd_larger_than_the_limit_on_open_files_is_told_that_the_server_is_full(serve):
    server = serve(under=["sh", "-c", 'ulimit -n 80; exec "$@"', "sh"])

    async with AsyncExitStack() as stack:
        joining = (stack.enter_async_context(connect(server.url, "Pupil")) for _ in range(150))
        outcomes = await asyncio.gather(*joining, return_exceptions=True)
        refusals = [str(each) for each in outcomes if isinstance(each, Exception)]
        pupil = next(each for each in outcomes if not isinstance(each, Exception))

        assert len(refusals) == 110
        assert all("is full: its system allows it 40 connections" in each for each in refusals)
        duel = await pupil.create_duel(opponent="computer", level="hard", seat=1)
        async for _ in duel.updates():  # the computer's process still has files to start with
            if duel.my_turn:
                break
        assert 'fowlplay_dropped_total{limit="open_files"} 110' in get(server, "/metrics")[1]

    assert server.stderr.count("the limit on open files leaves room for only 40") == 1
    assert server.stderr.count("could not accept") <= 1
    async with connect(server.url, "Late") as late:
        assert late.name == "Late"


async def test_a_classroom_of_sixty_behind_one_address_meets_no_limit(serve):
    server = serve()

    async with AsyncExitStack() as stack:
        joining = (stack.enter_async_context(connect(server.url, "Pupil")) for _ in range(60))
        pupils = await asyncio.gather(*joining)
        island = await pupils[0].create_island()
        await asyncio.gather(*(pupil.join(island.code) for pupil in pupils))
        await asyncio.gather(*(pupil.create_duel() for pupil in pupils))

        assert len(set((await pupils[0].watch(island.code)).state.members)) == 60


async def test_the_mute_the_oversized_and_the_flooding_are_told_which_limit_they_passed(serve):
    server = serve("--hello-seconds", 1, "--message-burst", 2, "--messages-per-second", 1)
    async with (
        socket(server) as mute,
        socket(server) as large,
        socket(server) as flood,
        socket(server) as pinger,
    ):
        for _ in range(30):
            with suppress(ConnectionClosed):
                await pinger.ping()
        await large.send(bytes(20_000))
        for id in range(30):
            await flood.send(msgpack.packb({"type": "hello", "id": id, "protocol": 1, "name": "F"}))

        assert "16384 bytes" in (await closing_of(large)).reason
        assert "messages_per_second" in (await closing_of(flood)).reason
        assert "messages_per_second" in (await closing_of(pinger)).reason
        assert "hello_seconds" in (await closing_of(mute)).reason


async def test_a_backup_taken_while_serving_restores_the_game(serve, start, tmp_path):
    server = serve()
    async with connect(server.url, "Ann") as ann:
        island = await ann.create_island()
        (tmp_path / "restored").mkdir()
        assert (
            run("backup", tmp_path / "restored/fowlplay.db", "--data", server.data).returncode == 0
        )

    restored = start(tmp_path / "restored", kind=ServerProcess)

    async with connect(restored.url, "Ann", token=ann.token) as again:
        assert (await again.join(island.code)).state == island.state


def test_a_damaged_database_gets_one_sentence(tmp_path):
    (tmp_path / "fowlplay.db").write_text("not a database " * 99)

    done = run("serve", "--port", 0, "--data", tmp_path)

    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "is damaged" in done.stderr


async def test_the_address_of_a_proxy_is_banned_only_by_force(serve):
    server = serve()
    async with socket(server, additional_headers={"X-Forwarded-For": "198.51.100.1"}):
        pass
    ban = "ban", "--data", server.data

    refused = run(*ban, "127.0.0.1")

    assert refused.returncode == 2 and "--trusted-proxy 127.0.0.1" in refused.stderr
    assert run(*ban).stdout == "Nobody is banned.\n"
    assert run(*ban, "198.51.100.1").returncode == run(*ban, "127.0.0.1", "--force").returncode == 0


async def test_a_ban_drops_a_player_from_a_running_server_until_it_is_lifted(serve):
    server = serve()

    async def ban(*arguments):
        return await asyncio.to_thread(run, "ban", "--data", server.data, *arguments)

    async with connect(server.url, "Mallory") as mallory:
        island = await mallory.watch()
        done = await asyncio.gather(ban("mallory"), ban("Nobody"))
        with pytest.raises(Refusal, match="banned you"):
            async for _ in island.news():
                pass
    assert [each.returncode for each in done] == [0, 2]

    await asyncio.gather(ban("--lift", mallory.player), ban("127.0.0.1"))
    with pytest.raises(Refusal, match="banned you"):
        async with connect(server.url, "Innocent"):
            pass
    await ban("--lift", "127.0.0.1")
    async with connect(server.url, "", token=mallory.token) as again:
        assert again.name == "Mallory"
