"""`fowlplay loadtest` as an operator meets it."""

import json
import signal
import socket
import sys
import urllib.request

import pytest

from fowlplay_client.loadtest.player import NO_DESCRIPTORS
from fowlplay_client.loadtest.stats import Failure, Histogram, Plan, Stats
from fowlplay_client.loadtest.summary import summarise
from tests.node.wire import eventually
from tests.support.processes import ServerProcess, run

pytestmark = pytest.mark.long

on_unix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or ulimit")


@pytest.fixture
def serve(start, tmp_path):
    return lambda *flags: start(tmp_path / "data", *flags, kind=ServerProcess)


def metric(server, prefix):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{server.port}/metrics") as response:
        lines = response.read().decode().splitlines()
    return sum(float(line.split()[-1]) for line in lines if line.startswith(prefix))


def unfinished(server):
    rooms = 'fowlplay_rooms{game="duel",phase="%s"}'
    return metric(server, (rooms % "playing", rooms % "waiting"))


def test_it_uses_a_server_of_its_own_whatever_the_environment_says(home, tmp_path):
    (temp := tmp_path / "temp").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as real:
        settings = {
            "FOWLPLAY_SERVER": f"ws://127.0.0.1:{real.getsockname()[1]}",
            "FOWLPLAY_DATA": str(tmp_path / "real"),
            "TMPDIR": str(temp),
        }
        flags = ["--duels", 2, "--spectators", 3, "--seconds", 0.3, "--pace", 0, "--json"]
        done = run("loadtest", *flags, env=settings)

        real.setblocking(False)
        with pytest.raises(BlockingIOError):
            real.accept()

    summary = json.loads(done.stdout)
    assert (done.returncode, done.stderr, summary["errors"]) == (0, "", {})
    assert summary["connections"] == 7
    assert summary["server"].endswith("(throwaway)")
    for delays in (summary["latency_ms"], summary["spectator_latency_ms"]):
        assert 0 < delays["p50"] <= delays["p90"] <= delays["p99"] <= delays["max"]
    assert not any([home.exists(), (tmp_path / "real").exists(), *temp.iterdir()])


@on_unix
def test_ctrl_c_gives_the_summary_so_far_and_its_turns_were_really_stored(serve, start):
    server = serve("--no-limits", "--rooms", 3)  # enough only if finished duels are left
    flags = ["--duels", 1, "--seconds", 60, "--pace", 0, "--json"]
    test = start("--server", server.url, "loadtest", *flags)
    eventually(lambda: server.stderr.count(" opened") > 4)

    test.popen.send_signal(signal.SIGINT)

    assert (test.wait(), test.stderr) == (130, "")
    summary = json.loads(test.stdout)
    assert summary["interrupted"]
    assert summary["duels_finished"] > 0
    # Each duel was also created and joined, and the last one resigned.
    besides = 2 * (summary["duels_finished"] + 1) + 1
    assert metric(server, "fowlplay_updates_total") == summary["turns"] + besides
    assert unfinished(server) == 0


def test_it_names_the_limits_that_it_met_and_still_ends_its_duels(serve):
    server = serve("--rooms-per-address", 2, "--message-burst", 5, "--messages-per-second", 20)

    done = run("loadtest", "--server", server.url, "--duels", 3, "--seconds", 0.3, "--pace", 0)

    assert done.returncode == 1
    assert "1 limit_reached (rooms_per_address)" in done.stdout
    assert "limits (messages_per_second, rooms_per_address)" in done.stdout
    assert "Start the server with --no-limits." in done.stdout
    assert unfinished(server) == 0


@on_unix
def test_it_refuses_more_connections_than_it_has_descriptors_for(start):
    test = start("loadtest", "--duels", 50, under=["sh", "-c", 'ulimit -n 64; exec "$@"', "sh"])

    assert test.wait() == 2
    assert test.stderr.startswith("Too few file descriptors: 100 connections need 150")


def test_percentiles_are_right_to_one_percent():
    delays = Histogram()
    for ms in range(1, 1001):
        delays.add(ms / 1000)

    assert delays.percentiles_ms() == pytest.approx(
        {"p50": 500, "p90": 900, "p99": 990, "max": 1000}, 0.01
    )


def test_the_summary_says_when_the_figures_are_not_the_servers():
    def warnings(late=0.001, failures=(), **counts):
        stats = Stats(**{"turns": 100, "seconds": 10, "cpu_seconds": 1, **counts})
        stats.timer_lag.add(late)
        for failure in failures:
            stats.count(failure)
        return " ".join(summarise("", Plan(10, 0, 10, 1), stats)["warnings"])

    assert warnings() == ""
    assert "bottleneck: it used all of its core" in warnings(cpu_seconds=9.5)
    assert "bottleneck: its own timers ran 80 ms late" in warnings(late=0.08)
    assert "pace of 10.0 turns a second was not kept" in warnings(turns=50)
    assert "ran out of file descriptors" in warnings(failures=[Failure(NO_DESCRIPTORS)])
    assert "a higher --connections." in warnings(failures=[Failure("HTTP 503", "connections")])
