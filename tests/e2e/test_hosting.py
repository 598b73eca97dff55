"""Getting two people together: this machine's own server, and the plain sentences."""

import json
import socket
import time

import pytest

from tests.support.processes import PATIENCE, ServerProcess, run

pytestmark = pytest.mark.long

JOIN_LINE = r"\./fowlplay join (\S+)"


def one_sentence(done, status):
    assert (done.returncode, done.stdout) == (status, "")
    (line,) = done.stderr.splitlines()
    return line


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def eventually(condition):
    give_up_at = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < give_up_at
        time.sleep(0.05)


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken.getsockname()[1]


@pytest.mark.parametrize("part", ["the whole line", "the code"])
def test_two_terminals_of_one_user_with_no_flags_are_two_players(start, part):
    host = start("host")
    invite = host.expect(JOIN_LINE)[1]
    guest = start("join", invite if part == "the whole line" else invite[-8:].lower())

    name = guest.expect(r"You are (.+), in room")[1]
    guest.type("resign")

    assert (host.wait(), guest.wait()) == (0, 0)
    assert name.endswith(" 2")
    assert f"{name} resigned" in host.stdout


def test_a_host_whose_terminal_was_closed_gets_the_same_seat_back(start):
    host = start("host", "--name", "Ann")
    invite = host.expect(JOIN_LINE)[1]
    guest = start("join", invite, "--name", "Bob")
    guest.expect("Ann's turn")
    host.kill()
    guest.expect("Ann is away")

    start("join", invite).expect(r"Ann \(plain, you\)")

    guest.expect("Ann is back")


def test_clients_share_one_server_which_hosts_only_while_asked_and_exits_after_them(start, home):
    address = home / "local/address.json"
    players = [start("play"), start("play")]
    for player in players:
        player.expect("Your turn")
    first = json.loads(address.read_text())

    host = start("island", "host")
    port = int(host.expect(r"Listening on .*port (\d+)")[1])
    assert is_listening(port)
    host.type("quit")
    eventually(lambda: not is_listening(port))

    for player in players:
        player.type("move")
        player.expect("moves to 0,2")
    assert json.loads(address.read_text()) == first
    for player in players:
        player.type("quit")
    eventually(lambda: not address.exists())
    eventually(lambda: not is_listening(int(first["url"].rpartition(":")[2])))


def test_a_second_host_that_asks_for_another_address_is_refused(start):
    start("host").expect("Listening on 127.0.0.1")

    done = run("host", env={"FOWLPLAY_LISTEN": "127.0.0.2"})

    assert "already hosting on 127.0.0.1" in one_sentence(done, 1)


def test_hosting_on_a_named_server_starts_nothing_here(server, start, home):
    host = start("host", "--server", server.url)

    assert host.expect(JOIN_LINE)[1].startswith(f"127.0.0.1:{server.port}/")
    assert not (home / "local").exists()


def test_a_port_in_use_gets_one_sentence(busy_port, tmp_path):
    for command in (["serve", "--data", tmp_path], ["host"]):
        assert "already in use" in one_sentence(run(*command, "--port", busy_port), 1)


def test_a_host_whose_usual_port_is_in_use_takes_another(busy_port, start, home):
    (home / "local").mkdir(parents=True)
    (home / "local/port").write_text(str(busy_port))

    port = int(start("host").expect(r"\./fowlplay join \S+:(\d+)/")[1])

    assert port != busy_port
    assert is_listening(port)


def test_a_data_folder_takes_one_server(start, tmp_path):
    start(tmp_path, kind=ServerProcess)

    assert "Another server" in one_sentence(run("serve", "--port", 0, "--data", tmp_path), 1)


def test_an_unreachable_server_gets_one_sentence():
    with socket.socket() as bound_but_deaf:
        bound_but_deaf.bind(("127.0.0.1", 0))
        done = run("join", f"127.0.0.1:{bound_but_deaf.getsockname()[1]}/AAAABBBB")

    assert "no server is listening" in one_sentence(done, 1)


@pytest.mark.parametrize(
    ("code", "cause"), [("AAAABBBB", "no room AAAABBBB"), ("AAAABBB", "not a room code")]
)
def test_a_mistyped_code_gets_one_sentence(server, code, cause):
    assert cause in one_sentence(run("join", code, "--server", server.url), 2)
