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
from fowlplay_server.duel import Game
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.room import ComputerTurn
from fowlplay_server.engine import ANALYSES_PER_WORKER, TURNS_PER_WORKER, PoolEngine
from fowlplay_server.process_pool import JobFailed, ProcessPool, WorkerLost

START = Game().save()
unix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses Unix signals and priorities")


def workers():
    return [child for child in multiprocessing.active_children() if child.name == "computer"]


def turn(level, seed=0):
    return ComputerTurn(START, level, seed)


@pytest.fixture
def pool():
    pool = PoolEngine(1)
    yield pool
    pool.close()
    assert workers() == []


async def test_a_worker_starts_on_first_need_and_chooses_as_the_server_would(pool):
    assert workers() == []
    for seed in range(5):
        assert await pool.choose(turn("easy", seed)) == choose(START, "easy", seed)
    assert len(workers()) == 1


async def test_a_dead_worker_costs_no_turn_and_is_replaced(pool):
    await pool.choose(turn("easy"))
    [dead] = workers()
    dead.kill()
    for _ in range(2):
        assert await pool.choose(turn("normal")) in Game().legal_actions()
    [replacement] = workers()
    assert replacement.pid != dead.pid


async def test_a_busy_pool_thinks_less_and_its_queue_is_bounded(pool, monkeypatch):
    shares = []
    gate = threading.Event()

    def run(pool, job, timeout):
        gate.wait()
        shares.append(job.args[0])
        return "from a worker"

    monkeypatch.setattr(ProcessPool, "run", run)
    turns = [asyncio.create_task(pool.choose(turn("hard", seed))) for seed in range(40)]
    await asyncio.sleep(0)
    gate.set()
    answers = await asyncio.gather(*turns)
    assert answers.count("from a worker") == TURNS_PER_WORKER
    assert all(answer in Game().legal_actions() for answer in answers[len(shares) :])
    assert min(shares) < 1 / 10


async def test_closing_answers_the_turns_that_wait(pool):
    turns = [asyncio.create_task(pool.choose(turn("hard", seed))) for seed in range(3)]
    await asyncio.sleep(0)
    pool.close()
    assert all(answer in Game().legal_actions() for answer in await asyncio.gather(*turns))


async def test_an_error_in_thinking_reaches_the_caller(pool):
    with pytest.raises(ValueError, match="grandmaster"):
        await pool.choose(turn("grandmaster"))


async def test_the_coach_works_in_a_process_that_is_replaced_if_it_dies(pool):
    first = await pool.analyse(os.getpid)
    assert first != os.getpid() and workers() == []
    with pytest.raises(JobFailed, match="ValueError"):
        await pool.analyse(partial(int, "egg"))
    with pytest.raises(Refusal) as lost:
        await pool.analyse(partial(os._exit, 1))
    assert lost.value.code == "unavailable"
    assert await pool.analyse(os.getpid) != first


def test_a_job_that_times_out_fails_alone_and_its_worker_is_ended():
    with closing(ProcessPool("computer", 2)) as pool:
        stuck = pool.threads.submit(pool.run, partial(time.sleep, 600), 0.01)
        other = pool.threads.submit(pool.run, partial(abs, -1))
        assert isinstance(stuck.exception(), WorkerLost)
        assert other.result() == 1
        assert len(workers()) == 1
    assert workers() == []


@pytest.fixture
def gate(monkeypatch, pool):
    """Holds back the coach's jobs and hard's turns until it is set."""
    gate = threading.Event()

    def run(pool, job, timeout):
        if job is int or job.func.level == "hard":
            gate.wait()
        return "from a worker"

    monkeypatch.setattr(ProcessPool, "run", run)
    yield gate
    gate.set()


async def test_a_busy_coach_refuses_more_and_holds_up_no_turn(pool, gate):
    most = ANALYSES_PER_WORKER
    taken = [asyncio.create_task(pool.analyse(int)) for _ in range(most)]
    await asyncio.sleep(0)
    with pytest.raises(Refusal, match="busy"):
        await pool.analyse(int)
    assert await pool.choose(turn("easy")) == "from a worker"
    gate.set()
    assert await asyncio.gather(*taken) == ["from a worker"] * most
    assert await pool.analyse(int) == "from a worker"


async def test_the_coach_gives_way_while_many_turns_wait(pool, gate):
    half = TURNS_PER_WORKER // 2
    turns = [asyncio.create_task(pool.choose(turn("hard", seed))) for seed in range(half)]
    await asyncio.sleep(0)
    with pytest.raises(Refusal, match="busy"):
        await pool.analyse(int)
    gate.set()
    await asyncio.gather(*turns)


@unix_only
async def test_a_worker_ignores_ctrl_c_and_gives_way_to_the_server(pool):
    await pool.choose(turn("easy"))
    [worker] = workers()
    os.kill(worker.pid, signal.SIGINT)
    await pool.choose(turn("easy"))
    assert workers() == [worker]
    ours = os.getpriority(os.PRIO_PROCESS, 0)
    assert os.getpriority(os.PRIO_PROCESS, worker.pid) == min(ours + 10, 19)


SERVER = """
import asyncio, sys
from fowlplay_server.engine import PoolEngine
from fowlplay_server.duel import Game
from fowlplay_server.duel.room import ComputerTurn
pool = PoolEngine(1)
print(asyncio.run(pool.choose(ComputerTurn(Game().save(), "easy", 0))), flush=True)
sys.stdin.read()
"""


def test_workers_leave_silently_when_the_server_is_killed():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", SERVER], **pipes) as server:
        assert server.stdout.readline()
        server.kill()
        # Its children hold these pipes too, so the end of them means that all have gone.
        assert server.communicate(timeout=30) == (b"", b"")
