import asyncio
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from functools import partial

import pytest

from fowlplay_protocol.errors import Refusal
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.computer import pool as pool_module
from fowlplay_server.engine import PoolEngine
from fowlplay_server.duel import Game
from fowlplay_server.process_pool import ProcessPool, JobFailed

START = Game().save()
unix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses Unix signals and priorities")


def workers():
    return [child for child in multiprocessing.active_children() if child.name == "thinking"]


@pytest.fixture
def pool():
    pool = PoolEngine(1)
    yield pool
    pool.close()
    assert workers() == []


async def test_a_worker_starts_on_first_need_and_chooses_as_the_server_would(pool):
    assert workers() == []
    for seed in range(5):
        assert await pool.choose(START, "easy", seed) == choose(START, "easy", seed)
    assert len(workers()) == 1


async def test_a_dead_worker_costs_no_turn_and_is_replaced(pool):
    await pool.choose(START, "easy", 0)
    [dead] = workers()
    dead.kill()
    for _ in range(2):
        assert await pool.choose(START, "normal", 0) in Game().legal_actions()
    [replacement] = workers()
    assert replacement.pid != dead.pid


async def test_a_busy_pool_thinks_less_and_its_queue_is_bounded(pool, monkeypatch):
    given = []
    gate = threading.Event()

    def run(pool, job, patience):
        gate.wait()
        given.append(job.keywords["seconds"])
        return "from a worker"

    monkeypatch.setattr(ProcessPool, "run", run)
    turns = [asyncio.create_task(pool.choose(START, "hard", seed)) for seed in range(40)]
    await asyncio.sleep(0)
    gate.set()
    answers = await asyncio.gather(*turns)
    assert answers.count("from a worker") == pool_module.TURNS_PER_WORKER
    assert all(answer in Game().legal_actions() for answer in answers[len(given) :])
    assert min(given) < pool_module.THINKING_TIME / 10


async def test_closing_answers_the_turns_that_wait(pool):
    turns = [asyncio.create_task(pool.choose(START, "hard", seed)) for seed in range(3)]
    await asyncio.sleep(0)
    pool.close()
    assert all(answer in Game().legal_actions() for answer in await asyncio.gather(*turns))


async def test_an_error_in_thinking_reaches_the_caller(pool):
    with pytest.raises(ValueError, match="grandmaster"):
        await pool.choose(START, "grandmaster", 0)


async def test_the_coach_works_in_a_process_that_is_replaced_if_it_dies(pool):
    first = await pool.analyse(os.getpid)
    assert first != os.getpid() and workers() == []
    with pytest.raises(JobFailed, match="ValueError"):
        await pool.analyse(partial(int, "egg"))
    with pytest.raises(Refusal) as lost:
        await pool.analyse(partial(os._exit, 1))
    assert lost.value.code == "unavailable"
    assert await pool.analyse(os.getpid) != first


@pytest.fixture
def gate(monkeypatch, pool):
    """Holds back the coach's jobs and hard's turns until it is set."""
    gate = threading.Event()

    def run(pool, job, patience):
        if job is int or "hard" in job.args:
            gate.wait()
        return "from a worker"

    monkeypatch.setattr(ProcessPool, "run", run)
    yield gate
    gate.set()


async def test_a_busy_coach_refuses_more_and_holds_up_no_turn(pool, gate):
    most = pool_module.ANALYSES_PER_WORKER
    taken = [asyncio.create_task(pool.analyse(int)) for _ in range(most)]
    await asyncio.sleep(0)
    with pytest.raises(Refusal, match="busy"):
        await pool.analyse(int)
    assert await pool.choose(START, "easy", 0) == "from a worker"
    gate.set()
    assert await asyncio.gather(*taken) == ["from a worker"] * most
    assert await pool.analyse(int) == "from a worker"


async def test_the_coach_gives_way_while_many_turns_wait(pool, gate):
    half = pool_module.TURNS_PER_WORKER // 2
    turns = [asyncio.create_task(pool.choose(START, "hard", seed)) for seed in range(half)]
    await asyncio.sleep(0)
    with pytest.raises(Refusal, match="busy"):
        await pool.analyse(int)
    gate.set()
    await asyncio.gather(*turns)


@unix_only
async def test_a_worker_ignores_ctrl_c_and_gives_way_to_the_server(pool):
    await pool.choose(START, "easy", 0)
    [worker] = workers()
    os.kill(worker.pid, signal.SIGINT)
    await pool.choose(START, "easy", 0)
    assert workers() == [worker]
    ours = os.getpriority(os.PRIO_PROCESS, 0)
    assert os.getpriority(os.PRIO_PROCESS, worker.pid) == min(ours + 10, 19)


SERVER = """
import asyncio, sys
from fowlplay_server.engine import PoolEngine
from fowlplay_server.duel import Game
pool = PoolEngine(1)
print(asyncio.run(pool.choose(Game().save(), "easy", 0)), flush=True)
sys.stdin.read()
"""


def test_workers_leave_silently_when_the_server_is_killed():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", SERVER], **pipes) as server:
        assert server.stdout.readline()
        server.kill()
        # Its children hold these pipes too, so the end of them means that all have gone.
        assert server.communicate(timeout=30) == (b"", b"")
