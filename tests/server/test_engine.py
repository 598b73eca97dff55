import asyncio
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from functools import partial

import pytest

from fowlplay_protocol.errors import Refusal
from fowlplay_server.clock import Clock
from fowlplay_server.duel import Game
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.jobs import ComputerTurn
from fowlplay_server.fairness.accounts import Accounts
from fowlplay_server.fairness.payer import Payer
from fowlplay_server.limits import Limits
from fowlplay_server.workers import engine
from fowlplay_server.workers.engine import PoolEngine
from fowlplay_server.workers.process_pool import JobFailed, ProcessPool, WorkerLost

START = Game().save()
unix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses Unix signals and priorities")


def workers():
    return [child for child in multiprocessing.active_children() if child.name == "computer"]


def turn(level, seed=0):
    return ComputerTurn(START, level, seed)


def is_imported(module, share):
    return module in sys.modules


@pytest.fixture
def pool():
    pool = PoolEngine(1)
    yield pool
    pool.close()
    assert workers() == []


async def test_a_worker_starts_on_first_need_and_chooses_as_the_server_would(pool):
    assert workers() == []
    for seed in range(5):
        assert await pool.choose(turn("easy", seed), None) == choose(START, "easy", seed)
    assert len(workers()) == 1


def test_a_worker_is_started_while_the_first_person_to_play_the_computer_thinks(tmp_path):
    from tests.support.in_memory import Server  # workers import this file, and must not get a game

    with closing(Server(tmp_path / "fowlplay.db")) as server:
        ann = server.player()
        ann.ok("create", game="duel")
        assert server.engine.started == []
        for _ in range(2):
            ann.ok("create", game="duel", options={"opponent": "computer"})
        assert (server.engine.started, server.engine.asked) == (["fowlplay_server.duel.room"], [])


async def test_a_worker_that_was_started_early_plays_the_turn(pool):
    pool.start_worker("fowlplay_server.duel.room")
    assert await pool.choose(partial(is_imported, "fowlplay_server.duel.room"), None)
    assert len(workers()) == 1


async def test_a_dead_worker_costs_no_turn_and_is_replaced(pool):
    await pool.choose(turn("easy"), None)
    [dead] = workers()
    dead.kill()
    for _ in range(2):
        assert await pool.choose(turn("normal"), None) in Game().legal_actions()
    [replacement] = workers()
    assert replacement.pid != dead.pid


async def test_closing_answers_the_turns_that_wait(pool):
    turns = [asyncio.create_task(pool.choose(turn("hard", seed), None)) for seed in range(3)]
    await asyncio.sleep(0)
    pool.close()
    assert all(answer in Game().legal_actions() for answer in await asyncio.gather(*turns))


async def test_an_error_in_thinking_reaches_the_caller(pool):
    with pytest.raises(ValueError, match="grandmaster"):
        await pool.choose(turn("grandmaster"), None)


async def test_the_coach_works_in_a_process_that_is_replaced_if_it_dies(pool):
    first = await pool.analyse(os.getpid, None)
    assert first != os.getpid() and workers() == []
    with pytest.raises(JobFailed, match="ValueError"):
        await pool.analyse(partial(int, "egg"), None)
    with pytest.raises(Refusal) as lost:
        await pool.analyse(partial(os._exit, 1), None)
    assert lost.value.code == "unavailable"
    assert await pool.analyse(partial(os.getpid), None) != first


def test_a_job_that_times_out_fails_alone_and_its_worker_is_ended():
    with closing(ProcessPool("computer", 2)) as pool:
        stuck = pool.threads.submit(pool.run, partial(time.sleep, 600), 0.01)
        other = pool.threads.submit(pool.run, partial(abs, -1))
        assert isinstance(stuck.exception(), WorkerLost)
        assert other.result() == 1
        assert len(workers()) == 1
    assert workers() == []


class Jobs:
    """Stands in for the workers. Each job is noted in `done`."""

    def __init__(self):
        self.done = []
        self.gate = threading.Event()  # holds back the coach while it is clear
        self.gate.set()
        self.accounts = Accounts(Limits(), Clock())

    def payer(self, address, player):
        return Payer(self.accounts, address, player)

    def run(self, job, timeout):
        if threading.current_thread().name.startswith("coach"):
            self.gate.wait()
        self.done.append(answer := job())
        return answer


@pytest.fixture
def jobs(monkeypatch, pool):
    monkeypatch.setattr(ProcessPool, "run", (jobs := Jobs()).run)
    yield jobs
    jobs.gate.set()


@pytest.mark.parametrize("address", ["school", "elsewhere"])
async def test_a_hogs_turns_wait_and_think_less_and_another_players_do_not(pool, jobs, address):
    def think(payer, name):
        return pool.choose(lambda share: (name, share), payer)

    hog, ann = jobs.payer("school", "hog"), jobs.payer(address, "ann")
    await asyncio.gather(*(think(hog, "hog") for _ in range(40)), think(ann, "ann"))
    assert jobs.done[1:4] == [("hog", 1 / 39), ("ann", 1), ("hog", 1 / 38)]
    assert len(jobs.done) == 41  # so none was worked out on the event loop


async def test_another_address_gets_all_its_hints_beside_forty_hard_duels(pool, jobs):
    hog, ann = jobs.payer("school", "hog"), jobs.payer("elsewhere", "ann")
    turns = asyncio.gather(*(pool.choose(float, hog) for _ in range(40)))
    assert [await pool.analyse(partial(int, n), ann) for n in range(16)] == list(range(16))
    await turns


async def test_a_class_shares_one_review_ahead_of_a_hog_who_asked_for_it_first(pool, jobs):
    hog, pupils = jobs.payer("school", "hog"), [jobs.payer("school", f"p{n}") for n in range(60)]
    asked = [pool.analyse(partial(str, page), hog) for page in [*range(20), "review"]]
    asked += [pool.analyse(partial(str, "review"), pupil) for pupil in pupils]
    assert (await asyncio.gather(*asked))[20:] == ["review"] * 61
    assert (jobs.done.index("review"), jobs.done.count("review")) == (2, 1)


async def test_a_stuck_coach_refuses_after_a_wait_and_holds_up_no_turn(pool, jobs, monkeypatch):
    jobs.gate.clear()
    stuck = asyncio.create_task(pool.analyse(int, None))
    await asyncio.sleep(0)
    monkeypatch.setattr(engine, "ANALYSIS_WAIT_SECONDS", 0)
    with pytest.raises(Refusal, match="busy"):
        await pool.analyse(str, None)
    assert await pool.choose(float, None) == 1
    monkeypatch.setattr(engine, "ANALYSIS_WAIT_SECONDS", 60)
    stuck.cancel()
    jobs.gate.set()
    assert await pool.analyse(str, None) == ""


@unix_only
async def test_a_worker_ignores_ctrl_c_and_gives_way_to_the_server(pool):
    await pool.choose(turn("easy"), None)
    [worker] = workers()
    os.kill(worker.pid, signal.SIGINT)
    await pool.choose(turn("easy"), None)
    assert workers() == [worker]
    ours = os.getpriority(os.PRIO_PROCESS, 0)
    assert os.getpriority(os.PRIO_PROCESS, worker.pid) == min(ours + 10, 19)


SERVER = """
import asyncio, sys
from fowlplay_server.workers.engine import PoolEngine
from fowlplay_server.duel import Game
from fowlplay_server.duel.jobs import ComputerTurn
pool = PoolEngine(1)
print(asyncio.run(pool.choose(ComputerTurn(Game().save(), "easy", 0), None)), flush=True)
sys.stdin.read()
"""


def test_workers_leave_silently_when_the_server_is_killed():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", SERVER], **pipes) as server:
        assert server.stdout.readline()
        server.kill()
        # Its children hold these pipes too, so the end of them means that all have gone.
        assert server.communicate(timeout=30) == (b"", b"")
